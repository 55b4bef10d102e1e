"""The extended operators: a local search over fitted sums of terms that keep units."""
