import numpy as np
import pytest

from ingest.recipes.study_options import read_optimisers
from search.continuous.characteristics import Characteristics
from search.continuous.gaussians import generate
from search.continuous.runs import Contest
from search.errors import LonscapeError

CONTEST = Contest(generate(Characteristics(), 0), 0, 100)


def entered(function):
    [optimiser] = read_optimisers([function], "paper", {})
    return optimiser


@pytest.mark.parametrize("shape", [(2,), (7, 2)])
def test_the_budget_stops_an_optimiser_that_would_never_stop(shape):
    seen = []

    def endless(objective, bounds, budget, rng):
        assert bounds.tolist() == [[0, 30], [0, 30]] and budget == 100
        while True:
            try:
                seen.append(rng.uniform(0, 30, shape))
                objective(seen[-1])
            except Exception:
                continue

    [run] = CONTEST.runs([entered(endless)], 1).itertuples()
    assert run.evaluations == 100
    assert run.error == CONTEST.gaussians.errors(np.vstack(seen)[:100]).min()


def test_the_objective_gives_the_error_and_clips_to_the_box():
    answers = []

    def probe(objective, bounds, budget, rng):
        answers.extend([objective(CONTEST.gaussians.means[1].tolist()), objective([[-5, np.inf]])])

    trajectory = CONTEST.replay(entered(probe), 0)
    assert answers[0] == pytest.approx(1 - CONTEST.gaussians.heights[1])
    assert answers[1].shape == (1,)
    assert trajectory.points[1].tolist() == [0, 30]


def test_a_run_that_stops_early_keeps_its_best_and_can_be_replayed():
    def brief(objective, bounds, budget, rng):
        objective(rng.uniform(0, 30, (10, 2)))

    runs = CONTEST.runs([entered(brief)], 3)
    assert runs["evaluations"].tolist() == [10] * 3
    assert [curve[-1] for curve in runs["curve"]] == runs["error"].tolist()
    assert runs["error"].is_unique
    assert CONTEST.replay(entered(brief), 2).error == runs["error"][2]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda objective: 1 / 0, "faulty failed with ZeroDivisionError"),
        (lambda objective: objective([1, 2, 3]), r"faulty failed .* not shape \(3,\)"),
        (lambda objective: objective([1, np.nan]), "faulty failed .* not a number"),
        (lambda objective: None, "faulty never called the objective"),
    ],
)
def test_a_fault_is_reported_by_name(fault, message):
    def faulty(objective, bounds, budget, rng):
        fault(objective)

    with pytest.raises(LonscapeError, match=message):
        CONTEST.runs([entered(faulty)], 1)
