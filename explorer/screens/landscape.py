"""One landscape: its network beside its metrics, or beside the optimum that was clicked."""

import streamlit as st

from explorer import interpretation
from explorer.comparison import most_telling, relatives
from explorer.panels.export import export_menu
from explorer.panels.facts import headline_metrics
from explorer.panels.formulas import show_formula
from explorer.panels.laws import gp_panel
from explorer.panels.network import network_panel
from explorer.panels.optimum import optimum_panel
from explorer.panels.sections import sections
from explorer.panels.welcome import welcome
from explorer.shell import address, database, text
from explorer.shell.jobs import suite_is_running
from explorer.wording import not_stored, traits
from ingest.store import views
from search.network.model import Properties

# What belongs to one landscape, and leaves the address when another is chosen
_OF_ONE_LANDSCAPE = ("optimum", "law", "run")


def show() -> None:
    library = database.landscapes()
    asked = st.query_params.get("name") or None
    if not library or (asked is None and suite_is_running()):
        welcome()
        return
    if asked is not None and asked not in library:
        text.notice(not_stored(asked), "warning")
        st.button("Open the library", type="primary", on_click=address.go_to, args=["library"])
        return
    landscape = _header(library, asked or _usual(library))
    if landscape.get("nodes"):
        _network(landscape)
    elif landscape["kind"] == "gp":
        gp_panel(landscape)
    sections(landscape, _select)


def _usual(library: dict[str, Properties]) -> str:
    """The landscape for an address that names none: the last one seen, or else one worth seeing."""
    last = st.session_state.get("last-landscape")
    name = last if last in library else most_telling(list(library.values()))["name"]
    # Adding the name makes a step in the history, which would undo every click on Back.
    if st.query_params or not last or address.is_new_page():
        address.remember(name=name)
    return name


def _select(number: int | None) -> None:
    address.remember(optimum=None if number is None else str(number))


def _header(library: dict[str, Properties], usual: str) -> Properties:
    with st.container(horizontal=True, vertical_alignment="center"):
        name = address.choose(
            st.selectbox,
            "Landscape",
            list(library),
            key="name",
            default=usual,
            resets=_OF_ONE_LANDSCAPE,
            label_visibility="collapsed",
            width=340,
        )
        landscape, st.session_state["last-landscape"] = library[name], name
        st.set_page_config(page_title=f"{name} · lonscape")
        text.tags(traits(landscape))
        if landscape.get("nodes"):
            names = [name, *relatives(landscape, list(library.values()))[:2]]
            st.button(
                "Compare", icon=":material/compare:", on_click=lambda: address.go_to("compare", name=names)
            )
        export_menu([name])
    return landscape


def _network(landscape: Properties) -> None:
    alone = landscape["nodes"] == 1
    number = 0 if alone else address.number("optimum", below=landscape["nodes"], default=None)
    optimum = None if number is None else database.read(views.optimum, landscape["name"], number)
    left, right = st.columns([64, 36], gap="medium")
    with left:
        network_panel(landscape, None if alone else number, _select)
        if optimum and alone:  # which leaves room for both the optimum and the metrics
            optimum_panel(landscape, optimum, _select)
    with right:
        if optimum and not alone:
            optimum_panel(landscape, optimum, _select)
        else:
            _summary(landscape)


def _summary(landscape: Properties) -> None:
    if landscape["kind"] == "symbolic" and "formula" in landscape:
        show_formula(landscape, landscape["formula"].rpartition("=")[2].strip())
        text.caption("The equation that the search has to find.")
    elif landscape["kind"] == "symbolic" and "law_latex" in landscape:
        st.latex(landscape["law_latex"])
        text.caption(
            "The law found." if landscape["hits"] else "The recommended law. Others are listed below."
        )
    text.paragraph(f"{interpretation.difficulty(landscape)} {interpretation.structure(landscape)}".strip())
    headline_metrics(landscape)
    hints = ["Click an optimum to inspect it."] * (landscape["nodes"] > 1)
    text.caption(" ".join([*landscape.get("notes", ()), *hints]))
