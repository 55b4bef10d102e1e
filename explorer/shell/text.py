"""Text that stays text.

Most Streamlit elements read Markdown, and turn addresses into links and `:names:` into icons even after
escaping. Whatever may hold a user's words goes through these functions, or a select box or a table.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Literal

import streamlit as st

from explorer.wording import without_flags
from ingest.store import StoreUnavailable
from search.errors import LonscapeError


def heading(text: str, level: int = 3) -> None:
    st.html(f'<h{level} class="plain-heading">{escape(text)}</h{level}>')


def paragraph(text: str) -> None:
    st.html(f'<p class="plain">{escape(text)}</p>')


def caption(text: str) -> None:
    st.html(f'<p class="plain quiet">{escape(text)}</p>')


def code(text: str) -> None:
    """One click selects it all. `st.code` would first load a highlighter, which takes the browser long."""
    st.html(f'<p class="plain code">{escape(text)}</p>')


def notice(text: str, kind: Literal["info", "success", "warning", "error"] = "info") -> None:
    role = "alert" if kind == "error" else "status"
    st.html(f'<p class="plain notice {kind}" role="{role}">{escape(text)}</p>')


def tags(texts: Iterable[str]) -> None:
    st.html('<p class="tags">' + "".join(f"<span>{escape(text)}</span>" for text in texts) + "</p>")


@contextmanager
def showing_errors() -> Iterator[None]:
    """End the block with a message, and carry on with the page, if the user's input is at fault."""
    try:
        yield
    except StoreUnavailable:
        raise
    except LonscapeError as error:
        notice(without_flags(str(error)), "error")
