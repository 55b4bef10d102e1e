"""Keeps the current view in the address bar, so that it can be shared, reloaded and gone back to.

The address is the only copy of that state: widgets are set from it on every run. Streamlit's own
`bind="query-params"` cannot share a page with these, since it refuses any other write to its key.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import streamlit as st

_DESTINATION = "destination"
Default = TypeVar("Default", int, None)


def remember(**values: str | Sequence[str] | None) -> None:
    """Put values in the address, in one step of the browser's history. None takes one out."""
    current = {key: st.query_params.get_all(key) for key in st.query_params}
    wanted = {key: [value] if isinstance(value, str) else list(value or ()) for key, value in values.items()}
    if any(current.get(key, []) != value for key, value in wanted.items()):
        st.query_params.from_dict({key: value for key, value in (current | wanted).items() if value})


def choose(
    widget: Callable[..., Any],
    label: str,
    options: Mapping[str, str] | Sequence[str],
    *,
    key: str,
    default: str | None = None,
    resets: Sequence[str] = (),
    **settings: Any,
) -> str:
    """Show a select box, radio or segmented control whose choice is `?key=`.

    A mapping gives each option a title. A new choice takes the keys in `resets` out of the address.
    """
    state = f"address-{key}"
    asked = st.query_params.get(key)
    chosen = asked if asked is not None and asked in options else default or next(iter(options))
    st.session_state[state] = chosen
    if isinstance(options, Mapping):
        settings["format_func"] = options.get
    if widget.__name__ in ("segmented_control", "pills"):
        settings["required"] = True

    def changed() -> None:
        remember(**{key: st.session_state[state]}, **dict.fromkeys(resets))

    widget(label, list(options), key=state, on_change=changed, **settings)
    return chosen


def choose_several(
    label: str,
    options: Sequence[str],
    *,
    key: str,
    default: Sequence[str],
    most: int | None = None,
    **settings: Any,
) -> list[str]:
    """Show a multiselect whose choices are `?key=…&key=…`."""
    state = f"address-{key}"
    asked = st.query_params.get_all(key) or default
    chosen = [option for option in dict.fromkeys(asked) if option in options][:most]
    st.session_state[state] = chosen

    def changed() -> None:
        # An empty value tells a choice of nothing from no choice yet.
        remember(**{key: st.session_state[state] or ""})

    st.multiselect(label, options, key=state, on_change=changed, max_selections=most, **settings)
    return chosen


def switch(label: str, *, key: str, **settings: Any) -> bool:
    """Show a toggle that is on while the address has `?key=on`."""
    state = f"address-{key}"
    st.session_state[state] = st.query_params.get(key) == "on"

    def changed() -> None:
        remember(**{key: "on" if st.session_state[state] else None})

    return st.toggle(label, key=state, on_change=changed, **settings)


def type_in(label: str, *, key: str, **settings: Any) -> str:
    """Show a text box whose content is `?key=`."""
    state, asked = f"address-{key}", st.query_params.get(key, "")
    if st.session_state.get(state) != asked:  # Setting it needlessly would undo keys pressed meanwhile.
        st.session_state[state] = asked

    def changed() -> None:
        remember(**{key: st.session_state[state] or None})

    return st.text_input(label, key=state, on_change=changed, **settings)


def number(key: str, *, below: int, default: Default) -> int | Default:
    """The place in a list that `?key=` gives, if it gives one."""
    asked = st.query_params.get(key, "")
    return int(asked) if asked.isdecimal() and len(asked) < 12 and int(asked) < below else default


def go_to(page: str, **parameters: str | Sequence[str]) -> None:
    """Open another page, by its path, as the next run begins. For callbacks; elsewhere add `st.rerun()`."""
    st.session_state[_DESTINATION] = (page, parameters)


def note_page(page: str) -> None:
    st.session_state["pages"] = [*st.session_state.get("pages", [None]), page][-2:]


def is_new_page() -> bool:
    """Whether the run before this one showed another page."""
    return len(set(st.session_state["pages"])) > 1


def take_destination() -> tuple[str, dict[str, Any]] | None:
    return st.session_state.pop(_DESTINATION, None)
