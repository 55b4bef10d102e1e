import numpy as np
import pandas as pd
import pytest
from scipy import stats

from search.continuous.characteristics import Characteristics
from search.continuous.gaussians import generate
from search.continuous.optimisers import bacterial_foraging, genetic_algorithm
from search.continuous.optimisers.catalogue import TITLES, built_in
from search.continuous.runs import Contest, curve_evaluations
from search.randomness import new_state
from tests.search.continuous.gaussian_examples import reference_landscape, round_peaks

USUAL = generate(Characteristics(), 0)
PLATEAU = round_peaks(1000, [[-1e4, -1e4]], [1], [1])


def replay(name, budget, gaussians=USUAL, seed=0, **changes):
    optimiser = built_in(name, "book", {f"{name}.{key}": value for key, value in changes.items()})
    return Contest(gaussians, 0, budget).replay(optimiser, seed)


@pytest.mark.parametrize("name", [name for name in TITLES if name != "shc"])
def test_results_agree_with_the_books_programs(reference, name):
    expected = pd.read_csv(reference / "msg_2d_results.csv", index_col="algorithm").loc[name]
    runs = Contest(reference_landscape(reference)[0], 0, 20_000).runs([built_in(name, "book")], 300)
    theirs, ours, count = round(expected["success_rate"] * 100), runs["success"].sum(), len(runs)
    assert stats.fisher_exact([[theirs, 100 - theirs], [ours, count - ours]]).pvalue > 0.01
    # Their median should split our runs in half, as nearly as the two samples allow. It has four digits.
    margin = 2.58 * np.sqrt(0.25 / 100 + 0.25 / count)
    assert (runs["error"] < expected["median_error"] * 0.999).mean() < 0.5 + margin
    assert (runs["error"] <= expected["median_error"] * 1.001).mean() > 0.5 - margin


@pytest.mark.parametrize("name", TITLES)
@pytest.mark.parametrize(
    ("budget", "characteristics"),
    [
        (50, Characteristics()),
        (20_000, Characteristics()),
        (1_237, Characteristics(dimension=7, boundary=0.5)),  # smaller than any optimiser's step
        (3_001, Characteristics(dimension=1, boundary=1e5, smoothness=1e6)),  # nearly all plateau
    ],
)
def test_a_run_spends_exactly_its_budget_in_the_box_and_reports_what_it_saw(name, budget, characteristics):
    contest, optimiser = Contest(generate(characteristics, 3), 3, budget), built_in(name, "book")
    for run in contest.runs([optimiser], 3).itertuples():
        trajectory = contest.replay(optimiser, run.seed)
        points, errors = trajectory.points, trajectory.errors
        assert run.evaluations == len(points) == budget
        assert points.min() >= 0 and points.max() <= characteristics.boundary
        assert run.error == errors.min()
        assert run.position == points[errors.argmin()].tolist()
        assert run.curve == np.minimum.accumulate(errors)[curve_evaluations(budget) - 1].tolist()
        assert run.success == (errors.min() < 1e-4)
        if run.success:
            assert run.evaluations_to_hit == np.argmax(errors < 1e-4) + 1
        else:
            assert run.evaluations_to_hit is pd.NA


@pytest.mark.parametrize("name", TITLES)
def test_a_larger_budget_only_continues_a_run(name):
    np.testing.assert_array_equal(replay(name, 777).points, replay(name, 2000).points[:777])


def test_a_run_does_not_depend_on_which_others_were_asked_for():
    contest = Contest(USUAL, 0, 500)
    everything = contest.runs([built_in(name) for name in TITLES], 6)
    few = contest.runs([built_in("shc"), built_in("ga")], 2)
    pd.testing.assert_frame_equal(few[["algorithm", "seed"]].merge(everything), few)
    assert everything["error"].is_unique


def test_the_hill_climber_steps_from_its_best_point_and_never_along_a_plateau():
    run = replay("shc", 3000, generate(Characteristics(boundary=10, smoothness=2), 0), step=0.5)
    improved = run.improvements()
    current = improved[np.searchsorted(improved, np.arange(1, 3000)) - 1]
    assert len(improved) > 5
    assert 0.49 < np.abs(run.points[1:] - run.points[current]).max() <= 0.5
    stuck = replay("shc", 3000, PLATEAU).points
    assert 9.9 < np.abs(stuck - stuck[0]).max() <= 10


def test_particles_start_slowly_keep_to_the_speed_limit_and_bounce_off_the_walls():
    swarm = replay("pso", 5000, max_velocity=3).points.reshape(100, 50, 2)
    assert np.abs(np.diff(swarm, axis=0)).max() == pytest.approx(3)
    coasting = replay("pso", 5000, cognitive=0, social=0).points.reshape(100, 50, 2)
    moves = np.diff(coasting, axis=0)
    assert 0.9 < np.abs(moves).max() <= 1
    assert (moves[0] * moves[-1] < 0).any() and not np.isin(coasting, [0, 30]).any()


@pytest.mark.parametrize("shrink", [1, 0.9])
def test_recruits_search_around_the_best_sites_and_the_best_recruit_takes_over(shrink):
    run = replay("ba", 61 * 30, shrink=shrink)
    points, errors = run.points.reshape(30, 61, 2), run.errors.reshape(30, 61)
    reaches = []
    for generation in range(29):
        sites = np.argsort(errors[generation, :50], kind="stable")
        for rank, recruits in enumerate([slice(50, 57), slice(57, 59), slice(59, 61)]):
            offsets = points[generation, recruits] - points[generation, sites[rank]]
            reaches.append(np.abs(offsets).max() / shrink**generation)
            best = points[generation, recruits][errors[generation, recruits].argmin()]
            assert points[generation + 1, rank].tolist() == best.tolist()
    assert max(reaches) <= 10 + 1e-9 and max(reaches[-30:]) > 9


def test_only_the_book_preset_adapts_the_evolution_strategys_steps():
    contest = Contest(generate(Characteristics(0), 0), 0, 20_000)
    paper, book = (
        contest.runs([built_in("es", preset)], 20)["error"].median() for preset in ("paper", "book")
    )
    assert book < 1e-14 and paper > 1e-10


def test_the_evolution_strategy_prefers_children_on_a_plateau():
    children = (
        replay("es", 50 + 20 * 400, PLATEAU, adapt=0, start_sigma=0.001).points[50:].reshape(400, 20, 2)
    )
    # Only a line of descent can wander further than a few steps, each of which is below 1.
    assert np.abs(children[-1] - children[0]).max() > 10


def test_harmonies_are_recalled_from_the_best_of_the_first_points():
    run = replay("hs", 400, recall=1, adjust=0)
    memory = run.points[np.argsort(run.errors[:150], kind="stable")[:50]]
    assert all(np.isin(run.points[150:, axis], memory[:, axis]).all() for axis in range(2))
    assert len(np.unique(run.points[150:], axis=0)) > 100


def test_crossover_cuts_the_string_at_any_bit():
    ones, zeros, child = np.full(3, 15), np.zeros(3, np.int64), np.empty(3, np.int64)
    for cut in range(13):
        genetic_algorithm.cross(ones, zeros, cut, 4, child)
        assert "".join(f"{gene:04b}" for gene in child) == "1" * cut + "0" * (12 - cut)


@pytest.mark.parametrize("probability", [0.0, 1 / 32, 0.6, 1.0])
def test_mutation_flips_every_bit_with_the_same_probability(probability):
    strings = np.zeros((20_000, 2), np.int64)
    genetic_algorithm.mutate(new_state(1), strings, 16, probability)
    rates = (strings[..., None] >> np.arange(16) & 1).mean(axis=0)
    assert np.abs(rates - probability).max() <= 4 * np.sqrt(probability * (1 - probability) / 20_000)


@pytest.mark.parametrize(("cells", "width"), [(50, 1), (50, 30), (7, 3)])
def test_the_cell_to_cell_term_is_that_of_the_formula(cells, width):
    colony = np.random.default_rng(0).uniform(0, width, (cells, 3))
    packed, parameters = bacterial_foraging.side_by_side(colony), bacterial_foraging.Parameters()
    for point in colony + 0.05:
        squares = ((colony - point) ** 2).sum(axis=1)
        expected = (-0.1 * np.exp(-0.2 * squares) + 0.1 * np.exp(-10 * squares)).sum()
        assert bacterial_foraging.interaction(parameters, packed, point) == pytest.approx(expected, abs=1e-14)
