"""Symbolic regression with units."""
