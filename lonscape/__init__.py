"""Fitness landscapes as local optima networks."""
