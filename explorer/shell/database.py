"""The one connection to the store that every page shares, and a cache of what was read through it."""

import functools
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from ingest.progress import Progress
from ingest.store import Store, open_store
from search.errors import LonscapeError
from search.network.model import Properties

Result = TypeVar("Result")


@st.cache_resource(show_spinner=False)
def store() -> Store:
    """The store. A page need not handle its going away: the frame does.

    It never starts the private server, or an open tab would undo `lonscape db stop`.
    """
    return open_store(start=False)


def note_revision() -> None:
    """Fix which state of the store this run of the page shows."""
    st.session_state["revision"] = store().revision()


def has_changed() -> bool:
    return store().revision() != st.session_state.get("revision")


def read(reader: Callable[..., Result], *arguments: Hashable, **options: Hashable) -> Result:
    """`reader(store, …)`, kept until the store changes. Sessions share the result, so leave it as it is."""
    return _read(st.session_state["revision"], reader, *arguments, **options)


@functools.lru_cache(maxsize=96)
def _read(revision: str, reader: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    return reader(store(), *arguments, **options)


def landscapes() -> dict[str, Properties]:
    """The properties of every landscape, by name."""
    return read(_landscapes)


def _landscapes(store: Store) -> dict[str, Properties]:
    return {landscape["name"]: landscape for landscape in store.list_landscapes()}


class Start(threading.Thread):
    """Starts the private server, which on first use means fetching it."""

    def __init__(self) -> None:
        super().__init__(name="database-start", daemon=True)
        self.progress = Progress()
        self.failure: str | None = None
        self.start()

    def run(self) -> None:
        try:
            open_store(self.progress).close()
        except (LonscapeError, OSError) as error:
            self.failure = str(error)
