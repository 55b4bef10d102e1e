"""The baseline: steady-state tree GP that ignores units."""
