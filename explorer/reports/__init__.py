"""Reports: a study written as CSV, LaTeX and one self-contained page."""
