"""What is on every page: the navigation, the jobs, and the watch on the database."""

import importlib
from functools import partial
from importlib import resources

import streamlit as st

from explorer.shell import address, database, text
from explorer.shell.job_panel import job_panel, show_progress
from explorer.shell.jobs import running_jobs, start_paper_suite
from explorer.shell.warming import await_imports, warm_up
from ingest.store import StoreUnavailable
from search.errors import LonscapeError

# Each is a module of explorer.screens with a function `show`, and has its name as its path.
_ICONS = {
    "library": "shelves",
    "landscape": "hub",
    "compare": "compare",
    "optimisers": "sprint",
    "query": "terminal",
    "add": "add_circle",
}
_FIRST_PAGE = "landscape"
_WATCH_SECONDS = 2
_FILES = resources.files(__package__)


def run() -> None:
    logo = _FILES.joinpath("logo.svg").read_text(encoding="utf-8")
    st.set_page_config(page_title="lonscape", page_icon=logo, layout="wide")
    st.logo(logo)
    st.html(f"<style>{_FILES.joinpath('style.css').read_text(encoding='utf-8')}</style>")
    pages = {
        name: st.Page(
            partial(_show, name),
            title=name.capitalize(),
            icon=f":material/{icon}:",
            url_path=name,
            default=name == _FIRST_PAGE,
        )
        for name, icon in _ICONS.items()
    }
    page = st.navigation(list(pages.values()), position="top")
    if destination := address.take_destination():
        st.switch_page(pages[destination[0]], query_params=destination[1])
    # Whatever comes and goes above the page has a place of its own, so that the page keeps its state.
    banner = st.container(key="banner")
    outage = banner.empty()  # cleared at once, where other old content stays until the run ends
    await_imports()
    try:
        database.note_revision()
        st.session_state["start"] = None
        _first_visit()
        with banner:
            job_panel()
            _watch()
        page.run()
        if not running_jobs():  # whose own imports could interleave with these
            warm_up(("search.symbolic.display", *(f"explorer.screens.{name}" for name in _ICONS)))
    except StoreUnavailable as error:
        with outage.container():
            _without_database(str(error))
    except LonscapeError as error:
        text.notice(str(error), "error")


def _show(name: str) -> None:
    address.note_page(name)
    importlib.import_module(f"explorer.screens.{name}").show()


@st.cache_resource(show_spinner=False)
def _first_visit() -> None:
    """Runs once for the process, so that a library emptied on purpose stays empty."""
    if database.store().is_empty():
        start_paper_suite()


@st.fragment(run_every=_WATCH_SECONDS)
def _watch() -> None:
    """Run the page again when the store changes or goes away. A job of ours does so when it ends."""
    try:
        stale = database.has_changed() and not running_jobs()
    except LonscapeError:
        stale = True
    if stale:
        st.rerun()


def _without_database(reason: str) -> None:
    if "start" not in st.session_state:  # the page has just been opened
        _start_database()
    start = st.session_state["start"]
    if start and start.is_alive():
        text.heading("Starting the database")
        _follow_start(start)
        return
    text.heading("The database is not available")
    text.notice(start.failure if start and start.failure else reason, "error")
    text.caption("This page carries on by itself when the database is back.")
    st.button("Start or reconnect", type="primary", on_click=_start_database)
    _await_return()


def _start_database() -> None:
    st.session_state["start"] = database.Start()


@st.fragment(run_every=0.4)
def _follow_start(start: database.Start) -> None:
    if not start.is_alive():
        st.rerun()
    show_progress(start.progress)


@st.fragment(run_every=_WATCH_SECONDS)
def _await_return() -> None:
    # The first call is part of the run that failed. Running again from there might never end.
    if st.session_state.pop("awaiting", False):
        try:
            database.note_revision()
        except LonscapeError:
            pass
        else:
            st.rerun()
    st.session_state["awaiting"] = True
