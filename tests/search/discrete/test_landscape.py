import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.discrete import basins, connections, ruggedness
from search.discrete import landscape as enumeration
from search.discrete.landscape import Settings, enumerate_landscape
from search.discrete.nk import nk_fitness
from search.discrete.space import Locus, Space, bit_strings, genotype_order
from search.errors import LonscapeError
from search.network.analysis import analyse
from tests.search.network.networks import distances_from


def landscape_of(table, *, maximise=True, **settings):
    loci = [
        Locus(str(number), sorted(set(place))) for number, place in enumerate(zip(*table, strict=True), 1)
    ]
    alleles = np.array([[loci[i].symbols.index(s) for i, s in enumerate(word)] for word in table], np.uint8)
    order = genotype_order(loci, alleles)
    fitness = np.array(list(table.values()), float)[order]
    space = Space(loci, len(table), alleles[order])
    return enumerate_landscape("table", space, fitness, maximise=maximise, settings=Settings(**settings))


def nk(n, k, **settings):
    fitness = nk_fitness(n, k, interactions="random", seed=0)
    return enumerate_landscape("nk", bit_strings(n), fitness, maximise=True, settings=Settings(**settings))


@st.composite
def tables(draw):
    """Binary or not, complete or not, with many ties or few."""
    alphabets = draw(st.lists(st.sampled_from(["01", "01", "ACG", "x", "αβ"]), min_size=2, max_size=5))
    words = list(map("".join, itertools.product(*alphabets)))
    random = np.random.default_rng(draw(st.integers(0, 1000)))
    kept = max(1, round(len(words) * draw(st.sampled_from([1, 0.7, 0.3]))))
    values = draw(st.sampled_from([3, 1000]))
    return {word: int(random.integers(values)) for word in random.permutation(words)[:kept].tolist()}


def hamming(one, other):
    return sum(a != b for a, b in zip(one, other, strict=True))


def pearson(pairs):
    columns = np.array(pairs, float).reshape(-1, 2).T
    return np.corrcoef(columns)[0, 1] if all(len(set(column)) > 1 for column in columns) else None


def assert_is_the_obvious_landscape(table, maximise, moves, exact):
    cost = {word: -value if maximise else value for word, value in table.items()}
    around = {word: sorted(other for other in table if hamming(word, other) == 1) for word in table}
    step = {word: min([word, *around[word]], key=cost.get) for word in table}
    basin = {word: list(distances_from(word, lambda each: [step[each]]))[-1] for word in table}
    size = Counter(basin.values())
    transitions, escapes = Counter(), Counter()
    for word in table:
        for other in around[word]:
            transitions[basin[word], basin[other]] += 1 / len(around[word]) / size[basin[word]]
    for optimum in size:
        reach = distances_from(optimum, around.get)
        escapes.update(
            (optimum, basin[word]) for word in reach if (moves if exact else 1) <= reach[word] <= moves
        )

    found = landscape_of(table, maximise=maximise, escape_moves=moves, exact_moves=exact)
    optima, members = found.optima, found.members
    key = [*optima["key"], *members["key"]]
    assert dict(zip(key, [*optima["fitness"], *members["fitness"]], strict=True)) == table
    assert dict(zip(optima["key"], optima["basin_size"], strict=True)) == size
    assert [key[number] for number in members["basin"]] == [basin[word] for word in members["key"]]
    assert {key[a]: key[b] for a, b, _ in found.steps.values} == {a: b for a, b in step.items() if a != b}
    assert sorted((key[a], key[b]) for a, b, _ in found.neighbours.values) == sorted(
        (a, b) for a in table for b in around[a] if basin[a] != basin[b]
    )
    for a, b, move in [*found.steps.values, *found.neighbours.values]:
        locus = next(place for place in range(len(key[a])) if key[a][place] != key[b][place])
        assert move == f"{locus + 1}: {key[a][locus]}→{key[b][locus]}"
    for edges, loops, expected in [
        (found.transitions, optima["self_transition"], transitions),
        (found.escapes, optima["self_escape"], escapes),
    ]:
        weights = {(key[a], key[b]): weight for a, b, weight in edges.itertuples(index=False)}
        weights |= {(key[node], key[node]): weight for node, weight in enumerate(loops) if weight}
        assert weights == pytest.approx(expected)

    best = [word for word in table if cost[word] == min(cost.values())]
    assert optima["key"][optima["hit"]].tolist() == sorted(best)
    distance = {word: min(hamming(word, each) for each in best) for word in table}
    expected = {
        "fitness_distance_correlation": pearson([(table[word], distance[word]) for word in table]),
        "autocorrelation": pearson([(table[a], table[b]) for a in table for b in around[a]]),
        "isolated_solutions": sum(not others for others in around.values()),
    }
    assert {name: found.properties[name] for name in expected} == pytest.approx(expected, abs=1e-9)


@given(tables(), st.booleans(), st.integers(1, 3), st.booleans())
def test_enumeration_is_the_obvious_one(table, maximise, moves, exact):
    assert_is_the_obvious_landscape(table, maximise, moves, exact)


def test_sequences_with_more_combinations_than_a_machine_word_holds():
    random = np.random.default_rng(0)
    changes = [[], *([place] for place in range(70)), *random.integers(70, size=(60, 2)).tolist()]
    table = {"".join("AT"[place in each] for place in range(70)): random.random() for each in changes}
    assert_is_the_obvious_landscape(table, True, 2, False)


def test_bit_strings_need_no_table():
    table = {
        f"{number:07b}": value for number, value in enumerate(nk_fitness(7, 3, interactions="random", seed=0))
    }
    implicit, explicit = nk(7, 3), landscape_of(table)
    assert implicit.properties == explicit.properties
    for name in ("optima", "members", "steps", "neighbours", "transitions", "escapes"):
        assert getattr(implicit, name).equals(getattr(explicit, name))


def test_splitting_the_work_changes_nothing(monkeypatch):
    whole = nk(9, 5)
    monkeypatch.setattr(basins, "_NEIGHBOURS_PER_ITEM", 300)
    split = nk(9, 5)
    assert split.properties.pop("notes") == whole.properties.pop("notes")
    assert split.properties == pytest.approx(whole.properties)
    for name in ("optima", "members", "transitions", "escapes"):
        assert getattr(split, name).equals(getattr(whole, name))


def test_optima_that_no_perturbation_leaves_are_sinks_whatever_their_transitions():
    two_peaks = {f"{number:08b}": abs(number.bit_count() - 3.9) for number in range(256)}
    measured = analyse(landscape_of(two_peaks)).properties
    assert (measured["transitions"], measured["escape_edges"]) == (2, 0)
    assert (measured["funnel_edges"], measured["sinks"]) == ("escape", 2)
    without = analyse(landscape_of(two_peaks, escape_moves=0)).properties
    assert (without["funnel_edges"], without["sinks"]) == ("transition", 1)


@pytest.mark.parametrize("limit", [0, 100, 255])
def test_beyond_the_limit_the_fittest_solutions_are_kept_with_their_whole_climbs(limit):
    whole, part = nk(8, 3), nk(8, 3, max_stored=limit)
    assert part.optima.equals(whole.optima)
    assert part.transitions.equals(whole.transitions)
    fittest = whole.members.nlargest(max(limit - len(whole.optima), 0), "fitness")
    assert set(part.members["key"]) == set(fittest["key"])
    fitness = np.concatenate([part.optima["fitness"], part.members["fitness"]])
    assert (fitness[part.steps["target"]] > fitness[part.steps["source"]]).all()
    assert part.properties["stored_solutions"] == len(fitness)
    assert part.properties["notes"][0].startswith(f"Of 256 solutions, all {len(whole.optima)} optima")


def test_too_many_pairs_of_neighbours_are_left_out_with_a_note():
    found = nk(8, 3, max_stored=256)
    assert (len(found.optima) + len(found.members), len(found.neighbours)) == (256, 0)
    assert "not the pairs of neighbours" in found.properties["notes"][0]


def test_many_global_optima_make_the_distance_correlation_an_estimate(monkeypatch):
    table = {f"{number:012b}": min(number.bit_count(), 9) for number in range(4096)}
    exact = landscape_of(table).properties
    monkeypatch.setattr(ruggedness, "_MOST_COMPARISONS", 1)
    estimated = landscape_of(table).properties
    assert ("estimates" in exact, estimated["estimates"]) == (False, ["fitness_distance_correlation"])
    assert estimated["fitness_distance_correlation"] == pytest.approx(-1)


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [
        (enumeration, "MAX_OPTIMA", "limit is 5 optima"),
        (connections, "MAX_EDGES", "more than 5 transitions.*--no-transitions"),
        (connections, "MAX_PERTURBATION_MOVES", "Lower --escape-moves"),
    ],
)
def test_a_landscape_past_a_limit_is_refused(monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 5)
    with pytest.raises(LonscapeError, match=message):
        nk(8, 5)


@pytest.mark.parametrize("interactions", ["random", "adjacent"])
@pytest.mark.parametrize(("n", "k"), [(1, 0), (5, 0), (7, 2), (6, 5)])
def test_nk_fitness_is_the_mean_of_the_documented_draws(n, k, interactions):
    random, expected = np.random.default_rng(3), np.zeros(2**n)
    for locus in range(n):
        offsets = range(k) if interactions == "adjacent" else random.choice(n - 1, k, replace=False)
        involved = [locus, *((locus + 1 + offset) % n for offset in offsets)]
        contribution = random.random(2 ** (k + 1))
        for number in range(2**n):
            bits = f"{number:0{n}b}"
            expected[number] += contribution[int("".join(bits[each] for each in involved), 2)] / n
    assert nk_fitness(n, k, interactions=interactions, seed=3) == pytest.approx(expected)


def test_nk_landscapes_behave_as_theory_says():
    smooth = nk(12, 0)
    assert len(smooth.optima) == 1
    assert smooth.properties["autocorrelation"] == pytest.approx(1 - 2 / 12)
    assert smooth.properties["correlation_length"] == pytest.approx(-1 / np.log(1 - 2 / 12))
    uncorrelated = nk(12, 11)
    assert len(uncorrelated.optima) == pytest.approx(2**12 / 13, rel=0.1)
    assert uncorrelated.properties["autocorrelation"] == pytest.approx(0, abs=0.03)
