"""Deleting, after the user has confirmed what will go."""

from collections.abc import Sequence

import streamlit as st

from explorer.shell import database, text
from explorer.wording import count
from search.errors import LonscapeError

_PENDING = "to-delete"
_MOST_LISTED = 12


def delete_button(
    names: Sequence[str],
    noun: str,
    plural: str | None = None,
    *,
    refusal: str | None = None,
    key: str | None = None,
) -> None:
    def ask() -> None:
        st.session_state[_PENDING] = (tuple(names), count(len(names), noun, plural))

    st.button(
        "Delete",
        key=key,
        icon=":material/delete:",
        on_click=ask,
        disabled=not names or bool(refusal),
        help=refusal,
    )


def confirm_deletion() -> None:
    """Keeps the question open, and about the same names, however often the page runs meanwhile."""
    if _PENDING in st.session_state:
        _confirm(*st.session_state[_PENDING])


def _forget() -> None:
    st.session_state.pop(_PENDING, None)


@st.dialog("Delete for good?", on_dismiss=_forget)
def _confirm(names: Sequence[str], counted: str) -> None:
    text.paragraph(f"This deletes {counted} with every optimum and run, and cannot be undone.")
    others = len(names) - _MOST_LISTED
    text.tags([*names[:_MOST_LISTED], *([f"and {others:,} more"] if others > 0 else [])])
    with st.container(horizontal=True):
        confirmed = st.button(f"Delete {counted}", type="primary")
        kept = st.button("Keep")
    if confirmed or kept:
        _forget()
        try:
            with st.spinner("Deleting"):
                for name in names if confirmed else ():
                    database.store().delete(name)
        except LonscapeError as error:  # A dialog runs on its own, outside the frame's care.
            text.notice(str(error), "error")
        else:
            st.rerun()
