"""A user's own formula, with its units checked as it is typed."""

from typing import Any

import streamlit as st

from explorer.forms.options import search_options
from explorer.panels.submit import submit
from explorer.shell import text
from ingest.recipes.symbolic import plan_formula
from ingest.recipes.symbolic_options import Options
from search.errors import LonscapeError
from search.symbolic.constants import parse_constants
from search.symbolic.dimensions import describe_unit
from search.symbolic.equation import formula_names, parse_equation
from search.symbolic.problem import check_size
from search.symbolic.units import signature_of, unit_text


def formula_form() -> None:
    formula = st.text_input(
        "Formula", placeholder="F = G*m1*m2/r**2", live=True, key="formula", persist_state="session"
    )
    variables, verdict = st.container(gap="xsmall"), st.container(gap="xsmall")
    options = search_options("formula", own=True)
    declarations: list[str] | None = None
    ready = False
    with verdict, text.showing_errors():
        if formula.strip():
            with variables:
                declarations = _declare(formula, options)
        ready = declarations is not None and _check(formula, declarations, options)
    submit(
        lambda name: plan_formula(formula, variables=declarations or [], **options | {"name": name}),
        key="formula",
        ready=ready,
    )


def _declare(formula: str, options: Options) -> list[str] | None:
    """A row of inputs for each name in the formula. None until every variable has a unit that can be read."""
    target, names = formula_names(formula)
    constants = {constant.label for constant in parse_constants(options.get("constants") or ())}
    check_size(variables=len(names))
    text.caption("Give each variable its unit, and the range to draw its values from.")
    rows = [_variable(name) for name in names if name not in constants and name != target]
    unit = _unit(target, is_target=True)
    if None in rows or unit is None:
        return None
    return [*filter(None, rows), *([f"{target} [{unit}]"] if unit else [])]


def _variable(name: str) -> str | None:
    unit, span = _unit(name), st.session_state[f"range-of-{name}"]
    return f"{name} [{unit}] {span}" if unit else None


def _unit(name: str, *, is_target: bool = False) -> str | None:
    """Show one row. Returns its unit, which may be empty, or None if that cannot be read."""
    field: dict[str, Any] = {"live": True, "label_visibility": "collapsed", "persist_state": "session"}
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width=90):
            text.paragraph(name)
        hint = "Unit, or leave it to follow" if is_target else "Unit, such as m/s^2 or 1"
        unit = st.text_input(
            f"Unit of {name}", placeholder=hint, key=f"unit-of-{name}", width=210, **field
        ).strip()
        if not is_target:
            st.text_input(f"Range of {name}", "1..5", key=f"range-of-{name}", width=130, **field)
        try:
            in_si = unit_text(signature_of(unit)) if unit else ""
            text.caption(f"In SI: {in_si}" if in_si != unit else "")
        except LonscapeError as error:
            text.notice(str(error), "error")
            return None
    return unit


def _check(formula: str, declarations: list[str], options: Options) -> bool:
    from search.symbolic.display import display

    free_units = bool(options.get("free_units"))
    constants = parse_constants(options.get("constants") or ())
    equation = parse_equation("", formula, declarations, constants=constants, free_units=free_units)
    st.latex(display(equation.formula, equation.sample()).latex)
    target = equation.target
    measured = describe_unit(target.signature) if target.unit == "1" else f"is in {target.unit}"
    opening = "Coefficients may carry units" if free_units else "The units agree"
    text.notice(f"{opening}: {target.label} {measured}.", "success")
    return True
