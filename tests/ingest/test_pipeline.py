import gc
import weakref

import pytest

from ingest.pipeline import carry_out
from ingest.plan import Plan, Recipe, Study, default_name
from ingest.progress import Cancelled, Progress
from search.errors import LonscapeError, NoLandscape
from tests.fixtures.landscapes import invented


def recipe(name, *, seed=0, before=lambda: None):
    def compute(workers):
        before()
        return invented(name, seed=seed)

    return Recipe(name, {"seed": seed}, compute)


def raising(error):
    def fail():
        raise error

    return fail


def names(landscapes):
    return [landscape["name"] for landscape in landscapes]


@pytest.mark.parametrize("jobs", [1, 2])
def test_one_failure_loses_no_other_landscape(store, jobs):
    plan = Plan(
        [
            recipe("first"),
            recipe("broken", before=raising(RuntimeError("no luck"))),
            recipe("impossible", before=raising(NoLandscape("No start."))),
            recipe("last"),
        ]
    )
    outcome = carry_out(plan, store, jobs=jobs)
    assert names(outcome.landscapes) == names(store.list_landscapes()) == ["first", "last"]
    assert outcome.failed == {"broken": "RuntimeError('no luck')"}
    assert outcome.skipped == {"impossible": "No start."}


def test_what_is_stored_is_returned_and_not_computed_again(store):
    first = carry_out(Plan([recipe("a")]), store)
    again = carry_out(Plan([recipe("b"), recipe("a", before=pytest.fail)]), store)
    assert again.already_stored == 1
    assert names(again.landscapes) == ["b", "a"]
    assert again.landscapes[1] == first.landscapes[0]


def test_other_content_under_a_name_needs_replace(store):
    carry_out(Plan([recipe("a")]), store)
    with pytest.raises(LonscapeError, match="--replace"):
        carry_out(Plan([recipe("b", before=pytest.fail), recipe("a", seed=1)]), store)
    carry_out(Plan([recipe("a", seed=1)]), store, replace=True)
    assert [landscape["seed"] for landscape in store.list_landscapes()] == [1]


def test_a_study_shows_as_unfinished_until_the_same_plan_completes_it(store):
    study, progress = Study("study", {}), Progress()
    stopping = recipe("study/1", before=lambda: setattr(progress, "cancelled", True))
    with pytest.raises(Cancelled):
        carry_out(Plan([stopping, recipe("study/2")], study), store, jobs=1, progress=progress)
    assert [(each["complete"], each["stored_landscapes"]) for each in store.list_studies()] == [(False, 1)]

    carry_out(Plan([recipe("study/1", before=pytest.fail), recipe("study/2")], study), store)
    assert [(each["complete"], each["stored_landscapes"]) for each in store.list_studies()] == [(True, 2)]


def test_finished_landscapes_do_not_pile_up_in_memory():
    finished, alive = [], []

    def keep(landscape):
        finished.append(weakref.ref(landscape))
        if len(finished) % 10 == 0:
            gc.collect()
            alive.append(sum(reference() is not None for reference in finished))

    carry_out(Plan([recipe(str(number)) for number in range(20)]), None, jobs=2, keep=keep)
    assert len(finished) == 20
    assert max(alive) <= 3


@pytest.mark.parametrize("wanted", [[" "], ["two\nlines"], ["x" * 501], ["twin", "twin"]])
def test_unusable_names_are_refused_before_any_work(wanted):
    with pytest.raises(LonscapeError, match="name"):
        carry_out(Plan([recipe(name, before=pytest.fail) for name in wanted]), None)


def test_default_names_show_only_what_differs():
    defaults = {"seed": 0, "ratio": 0.5, "moves": ["add"], "free": False}
    assert default_name("stem", defaults, defaults) == "stem"
    changed = {"seed": 0, "ratio": 1.0, "moves": ["add", "divide"], "free": True}
    assert default_name("stem", changed, defaults) == "stem/ratio=1/moves=add,divide/free=true"
