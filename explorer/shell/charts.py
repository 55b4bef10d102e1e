"""Shows Plotly figures.

`st.plotly_chart` draws afresh whenever its figure changes, which loses the zoom at every click. It
reports no clicks in 3-D, and saves large figures as a bitmap inside an SVG. So charts are a small
component of our own, on the plotly.js that the plotly package ships.
"""

import re
from collections.abc import Callable
from importlib import resources
from typing import Any

import plotly.graph_objects as go
import streamlit as st
from streamlit.components.v1 import declare_component

from explorer.shell.components import mount


def chart(
    figure: go.Figure,
    key: str,
    *,
    on_click: Callable[[Any], None] | None = None,
    viewpoint: str | None = None,
    filename: str | None = None,
    scroll_zoom: bool = False,
) -> None:
    """Show a figure at the width of its container.

    `on_click` is called with the `customdata` of a clicked point, before the page runs again. The
    user's zoom and camera last for as long as `viewpoint` stays the same; without one, until the
    figure changes.
    """
    text = figure.to_json(validate=False)
    data = {
        "script": _plotly_address(),
        "figure": text,
        "height": figure.layout.height,
        "filename": file_stem(filename or key),
        "viewpoint": viewpoint or str(hash(text)),
        "clickable": on_click is not None,
        "scrollZoom": scroll_zoom or "gl3d",
    }
    mount("chart", key, data, on_click)


def file_stem(name: str) -> str:
    """A landscape's name as part of a file name."""
    return re.sub(r"[^\w.=-]+", "-", name).strip("-.")[:100] or "lonscape"


def _plotly_address() -> str:
    # Declaring a folder as a component is how an app has Streamlit serve files from outside its own.
    served = declare_component("plotly", path=str(resources.files("plotly") / "package_data"))
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"{'/' if base else ''}{base}/component/{served.name}/plotly.min.js"
