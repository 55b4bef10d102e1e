"""Landscapes and studies in Neo4j. All of the product's Cypher is in this package."""

from ingest.store.failures import StoreUnavailable
from ingest.store.store import Store, open_store

__all__ = ["Store", "StoreUnavailable", "open_store"]
