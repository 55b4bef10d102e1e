"""Equations of the catalogue, for the local search or for GP."""

import pandas as pd
import streamlit as st

from explorer.forms.options import scaling_control, search_options
from explorer.panels.submit import submit
from explorer.shell import database, text
from explorer.shell.rows import row_table
from ingest.plan import Plan
from ingest.recipes.gp import plan_gp
from ingest.recipes.symbolic import plan_equations
from search.network.model import Landscape
from search.symbolic import catalogue
from search.symbolic.gp.settings import FUNCTIONS, Settings


def _choose_equations(key: str) -> list[str]:
    titles = {suite: f"The {suite} suite ({len(ids)} equations)" for suite, ids in catalogue.suites().items()}
    titles |= {
        each["id"]: f"{each['id']} · {each['title']}" for each in catalogue.describe(["feynman", "bonus"])
    }
    return st.multiselect(
        "Equations",
        list(titles),
        format_func=titles.__getitem__,
        placeholder="Search by id or title",
        filter_mode="contains",
        select_all=False,
        key=f"{key}-equations",
    )


def catalogue_form() -> None:
    ids = _choose_equations("catalogue")
    if ids:
        chosen = pd.DataFrame(catalogue.describe(ids))
        headings = {"id": "Id", "title": "Title", "formula": "Formula", "variables": "Variables"}
        row_table(chosen, headings, "chosen", height=220)
    options = search_options("catalogue", own=False)
    submit(lambda name: plan_equations(ids, **options | {"name": name}), key="catalogue", ready=bool(ids))


def gp_form() -> None:
    text.caption("Standard genetic programming, which ignores units: the baseline for the local search.")
    ids = _choose_equations("gp")
    fitted = [name for name, each in database.landscapes().items() if each["kind"] == "symbolic"]
    stored = st.multiselect("Or the rows of stored landscapes", fitted, select_all=False, key="gp-stored")
    with st.container(horizontal=True, gap="medium"):
        scaling = scaling_control("gp", "both")
        runs = st.number_input("Runs", 1, value=Settings.runs, width=140)
        evaluations = st.number_input("Evaluations", 1, value=Settings.evaluations, step=10_000, width=170)
        functions = st.pills("Functions", FUNCTIONS, selection_mode="multi", default=list(FUNCTIONS))

    def plan(name: str | None) -> Plan:
        problems: list[str | Landscape] = [*ids, *map(database.store().load_landscape, stored)]
        return plan_gp(
            problems, scaling=scaling, runs=runs, evaluations=evaluations, functions=functions, name=name
        )

    submit(plan, key="gp", label="Start the runs", ready=bool(ids or stored))
