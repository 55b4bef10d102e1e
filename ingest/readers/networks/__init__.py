"""Readers of the network files that researchers publish."""
