"""What `show` prints."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from rich.padding import Padding
from rich.table import Table

from ingest.cli.laws import print_law
from ingest.cli.summary import print_landscapes
from ingest.cli.terminal import cell, output, print_table
from ingest.store.summaries import best_optima, results_by_algorithm
from search.network.definitions import METRICS

if TYPE_CHECKING:
    from ingest.store import Store

Properties = Mapping[str, Any]

_MOST_LANDSCAPES = 12
_MOST_LIST_ITEMS = 10
# Each measured metric, with its baselines: the uniform random one, the rewired one, and the z-score.
_AGAINST_RANDOM = {
    "clustering": ("random_clustering", "rewired_clustering", "clustering_z"),
    "path_length": (None, None, None),
    "largest_component_path_length": ("random_path_length", "rewired_path_length", "path_length_z"),
    "components": ("random_components", None, None),
    "connected": ("random_connected", None, None),
    "largest_component_share": ("random_largest_component_share", None, None),
}
_BASELINES = {name for names in _AGAINST_RANDOM.values() for name in names if name}
# Shown in a form of their own, or of use to programs alone.
_NOT_IN_LISTS = {"name", "kind", "title", "formula", "maximise", "notes", "fingerprint", "estimates"}
_NOT_IN_LISTS |= {"complete", "stored_landscapes", "stored_runs", "being_replaced", "best_expression"}
_PREFIXES_NOT_IN_LISTS = ("law", "front_", "column", "discovery_", "algorithm_")


def study_status(study: Properties) -> str:
    status = "complete" if study["complete"] else "unfinished: repeat its command to resume"
    return status + "; a replacement is unfinished" * study["being_replaced"]


def show_study(store: "Store", study: Properties) -> None:
    output.print(cell(study["name"]), style="bold", soft_wrap=True)
    counts = (
        f"{_counted(study['stored_landscapes'], 'landscape')} and {_counted(study['stored_runs'], 'run')}"
    )
    _line(f"A study with {counts}; {study_status(study)}.")
    _print_runs(store, study["name"], of_study=True)
    if landscapes := store.list_landscapes(study=study["name"]):
        _heading("Landscapes")
        print_landscapes(landscapes[:_MOST_LANDSCAPES])
        if len(landscapes) > _MOST_LANDSCAPES:
            _line(
                f"and {len(landscapes) - _MOST_LANDSCAPES:,} more, which `lonscape list --all` names.", "dim"
            )
    _print_settings(study)


def show_landscape(store: "Store", landscape: Properties, *, optima: int, explain: bool) -> None:
    name = landscape["name"]
    title = f": {landscape['title']}" if landscape.get("title") else ""
    _line(name + title, "bold")
    direction = "maximised" if landscape["maximise"] else "minimised"
    _line(f"Kind {landscape['kind']}, {direction}{', sampled' * bool(landscape.get('sampled'))}.")
    if landscape.get("formula"):
        _line(f"Formula: {landscape['formula']}")
    for note in landscape.get("notes", ()):
        _line(note, "yellow")
    if landscape.get("best_expression") and landscape.get("columns"):
        _heading("Result")
        print_law({"hits": 0, **landscape} | {"hits": landscape.get("hits") or landscape.get("successes", 0)})
    _print_columns(landscape)
    _print_optima(store, landscape, optima)
    _print_runs(store, name, of_study=False)
    _print_algorithms(landscape)
    _print_metrics(landscape)
    _print_settings(landscape)
    if explain:
        _heading("Definitions")
        _print_pairs([(each.title, each.text) for key, each in METRICS.items() if key in landscape])


def _print_columns(landscape: Properties) -> None:
    if "column_labels" in landscape:
        _heading(f"Data, {_counted(landscape['rows'], 'row')}")
        named = zip(landscape["column_labels"], landscape["column_units"], strict=True)
        *inputs, target = [f"{label} [{unit or 1}]" for label, unit in named]
        _print_pairs([("Target", target), ("Inputs", ", ".join(inputs))])


def _print_optima(store: "Store", landscape: Properties, count: int) -> None:
    optima = best_optima(store, landscape["name"], count)
    if not optima:
        return
    _heading("Best optima" if len(optima) < landscape.get("nodes", 0) else "Optima")
    symbolic = "expression" in optima[0]
    columns = {"fitness": "error" if symbolic else "fitness", "hit": "hit", "basin_size": "basin"}
    columns |= {"degree": "degree", "size": "size", "label": "optimum"}
    shown = [key for key in columns if any(key in optimum for optimum in optima)]
    print_table([columns[key] for key in shown], [list(map(optimum.get, shown)) for optimum in optima])


def _print_runs(store: "Store", name: str, *, of_study: bool) -> None:
    if results := results_by_algorithm(store, name, of_study=of_study):
        _heading("Runs")
        print_table(
            ["algorithm", "runs", "success", "median error", "mean error", "median evaluations of a hit"],
            [list(row.values()) for row in results],
        )


def _print_algorithms(landscape: Properties) -> None:
    """The lists that a network of trajectories keeps, with one entry for each algorithm."""
    if keys := sorted((key for key in landscape if key.startswith("algorithm_")), key=_place):
        _heading("Algorithms")
        headings = [key.removeprefix("algorithm_").replace("_", " ") for key in keys]
        rows = zip(landscape["algorithms"], *(landscape[key] for key in keys), strict=True)
        print_table(["algorithm", *headings], list(rows))


def _print_metrics(landscape: Properties) -> None:
    if not landscape.get("nodes"):
        return
    groups: dict[str, list[tuple[str, str]]] = {}
    for key, definition in METRICS.items():
        in_table = key in _AGAINST_RANDOM or key.removesuffix("_spread") in _BASELINES
        if key in landscape and not in_table and _is_listed(key):
            groups.setdefault(definition.group, []).append((definition.title, _metric(landscape, key)))
    for group, pairs in groups.items():
        _heading(group)
        if group == METRICS["random_clustering"].group:
            _print_against_random(landscape)
        _print_pairs(pairs)
    if landscape.get("estimates"):
        _line("≈ marks an estimate from a sample.", "dim")


def _print_against_random(landscape: Properties) -> None:
    baselines = dict(_AGAINST_RANDOM)
    if landscape.get("connected"):  # The largest component is then the whole network.
        baselines["path_length"] = baselines.pop("largest_component_path_length")
    else:
        del baselines["path_length"]
    rows = [
        [METRICS[key].title, *(_metric(landscape, each) if each else "" for each in (key, *others))]
        for key, others in baselines.items()
    ]
    print_table(["", "this network", "random", "same degrees", "z-score"], rows)
    output.print()


def _metric(landscape: Properties, key: str) -> str:
    spread = landscape.get(f"{key}_spread")
    estimated = key in landscape.get("estimates", ())
    return "≈" * estimated + _value(landscape.get(key)) + (f" ± {spread:.2g}" if spread else "")


def _print_settings(properties: Properties) -> None:
    measured = METRICS if properties.get("nodes") else {"nodes", "edges", "hits"}
    keys = sorted(key for key in properties if key not in measured and _is_listed(key))
    _heading("Settings and counts")
    _print_pairs([(key, _value(properties[key])) for key in keys if properties[key] != []])


def _is_listed(key: str) -> bool:
    return key not in _NOT_IN_LISTS and not key.startswith(_PREFIXES_NOT_IN_LISTS)


def _place(key: str) -> int:
    return list(METRICS).index(key) if key in METRICS else len(METRICS)


def _value(value: Any) -> str:
    if isinstance(value, list) and len(value) > _MOST_LIST_ITEMS:
        return f"{cell(value[:_MOST_LIST_ITEMS])}, and {len(value) - _MOST_LIST_ITEMS:,} more"
    return f"{value:,}" if type(value) is int and 10_000 <= value < 10**12 else cell(value)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _print_pairs(pairs: Sequence[tuple[str, str]]) -> None:
    grid = Table.grid(padding=(0, 2))
    grid.add_column(style="cyan", overflow="fold")
    grid.add_column(overflow="fold")
    for label, value in pairs:
        grid.add_row(cell(label), cell(value))
    output.print(Padding(grid, (0, 0), expand=False))


def _heading(text: str) -> None:
    output.print()
    _line(text, "bold")


def _line(text: str, style: str | None = None) -> None:
    output.print(cell(text), style=style, soft_wrap=True)
