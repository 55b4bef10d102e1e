"""Reads the landscapes that were fitted to rows, for comparing searches on equal problems."""

from ingest.store.names import OUR_LANDSCAPE
from ingest.store.saving import Properties
from ingest.store.schema import OPTIMA, RUNS
from ingest.store.store import Store


def fitted_landscapes(store: Store, *, raw_threshold: float) -> list[Properties]:
    """By name, the properties of each landscape with a dataset, except those of unfinished studies.

    Each also has its `dataset`'s digest, and `raw_hits`: the optima or runs with an MSE below the threshold.
    """
    rows = store.read(
        f"""MATCH {OUR_LANDSCAPE}-[:FITS]->(dataset:Dataset)
        WHERE NOT EXISTS {{ (:Study {{complete: false}})-[:HAS_LANDSCAPE]->(landscape) }}
        RETURN landscape {{.*, dataset: dataset.digest,
          raw_hits: COUNT {{ MATCH {OPTIMA} WHERE node.mse < $threshold }}
            + COUNT {{ MATCH {RUNS} WHERE node.mse < $threshold }}
        }} AS fitted ORDER BY landscape.name""",
        threshold=raw_threshold,
    )
    return [row["fitted"] for row in rows]
