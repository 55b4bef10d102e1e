"""How every form that adds something ends: a name, and a button that starts the job."""

from collections.abc import Callable

import streamlit as st

from explorer.shell import text
from explorer.shell.jobs import start_job
from ingest.plan import Plan


def submit(
    make_plan: Callable[[str | None], Plan], *, key: str, label: str = "Add", ready: bool = True
) -> None:
    """On a click, `make_plan` gets the name that the user chose, if any. Its errors show under the button."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Name", key=f"{key}-name", placeholder="Made from the settings", width=320)
        clicked = st.button(label, key=f"{key}-submit", type="primary", disabled=not ready)
        replace = st.checkbox(
            "Replace",
            key=f"{key}-replace",
            help="Overwrite something else that is stored under the same name.",
        )
    if clicked:
        with text.showing_errors():
            with st.spinner("Checking the input"):
                plan = make_plan(name.strip() or None)
            start_job(_title(plan), plan, replace=replace)
            st.toast("Started. Its progress is at the top of the page.")
            st.rerun()


def _title(plan: Plan) -> str:
    if plan.study:
        return plan.study.name
    first, *others = plan.recipes
    return f"{first.name} and {len(others):,} more" if others else first.name
