"""Published networks, against the figures that their authors give."""

import shutil
import zipfile

import pytest

from lonscape import network


def test_number_partitioning_has_the_funnels_that_its_authors_script_finds(lonscape, public_data):
    archive = public_data / "networks" / "npp" / "npp_1.0_10.zip"
    [found] = lonscape("ingest", "network", archive, "--minimise", "--no-store", "--json").json
    expected = {"nodes": 104, "monotonic_edges": 1386, "compressed_nodes": 96, "compressed_edges": 1290}
    expected |= {"sinks": 4, "global_sinks": 2, "name": "npp_1.0_10", "escape_edges": 0, "sampled": False}
    assert {key: found[key] for key in expected} == expected
    assert found["global_sink_strength"] == pytest.approx(0.6577, abs=5e-5)


def test_one_unpacked_half_finds_the_other(public_data, tmp_path):
    archive = public_data / "networks" / "npp" / "npp_1.0_10.zip"
    zipfile.ZipFile(archive).extractall(tmp_path)
    unpacked = network(tmp_path / "npp_1.0_10.edges", maximise=False)
    assert unpacked.edges.equals(network(archive, maximise=False).edges)
    assert unpacked.optima["basin_size"].sum() == pytest.approx(2**10, rel=1e-3)


def test_p_median_trajectories_have_the_figures_of_the_paper(lonscape, public_data):
    """Ochoa, Malan and Blum (2021), Table 8."""
    done = lonscape(
        "ingest", "network", public_data / "networks" / "pmed7", "--minimise", "--no-store", "--json"
    )
    [found] = done.json
    assert [found[key] for key in ("nodes", "best_nodes", "end_nodes", "shared_nodes")] == [423, 2, 9, 5]
    assert round(found["best_strength"], 1) == 0.7
    assert found["algorithms"] == ["ACO", "BRKGA", "ILS"]
    assert "ILS_pmed7.txt, line 107 goes back to run 5 after run 6" in done.messages


def test_p_median_strength_is_exact_with_the_run_number_of_the_papers_own_files(public_data, tmp_path):
    """In the five-column files of gabro8a/STNs, the step on line 107 is the last of run 6."""
    for file in (public_data / "networks" / "pmed7").glob("*.txt"):
        shutil.copyfile(file, tmp_path / file.name)
    lines = (tmp_path / "ILS_pmed7.txt").read_text().splitlines()
    lines[106] = lines[106].replace("5", "6", 1)
    (tmp_path / "ILS_pmed7.txt").write_text("\n".join(lines))
    found = network(tmp_path, maximise=False).metrics
    assert [found[key] for key in ("nodes", "best_nodes", "end_nodes", "shared_nodes")] == [423, 2, 9, 5]
    assert found["best_strength"] == 0.7


def test_cypher_knows_who_visited_each_node(lonscape, store, public_data):
    done = lonscape("ingest", "network", public_data / "networks" / "pmed7", "--minimise")
    assert "2 best, 9 end and 5 shared nodes" in done.output
    shared = store.read("MATCH (o:Optimum) WHERE size(o.algorithms) > 1 RETURN count(o) AS count")
    assert shared == [{"count": 5}]
