"""Whatever dies and whenever, no part of a landscape shows, and nothing that was stored is lost."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from ingest.store import StoreUnavailable, open_store
from search.errors import LonscapeError
from tests.fixtures.landscapes import assert_same, census, invented
from tests.fixtures.writer import act, after_each_statement, paused, subject

pytestmark = pytest.mark.usefixtures("small_batches")


@pytest.fixture
def store(store):
    store.save_landscape(invented("bystander", rows=5))  # It shares its dataset with the first subject.
    store.save_landscape(subject(0))
    return store


def assert_whole(store, *possible):
    """Besides the bystander, labels show exactly one of the possible subjects. None stands for none."""
    found = store.find_landscapes(["subject"]).get("subject", {}).get("fingerprint")
    expected = {each and each.properties["fingerprint"]: each for each in possible}[found]
    landscapes = [invented("bystander", rows=5), *filter(None, [expected])]
    for landscape in landscapes:
        assert_same(store.load_landscape(landscape.properties["name"]), landscape)
    counts = census(store)
    assert counts["Landscape"] == len(landscapes)
    assert counts["Optimum"] == sum(len(each.optima) for each in landscapes)
    assert counts["Solution"] == sum(len(each.optima) + len(each.members) for each in landscapes)
    assert counts.get("Run", 0) == sum(len(each.runs) for each in landscapes if each.runs is not None)


def assert_no_leftovers(store):
    assert not {"hidden", "LonscapeLoose"} & set(census(store))


def count_statements(store, verb):
    numbers = []
    with pytest.MonkeyPatch.context() as patch:
        after_each_statement(numbers.append, patch.setattr)
        act(store, verb)
    store.save_landscape(subject(0), replace=True)
    return len(numbers)


def kill(store, process):
    """Return once the server has noticed, since until then the writer's work is rightly left alone."""
    process.kill()
    process.wait()
    listing = "SHOW TRANSACTIONS YIELD metaData WHERE metaData.lonscape_writer IS NOT NULL RETURN 1"
    while store.query(listing, write=True).rows:
        pass


@pytest.mark.parametrize(("verb", "after"), [("save", subject(1)), ("delete", None)], ids=["save", "delete"])
def test_a_command_killed_at_a_random_point(store, verb, after):
    statements = count_statements(store, verb)
    for third in range(3):
        statement = 1 + int((third + random.Random(third).random()) * statements / 3)
        with paused(verb, statement) as process:
            assert_whole(store, subject(0), after)
            kill(store, process)
        assert_whole(store, subject(0), after)
        store.save_landscape(subject(0), replace=True)
        assert_no_leftovers(store)


def test_repeating_an_interrupted_delete_frees_its_space(store):
    with paused("delete", count_statements(store, "delete") - 8) as process:
        kill(store, process)
    assert census(store)["hidden"]
    with pytest.raises(LonscapeError, match="No landscape or study"):
        store.delete("subject")
    assert_whole(store, None)
    assert_no_leftovers(store)


def test_a_living_writers_work_is_not_cleared(store):
    with paused("save", 12) as process:
        store.save_landscape(invented("other"))
        store.delete("other")
        assert census(store)["hidden"]
    assert process.returncode == 0
    assert_whole(store, subject(1))
    assert_no_leftovers(store)


def test_a_writer_whose_server_is_killed_restarts_it_and_finishes(store):
    server = store.connection.server
    with open_store(start=False) as onlooker, paused("save", 12) as process:
        killed = server.process()
        killed.kill()
        with pytest.raises(StoreUnavailable):
            onlooker.list_landscapes()
    assert process.returncode == 0
    assert server.process().pid != killed.pid
    assert_whole(store, subject(1))
    assert_no_leftovers(store)


def save_at_once(landscapes, **options):
    def save(landscape):
        with open_store() as own:
            return own.save_landscape(landscape, **options)

    with ThreadPoolExecutor(len(landscapes)) as threads:
        return [future.exception() for future in [threads.submit(save, each) for each in landscapes]]


def test_writers_of_different_names_all_succeed_and_share_one_dataset(store):
    landscapes = [invented(f"seed {seed}", optima=30, edges=60, rows=9, seed=seed) for seed in range(3)]
    assert save_at_once(landscapes) == [None] * 3
    for landscape in landscapes:
        assert_same(store.load_landscape(landscape.properties["name"]), landscape)
    assert census(store)["Dataset"] == 2


def test_writers_of_the_same_landscape_both_succeed(store):
    store.delete("subject")
    assert save_at_once([subject(1), subject(1)]) == [None, None]
    assert_whole(store, subject(1))


def test_of_two_writers_with_other_content_for_one_name_the_later_is_refused(store):
    store.delete("subject")
    rivals = [subject(1), subject(2)]
    failures = save_at_once(rivals)
    assert "--replace" in str(next(filter(None, failures)))
    assert_whole(store, rivals[failures.index(None)])
    assert_no_leftovers(store)


def test_two_writers_that_both_replace_leave_one_landscape(store):
    assert save_at_once([subject(1), subject(2)], replace=True) == [None, None]
    assert_whole(store, subject(1), subject(2))
