"""Fitness tables and NK landscapes."""
