"""`lonscape report`."""
