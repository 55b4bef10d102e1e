"""Plans the import of networks that other tools made."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from ingest.plan import Plan, Recipe, default_name, digest
from ingest.readers.files import Source
from ingest.readers.networks.options import Options
from ingest.readers.networks.reading import Imported, read_networks
from ingest.readers.networks.run_files import Purpose

_LISTED_FILES = 20


def plan_network(
    sources: Source | Sequence[Source],
    *,
    maximise: bool,
    read_as: Purpose | None = None,
    best: float | None = None,
    fitness_tolerance: float | None = None,
    runs: int | None = None,
    decimals: int | None = None,
    name: str | None = None,
) -> Plan:
    """Read .nodes and .edges files, search logs, trajectories or GraphML, also from folders and archives.

    A source is a path, or a pair of a file's name and its bytes. `read_as` takes files of runs as one "log"
    or as "trajectories", `best` is the best fitness known, `runs` keeps so many of each algorithm, and
    `decimals` rounds solutions that are vectors.
    """
    options = Options(maximise, read_as, best, fitness_tolerance, runs, decimals)
    is_upload = isinstance(sources, tuple) and len(sources) == 2 and isinstance(sources[1], bytes)
    several = [sources] if isinstance(sources, str | Path) or is_upload else sources
    networks, notes = read_networks(several, options)  # type: ignore[arg-type]
    chosen = asdict(options)
    recipes = []
    for network, title in zip(networks, _titles(networks), strict=True):
        if name is None:
            full_name = default_name(title, chosen, asdict(Options(maximise=False)))
        else:
            full_name = name if len(networks) == 1 else f"{name}/{title}"
        settings = {
            "maximise": maximise,
            "format": network.format,
            "files": [file.path.name for file in network.files[:_LISTED_FILES]],
            "file_count": len(network.files),
            "best_known": best,
            "fitness_tolerance": fitness_tolerance,
            "runs_kept": runs,
            "decimals": decimals,
        }
        content = digest(
            [hashlib.sha256(file.content).hexdigest() for file in network.files],
            network.landscape.properties.get("algorithms"),
        )
        settings = {key: value for key, value in settings.items() if value is not None}
        recipes.append(Recipe(full_name, settings, lambda _, read=network.landscape: read, content))  # type: ignore[misc]
    return Plan(recipes, notes=notes)


def _titles(networks: Sequence[Imported]) -> list[str]:
    """Each network's title, with where it came from if another has the same."""
    counts = Counter(network.title for network in networks)
    return [
        network.title or "network"
        if counts[network.title] == 1
        else f"{network.place or network.files[0].path.parent.name}/{network.files[0].path.name}".strip("/")
        for network in networks
    ]
