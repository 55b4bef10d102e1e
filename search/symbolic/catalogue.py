"""The Feynman equations and their suites."""

import difflib
import functools
import tomllib
from collections.abc import Iterable
from importlib import resources
from typing import TYPE_CHECKING, Any

from search.errors import LonscapeError

if TYPE_CHECKING:
    from search.symbolic.equation import Equation

_PAPER_SUITE = """
    I.8.14 I.12.1 I.12.2 I.12.4 I.12.5 I.13.4 I.14.3 I.14.4 I.18.4 I.24.6 I.25.13 I.27.6 I.29.4 I.32.5 I.34.8
    I.39.1 I.39.22 I.43.16 I.43.31 II.2.42 II.8.31 II.11.3 II.15.4 II.34.2 II.34.29b II.38.3 III.13.18
"""
# Other collections write these with a trailing zero.
_ALIASES = {f"{name}0": name for name in ("I.6.2", "I.15.1", "I.34.1", "I.39.1", "I.48.2")}


@functools.cache
def _entries() -> dict[str, dict[str, Any]]:
    return tomllib.loads(resources.files(__package__).joinpath("catalogue.toml").read_text(encoding="utf-8"))


def suites() -> dict[str, list[str]]:
    return {
        "paper": _PAPER_SUITE.split(),
        "feynman": [name for name in _entries() if not name.startswith("test_")],
        "bonus": [name for name in _entries() if name.startswith("test_")],
    }


def expand(requests: Iterable[str]) -> list[str]:
    """The ids that ids and suite names stand for, in order and without repeats. Case does not matter."""
    known = (
        {name: [name] for name in _entries()} | {alias: [name] for alias, name in _ALIASES.items()} | suites()
    )
    spelling = {name.casefold(): name for name in known}
    names: list[str] = []
    for request in requests:
        folded = request.strip().casefold()
        if folded not in spelling:
            close = [spelling[match] for match in difflib.get_close_matches(folded, spelling)]
            hint = f" Did you mean {' or '.join(close)}?" if close else ""
            raise LonscapeError(
                f"The catalogue has no equation {request!r}.{hint} "
                "Give an id from `lonscape catalogue`, or a suite: paper, feynman or bonus."
            )
        names += known[spelling[folded]]
    return list(dict.fromkeys(names))


def describe(requests: Iterable[str]) -> list[dict[str, Any]]:
    """The id, title, formula, variables and suites of each equation asked for."""
    members = suites()
    return [
        {"id": name, **_entries()[name], "suites": [suite for suite in members if name in members[suite]]}
        for name in expand(requests)
    ]


@functools.cache
def equation(name: str) -> "Equation":
    """The equation of an id that `expand` gave."""
    from search.symbolic.equation import parse_equation  # listing the catalogue needs no NumPy

    entry = _entries()[name]
    return parse_equation(name, entry["formula"], entry["variables"], title=entry["title"])
