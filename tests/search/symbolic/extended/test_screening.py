import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.symbolic.extended.linear import least_squares
from search.symbolic.extended.pursuit import pursue, three_columns
from search.symbolic.extended.screening import completing_pairs, project, screen

randoms = st.integers(0, 10_000).map(np.random.default_rng)


def squares_left(columns, target):
    return np.sum((target - np.linalg.lstsq(columns.T, target, rcond=None)[0] @ columns) ** 2)


@given(randoms)
def test_least_squares_agrees_with_numpy_at_any_scale(random):
    columns, target = random.normal(size=(4, 20)), random.normal(size=20)
    scales = 10.0 ** random.integers(-200, 200, 4)
    coefficients, lengths = least_squares(columns * scales[:, None], target.copy())
    assert coefficients * scales == pytest.approx(np.linalg.lstsq(columns.T, target, rcond=None)[0])
    growth = [squares_left(np.delete(columns, place, 0), target) for place in range(4)]
    assert (coefficients * lengths) ** 2 == pytest.approx(np.array(growth) - squares_left(columns, target))


@given(randoms)
def test_screening_agrees_with_refitting(random):
    columns, candidates = random.normal(size=(3, 20)), random.normal(size=(12, 20))
    target, carrier, penalties = random.normal(size=20), random.uniform(1, 2, 20), random.uniform(1, 2, 12)
    screened = screen(project(columns, target), candidates, carrier, penalties)
    for place, kept in enumerate([*(np.delete(columns, place, 0) for place in range(3)), columns]):
        scores = penalties * [squares_left(np.vstack([kept, each * carrier]), target) for each in candidates]
        assert screened.places[place] == scores.argmin()
        assert screened.scores[place] == pytest.approx(scores.min())


@given(randoms)
def test_sorting_finds_the_columns_that_complete_a_fit(random):
    columns = random.normal(size=(500, 20))
    chosen = [2, *sorted(random.choice(np.arange(3, 500), 2, replace=False).tolist())]
    target = random.uniform(1, 2, 3) @ columns[chosen]
    marks = screen(project(columns[2:3], target), columns, np.ones(20), np.ones(500)).marks
    assert sorted(completing_pairs(marks, 1)[0]) == chosen[1:]
    assert sorted(three_columns(columns, target, 3)[0]) == chosen
    assert three_columns(columns, target, 2)[0] is None


@given(randoms)
def test_pursuit_finds_an_exact_sum_of_similar_columns_and_nothing_in_noise(random):
    inputs = random.uniform(1, 3, (3, 80))
    columns = np.array([np.prod(inputs.T**powers, axis=1) for powers in np.ndindex(3, 3, 3)])
    chosen = sorted(random.choice(27, 5, replace=False).tolist())
    target = random.uniform(1, 2, 5) @ columns[chosen]
    assert sorted(pursue(columns[:0], columns, np.zeros(27), target)[0]) == chosen
    assert pursue(columns[:0], columns, np.zeros(27), target + random.normal(size=80))[0] is None
