import inspect
import re
import runpy
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lonscape as interface
from ingest.cli.ingesting import ingest_app
from lonscape.messages import with_keywords

ROOT = Path(__file__).parents[2]
SMALL_STUDY = {"sweeps": "dimension=2,3", "algorithms": "pso", "instances": 1, "runs": 2, "evaluations": 200}


def test_importing_loads_nothing_heavy():
    code = "import sys, lonscape; print({'numpy', 'pandas', 'numba', 'neo4j', 'typer'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_every_ingest_command_has_a_function_and_every_name_is_documented():
    assert {command.name for command in ingest_app.registered_commands} <= set(dir(interface))
    page = (ROOT / "docs" / "python.md").read_text()
    for name in dir(interface):
        assert getattr(interface, name).__doc__
        assert re.search(rf"`(lonscape\.)?{name}\b", page)
    assert {"n", "k", "seed", "save", "jobs"} <= set(inspect.signature(interface.nk).parameters)


def test_the_examples_in_the_docs_run(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.DOTALL)
    notebook = {}
    exec("\n".join(examples), notebook)
    assert notebook["law"].metrics["hits"]
    assert sorted(file.name for file in tmp_path.iterdir()) == ["rugged.gexf", "runs.csv"]
    assert interface.landscapes().index.tolist() == ["rugged"]


def test_what_python_saves_is_what_the_command_would_have_stored(lonscape, store):
    made = interface.nk(np.int64(6), 2, seed=3).save()
    again = lonscape("ingest", "nk", "--n", 6, "--k", 2, "--seed", 3)
    assert "1 of 1 already stored" in again.messages
    for loaded in (interface.load(made.name), interface.nk(6, 2, seed=3, save=True)):
        for table in ("optima", "edges", "solutions", "moves"):
            pd.testing.assert_frame_equal(getattr(loaded, table), getattr(made, table), check_dtype=False)


def test_a_network_may_be_an_igraph_object_or_two_frames():
    made = interface.nk(8, 3)
    escapes = made.edges.query("kind == 'escape'")
    for source in (made.graph("escape"), {"nodes": made.optima, "edges": escapes}):
        read = interface.network(source, maximise=True)
        assert read.optima["key"].tolist() == made.optima["key"].tolist()
        assert read.metrics["global_sink_strength"] == made.metrics["global_sink_strength"]


def test_arguments_are_checked_as_on_the_command_line():
    rows = pd.DataFrame([[0, 0, 1.5], [0, 1, 0.5], [1, 0, 0.25], [1, 1, 2.5]])
    assert interface.table(rows, maximise=True, fitness=3, max_stored=1e3).metrics["solutions"] == 4
    with pytest.raises(interface.LonscapeError, match="`maximise` cannot be 'no'"):
        interface.table(rows, maximise="no")
    with pytest.raises(interface.LonscapeError, match="`source` cannot be of type dict"):
        interface.table({"00": 1}, maximise=True)


def test_other_content_is_kept_unless_replaced(store):
    first = interface.nk(6, 2).save("mine")
    handle = interface.nk(6, 2, name="mine", save=True)
    with pytest.raises(interface.LonscapeError, match="Add `replace=True`"):
        interface.nk(6, 1).save("mine")
    assert interface.load("mine").optima.equals(first.optima)
    interface.nk(6, 1, name="mine", save=True, replace=True)
    assert interface.landscapes().loc["mine", "k"] == 1
    with pytest.raises(interface.LonscapeError, match="has been replaced"):
        handle.graph()


def test_a_study_has_the_same_runs_in_memory_and_in_the_store(store):
    study = interface.study(**SMALL_STUDY, name="trial").save()
    assert interface.studies().loc["trial", "complete"]
    for stored in (interface.load("trial"), interface.study(**SMALL_STUDY, name="trial", save=True)):
        pd.testing.assert_frame_equal(stored.runs, study.runs, check_like=True, check_dtype=False)
        assert stored[study[1].name].optima["key"].equals(study[1].optima["key"])
    interface.delete("trial")
    assert interface.landscapes().empty


def test_the_graph_agrees_with_the_metrics_and_changes_do_not_leak():
    nk = interface.nk(8, 3)
    simple = nk.graph().as_undirected().simplify()
    assert simple.transitivity_avglocal_undirected(mode="zero") == pytest.approx(nk.metrics["clustering"])
    assert nk.graph("escape").simplify().ecount() == nk.metrics["escape_edges"]
    assert nk.graph().vs.find(nk.optima["key"][2])["fitness"] == nk.optima["fitness"][2]
    changed = nk.optima
    changed.loc[0, "fitness"] = -1
    assert nk.optima["fitness"][0] > 0


def test_a_data_frame_is_read_as_its_file_is(reference):
    file = reference / "nk_n10_k4.csv"
    frame = pd.read_csv(file, dtype={0: str})
    expected = interface.table(file, maximise=True).optima
    assert interface.table(frame, maximise=True).optima.equals(expected)
    assert interface.table(frame.set_index(frame.columns[0]), maximise=True).optima.equals(expected)


def test_a_function_that_cannot_be_sent_to_other_processes_runs_in_this_one():
    lock = threading.Lock()

    def guarded(x):
        with lock:
            return x @ x

    options = {"bounds": (-1, 1), "dimension": 2, "runs": 2, "patience": 2}
    assert interface.function(guarded, **options, jobs=2).metrics["nodes"] == 1


def test_queries_take_parameters_and_write_only_when_told(store):
    frame = interface.query(
        "UNWIND $values AS value RETURN value + $write AS sum", {"write": 1}, values=np.arange(3)
    )
    assert frame["sum"].tolist() == [1, 2, 3]
    assert interface.query("MATCH (n:Note) RETURN n.text AS text").columns.tolist() == ["text"]
    with pytest.raises(interface.LonscapeError, match="write=True"):
        interface.query("CREATE (:Note {text: 'hello'})")
    interface.query("CREATE (:Note {text: $text})", text="'}) //", write=True)
    assert interface.query("MATCH (n:Note) RETURN n")["n"].tolist() == [{"text": "'}) //"}]


def test_messages_name_keywords_and_leave_quoted_text_alone():
    message = "'a --name' isn't free. Add --replace or --max-starts 5, or run `lonscape list --all`."
    expected = "'a --name' isn't free. Add `replace=True` or `max_starts` 5, or run `lonscape list --all`."
    assert with_keywords(message) == expected


def test_py2neo_reads_and_writes_the_real_server(store, capsys):
    import py2neo

    example = runpy.run_path(str(ROOT / "examples" / "py2neo_funnels.py"))
    stored = interface.load(example["name"]).metrics
    assert f"has {stored['nodes']} optima" in capsys.readouterr().out
    example["graph"].create(
        py2neo.Relationship(py2neo.Node("Note", text="rugged"), "ABOUT", example["landscape"])
    )
    assert store.read("MATCH (:Note)-[:ABOUT]->(l) RETURN l.name AS name") == [{"name": stored["name"]}]


def test_py2neo_is_asked_for_when_it_is_missing(monkeypatch):
    monkeypatch.setitem(sys.modules, "py2neo", None)
    with pytest.raises(interface.LonscapeError, match="`py2neo` extra"):
        interface.py2neo_graph()
