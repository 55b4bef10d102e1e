"""Does, while the user looks at the first page, what would otherwise hold up their next click."""

import importlib
import threading
from collections.abc import Iterable
from contextlib import suppress

import streamlit as st

from explorer.shell import database
from ingest.store import Store, cookbook, views
from search.errors import LonscapeError

_importing = threading.Lock()


@st.cache_resource(show_spinner=False)
def warm_up(modules: tuple[str, ...]) -> None:
    """Runs once for the process."""
    threading.Thread(target=_import, args=[modules], daemon=True).start()
    threading.Thread(target=_plan_queries, args=[database.store()], daemon=True).start()


def await_imports() -> None:
    """Two threads that import one package at once can each be handed half of it."""
    with _importing:
        pass


def _import(modules: Iterable[str]) -> None:
    with _importing:
        for module in modules:
            importlib.import_module(module)


def _plan_queries(store: Store) -> None:
    """Neo4j takes far longer to plan these than to run them, and keeps the plans. They find nothing."""
    transitions = views.EdgeChoice("transition")
    with suppress(LonscapeError):  # The page reports a lost database.
        views.optimum(store, "", 0)
        views.way_to_best(store, "", 0, transitions)
        store.list_studies()
        views.study_members(store)
        store.query(cookbook.examples()[0].cypher, {"name": None}, max_rows=1)
        views.neighbours(store, "", 0, transitions, most=1)
        views.edges_at(store, "", transitions, 0)
