"""Which basins hold which optimisers' runs, down to the replay of any one run."""

import pandas as pd
import streamlit as st

from explorer.figures import study as figures
from explorer.optimisers import captions
from explorer.optimisers.results import choose_scope, runs_of, show_table
from explorer.optimisers.surface import landscape_of, show_surface
from explorer.shell import address, database, text
from explorer.shell.charts import chart
from explorer.wording import number
from ingest.recipes.replay import replay_run
from ingest.store.study_views import stored_run
from search.continuous.analysis.traps import OUTCOMES, endings, outcome_of, outcome_shares, worst_traps
from search.continuous.characteristics import Characteristics
from search.continuous.optimisers.catalogue import TITLES
from search.network.model import Properties


def show_traps(study: Properties) -> None:
    *_, runs = choose_scope(study)
    chart(figures.outcomes_figure(outcome_shares(runs)), "outcomes", filename=f"{study['name']}-outcomes")
    text.caption(captions.OUTCOMES)
    traps = worst_traps(runs)
    if len(traps):
        text.heading("Each optimiser's worst trap", 4)
        text.caption(f"{captions.TRAPS} Select a row to see its runs.")
        _show_worst(traps, study)


def _show_worst(traps: pd.DataFrame, study: Properties) -> None:
    def selected() -> None:
        for row in st.session_state["worst-traps"].selection.rows:
            trap = traps.iloc[row]
            address.remember(
                view="runs", landscape=trap["landscape"], optimiser=trap["algorithm"], replay=None
            )

    shown = traps.assign(landscape=traps["landscape"].str.removeprefix(f"{study['name']}/"))
    show_table(
        shown, captions.TRAP_HEADINGS, key="worst-traps", on_select=selected, selection_mode="single-row"
    )


def show_runs(study: Properties) -> None:
    runs = runs_of(study)
    # It begins with the landscape that traps most runs, of those that can be drawn whole.
    whole = (runs["sweep"] != "dimension") | (runs["value"] <= 2)
    trapped = (whole & (outcome_of(runs) == "trapped")).groupby(runs["landscape"], sort=False).sum()
    places = {name: name.removeprefix(f"{study['name']}/") for name in trapped.index}
    choices, picture = st.columns([2, 3], gap="medium")
    with choices:
        name = address.choose(
            st.selectbox, "Landscape", places, key="landscape", default=trapped.idxmax(), resets=["replay"]
        )
        runs = runs[runs["landscape"] == name]
        algorithm, seed = _choose_run(runs)
        opening = {"on_click": address.go_to, "args": ["landscape"], "kwargs": {"name": name}}
        st.button("Open this landscape's network", **opening)  # type: ignore[arg-type]
        text.caption("The table counts the runs that ended in each basin.")
    with picture:
        chart(figures.endings_figure(endings(runs), runs), "endings", filename=f"{name}-endings")

    stored = database.read(stored_run, name, algorithm, seed)
    if not stored:
        return  # It was deleted just now, and the page is about to run again.
    trajectory = None
    if algorithm in TITLES:
        with text.showing_errors():
            trajectory = database.read(replay_run, name, algorithm, seed)
    else:
        text.notice(
            f"The store holds no code, so this page cannot replay {algorithm}. In Python, call "
            f"lonscape.replay({name!r}, {algorithm}, {seed})."
        )
    show_surface(
        landscape_of(Characteristics.of(stored["landscape"]), stored["landscape"]["seed"]), trajectory
    )


def _choose_run(runs: pd.DataFrame) -> tuple[str, int]:
    """It begins with the worst run of the worst optimiser, which has most to explain."""
    errors = runs.groupby("algorithm", sort=False)["error"].mean()
    algorithm = address.choose(
        st.selectbox,
        "Optimiser",
        list(errors.index),
        key="optimiser",
        default=errors.idxmax(),
        resets=["replay"],
    )
    own = runs[runs["algorithm"] == algorithm]
    titles = {
        str(seed): f"{seed}: {OUTCOMES[outcome].lower()}, error {number(error)}"
        for seed, outcome, error in zip(own["seed"], outcome_of(own), own["error"], strict=True)
    }
    worst = str(own.loc[own["error"].idxmax(), "seed"])
    return algorithm, int(address.choose(st.selectbox, "Run", titles, key="replay", default=worst))
