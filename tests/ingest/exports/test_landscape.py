import io
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import igraph
import numpy as np
import pandas as pd
import pytest

import lonscape as interface
from ingest.exports.landscape import export_bytes, export_files, write_files
from search.errors import LonscapeError
from search.network.definitions import METRICS
from tests.fixtures.landscapes import invented

TRAJECTORIES = [("A_x.txt", b"1 9 a\n1 5 b\n1 1 c\n2 8 d\n2 4 e\n"), ("B_x.txt", b"1 7 f\n1 5 b\n1 1 c\n")]
KINDS = {
    "nk": lambda: interface.nk(8, 3),
    "symbolic": lambda: interface.equation("I.27.6", scaling="linear"),
    "gaussians": lambda: interface.msg(local_optima=10),
    "function": lambda: interface.function(
        lambda x: np.sin(3 * x).sum(), bounds=(0, 9), dimension=2, runs=4, patience=9, jobs=1
    ),
    "trajectories": lambda: interface.network(TRAJECTORIES, maximise=False),
}
AWKWARD = ['=HYPERLINK("x")', '<b a="1">&amp;</b>', "two\nlines\t", "naïve, 'quoted'"]


@pytest.fixture(scope="module")
def nk():
    made = KINDS["nk"]().model
    in_order = {
        name: getattr(made, name).sort_values(["source", "target"]) for name in ("transitions", "escapes")
    }
    return replace(made, **in_order)


@pytest.fixture(scope="module")
def awkward(nk):
    optima = nk.optima.copy()
    optima.loc[:3, "label"] = AWKWARD
    return replace(nk, optima=optima, properties=nk.properties | {"name": "@SUM(1)<&>"})


@pytest.mark.parametrize("make", KINDS.values(), ids=KINDS)
def test_an_export_reads_back_with_equal_metrics(make, tmp_path):
    original = make()
    before = original.metrics
    compared = [key for key in before if key in METRICS or key.startswith("algorithm")]
    columns = ["key", "label", "fitness", "hit", "basin_size", "pagerank", "funnel"]
    for file in ("out.graphml", "out.csv", "out.zip"):
        original.export(tmp_path / file)
        again = interface.network(tmp_path / file, maximise=before["maximise"])
        assert {key: again.metrics.get(key) for key in compared} == {key: before[key] for key in compared}
        pd.testing.assert_frame_equal(again.edges, original.edges, check_dtype=False)
        pd.testing.assert_frame_equal(again.optima[columns], original.optima[columns], check_dtype=False)


def test_reading_back_measures_the_network_again(nk, tmp_path):
    misled = replace(nk, properties=nk.properties | {"sinks": 99, "clustering": 0.0})
    export_files(misled, tmp_path / "out.graphml")
    again = interface.network(tmp_path / "out.graphml", maximise=True).metrics
    assert (again["sinks"], again["clustering"]) == (nk.properties["sinks"], nk.properties["clustering"])
    with pytest.raises(LonscapeError, match="maximise=True"):
        interface.network(tmp_path / "out.graphml", maximise=False)


def test_an_export_that_igraph_has_saved_again_still_reads(tmp_path):
    original, file = KINDS["trajectories"](), tmp_path / "out.graphml"
    original.export(file)
    graph = igraph.Graph.Read_GraphML(str(file))
    graph.write_graphml(str(file))
    again = interface.network(file, maximise=False)
    assert again.metrics["algorithms"] == ["A", "B"]
    assert again.optima["algorithms"].equals(original.optima["algorithms"])
    graph.delete_vertices([1])
    graph.write_graphml(str(file))
    edited = interface.network(file, maximise=False).metrics
    assert (edited["kind"], edited["nodes"], "shared_nodes" in edited) == ("network", 5, False)


def test_igraph_reads_the_graphml_with_its_text_and_numbers_intact(awkward, tmp_path):
    optima = awkward.optima.assign(odd=[np.inf, np.nan, *[1e-300] * (len(awkward.optima) - 2)])
    export_files(replace(awkward, optima=optima), tmp_path / "out.graphml", edges="escape")
    graph = igraph.Graph.Read_GraphML(str(tmp_path / "out.graphml"))
    assert (graph["name"], graph.is_directed()) == ("@SUM(1)<&>", True)
    for column in ("key", "label", "fitness", "hit"):
        assert graph.vs[column] == optima[column].tolist()
    np.testing.assert_array_equal(graph.vs["odd"], optima["odd"])
    assert graph.get_edgelist() == list(
        zip(awkward.escapes["source"], awkward.escapes["target"], strict=True)
    )
    assert graph.es["weight"] == awkward.escapes["weight"].tolist()


def test_gexf_has_the_drawing_and_keeps_both_kinds_of_edge(awkward):
    root = ElementTree.fromstring(export_bytes(awkward, "gexf"))
    nodes, edges = root.findall(".//{*}node"), root.findall(".//{*}edge")
    assert [node.get("label") for node in nodes] == awkward.optima["label"].tolist()
    drawn = [float(node.find("{*}position").get("x")) for node in nodes]
    assert np.corrcoef(drawn, awkward.optima["x"])[0, 1] == pytest.approx(1)
    [fitness] = [each.get("id") for each in root.findall(".//{*}attribute[@title='fitness']")]
    values = [float(node.find(f".//{{*}}attvalue[@for='{fitness}']").get("value")) for node in nodes]
    assert values == awkward.optima["fitness"].tolist()
    distinct = {(edge.get("source"), edge.get("target"), edge.get("kind")) for edge in edges}
    assert len(distinct) == len(awkward.transitions) + len(awkward.escapes)


def test_csv_keeps_formulas_as_text_and_numbers_exact(awkward, tmp_path):
    files = export_files(awkward, tmp_path / "out.csv")
    assert [file.name for file in files] == ["out.csv", "out.edges.csv", "out.metrics.csv"]
    nodes, edges, metrics = (pd.read_csv(file) for file in files)
    assert nodes["label"][:4].tolist() == ["'" + AWKWARD[0], *AWKWARD[1:]]
    assert nodes["fitness"].tolist() == awkward.optima["fitness"].tolist()
    assert edges.query("kind == 'transition'")["weight"].tolist() == awkward.transitions["weight"].tolist()
    assert metrics["name"].tolist() == ["'@SUM(1)<&>"]


def test_the_archive_has_every_table():
    archive = zipfile.ZipFile(io.BytesIO(export_bytes(invented("a", runs=3), "zip")))
    rows = {name: len(pd.read_csv(archive.open(name))) for name in archive.namelist()}
    assert rows == {
        f"{name}.csv": count
        for name, count in {
            "nodes": 4,
            "edges": 16,
            "metrics": 1,
            "solutions": 6,
            "moves": 16,
            "runs": 3,
        }.items()
    }


def test_a_companion_file_is_never_overwritten_by_surprise(nk, tmp_path):
    (tmp_path / "out.edges.csv").write_text("mine")
    with pytest.raises(LonscapeError, match=r"out\.edges\.csv exists\. Add --replace"):
        export_files(nk, tmp_path / "out.csv")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"out.edges.csv": "mine"}


def test_a_failure_while_writing_leaves_the_old_file(tmp_path):
    def failing():
        yield b"half"
        raise OSError(28, "No space left on device")

    (tmp_path / "out.gexf").write_text("old")
    with pytest.raises(OSError, match=r"out\.gexf"):
        write_files({tmp_path / "out.gexf": failing()}, replace=True)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"out.gexf": "old"}


def test_the_command_writes_what_the_app_downloads(lonscape, store, nk, tmp_path):
    name, file = nk.properties["name"], tmp_path / "out.graphml"
    store.save_landscape(nk)
    assert lonscape("export", name, file).code == 0
    assert file.read_bytes() == export_bytes(store.load_landscape(name), "graphml")
    for arguments, cause in [
        ((name, file), "Add --replace"),
        ((name, tmp_path / "out.png"), "names no format"),
        ((name, tmp_path / "nowhere" / "out.csv"), "There is no folder"),
        (("nk/n=8", tmp_path / "other.csv"), "Did you mean"),
    ]:
        refused = lonscape("export", *arguments)
        assert (refused.code, cause in refused.messages) == (1, True), refused.messages
    assert lonscape("export", name, file, "--replace", "--edges", "escape").code == 0
    assert igraph.Graph.Read_GraphML(str(file)).ecount() == len(nk.escapes)
    assert list(tmp_path.iterdir()) == [file]


def test_a_study_exports_its_runs(lonscape, store, tmp_path):
    study = store.open_study("trial", {"fingerprint": "1"})
    study.save_landscape(invented("trial/1", runs=5))
    study.finish()
    assert "End the file in .csv" in lonscape("export", "trial", tmp_path / "runs.gexf").messages
    assert lonscape("export", "trial", tmp_path / "runs.csv").code == 0
    assert pd.read_csv(tmp_path / "runs.csv")["seed"].tolist() == [0, 1, 2, 3, 4]
