"""Where lonscape keeps its files."""

import os
from pathlib import Path

import platformdirs


def home_folder() -> Path:
    """Holds the private database and the checkpoints."""
    chosen = os.environ.get("LONSCAPE_HOME")
    return Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("lonscape", False)


def cache_folder() -> Path:
    """Holds downloads, which every home shares."""
    return platformdirs.user_cache_path("lonscape", appauthor=False)
