"""The study of the DAGP paper, for its equations or a user's own."""
