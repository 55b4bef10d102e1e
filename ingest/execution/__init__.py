"""Where work runs, and how it resumes."""
