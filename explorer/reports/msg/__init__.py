"""The report on the Max-Set-of-Gaussians study."""
