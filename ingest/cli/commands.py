"""Gathers every command of this package: importing a module registers its commands."""

from ingest.cli import database, discrete, exporting, gaussians, gp, imported, library, symbolic  # noqa: F401
from ingest.cli.root import app

__all__ = ["app"]
