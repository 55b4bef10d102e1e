"""The little that `show` reads beyond a node's properties."""

from ingest.store.connection import Rows
from ingest.store.store import Store


def best_optima(store: Store, name: str, count: int) -> Rows:
    """The properties of the best optima. Hits come first, and among those the smallest expressions."""
    rows = store.read(
        """MATCH (landscape:Landscape {name: $name})-[:HAS_OPTIMUM]->(optimum)
        RETURN optimum ORDER BY optimum.hit DESC, CASE WHEN optimum.hit THEN optimum.size END,
          optimum.fitness * CASE WHEN landscape.maximise THEN -1 ELSE 1 END, optimum.solution_number
        LIMIT $count""",
        name=name,
        count=min(count, 2**31),
    )
    return [row["optimum"] for row in rows]


def results_by_algorithm(store: Store, name: str, *, of_study: bool) -> Rows:
    """How each algorithm fared in a study, or on one landscape."""
    runs = (
        "(:Study {name: $name})-[:HAS_RUN]->(run)" if of_study else "(:Landscape {name: $name})<-[:ON]-(run)"
    )
    return store.read(
        f"""MATCH {runs}
        RETURN run.algorithm AS algorithm, count(*) AS runs, avg(toInteger(run.success)) AS success,
          percentileCont(run.error, 0.5) AS median_error, avg(run.error) AS mean_error,
          percentileCont(run.evaluations_to_hit, 0.5) AS evaluations_to_hit
        ORDER BY success DESC, mean_error, algorithm""",
        name=name,
    )
