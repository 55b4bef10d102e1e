import itertools
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def nk_table(reference):
    return reference / "nk_n10_k4.csv"


def escape_weights(lonscape):
    cypher = "MATCH (a)-[edge:ESCAPE]->(b) RETURN a.key AS a, b.key AS b, edge.weight AS weight"
    return {(row["a"], row["b"]): row["weight"] for row in lonscape("query", cypher, "--json").json}


@pytest.mark.parametrize("exact", [False, True], ids=["up to two moves", "exactly two moves"])
def test_the_reference_table_comes_out_of_cypher_as_computed_independently(
    lonscape, store, reference, nk_table, exact
):
    (landscape,) = lonscape(
        "ingest", "table", nk_table, "--maximise", "--json", *["--exact-moves"] * exact
    ).json
    expected = {"nodes": 31, "transitions": 590, "escape_edges": 313, "monotonic_edges": 216, "sinks": 2}
    assert {name: landscape[name] for name in expected} == expected

    basin = dict(pd.read_csv(reference / "nk_n10_k4_basins.csv", dtype=str).values)
    cypher = "MATCH (solution)-[:IN_BASIN]->(optimum) RETURN solution.key AS key, optimum.key AS optimum"
    assert {row["key"]: row["optimum"] for row in lonscape("query", cypher, "--json").json} == basin

    rows = pd.read_csv(reference / "nk_n10_k4_escape_edges.csv", dtype=str).values
    weights = {(source, target): int(weight) for source, target, weight in rows}
    # The file's weights count the arrivals from exactly two flips away.
    for optimum, flip in itertools.product(set(basin.values()), range(0 if exact else 10)):
        if (target := basin[f"{int(optimum, 2) ^ 1 << flip:010b}"]) != optimum:
            weights[optimum, target] += 1
    assert escape_weights(lonscape) == weights

    counts = """RETURN count { ()-[:TRANSITION]->() } AS transitions,
        count { ()-[:ESCAPE {monotonic: true}]->() } AS monotonic,
        count { (:Optimum {sink: true}) } AS sinks"""
    assert lonscape("query", counts, "--json").json == [{"transitions": 590, "monotonic": 216, "sinks": 2}]


def test_a_table_is_stored_once_for_each_direction(lonscape, store, nk_table):
    (landscape,) = lonscape("ingest", "table", nk_table, "--maximise", "--json").json
    assert "already stored" in lonscape("ingest", "table", nk_table, "--maximise").messages
    (other,) = lonscape("ingest", "table", nk_table, "--minimise", "--json").json
    assert (landscape["name"], other["name"]) == ("nk_n10_k4", "nk_n10_k4/minimise")
    assert other["best_fitness"] == pytest.approx(pd.read_csv(nk_table)["fitness"].min())


def test_the_queries_in_the_manual_return_rows(lonscape, store):
    assert lonscape("ingest", "nk", "--n", 10, "--k", 4).code == 0
    for page in ("metrics.md", "discrete.md"):
        manual = (Path(__file__).parents[3] / "docs" / page).read_text(encoding="utf-8")
        queries = re.findall(r"```cypher\n(.*?)```", manual, re.DOTALL)
        assert queries
        for cypher in queries:
            assert lonscape("query", cypher, "--json").json, cypher


def test_a_published_table_gives_the_network_that_its_authors_published(lonscape, store, public_data):
    folder = public_data / "networks" / "npp"
    table = folder / "npp_1.0_10.fitness.txt"
    (landscape,) = lonscape("ingest", "table", table, "--minimise", "--json").json
    expected = {"nodes": 104, "monotonic_edges": 1386, "compressed_nodes": 96, "compressed_edges": 1290}
    expected |= {"sinks": 4, "global_sinks": 2, "global_sink_strength": pytest.approx(0.6577, abs=5e-5)}
    assert {name: landscape[name] for name in expected} == expected

    with zipfile.ZipFile(folder / "npp_1.0_10.zip") as archive:
        nodes, edges = (np.loadtxt(archive.open(f"npp_1.0_10.{part}")) for part in ("nodes", "edges"))
    cypher = "MATCH (o:Optimum) RETURN o.key AS key, o.fitness AS fitness, o.basin_size AS size"
    # The authors list the optima in the order of their reversed bits, and divide by the 55 perturbations.
    optima = sorted(lonscape("query", cypher, "--json").json, key=lambda row: row["key"][::-1])
    assert [[row["fitness"], row["size"]] for row in optima] == nodes[:, 1:].tolist()
    key = {number: row["key"] for number, row in zip(nodes[:, 0], optima, strict=True)}
    assert escape_weights(lonscape) == {
        (key[a], key[b]): round(55 * share) for a, b, share in edges if a != b
    }


def test_a_table_with_gaps_says_so(lonscape, tmp_path):
    (path := tmp_path / "gaps.csv").write_text("genotype,fitness\n000,1\n001,2\n110,3\n")
    finished = lonscape("ingest", "table", path, "--maximise", "--no-store", "--json")
    (landscape,) = finished.json
    assert (landscape["nodes"], landscape["space_coverage"], landscape["isolated_solutions"]) == (2, 3 / 8, 1)
    assert "including 1 without any neighbour" in landscape["notes"][0]


def test_nk_makes_a_landscape_for_each_seed_whatever_the_cores(lonscape):
    command = ["ingest", "nk", "--n", 8, "--k", 3, "--seed", "0..2", "--no-store", "--json", "--jobs"]
    one, two = ([each | {"search_seconds": 0} for each in lonscape(*command, jobs).json] for jobs in (1, 2))
    assert one == two
    assert [each["name"] for each in one] == ["nk/n=8/k=3", "nk/n=8/k=3/seed=1", "nk/n=8/k=3/seed=2"]
    assert len({each["best_fitness"] for each in one}) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("table any.csv", "either --minimise or --maximise"),
        ("table any.csv --minimise --maximise", "either --minimise or --maximise"),
        ("table absent.csv --minimise", "There is no file"),
        ("nk --n 25 --k 2", "give 1 to 24 loci"),
        ("nk --n 5 --k 5", "0 to 4 others"),
        ("nk --n 5 --k 1 --interactions near", "random or adjacent"),
        ("nk --n 5 --k 1 --escape-moves -1", "--escape-moves cannot be -1"),
        ("nk --n 5 --k 1 --escape-moves 0 --no-transitions", "has no edges"),
        ("nk --n 5 --k 1 --max-stored -1", "--max-stored cannot be -1"),
    ],
)
def test_bad_options_are_refused_with_the_remedy(lonscape, arguments, message):
    finished = lonscape("ingest", *arguments.split(), "--no-store")
    assert finished.code != 0
    assert message in " ".join(finished.messages.split())
