"""The one connection to the store that every page shares."""

from contextlib import ExitStack
from typing import TYPE_CHECKING

import streamlit as st

if TYPE_CHECKING:
    from ingest.store import Store

_held = ExitStack()


@st.cache_resource(show_spinner=False)
def store() -> "Store":
    """The store. A page need not handle its going away: the frame does."""
    from ingest.store import open_store

    return _held.enter_context(open_store())
