"""A merged search trajectory network (Ochoa, Malan and Blum, 2021): where several algorithms went."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from search.network.centrality import hops_to
from search.network.model import Landscape, Properties
from search.network.sampling import Steps


def with_trajectories(
    landscape: Landscape, steps: Steps, algorithms: Sequence[str], algorithm_of_run: np.ndarray
) -> Landscape:
    """Add who visited each node and edge of the network that `steps` made, and the metrics of that."""
    optima, escapes = landscape.optima, landscape.escapes
    hit, fitness = optima["hit"].to_numpy(), optima["fitness"].to_numpy()
    count = len(optima)
    pairs = escapes["source"].to_numpy() * count + escapes["target"].to_numpy()  # sorted
    nodes_of, edges_of, measured = [], [], []
    for number in range(len(algorithms)):
        own = steps.where(algorithm_of_run[steps.run] == number)
        edges = own.edges()
        nodes_of.append(np.unique(np.concatenate([own.source, own.target])))
        edges_of.append(np.searchsorted(pairs, edges.source * count + edges.target))
        visited = fitness[nodes_of[-1]]
        runs = len(own.firsts())
        measured.append(
            {
                "runs": runs,
                "nodes": len(visited),
                "edges": edges.without_loops().size,
                "best_fitness": float(visited.max() if landscape.maximise else visited.min()),
                "success_rate": own.runs_reaching(hit) / runs,
                "path_length": _mean_steps_to_best(own, nodes_of[-1], hit),
                **_endings(own, hit),
            }
        )

    starts = optima["run_starts"].to_numpy()
    ends = np.bincount(steps.lasts(), minlength=count)
    shared = np.bincount(np.concatenate(nodes_of), minlength=count) > 1
    roles = {"best": hit, "end": ends > 0, "start": starts > 0, "shared": shared}
    properties = {
        "algorithms": list(algorithms),
        "best_nodes": int(hit.sum()),
        "shared_nodes": int(shared.sum()),
        **_endings(steps, hit),
        **{f"algorithm_{name}": [each[name] for each in measured] for name in measured[0]},
    }
    return replace(
        landscape,
        properties=landscape.properties | properties,
        optima=optima.assign(
            algorithms=_visitors(nodes_of, algorithms, count),
            shared=shared,
            run_ends=ends,
            role=np.select(list(roles.values()), list(roles), "visited"),
        ),
        escapes=escapes.assign(algorithms=_visitors(edges_of, algorithms, len(escapes))),
    )


def _endings(steps: Steps, hit: np.ndarray) -> Properties:
    lasts = steps.lasts()
    arrives = hit[steps.target] & (steps.source != steps.target)
    return {
        "end_nodes": len(np.unique(lasts[~hit[lasts]])),
        "best_strength": float(steps.weight[arrives].sum() / len(lasts)),
    }


def _mean_steps_to_best(steps: Steps, nodes: np.ndarray, hit: np.ndarray) -> float:
    """Over the runs from whose start some path leads to a best node. A stored list has no gaps, hence -1."""
    hops = hops_to(hit[nodes], np.searchsorted(nodes, steps.edges().pairs()))
    lengths = hops[np.searchsorted(nodes, steps.firsts())]
    return float(lengths[lengths >= 0].mean()) if (lengths >= 0).any() else -1.0


def _visitors(visited_by: list[np.ndarray], algorithms: Sequence[str], count: int) -> np.ndarray:
    """For each of `count` things, the list of algorithms that visited it. Equal lists are one object."""
    lists: list[list[str]] = [[]]
    which = np.zeros(count, dtype=np.int64)
    for algorithm, visited in zip(algorithms, visited_by, strict=True):
        earlier, inverse = np.unique(which[visited], return_inverse=True)
        which[visited] = len(lists) + inverse
        lists += [[*lists[index], algorithm] for index in earlier]
    return np.fromiter(lists, dtype=object, count=len(lists))[which]
