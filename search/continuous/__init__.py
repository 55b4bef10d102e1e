"""Max-Set-of-Gaussians landscapes, their optimisers, and basin hopping."""
