from collections import Counter

import igraph
import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.network import funnels
from search.network.analysis import analyse
from tests.search.network.networks import distances_from, fitness_and_edges, network


def obvious_funnels(cost, edges):
    nodes = range(len(cost))
    monotonic = [(a, b, weight) for a, b, weight in edges if a != b and cost[b] <= cost[a]]
    neutral = {pair for a, b, _ in monotonic if cost[a] == cost[b] for pair in [(a, b), (b, a)]}
    plateau = [frozenset(distances_from(n, lambda m: [b for a, b in neutral if a == m])) for n in nodes]
    compressed = Counter()
    for a, b, weight in monotonic:
        if plateau[a] != plateau[b]:
            compressed[plateau[a], plateau[b]] += weight
    sinks = set(plateau) - {a for a, _ in compressed}
    best = {sink for sink in sinks if cost[min(sink)] == min(cost)}
    reached = [
        sinks & set(distances_from(p, lambda q: [b for a, b in compressed if a == q])) for p in plateau
    ]
    into_best, into_any = (sum(w for (_, b), w in compressed.items() if b in some) for some in (best, sinks))
    properties = {
        "monotonic_edges": len(monotonic),
        "compressed_nodes": len(set(plateau)),
        "compressed_edges": len(compressed),
        "sinks": len(sinks),
        "global_sinks": len(best),
        "global_sink_strength": 1 if best == sinks else into_best / into_any if into_any else None,
        "global_funnel_share": sum(bool(best & each) for each in reached) / len(cost),
        "neutrality": 1 - len(set(plateau)) / len(cost),
    }
    return properties, plateau, reached, best


@given(fitness_and_edges(), st.booleans())
def test_funnels_are_the_obvious_ones(drawn, maximise):
    fitness, edges = drawn
    cost = [-value if maximise else value for value in fitness]
    properties, plateau, reached, best = obvious_funnels(cost, edges)
    measured = analyse(network(fitness, escapes=edges, maximise=maximise))
    assert {name: measured.properties[name] for name in properties} == pytest.approx(properties)
    assert measured.escapes["monotonic"].tolist() == [a != b and cost[b] <= cost[a] for a, b, _ in edges]

    members = {number: frozenset(rows) for number, rows in measured.optima.groupby("plateau").groups.items()}
    costs = [cost[min(members[number])] for number in range(len(members))]
    assert costs == sorted(costs)
    for node, optimum in enumerate(measured.optima.itertuples()):
        assert members[optimum.plateau] == plateau[node]
        assert {members[number] for number in optimum.funnels} == reached[node]
        assert optimum.funnels == sorted(optimum.funnels)
        assert (optimum.funnel, optimum.funnel_count) == (optimum.funnels[0], len(reached[node]))
        assert optimum.sink == (plateau[node] in reached[node])
        assert optimum.funnel_size == sum(plateau[node] in each for each in reached)
        assert optimum.in_global_funnel == bool(best & reached[node])


@given(fitness_and_edges())
def test_centrality_agrees_with_igraph(drawn):
    fitness, edges = drawn
    optima = analyse(network(fitness, edges)).optima
    proper = [edge for edge in edges if edge[0] != edge[1]]
    graph = igraph.Graph(len(fitness), [edge[:2] for edge in proper], directed=True)
    weights = [edge[2] for edge in proper] or None
    assert optima["pagerank"].tolist() == pytest.approx(graph.pagerank(weights=weights), abs=1e-9)
    assert optima["in_strength"].tolist() == graph.strength(mode="in", weights=weights)
    best = [node for node, value in enumerate(fitness) if value == min(fitness)]
    hops = map(min, graph.distances(target=best))
    assert optima["hops_to_best"].tolist() == [-1 if each == float("inf") else each for each in hops]


def test_more_sinks_than_are_followed_at_once(monkeypatch):
    sinks = 1300
    edges = [(sinks, sink) for sink in range(1, sinks, 2)] + [(sinks + 1, sinks), (sinks + 1, 1200)]
    landscape = network(range(sinks + 2), edges)
    optima = analyse(landscape).optima
    assert optima["funnels"][sinks + 1] == sorted([*range(1, sinks, 2), 1200])
    assert optima["funnel_size"][[0, 1200, 1299]].tolist() == [1, 2, 3]

    monkeypatch.setattr(funnels, "MOST_LISTED_FUNNELS", 1000)
    assert analyse(landscape).optima.equals(optima.drop(columns="funnels"))


def test_funnels_prefer_escape_edges_and_structure_prefers_transitions():
    measured = analyse(network([0, 1, 2], [(1, 0), (2, 1), (2, 0)], [(2, 1)])).properties
    assert (measured["structure_edges"], measured["edges"]) == ("transition", 3)
    assert (measured["funnel_edges"], measured["sinks"]) == ("escape", 2)


def test_escape_edges_that_all_return_leave_every_optimum_a_sink():
    measured = analyse(network([0, 1], [(1, 0)], [(0, 0), (1, 1)])).properties
    assert (measured["funnel_edges"], measured["escape_edges"], measured["sinks"]) == ("escape", 0, 2)


@pytest.mark.parametrize(("kind", "global_sinks"), [("symbolic", 1), ("network", 0)])
def test_without_a_hit_only_a_symbolic_landscape_has_a_global_sink(kind, global_sinks):
    measured = analyse(network([0.1, 0.2, 0.3], [(2, 0), (2, 1)], kind=kind, hit=False)).properties
    assert (measured["hits"], measured["global_sinks"]) == (0, global_sinks)
    assert measured["global_sink_strength"] == global_sinks / 2


def test_symbolic_errors_tie_within_the_margin_of_the_search():
    errors = [1e-31, 1e-19, 0.5, 0.5 * (1 + 1e-10), 0.5 * (1 + 1e-8)]
    measured = analyse(network(errors, [(0, 1), (2, 3), (3, 4)], kind="symbolic"))
    assert measured.optima["plateau"].tolist() == [0, 0, 1, 1, 2]
