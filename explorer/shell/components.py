"""Mounts the small scripts of this folder, which draw what Streamlit's own elements cannot."""

import functools
from collections.abc import Callable
from importlib import resources
from typing import Any

import streamlit as st


@functools.cache
def _source(name: str) -> str:
    return resources.files(__package__).joinpath(f"{name}.js").read_text(encoding="utf-8")


def mount(name: str, key: str, data: dict[str, Any], on_click: Callable[[Any], None] | None) -> None:
    """Run NAME.js on `data`. `on_click` gets the value that it reports, before the page runs again."""
    # Streamlit reserves double underscores in a component's key.
    key = f"{name}-{key}".replace("__", "-")

    def clicked() -> None:
        if on_click and (click := st.session_state[key].get("clicked")):
            on_click(click["value"])

    component = st.components.v2.component(name, js=_source(name), isolate_styles=False)
    component(key=key, data=data, on_clicked_change=clicked)
