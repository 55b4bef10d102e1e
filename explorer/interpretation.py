"""What a landscape's metrics mean, in sentences."""

from explorer.wording import count, number, share
from search.network.model import Properties

# Clustering differs from chance when it lies this many standard deviations from the random graphs' mean.
_DEVIATIONS = 2


def difficulty(landscape: Properties) -> str:
    """Whether search succeeds here, and where it gets stuck."""
    nodes, hits = landscape["nodes"], landscape["hits"]
    symbolic = landscape["kind"] == "symbolic"
    one, several = ("a hit", "hits") if symbolic else ("the best", "tie for the best")
    error = number(landscape.get("best_fitness"))
    if nodes == 1:
        if hits:
            found = "The only optimum is a hit" if symbolic else "There is only one optimum"
            return f"{found}, so the search has nowhere to get stuck."
        return f"Every start ends in one optimum, which is not a hit: its error is {error}."
    if not hits:
        return (
            f"None of the {nodes:,} optima is a hit. The best has an error of {error}, and descents along "
            f"the edges end in {count(landscape['sinks'], 'sink')}."
        )
    if hits == nodes:
        return f"All {nodes:,} optima {'are ' if symbolic else ''}{several}, so any descent succeeds."
    standing = f"is {one}" if hits == 1 else f"are {several}" if symbolic else several
    opening = f"{hits:,} of the {nodes:,} optima {standing}."
    traps = landscape["sinks"] - landscape["global_sinks"]
    goal = "a hit" if symbolic else "a global optimum"
    if not traps:
        return f"{opening} From every other, some path leads to {goal} without ever getting worse."
    return (
        f"{opening} From {share(landscape['global_funnel_share'])} of the optima, {goal} can be reached "
        f"without ever getting worse; a search that only improves can get stuck in "
        f"{count(traps, 'other sink')}."
    )


def structure(landscape: Properties) -> str:
    """How the network compares with random graphs of its size."""
    if landscape["nodes"] < 2:
        return ""
    if not landscape["edges"]:
        return "No edge joins any two optima."
    if landscape["connected"]:
        parts = (
            f"The network is connected, with optima {_distance(landscape['path_length'])} apart on average."
        )
    else:
        parts = (
            f"The network falls into {landscape['components']:,} parts (random graphs of its size: "
            f"{number(landscape['random_components'], 2)}), the largest with "
            f"{share(landscape['largest_component_share'])} of the optima."
        )
    return f"{parts} {_clustering(landscape)}".strip()


def _distance(length: float) -> str:
    return "1 edge" if length == 1 else f"{number(length, 2)} edges"


def _clustering(landscape: Properties) -> str:
    own, chance = landscape["clustering"], landscape.get("random_clustering")
    if chance is None or landscape["nodes"] < 4:
        return ""
    if abs(own - chance) <= _DEVIATIONS * (landscape.get("random_clustering_spread") or 0) + 1e-12:
        return "It clusters about as much as random graphs do."
    if own < chance:
        return "It clusters less than random graphs do."
    times = f"{number(own / chance, 2)} times as much as" if own >= 1.1 * chance > 0 else "more than"
    return f"It clusters {times} random graphs do, so optima lie in close-knit groups."
