"""What a page shows while the store holds nothing."""

import streamlit as st

from explorer.shell import address, text
from explorer.shell.jobs import start_paper_suite, suite_is_running


def welcome() -> None:
    text.heading("Welcome to lonscape", 2)
    text.paragraph(
        "A local optima network shows where a search can end and how those places are joined, "
        "and so why a problem is easy or hard."
    )
    if suite_is_running():
        text.caption(
            "The library is being filled with 27 equations of physics, each searched with and without linear "
            "scaling. One of their networks opens here when they are done."
        )
        return
    with st.container(horizontal=True):
        st.button("Compute the paper's suite", type="primary", on_click=start_paper_suite)
        st.button("Add a landscape of your own", on_click=address.go_to, args=["add"])
