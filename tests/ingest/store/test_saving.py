import json
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ingest.store import open_store, writing
from search.errors import LonscapeError
from tests.fixtures.landscapes import assert_same, census, invented


@pytest.mark.parametrize("batched", [False, True])
def test_a_landscape_comes_back_as_it_was_saved(store, request, batched):
    if batched:
        request.getfixturevalue("small_batches")
    landscape = invented("one", optima=30, members=40, edges=90, runs=35, rows=20)
    store.save_landscape(landscape)
    assert_same(store.load_landscape("one"), landscape)


def test_awkward_values_and_column_names_survive(store):
    landscape = invented("`}) DETACH DELETE n // $name \\u0060")
    landscape.properties |= {"seed": 2**70, "absent": None, "mixed": [1, "a"], "worst": math.inf}
    landscape.optima = landscape.optima.assign(
        **{"a `b` \\u0060}": [1.0, np.nan, np.inf, -0.5]},
        counted=pd.array([1, None, 3, 4], dtype="Int64"),
        huge=np.array([2**63, 1, 2, 3], dtype=np.uint64),
        ragged=[[1, 2], [], [3], [4, 5, 6]],
    )
    store.save_landscape(landscape)
    assert_same(store.load_landscape(landscape.properties["name"]), landscape)


def test_a_dataset_larger_than_a_chunk_survives(store):
    landscape = invented("rows", rows=200_000)
    store.save_landscape(landscape)
    assert census(store)["LonscapeChunk"] > 1
    pd.testing.assert_frame_equal(store.load_dataset("rows"), landscape.dataset, check_exact=True)


def test_saving_an_equal_landscape_again_changes_nothing(store):
    store.save_landscape(invented("one"))
    before = census(store), store.revision()
    store.save_landscape(invented("one"))
    assert (census(store), store.revision()) == before


def test_other_content_needs_replace_and_then_leaves_nothing_of_the_first(store):
    first, second = invented("one", rows=5), invented("one", optima=2, members=1, seed=1)
    store.save_landscape(first)
    with pytest.raises(LonscapeError, match="--replace"):
        store.save_landscape(second)
    assert_same(store.load_landscape("one"), first)
    store.save_landscape(second, replace=True)
    assert_same(store.load_landscape("one"), second)
    assert census(store) == {"Landscape": 1, "LonscapeRecord": 1, "Optimum": 2, "Solution": 3}


def test_a_dataset_is_shared_until_its_last_user_goes(store):
    for name in "ab":
        store.save_landscape(invented(name, rows=5))
    assert census(store)["Dataset"] == 1
    store.delete("a")
    assert len(store.load_dataset("b")) == 5
    store.delete("b")
    assert census(store) == {}


def test_deleting_spares_the_users_own_nodes_whatever_their_labels_and_links(store, small_batches):
    store.save_landscape(invented("ours", runs=3, rows=5))
    store.query(
        """MATCH (l:Landscape)-[:HAS_OPTIMUM]->(o {key: 's0'})
        CREATE (l)-[:HAS_OPTIMUM]->(:Optimum), (:Solution)-[:IN_BASIN]->(o), (:Run)-[:ON]->(l),
          (l)-[:FITS]->(:Dataset), (:Note)-[:ABOUT]->(o), (:Landscape {name: 'theirs'}),
          (:Study {name: 'thesis'}), ({unlabelled: true})""",
        write=True,
    )
    store.delete("ours")
    for name in ("theirs", "thesis"):
        with pytest.raises(LonscapeError, match="No landscape or study"):
            store.delete(name)
    with pytest.raises(LonscapeError, match="did not make"):
        store.save_landscape(invented("theirs"), replace=True)
    labels = ["Optimum", "Solution", "Run", "Dataset", "Note", "Landscape", "Study", "hidden"]
    assert census(store) == dict.fromkeys(labels, 1)
    assert store.list_landscapes() == store.list_studies() == []


def test_a_landscape_past_the_limit_is_refused_before_anything_is_written(store, monkeypatch):
    monkeypatch.setattr(writing, "MOST_NODES", 9)
    with pytest.raises(LonscapeError, match="--no-store"):
        store.save_landscape(invented("large"))
    assert census(store) == {}


def test_an_edge_to_a_missing_optimum_is_refused(store):
    landscape = invented("broken")
    with pytest.raises(ValueError, match=r"transitions\.target"):
        store.save_landscape(replace(landscape, transitions=landscape.transitions.assign(target=4)))


def test_a_newer_format_is_refused_and_left_alone(store):
    store.save_landscape(invented("one"))
    before = census(store)
    store.query("MATCH (s:LonscapeStore) SET s.format = s.format + 1", write=True)
    try:
        for attempt in (open_store, lambda: store.delete("one"), lambda: store.save_landscape(invented("b"))):
            with pytest.raises(LonscapeError, match=r"format 2.*Upgrade lonscape"):
                attempt()
        assert census(store) == before
    finally:
        store.query("MATCH (s:LonscapeStore) SET s.format = s.format - 1", write=True)


@pytest.mark.parametrize("name", ["I.12.1/none", "I.13.4/none", "I.24.6/linear", "I.27.6/linear"])
def test_cypher_returns_the_reference_network(store, lonscape, reference, name):
    expected = json.loads((reference / f"dagp_{name.replace('/', '_')}.json").read_text())
    equation, scaling = name.split("/")
    assert lonscape("ingest", "equation", equation, "--scaling", scaling).code == 0

    def rows(pattern):
        cypher = f"MATCH (:Landscape {{name: $name}})-[:HAS_OPTIMUM]->(o:Optimum){pattern}"
        return store.query(cypher, {"name": name}).rows

    errors = dict(rows(" RETURN o.tree, o.fitness"))
    assert errors == pytest.approx(expected["optima"], rel=1e-6, abs=1e-18)
    assert dict(rows("<-[:IN_BASIN]-(s:Solution) RETURN s.tree, o.tree")) == expected["basins"]
    transitions = rows("-[t:TRANSITION]->(p:Optimum) RETURN o.tree, p.tree, t.weight")
    assert sorted(transitions) == sorted(expected["transitions"])
