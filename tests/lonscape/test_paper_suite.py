"""The main job, from the command line to Cypher, against results computed independently."""

import csv
import json
import subprocess
import sys

import pytest

from tests.fixtures.command import without_times

OURS = {"equation": "problem", "best_error": "best_fitness"}


def test_the_suite_equals_the_reference_in_the_output_and_in_the_store(store, lonscape, reference):
    printed = lonscape("ingest", "equation", "paper", "--json").json
    with (reference / "dagp_paper_suite.csv").open() as file:
        rows = [{OURS.get(key, key): value for key, value in row.items()} for row in csv.DictReader(file)]
    assert len(printed) == len(rows) == 54
    for found, row in zip(printed, rows, strict=True):
        assert (found["problem"], found["scaling"]) == (row.pop("problem"), row.pop("scaling"))
        assert found["best_fitness"] == pytest.approx(float(row.pop("best_fitness")), rel=1e-5, abs=1e-18)
        expected = {key: float(value) if value else None for key, value in row.items()}
        assert {key: found.get(key) for key in row} == pytest.approx(expected, abs=1e-6), found["name"]
    assert lonscape("ingest", "equation", "paper", "--json").json == printed

    for path in reference.glob("dagp_*.json"):
        network, name = json.loads(path.read_text()), "/".join(path.stem.split("_")[1:])

        def answer(cypher, name=name):
            optima = "MATCH (:Landscape {name: $name})-[:HAS_OPTIMUM]->(o) "
            records = lonscape("query", optima + cypher, "--param", f"name={name}", "--json").json
            return [list(record.values()) for record in records]

        errors = dict(answer("RETURN o.tree, o.fitness"))
        assert errors == pytest.approx(network["optima"], rel=1e-9, abs=1e-18)
        assert dict(answer("MATCH (s)-[:IN_BASIN]->(o) RETURN s.tree, o.tree")) == network["basins"]
        transitions = answer("MATCH (o)-[t:TRANSITION]->(p) RETURN o.tree, p.tree, t.weight")
        assert sorted(transitions) == sorted(network["transitions"])


def test_results_do_not_depend_on_the_core_count(lonscape, monkeypatch):
    monkeypatch.setattr("search.symbolic.dagp.descents._MOST_TREES_IN_A_PIECE", 5)
    one, three = (
        lonscape("ingest", "equation", "I.13.4", "I.18.4", "--no-store", "--json", "--jobs", jobs).json
        for jobs in (1, 3)
    )
    assert without_times(one) == without_times(three)


def test_the_command_starts_without_the_heavy_libraries():
    script = "import sys, lonscape.command; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {"typer"} == {"typer", "numba", "pandas", "streamlit", "sympy", "pint"} & set(loaded.split())
