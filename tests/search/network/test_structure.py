import itertools
import random
from statistics import mean

import igraph
import numpy as np
import pytest
from hypothesis import given

from search.network import small_world
from search.network.analysis import analyse
from search.network.random_graphs import Rewiring, uniform_graphs
from search.network.structure import Effort, measure
from tests.search.network.networks import distances_from, fitness_and_edges, network, random_pairs


def obvious_structure(nodes, edges):
    around = [set() for _ in range(nodes)]
    for one, other, *_ in edges:
        if one != other:
            around[one].add(other)
            around[other].add(one)
    local = [
        mean(b in around[a] for a, b in itertools.combinations(own, 2)) if len(own) > 1 else 0
        for own in around
    ]
    distance = [distances_from(node, around.__getitem__) for node in range(nodes)]
    components = list(dict.fromkeys(frozenset(each) for each in distance))
    largest = max(components, key=len)
    length = mean([distance[a][b] for a, b in itertools.permutations(largest, 2)] or [0])
    properties = {
        "nodes": nodes,
        "edges": sum(map(len, around)) // 2,
        "clustering": mean(local),
        "path_length": length if len(components) == 1 else None,
        "largest_component_path_length": length,
        "connected": len(components) == 1,
        "components": len(components),
        "largest_component_share": len(largest) / nodes,
    }
    columns = {"degree": list(map(len, around)), "local_clustering": local}
    return properties, columns, largest


@given(fitness_and_edges())
def test_structure_is_that_of_the_undirected_simple_graph(drawn):
    fitness, edges = drawn
    properties, columns, largest = obvious_structure(len(fitness), edges)
    measured = analyse(network(fitness, edges))
    assert {name: measured.properties[name] for name in properties} == pytest.approx(properties)
    for name, values in columns.items():
        assert measured.optima[name].tolist() == pytest.approx(values)
    assert set(np.flatnonzero(measured.optima["component"] == 0)) == largest
    assert measured.properties["estimates"] == []


def test_graphs_measured_together_are_measured_as_if_alone():
    graphs = uniform_graphs(12, 11, 20, np.random.default_rng(0))
    together = measure(12, graphs, Effort(12, 12), np.random.default_rng(0))
    for number, pairs in enumerate(graphs):
        expected = obvious_structure(12, pairs.tolist())[0]
        assert together.path_length[number] == pytest.approx(expected["largest_component_path_length"])
        for name in ("clustering", "components", "largest_component_share"):
            assert getattr(together, name)[number] == pytest.approx(expected[name])


def test_uniform_graphs_are_simple_and_favour_no_pair():
    graphs = uniform_graphs(6, 5, 3000, np.random.default_rng(0))
    assert all(len(set(map(tuple, pairs))) == 5 for pairs in graphs.tolist())
    pairs, counts = np.unique(graphs.reshape(-1, 2), axis=0, return_counts=True)
    assert list(map(tuple, pairs)) == list(itertools.combinations(range(6), 2))
    assert counts == pytest.approx(1000, abs=100)


@pytest.mark.parametrize("edges", [40, 170], ids=["sparse", "dense"])
def test_rewiring_changes_the_edges_and_keeps_every_degree(edges):
    pairs = random_pairs(20, edges)
    seen = {frozenset(map(frozenset, pairs.tolist()))}
    for graph in Rewiring(20, pairs, np.random.default_rng(0)).draw(30):
        simple = frozenset(frozenset(pair) for pair in graph.tolist() if pair[0] != pair[1])
        assert len(simple) == edges
        assert np.array_equal(np.bincount(graph.ravel()), np.bincount(pairs.ravel()))
        seen.add(simple)
    assert len(seen) == 31


def test_one_round_of_swaps_moves_nearly_every_edge_of_a_large_graph(monkeypatch):
    monkeypatch.setattr("search.network.random_graphs._EDGES_FOR_ONE_ROUND", 1000)
    pairs = random_pairs(1000, 5000)
    [graph] = Rewiring(1000, pairs, np.random.default_rng(0)).draw(1)
    assert len(set(map(frozenset, graph.tolist())) & set(map(frozenset, pairs.tolist()))) < 0.03 * len(pairs)


def test_rewiring_reaches_every_graph_with_the_degrees_equally_often():
    hexagon = np.array([(node, (node + 1) % 6) for node in range(6)])
    graphs = Rewiring(6, hexagon, np.random.default_rng(0)).draw(14_000)
    _, counts = np.unique(np.sort((1 << graphs).sum(axis=2)), axis=0, return_counts=True)
    assert len(counts) == 70  # 60 hexagons and 10 pairs of triangles
    assert counts == pytest.approx(200, abs=60)


def test_baselines_agree_with_igraphs_own_generators():
    random.seed(0)
    graph = igraph.Graph.Watts_Strogatz(1, 60, 2, 0.1)
    measured = analyse(network(range(60), graph.get_edgelist())).properties
    uniform = [igraph.Graph.Erdos_Renyi(60, m=120) for _ in range(300)]
    rewired = [graph.copy() for _ in range(300)]
    for each in rewired:
        each.rewire()
    measures = {
        "clustering": lambda each: each.transitivity_avglocal_undirected("zero"),
        "path_length": lambda each: each.connected_components().giant().average_path_length(),
        "components": lambda each: len(each.connected_components()),
        "largest_component_share": lambda each: each.connected_components().giant().vcount() / 60,
    }
    cases = [("random", uniform, name) for name in measures]
    for prefix, graphs, name in [*cases, *(("rewired", rewired, name) for name in list(measures)[:2])]:
        values = np.array(list(map(measures[name], graphs)))
        assert measured[f"{prefix}_{name}"] == pytest.approx(values.mean(), abs=0.4 * values.std())
        assert measured[f"{prefix}_{name}_spread"] == pytest.approx(values.std(), rel=0.35)
    assert measured["random_connected"] == pytest.approx(mean(g.is_connected() for g in uniform), abs=0.2)
    assert (measured["random_graphs"], measured["random_graph_seed"]) == (100, 0)

    excess = measured["clustering"] - measured["rewired_clustering"]
    assert measured["clustering_z"] == pytest.approx(excess / measured["rewired_clustering_spread"])
    ratios = [measured[name] / measured[f"random_{name}"] for name in ("clustering", "path_length")]
    assert measured["small_world_sigma"] == pytest.approx(ratios[0] / ratios[1])
    assert measured["small_world_sigma"] > 3


def test_a_graph_that_cannot_be_rewired_has_no_z_scores():
    star = analyse(network(range(6), [(0, leaf) for leaf in range(1, 6)])).properties
    assert star["rewired_path_length"] == pytest.approx(star["path_length"])
    assert star["clustering_z"] is star["path_length_z"] is None


def test_a_large_network_is_sampled_and_says_so(monkeypatch):
    monkeypatch.setattr(small_world, "_VISITS_FOR_THE_NETWORK", 1e4)
    monkeypatch.setattr(small_world, "_VISITS_PER_BASELINE", 1e4)
    monkeypatch.setattr(small_world, "_SIZE_PER_BASELINE", 1000)
    pairs = random_pairs(400, 6000)
    graph = igraph.Graph(400, pairs.tolist())
    measured = analyse(network(range(400), pairs))
    properties = measured.properties
    assert {"clustering", "path_length", "clustering_z"} <= set(properties["estimates"])
    assert "clustering, path length" in properties["notes"][0]
    assert "local_clustering" not in measured.optima
    assert properties["random_graphs"] == 5
    for name in ("clustering", "random_clustering"):
        assert properties[name] == pytest.approx(graph.transitivity_avglocal_undirected("zero"), rel=0.1)
    assert properties["path_length"] == pytest.approx(graph.average_path_length(), rel=0.03)


def test_clustering_is_sampled_in_batches_without_losing_a_node():
    triangles = np.array([(node, node // 3 * 3 + (node + 1) % 3) for node in range(600)])
    sampled = measure(600, triangles[None], Effort(250, 8), np.random.default_rng(0))
    assert sampled.local_clustering.tolist() == [[1.0] * 250]
