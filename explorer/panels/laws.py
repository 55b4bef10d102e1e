"""The formulas that a search found for a problem: a front of laws, or the results of GP runs."""

import pandas as pd
import streamlit as st

from explorer.figures.details import front_figure, runs_figure
from explorer.panels.formulas import show_formula, show_prediction
from explorer.shell import address, database, text
from explorer.shell.charts import chart
from explorer.shell.rows import row_table
from explorer.wording import count, number
from ingest.store import views
from search.network.model import Properties

_MOST_RUNS = 200
_RUN_HEADINGS = {
    "seed": "Seed",
    "error": "Error",
    "success": "Hit",
    "evaluations": "Evaluations",
    "size": "Size",
}


def front_panel(landscape: Properties) -> None:
    """Where nothing fits exactly: the best law of each size."""
    expressions = landscape["front_expressions"]
    recommended = expressions.index(landscape["law_expression"])
    front = pd.DataFrame(
        {
            "size": landscape["front_sizes"],
            "fitness": landscape["front_errors"],
            "label": landscape["front_laws"],
        }
    ).assign(hit=lambda table: table.index == recommended)
    headings = {"size": "Size", "fitness": "Error"}
    if held_out := landscape.get("held_out_rows"):
        front["held_out"] = landscape["front_held_out_errors"]
        headings["held_out"] = f"On {held_out:,} held-out rows"
    chosen = address.number("law", below=len(front), default=recommended)

    def choose(index: int) -> None:
        address.remember(law=str(index))

    left, right = st.columns([3, 2], gap="medium")
    with left:
        text.caption(
            "The best law of each size. The star marks the one that describes the data most briefly."
        )
        chart(front_figure(front), "front", on_click=choose, filename=f"{landscape['name']}-laws")
        row_table(front, headings | {"label": "Law"}, "front", on_click=choose, marked=chosen)
    with right:
        st.latex(landscape["front_latex"][chosen])
        if chosen == recommended and landscape.get("law_coefficients"):
            text.caption(f"Coefficients ± standard error: {', '.join(landscape['law_coefficients'])}")
        show_prediction(landscape, expressions[chosen], "law-prediction")
        text.code(landscape["front_latex"][chosen])


def gp_panel(landscape: Properties) -> None:
    name = landscape["name"]
    runs = database.read(views.runs, name, (*_RUN_HEADINGS, "expression", "curve"), most=_MOST_RUNS)
    cost = landscape.get("evaluations_to_hit")
    text.paragraph(
        f"{landscape['successes']:,} of {count(landscape['runs'], 'GP run')} found a hit"
        + (f", at {number(cost)} evaluations for each." if cost else ".")
        + f" The median error is {number(landscape['median_error'])}."
        + f" The best {len(runs)} are shown." * (len(runs) < landscape["runs"])
    )
    chosen = address.number("run", below=len(runs), default=0)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        figure = runs_figure(landscape["curve_evaluations"], runs["curve"].tolist(), runs["success"].tolist())
        chart(figure, "runs", filename=f"{name}-runs")
        row_table(
            runs, _RUN_HEADINGS, "runs", on_click=lambda row: address.remember(run=str(row)), marked=chosen
        )
    with right:
        run = runs.iloc[chosen]
        text.tags(
            [f"Seed {run['seed']}", f"Error {number(run['error'])}", "Hit" if run["success"] else "No hit"]
        )
        show_formula(landscape, run["expression"])
        show_prediction(landscape, run["expression"], "prediction")
        text.code(run["expression"])
