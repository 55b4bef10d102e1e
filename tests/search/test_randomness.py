import numpy as np
from scipy import stats

from search.compiled import kernel
from search.randomness import integer_below, new_state, normal, random_bits


@kernel(cache=False)
def normals(state, values):
    for index in range(len(values)):
        values[index] = normal(state)


def test_bits_are_those_of_splitmix64():
    state = np.array([1234567], dtype=np.uint64)
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]
    assert [random_bits(state) for _ in published] == published


def test_labels_name_distinct_streams():
    labels = [(1,), (1, 0), (10,), (0, 1), (1, "pso"), (2**70,)]
    assert len({new_state(*each)[0] for each in labels}) == len(labels)
    assert new_state(np.int64(3), "ga") == new_state(3, "ga")


def test_integers_cover_their_range_evenly():
    state = new_state(2)
    counts = np.bincount([integer_below(state, 7) for _ in range(7000)])
    assert len(counts) == 7
    assert stats.chisquare(counts).pvalue > 0.01


def test_normals_are_right_out_into_the_tails():
    values = np.empty(4_000_000)
    normals(new_state(3), values)
    edges = np.r_[-np.inf, np.linspace(-4.2, 4.2, 85), np.inf]
    expected = np.diff(stats.norm.cdf(edges)) * len(values)
    assert stats.chisquare(np.histogram(values, edges)[0], expected).pvalue > 0.01
