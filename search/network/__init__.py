"""The network model that every kind of landscape produces, and its metrics."""
