import numpy as np
from scipy import stats

from search.continuous.uniforms import fill_uniform
from search.randomness import new_state, uniform_between


def test_filled_values_are_uniform_and_independent_and_a_shorter_fill_starts_alike():
    state, values, shorter = new_state(1), np.empty((41, 25)), np.empty(7)
    fill_uniform(state, values, -2.0, 5.0)
    fill_uniform(new_state(1), shorter, -2.0, 5.0)
    flat = values.ravel()
    assert flat[:7].tolist() == shorter.tolist()
    assert stats.kstest(flat, stats.uniform(-2, 7).cdf).pvalue > 0.01
    assert stats.pearsonr(flat[:-1], flat[1:]).pvalue > 0.01
    assert not np.isclose(flat, uniform_between(state, -2.0, 5.0), rtol=1e-8).any()


def test_successive_fills_are_independent_at_every_place():
    state, fills = new_state(2), np.empty((20_000, 19))
    for row in fills:
        fill_uniform(state, row, 0.0, 1.0)
    correlations = np.corrcoef(np.hstack([fills[:-1], fills[1:]]).T)[np.triu_indices(38, 1)]
    assert np.abs(correlations).max() < 4.5 / np.sqrt(len(fills))
