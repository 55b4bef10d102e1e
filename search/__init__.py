"""Pure computation: problems in, landscapes out."""
