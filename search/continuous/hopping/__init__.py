"""Samples the local optima network of a continuous function by basin hopping."""
