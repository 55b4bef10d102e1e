"""The form that starts a study."""

import streamlit as st

from explorer.panels.submit import submit
from explorer.shell import text
from explorer.shell.jobs import running_jobs, start_job
from ingest.plan import Plan
from search.continuous.characteristics import SWEEPS, spoken
from search.continuous.optimisers.catalogue import PRESETS, TITLES
from search.errors import require

PRESET_HELP = (
    "Under paper, the bees and the evolution strategy keep their first step sizes. Under book, they adapt."
)
_QUICK = {"instances": 4, "runs": 3}


def study_form(key: str = "study") -> None:
    """It offers the built-in optimisers only, since a page must not run code that it is sent."""
    sweeps = st.pills(
        "Sweeps",
        list(SWEEPS),
        selection_mode="multi",
        default=list(SWEEPS),
        format_func=spoken,
        key=f"{key}-sweeps",
    )
    algorithms = st.pills(
        "Optimisers",
        list(TITLES),
        selection_mode="multi",
        default=list(TITLES),
        format_func=TITLES.__getitem__,
        key=f"{key}-algorithms",
    )
    with st.container(horizontal=True):
        numbers = {
            option: st.number_input(label, least, value=usual, key=f"{key}-{option}", help=note, width=160)
            for option, label, least, usual, note in [
                ("instances", "Instances", 1, 10, "Landscapes at each value of a sweep. The paper has 1."),
                ("runs", "Runs", 1, 10, "Of each optimiser on each landscape. The paper has 100."),
                ("evaluations", "Evaluations", 1, 20_000, "The budget of each run."),
                ("seed", "Seed", 0, 0, "That of the first instance. The others follow it."),
            ]
        }
        preset = st.selectbox("Preset", list(PRESETS), key=f"{key}-preset", help=PRESET_HELP, width=160)
        changes = st.text_input(
            "Changed parameters",
            key=f"{key}-changes",
            placeholder="ba.shrink=0.9, pso.population=30",
            width=320,
        )
    landscapes = numbers["instances"] * sum(len(SWEEPS[sweep]) for sweep in sweeps)
    runs = landscapes * numbers["runs"] * len(algorithms)
    text.caption(
        f"{landscapes:,} landscapes, {runs:,} runs and {runs * numbers['evaluations']:,} evaluations. "
        "To enter your own optimiser, run: lonscape ingest study --algorithms FILE.py:NAME"
    )

    def make_plan(name: str | None) -> Plan:
        from ingest.recipes.gaussians import plan_study

        require(sweeps and algorithms, "Choose at least one sweep and one optimiser.")
        return plan_study(
            sweeps=sweeps, algorithms=algorithms, preset=preset, changes=changes, name=name, **numbers
        )

    submit(make_plan, key=key, label="Start the study")


def offer_quick_study() -> None:
    """For a store that has no study."""
    if any(job.plan.study for job in running_jobs()):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        text.notice(
            "No study is stored yet. A quick one runs all eight optimisers along all five sweeps, "
            f"with {_QUICK['runs']} runs on each of {_QUICK['instances']} instances."
        )
        st.button("Run a quick study", type="primary", on_click=_start_quick_study)


def _start_quick_study() -> None:
    from ingest.recipes.gaussians import plan_study

    start_job("The quick study", plan_study(instances=_QUICK["instances"], runs=_QUICK["runs"]))
