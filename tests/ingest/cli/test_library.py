import io
import subprocess
import sys

import pytest

from tests.fixtures.landscapes import invented


@pytest.fixture
def filled(store):
    store.save_landscape(invented("[bold]alone"))
    store.open_study("study", {"fingerprint": "a"}).save_landscape(invented("study/owned", runs=6))


def test_an_empty_store_suggests_a_first_command(store, lonscape):
    assert "lonscape ingest" in lonscape("list").messages
    assert lonscape("list", "--json").json == []


def test_list_folds_a_studys_landscapes_away_unless_asked(filled, lonscape):
    listed = lonscape("list").output
    assert "[bold]alone" in listed and "unfinished" in listed and "study/owned" not in listed
    assert "study/owned" in lonscape("list", "--all").output
    assert [each["name"] for each in lonscape("list", "--json").json] == ["[bold]alone", "study/owned"]
    assert lonscape("list", "--studies", "--json").json[0]["stored_runs"] == 6


def test_list_loads_no_numerical_library(filled):
    command = [sys.executable, "-X", "importtime", "-m", "lonscape", "list"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "alone" in finished.stdout and " neo4j." in finished.stderr
    assert not [name for name in ("numpy", "pandas", "numba", "streamlit") if f" {name}." in finished.stderr]


def test_show_describes_a_landscape(store, lonscape):
    [stored] = lonscape("ingest", "equation", "I.27.6", "--scaling", "linear", "--json").json
    assert lonscape("show", "I.27.6/linear", "--json").json == [stored]
    shown = lonscape("show", "I.27.6/linear", "--explain").output
    for part in ("Best optima", "Random baselines", f"{stored['clustering']:.4g}", "Definitions"):
        assert part in shown


def test_show_describes_a_study(filled, lonscape):
    shown = lonscape("show", "study").output
    assert "1 landscape and 6 runs; unfinished" in shown and "optimiser 1" in shown


@pytest.mark.parametrize("command", ["show", "delete"])
def test_an_unknown_name_gets_the_nearest(filled, lonscape, command):
    finished = lonscape(command, "Study/own")
    assert finished.code == 1 and "Did you mean 'study/owned'" in finished.messages


def test_delete_says_what_went(filled, lonscape):
    assert "Deleted the study study" in lonscape("delete", "study").messages
    assert [each["name"] for each in lonscape("list", "--json").json] == ["[bold]alone"]


def test_parameters_are_json_or_else_text(shared_store, lonscape):
    given = ["a=3", "b=I.12.1", 'c="3"', "$d=[true]", "e=x=y"]
    options = [part for each in given for part in ("--param", each)]
    rows = lonscape("query", "RETURN [$a, $b, $c, $d, $e, 0.0 / 0] AS v", *options, "--json").json
    assert rows == [{"v": [3, "I.12.1", "3", [True], "x=y", None]}]
    assert "KEY=VALUE" in lonscape("query", "RETURN 1", "--param", "a").messages


def test_query_writes_only_when_told(store, lonscape):
    refused = lonscape("query", "CREATE (:Note)")
    assert refused.code == 1 and "--write" in refused.messages and store.is_empty()
    assert "nodes created: 1" in lonscape("query", "CREATE (:Note)", "--write").messages.lower()
    assert not store.is_empty()


def test_a_long_result_is_printed_whole_and_exactly(shared_store, lonscape, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("UNWIND range(1, 3000) AS n RETURN n, n / 7.0 AS x"))
    lines = lonscape("query", "-").output.splitlines()
    assert lines == ["n\tx", *(f"{n}\t{n / 7}" for n in range(1, 3001))]
