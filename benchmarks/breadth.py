"""Every kind of ingest at a usual size and at about ten times that, as a command and from Python.

    uv run python benchmarks/breadth.py [FEATURE...]

Each time includes storing, in a database of its own whose server is up. A command's also includes starting
Python and loading the kernels, which the Python calls have done already.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import lonscape
from ingest.server.private import PrivateServer

RASTRIGIN = f"{Path(__file__).parents[1] / 'examples' / 'rastrigin.py'}:compiled"
LAWS = str(Path(__file__).parents[1] / "examples" / "laws.toml")
# What to ingest, its argument if it has one, and its options
Call = tuple[str, str | None, dict[str, Any]]


def measurements(rows: int) -> str:
    random = np.random.default_rng(rows)
    charge, distance = random.uniform(1, 9, (2, rows))
    signal = 3 * charge * np.exp(-distance / 4) * random.normal(1, 0.02, rows)
    file = f"measurements-{rows}.csv"
    pd.DataFrame({"q [C]": charge, "d [m]": distance, "U [V]": signal}).to_csv(file, index=False)
    return file


def sequences(rows: int) -> str:
    """DNA of one length, with some sequences missing."""
    random, length = np.random.default_rng(rows), int(np.ceil(np.log(rows) / np.log(4)))
    bases = np.transpose(np.unravel_index(random.choice(4**length, rows, replace=False), [4] * length))
    fitness = (bases == 0).sum(axis=1) + random.normal(size=rows)
    file = f"sequences-{rows}.csv"
    genotypes = [*map("".join, np.array([*"ACGT"])[bases])]
    pd.DataFrame({"sequence": genotypes, "fitness": fitness}).to_csv(file, index=False)
    return file


def nodes_and_edges(edges: int) -> str:
    random, nodes, folder = np.random.default_rng(edges), edges // 25, Path(f"network-{edges}")
    folder.mkdir(exist_ok=True)
    pairs = np.unique(random.integers(nodes, size=(edges, 2)), axis=0)
    fitness, weights = random.integers(10**6, size=nodes), random.integers(1, 9, len(pairs))
    np.savetxt(folder / "a.nodes", np.column_stack([range(nodes), fitness, np.ones(nodes)]), "%d")
    np.savetxt(folder / "a.edges", np.column_stack([pairs, weights]), "%d")
    return str(folder)


# By feature: what its size counts, the usual size, and the call for a size.
FEATURES: dict[str, tuple[str, int, Callable[[int], Call]]] = {
    "paper": ("rows", 100, lambda size: ("equation", "II.11.3", {"rows": size})),
    "descended": (
        "evaluations",
        20_000_000,
        lambda size: ("equation", "I.18.4", {"edges": "descended", "evaluations": size}),
    ),
    "extended": ("rows", 100, lambda size: ("equations", LAWS, {"rows": size})),
    "data": ("rows", 500, lambda size: ("data", measurements(size), {"free_units": True})),
    "gp": ("runs", 50, lambda size: ("gp", "II.11.3", {"runs": size})),
    "msg": ("peaks", 10, lambda size: ("msg", None, {"local_optima": size - 1, "dimension": 4})),
    "study": ("runs", 10, lambda size: ("study", None, {"runs": size, "instances": 1})),
    "table": ("rows", 25_000, lambda size: ("table", sequences(size), {"maximise": True})),
    "nk": ("solutions", 2**14, lambda size: ("nk", None, {"n": round(np.log2(size)), "k": 6})),
    "function": (
        "runs",
        100,
        lambda size: ("function", RASTRIGIN, {"bounds": "-4..6", "dimension": 3, "runs": size}),
    ),
    "network": ("edges", 50_000, lambda size: ("network", nodes_and_edges(size), {"maximise": False})),
}


def seconds(work: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def command(*arguments: str) -> None:
    finished = subprocess.run([sys.executable, "-m", "lonscape", *arguments], capture_output=True, text=True)
    if finished.returncode:
        sys.exit(finished.stderr)


def as_command(call: Call, name: str) -> None:
    kind, argument, options = call
    flags = [
        f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}") if value else "--minimise"
        for key, value in options.items()
    ]
    command("ingest", kind, *filter(None, [argument]), *flags, "--name", name)


def from_python(call: Call, name: str) -> None:
    kind, argument, options = call
    getattr(lonscape, kind)(*filter(None, [argument]), **options, name=name, save=True)


def time_ingests(features: list[str]) -> None:
    print(f"{'seconds':<38}{'command':>9}{'Python':>9}")
    for feature in features:
        counted, usual, call_for = FEATURES[feature]
        from_python(call_for(usual), f"warm/{feature}")
        for size in (usual, (16 if feature == "nk" else 10) * usual):
            call = call_for(size)
            shell = seconds(as_command, call, f"command/{feature}/{size}")
            python = seconds(from_python, call, f"python/{feature}/{size}")
            print(f"{f'{feature}, {size:,} {counted}':<38}{shell:9.1f}{python:9.1f}", flush=True)


def time_stored_networks() -> None:
    edges = "MATCH (:Landscape {name: $name})-[:HAS_OPTIMUM]->(o)-[e:TRANSITION]->() RETURN o.key, e.weight"
    for size in (FEATURES["network"][1] * factor for factor in (1, 10)):
        name, twin = f"command/network/{size}", f"python/network/{size}"
        uses = {
            "show": (["show", name], lambda name: lonscape.load(name).metrics),
            "query": (
                ["query", edges, f"--param=name={name}", "--json"],
                lambda name: lonscape.query(edges, name=name),
            ),
            "export": (
                ["export", name, f"{size}.graphml"],
                lambda name: lonscape.export(name, "twin.graphml", replace=True),
            ),
            "delete": (["delete", name], lonscape.delete),
        }
        for title, (arguments, function) in uses.items():
            shell, python = seconds(command, *arguments), seconds(function, twin)
            print(f"{f'{title}, {size:,} edges':<38}{shell:9.1f}{python:9.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("features", nargs="*", default=list(FEATURES), help=", ".join(FEATURES))
    features = parser.parse_args().features
    os.environ.pop("LONSCAPE_NEO4J_URI", None)  # never the user's own store
    with tempfile.TemporaryDirectory(prefix="lonscape-benchmark-") as home, chdir(home):
        os.environ["LONSCAPE_HOME"] = home
        try:
            time_ingests(features)
            if "network" in features:
                time_stored_networks()
        finally:
            PrivateServer().stop()


if __name__ == "__main__":
    main()
