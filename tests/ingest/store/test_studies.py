import pytest

from ingest.store import studies
from search.errors import LonscapeError
from tests.fixtures.landscapes import assert_same, census, invented


@pytest.fixture(params=["one transaction", "several transactions"])
def store(store, request, monkeypatch):
    if request.param == "several transactions":
        monkeypatch.setattr(studies, "_NODES_AT_ONCE", 1)
    return store


def fill(store, seed, names, *, replace=False):
    study = store.open_study("study", {"fingerprint": f"seed {seed}"}, replace=replace)
    for name in names:
        study.save_landscape(invented(name, runs=3, seed=seed))
    return study


def summary(store):
    [study] = store.list_studies()
    return [study[key] for key in ("complete", "stored_landscapes", "stored_runs", "being_replaced")]


def test_a_study_shows_as_unfinished_and_resumes(store):
    fill(store, 0, "a")
    assert summary(store) == [False, 1, 3, False]
    study = fill(store, 0, "")
    assert list(study.find_landscapes(["a", "b"])) == ["a"]
    study.save_landscape(invented("b", runs=3))
    study.finish()
    assert summary(store) == [True, 2, 6, False]
    runs, saved = store.load_runs("study"), invented("b", runs=3).runs
    assert runs["landscape"].tolist() == list("aaabbb")
    assert runs["ended_in"].tolist()[3:] == [f"s{number}" for number in saved["ended_in"]]


def test_a_replaced_study_survives_until_its_successor_is_complete(store):
    fill(store, 0, "abc").finish()
    with pytest.raises(LonscapeError, match="--replace"):
        fill(store, 1, "")
    fill(store, 2, "ab", replace=True)  # abandoned
    successor = fill(store, 1, "ad", replace=True)
    assert summary(store) == [True, 3, 9, True]
    assert_same(store.load_landscape("a"), invented("a", runs=3))
    successor.finish()
    assert summary(store) == [True, 2, 6, False]
    assert_same(store.load_landscape("a"), invented("a", runs=3, seed=1))
    counts = {"Study": 1, "Landscape": 2, "LonscapeRecord": 2, "Run": 6, "Optimum": 8, "Solution": 20}
    assert census(store) == counts


def test_a_study_that_failed_before_storing_anything_gives_up_its_name(store):
    fill(store, 0, "")
    fill(store, 1, "a").finish()
    assert summary(store) == [True, 1, 3, False]


def test_a_study_is_deleted_whole_and_only_whole(store):
    fill(store, 0, "ab").finish()
    fill(store, 1, "ab", replace=True)
    with pytest.raises(LonscapeError, match="part of the study 'study'"):
        store.delete("a")
    with pytest.raises(LonscapeError, match="belongs to the study"):
        store.save_landscape(invented("a", seed=5), replace=True)
    assert store.delete("study") == "study"
    assert census(store) == {}
