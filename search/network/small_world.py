"""A network's structure beside that of random graphs."""

from collections.abc import Callable

import numpy as np

from search.network.edges import Edges
from search.network.model import Properties
from search.network.random_graphs import Rewiring, uniform_graphs
from search.network.structure import Effort, measure

SEED = 0

# Effort is counted in visits to an edge rather than in seconds, so that results are the same everywhere.
_VISITS_FOR_THE_NETWORK = 4e8
_VISITS_PER_BASELINE = 1e8
_VISITS_PER_NODE = 12  # what a node costs igraph's search, which is most of the cost in a sparse graph
_SIZE_PER_BASELINE = 500_000  # nodes and edges of all its graphs, unless that leaves too few

_MEASURED = ("clustering", "path_length", "components", "largest_component_share")
Draw = Callable[[int], np.ndarray]


def structure_metrics(nodes: int, edges: Edges) -> tuple[Properties, dict[str, np.ndarray]]:
    """The properties and the per-node columns of an undirected simple graph with at least one node."""
    random = np.random.default_rng(SEED)
    pairs = edges.pairs()
    degree = np.bincount(pairs.ravel(), minlength=nodes)
    effort = Effort.within(_VISITS_FOR_THE_NETWORK, degree)
    own = measure(nodes, pairs[None], effort, random)
    clustering, path_length, components, share = (getattr(own, name).item() for name in _MEASURED)

    size = nodes + edges.size
    count = int(np.clip(_SIZE_PER_BASELINE // size, 5 if size <= 1_000_000 else 3, 100))
    baseline_effort = Effort.within(_VISITS_PER_BASELINE / count, degree, per_node=_VISITS_PER_NODE)

    def baseline(draw: Draw) -> dict[str, np.ndarray]:
        if edges.size in (0, nodes * (nodes - 1) // 2):  # There is no other graph of this size.
            return {name: np.repeat(getattr(own, name), count) for name in _MEASURED}
        batches = [count] if count * size <= _SIZE_PER_BASELINE else [1] * count
        measured = [measure(nodes, draw(batch), baseline_effort, random) for batch in batches]
        return {name: np.concatenate([getattr(each, name) for each in measured]) for name in _MEASURED}

    uniform = baseline(lambda batch: uniform_graphs(nodes, edges.size, batch, random))
    rewired = baseline(Rewiring(nodes, pairs, random).draw)

    properties: Properties = {
        "density": 2 * edges.size / (nodes * (nodes - 1)) if nodes > 1 else None,
        "mean_degree": 2 * edges.size / nodes,
        "clustering": clustering,
        "path_length": path_length if components == 1 else None,
        "connected": components == 1,
        "components": components,
        "largest_component_share": share,
        "largest_component_path_length": path_length,
        "random_connected": float(np.mean(uniform["components"] == 1)),
        "random_graphs": count,
        "random_graph_seed": SEED,
    }
    for name in _MEASURED:
        properties[f"random_{name}"], properties[f"random_{name}_spread"] = _mean_and_spread(uniform[name])
    for name, value in [("clustering", clustering), ("path_length", path_length)]:
        mean, spread = _mean_and_spread(rewired[name])
        properties |= {f"rewired_{name}": mean, f"rewired_{name}_spread": spread}
        properties[f"{name}_z"] = (value - mean) / spread if spread else None
    properties["small_world_sigma"] = (
        (clustering / properties["random_clustering"]) / (path_length / properties["random_path_length"])
        if properties["random_clustering"]
        else None
    )

    columns = {"degree": degree, "component": own.component[0]}
    estimates = []
    if effort.clustered >= nodes:
        columns["local_clustering"] = own.local_clustering[0]
    else:
        estimates.append("clustering")
    if effort.sources < np.count_nonzero(own.component == 0):
        estimates += ["path_length", "largest_component_path_length"]
    if baseline_effort.clustered < nodes:
        estimates.append("clustering_z")
    if baseline_effort.sources < nodes:
        estimates.append("path_length_z")
    estimates = [name for name in estimates if properties[name] is not None]
    return properties | {"estimates": estimates}, columns


def _mean_and_spread(values: np.ndarray) -> tuple[float, float]:
    # Graphs that differ only in their numbering give sums that differ only by rounding.
    if np.ptp(values) <= 1e-12 * values.max():
        return float(values[0]), 0.0
    return float(values.mean()), float(values.std(ddof=1))
