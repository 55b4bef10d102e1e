"""Dimensionally-aware local search under the paper's operators."""
