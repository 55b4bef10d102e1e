"""Typeset formulas, and how well they predict the rows that they were fitted to."""

import numpy as np
import streamlit as st

from explorer.figures.details import prediction_figure
from explorer.shell import database, text
from explorer.shell.charts import chart
from ingest.store import Store
from search.network.model import Properties
from search.symbolic.formula import evaluate
from search.symbolic.problem import Problem
from search.symbolic.units import parse_unit

_MOST_ROWS = 2_000


def show_formula(landscape: Properties, expression: str) -> None:
    st.latex(database.read(_typeset, landscape["name"], expression))


def show_prediction(landscape: Properties, expression: str, key: str) -> None:
    problem = database.read(_problem, landscape["name"])
    values = evaluate(expression, dict(zip(problem.names, problem.inputs, strict=True)))
    written = problem.target.unit
    unit = parse_unit(written)
    actual, predicted = (
        (each - unit.offset) / unit.factor for each in np.broadcast_arrays(problem.outputs, values)
    )
    figure = prediction_figure(actual, predicted, problem.target.label + f" [{written}]" * (written != "1"))
    chart(figure, key, filename=f"{landscape['name']}-prediction")
    if len(problem.outputs) < landscape["rows"]:
        text.caption(f"{len(problem.outputs):,} of the {landscape['rows']:,} rows, evenly spread by value.")


def _problem(store: Store, name: str) -> Problem:
    dataset = store.load_dataset(name)
    return Problem.from_stored(store.find_landscapes([name])[name], dataset).thinned(_MOST_ROWS)


def _typeset(_: Store, name: str, expression: str) -> str:
    from search.symbolic.display import display

    return display(expression, database.read(_problem, name)).latex
