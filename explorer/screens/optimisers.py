"""The Max-Set of Gaussians: a landscape to play with, and what stored studies show about the optimisers."""

import streamlit as st

from explorer.optimisers import results, traps
from explorer.optimisers.form import offer_quick_study, study_form
from explorer.optimisers.surface import live_surface
from explorer.shell import address, database, text
from explorer.wording import count
from ingest.store.study_views import gaussian_studies
from search.continuous.optimisers.catalogue import TITLES
from search.network.model import Properties

_OF_A_STUDY = {
    "sweeps": results.show_sweeps,
    "resilience": results.show_resilience,
    "convergence": results.show_convergence,
    "pairs": results.show_pairs,
    "traps": traps.show_traps,
    "runs": traps.show_runs,
}
_VIEWS = {"surface": "Surface"} | {view: view.capitalize() for view in _OF_A_STUDY} | {"new": "New study"}


def show() -> None:
    studies = database.read(gaussian_studies)
    hidden = {"label_visibility": "collapsed"}
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        first = "sweeps" if "study" in st.query_params else "surface"
        view = address.choose(st.segmented_control, "View", _VIEWS, key="view", default=first, **hidden)
        study = None
        if studies and view in _OF_A_STUDY:
            resets = ["landscape", "replay"]
            study = studies[
                address.choose(st.selectbox, "Study", list(studies), key="study", resets=resets, **hidden)
            ]
    with st.container():
        if study:
            _describe(study)
        elif not studies:
            offer_quick_study()
    if study:
        _OF_A_STUDY[view](study)
    elif view == "surface":
        live_surface()
    elif view == "new":
        study_form()


def _describe(study: Properties) -> None:
    design = [
        f"{study['preset']} preset",
        f"{count(study['instances'], 'instance')} × {count(study['runs_per_instance'], 'run')}",
        count(study["evaluations"], "evaluation"),
        *study["changes"],
    ]
    names = ", ".join(f"{name} {TITLES[name]}" for name in study["algorithms"] if name in TITLES)
    text.caption(" · ".join(filter(None, [*design, names])))
    if not study["complete"]:
        text.notice(
            f"This study is unfinished: it has {count(study['stored_runs'], 'run')} so far.", "warning"
        )
