"""Times the store on a private server of its own: writing against py2neo, the cookbook, and `lonscape list`.

Usage: uv run python benchmarks/store.py [--relationships N]
"""

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import pandas as pd
import py2neo
from py2neo import bulk

from ingest.cli.terminal import print_table
from ingest.pipeline import carry_out
from ingest.recipes.discrete import plan_nk
from ingest.recipes.symbolic import plan_equations
from ingest.server.private import PrivateServer
from ingest.store import Store, open_store
from ingest.store.cookbook import examples
from ingest.store.schema import EDGE_TYPES
from search.network.model import Landscape

PEER_BATCH = 10_000
WRITERS = (os.cpu_count() or 1) + 1  # as many as an ingest has
_copies = itertools.count()


def computed() -> list[Landscape]:
    landscapes: list[Landscape] = []
    for plan in (plan_nk(16, 8), plan_equations(["I.11.19"], scaling="linear", max_starts=2_000)):
        carry_out(plan, None, keep=landscapes.append)
    return landscapes


def renamed(landscapes: list[Landscape]) -> list[Landscape]:
    return [
        replace(each, properties=each.properties | {"name": f"{each.kind}/{next(_copies)}"})
        for each in landscapes
    ]


def relationships(landscapes: list[Landscape]) -> int:
    tables = ["optima", "optima", "members", *EDGE_TYPES]  # An optimum has HAS_OPTIMUM and IN_BASIN.
    return sum(len(getattr(each, table)) for each in landscapes for table in tables)


def store_suite(store: Store, landscapes: list[Landscape]) -> None:
    with ThreadPoolExecutor(WRITERS) as threads:
        list(threads.map(store.save_landscape, landscapes))


def batches(rows: list[Any]) -> Iterator[list[Any]]:
    return (rows[start : start + PEER_BATCH] for start in range(0, len(rows), PEER_BATCH))


def bulk_load(graph: py2neo.Graph, landscape: Landscape) -> None:
    """The same nodes, relationships and properties, with the ends found by an indexed number."""
    root = next(_copies) * 10**8
    first, count = root + 1, len(landscape.optima)

    def nodes(table: pd.DataFrame, start: int, label: str) -> None:
        table = table.assign(number=range(start, start + len(table)))
        table = table.map(lambda value: value.tolist() if hasattr(value, "tolist") else value)
        for batch in batches(table.to_numpy(object).tolist()):
            bulk.create_nodes(graph.auto(), batch, labels={"Peer", label}, keys=list(table))

    def edges(kind: str, sources: Any, targets: Any, table: pd.DataFrame | None = None) -> None:
        keys = [] if table is None else list(table)
        values = [[]] * len(sources) if table is None else table.to_numpy(object).tolist()
        ends = {"start_node_key": ("Peer", "number"), "end_node_key": ("Peer", "number")}
        for batch in batches(list(zip(sources, values, targets, strict=True))):
            data = batch if keys else [(source, {}, target) for source, _, target in batch]
            bulk.create_relationships(graph.auto(), data, kind, keys=keys or None, **ends)

    bulk.create_nodes(graph.auto(), [landscape.properties | {"number": root}], labels={"Peer"})
    nodes(landscape.optima, first, "PeerOptimum")
    nodes(landscape.members.drop(columns="basin"), first + count, "PeerSolution")
    optima = list(range(first, first + count))
    edges("HAS_OPTIMUM", [root] * count, optima)
    basins = optima + (landscape.members["basin"] + first).tolist()
    edges("IN_BASIN", range(first, first + len(basins)), basins)
    for name, kind in EDGE_TYPES.items():
        table = getattr(landscape, name)
        sources, targets = ((table[end] + first).tolist() for end in ("source", "target"))
        edges(kind, sources, targets, table.drop(columns=["source", "target"]))


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def time_writing(store: Store, pair: list[Landscape]) -> None:
    address = store.connection.address
    graph = py2neo.Graph(address.uri, auth=(address.user, address.password))
    graph.run("CREATE INDEX FOR (node:Peer) ON (node.number)")
    graph.run("CALL db.awaitIndexes()")
    loaders: dict[str, Callable[[list[Landscape]], Any]] = {
        "lonscape": lambda suite: store_suite(store, suite),
        "lonscape, one at a time": lambda suite: list(map(store.save_landscape, suite)),
        "py2neo.bulk": lambda suite: [bulk_load(graph, each) for each in suite],
    }
    for load in loaders.values():  # Java compiles as it goes, so each is run once before it is timed.
        load(renamed(pair))
    suite = sorted(pair * 3, key=lambda each: each.kind)
    taken = {}
    for name, load in loaders.items():
        before = count_relationships(store)
        taken[name] = seconds(load, renamed(suite))
        assert count_relationships(store) - before >= relationships(suite), f"{name} left some out"
    print(f"Storing {len(suite)} landscapes with {relationships(suite):,} relationships")
    print_table(
        ["", "seconds", "relationships per second", "times py2neo"],
        [
            [name, round(each, 2), round(relationships(suite) / each), round(taken["py2neo.bulk"] / each, 2)]
            for name, each in taken.items()
        ],
    )


def count_relationships(store: Store) -> int:
    return store.read("MATCH ()-[r]->() RETURN count(r) AS count")[0]["count"]


def time_cookbook(store: Store, pair: list[Landscape]) -> None:
    subjects = renamed(pair)
    store_suite(store, subjects)
    rows = []
    for example in examples():
        if example.about in {"landscape", "symbolic"}:
            row: list[Any] = [example.title]
            for subject in subjects:
                if example.about == "symbolic" and subject.kind != "symbolic":
                    row.append(None)
                    continue
                parameters = {"name": subject.properties["name"]}
                times = [seconds(store.query, example.cypher, parameters) for _ in range(7)]
                row.append(round(1000 * statistics.median(times)))
            rows.append(row)
    print(f"\nThe cookbook on {count_relationships(store):,} relationships: milliseconds, median of 7")
    print_table(["", *(f"{each.kind}, {relationships([each]):,}" for each in subjects)], rows)


def time_listing(store: Store) -> None:
    def run() -> None:
        subprocess.run([sys.executable, "-m", "lonscape", "list"], check=True, capture_output=True)

    median = statistics.median(seconds(run) for _ in range(5))
    print(f"\n`lonscape list` of {len(store.list_landscapes())} landscapes: {median:.2f} s, median of 5")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--relationships", type=int, default=5_000_000, help="the size of the queried store")
    wanted = parser.parse_args().relationships
    os.environ.pop("LONSCAPE_NEO4J_URI", None)  # never the user's own store
    with tempfile.TemporaryDirectory(prefix="lonscape-benchmark-") as home:
        os.environ["LONSCAPE_HOME"] = home
        try:
            pair = computed()
            with open_store() as store:
                time_writing(store, pair)
                copies = -(-(wanted - count_relationships(store)) // relationships(pair[:1]))
                store_suite(store, renamed(pair[:1] * copies))
                time_cookbook(store, pair)
                time_listing(store)
        finally:
            PrivateServer().stop()


if __name__ == "__main__":
    main()
