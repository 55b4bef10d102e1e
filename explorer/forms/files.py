"""Uploads: measurements, equations, fitness tables and networks. An upload is only ever read as data."""

from typing import Any, get_args

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from explorer.forms.options import search_options
from explorer.panels.submit import submit
from explorer.shell import address, text
from ingest.readers.measurements import Column, list_columns
from ingest.readers.networks.run_files import Purpose
from ingest.recipes.discrete import plan_table
from ingest.recipes.imported import plan_network
from ingest.recipes.symbolic import plan_data, plan_equation_file

Upload = tuple[str, bytes]

_CONTENTS = {
    "data": "Measurements",
    "equations": "Equations",
    "table": "Fitness table",
    "network": "Network or runs",
}
_UNITS_ACROSS = 4


def file_form() -> None:
    content = address.choose(st.segmented_control, "The file holds", _CONTENTS, key="holds")
    {"data": _measurements, "equations": _equations, "table": _fitness_table, "network": _network}[content]()


def _source(file: UploadedFile) -> Upload:
    return file.name, file.getvalue()


def _sheet(file: UploadedFile) -> str | None:
    if not file.name.lower().endswith((".xlsx", ".xlsm")):
        return None
    return st.text_input("Sheet", placeholder="Needed if there are several", width=260).strip() or None


def _direction(key: str) -> bool | None:
    """Whether fitness is maximised. It is never guessed."""
    chosen = st.segmented_control("Fitness is to be", ["Minimised", "Maximised"], key=f"{key}-direction")
    return None if chosen is None else chosen == "Maximised"


@st.cache_data(max_entries=4, show_spinner="Reading the file")
def _columns(file_id: str, _file: UploadedFile, sheet: str | None) -> list[Column]:
    return list_columns(_source(_file), sheet=sheet)


def _measurements() -> None:
    file = st.file_uploader(
        "A table with a column for each quantity, and units in its header, as in `length [cm]`"
    )
    if not file:
        return
    sheet = _sheet(file)
    with text.showing_errors():
        columns = _columns(file.file_id, file, sheet)
        labels = [column.label for column in columns]
        with st.container(horizontal=True):
            target = st.selectbox("Target", labels, index=len(labels) - 1 if labels else None, width=260)
            ignore = st.multiselect(
                "Ignore", [label for label in labels if label != target], select_all=False
            )
        units = _units([column for column in columns if column.label not in ignore], file.file_id)
        options = search_options("data", own=True)
        # The defaults go unsaid, so that the landscape has the name that the command line gives it.
        chosen = None if target in labels[-1:] else target
        submit(
            lambda name: plan_data(
                _source(file),
                target=chosen,
                units=units,
                ignore=ignore,
                sheet=sheet,
                **options | {"name": name},
            ),
            key="data",
        )


def _units(columns: list[Column], file_id: str) -> dict[str, str]:
    """The units that the user gives or changes."""
    units = {}
    for first in range(0, len(columns), _UNITS_ACROSS):
        for place, column in zip(
            st.columns(_UNITS_ACROSS), columns[first : first + _UNITS_ACROSS], strict=False
        ):
            with place, st.container(gap="xxsmall"):
                text.caption(f"Unit of {column.label}")
                unit = st.text_input(
                    f"Unit of column {column.position + 1}",
                    column.unit or "",
                    key=f"unit-{file_id}-{column.position}",
                    placeholder="Such as m/s, or 1",
                    label_visibility="collapsed",
                ).strip()
            if unit and unit != column.unit:
                units[column.label] = unit
    return units


def _equations() -> None:
    file = st.file_uploader("Equations as TOML, or as a table in the style of the Feynman database")
    units = st.file_uploader("For such a table, its table of units")
    if file:
        options = search_options("equations", own=True)
        submit(
            lambda name: plan_equation_file(
                _source(file), units=_source(units) if units else None, **options | {"name": name}
            ),
            key="equations",
        )


def _fitness_table() -> None:
    file = st.file_uploader(
        "A row for each genotype, as one string or a column for each locus, with its fitness"
    )
    if not file:
        return
    sheet = _sheet(file)
    with st.container(horizontal=True):
        maximise = _direction("table")
        fitness = st.text_input("Fitness", placeholder="Its column, if that is unclear").strip() or None
        lists: dict[str, Any] = {"accept_new_options": True, "placeholder": "Columns, if that is unclear"}
        genotype: list[str] = st.multiselect("Genotype", [], **lists)
        ignore: list[str] = st.multiselect("Ignore", [], **lists)
    submit(
        lambda name: plan_table(
            _source(file),
            maximise=bool(maximise),
            fitness=fitness,
            genotype=genotype,
            ignore=ignore,
            sheet=sheet,
            name=name,
        ),
        key="table",
        ready=maximise is not None,
    )


def _network() -> None:
    files = st.file_uploader(
        "GraphML, a pair of `.nodes` and `.edges` files, search logs or trajectories, zipped or not",
        accept_multiple_files=True,
    )
    if not files:
        return
    with st.container(horizontal=True):
        maximise = _direction("network")
        read_as = st.selectbox("Read as", get_args(Purpose), index=None, placeholder="What they look like")
        best = st.number_input("Best", value=None, placeholder="The best fitness known, if any", format="%g")
    submit(
        lambda name: plan_network(
            list(map(_source, files)), maximise=bool(maximise), read_as=read_as, best=best, name=name
        ),
        key="network",
        ready=maximise is not None,
    )
