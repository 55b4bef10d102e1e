"""The options that every symbolic search takes."""

import streamlit as st

from ingest.recipes.symbolic_options import Options
from search.symbolic.constants import KNOWN_CONSTANTS

_OPERATORS = {"paper": "Paper", "extended": "Extended"}


def scaling_control(key: str, default: str) -> str:
    titles = {"none": "None", "linear": "Linear", "both": "Both"}
    return st.segmented_control(
        "Scaling",
        list(titles),
        default=default,
        format_func=titles.__getitem__,
        required=True,
        key=f"{key}-scaling",
        help="Linear scaling fits an intercept and a slope to every candidate.",
    )


def seed_input(key: str) -> str:
    return (
        st.text_input("Seed", "0", key=f"{key}-seed", width=120, help="One, or several: 0..29 or 1,5,8.")
        or "0"
    )


def search_options(key: str, *, own: bool) -> Options:
    """A user's `own` problem has the defaults that it has on the command line."""
    with st.container(horizontal=True, gap="medium"):
        options: Options = {
            "scaling": scaling_control(key, "linear" if own else "both"),
            "operators": st.segmented_control(
                "Operators",
                list(_OPERATORS),
                default="extended" if own else "paper",
                format_func=_OPERATORS.__getitem__,
                required=True,
                key=f"{key}-operators",
                help="The paper's are + − × ÷. Extended adds roots, functions and fitted coefficients.",
            ),
            "seed": seed_input(key),
        }
    with st.expander("More options", type="compact"):
        with st.container(horizontal=True):
            options["rows"] = st.number_input("Rows", 2, value=None, placeholder="Default", key=f"{key}-rows")
            options["max_starts"] = (
                st.text_input("Max starts", placeholder="Default, a number, or all", key=f"{key}-starts")
                or None
            )
            options["evaluations"] = st.number_input(
                "Evaluations",
                1,
                value=None,
                placeholder="Default",
                key=f"{key}-evaluations",
                help="The budget of the extended operators, or of descended edges.",
            )
            if options["operators"] == "paper":
                options["edges"] = st.selectbox(
                    "Edges",
                    ["visited", "descended"],
                    key=f"{key}-edges",
                    help="Visited joins basins through solutions already seen. Descended follows every "
                    "neighbour to its optimum, which finds more edges and takes longer.",
                )
        options["constants"] = st.multiselect(
            "Constant",
            list(KNOWN_CONSTANTS),
            accept_new_options=True,
            placeholder="Choose, or type one such as rho=997 kg/m^3",
            key=f"{key}-constants",
        )
        options["free_units"] = st.checkbox(
            "Free units",
            key=f"{key}-free",
            help="Let fitted coefficients carry units, as a spring constant does.",
        )
    return options
