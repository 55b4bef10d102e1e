"""`lonscape explore`."""
