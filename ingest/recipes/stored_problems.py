"""Finds the problems that a user means by a stored name, or by the first parts of several."""

import re
from typing import TYPE_CHECKING

from search.network.model import Landscape

if TYPE_CHECKING:
    from ingest.store import Store

_FROM_THE_SCALING_ON = re.compile(r"/(none|linear)(/.*)?$")


def stored_problems(store: "Store", request: str) -> list[Landscape]:
    """The landscape of that name, or else one for each problem under it; with their rows, but no network.

    `pendulum` finds `pendulum/linear`, and `mine` finds every equation that came from `mine.toml`.
    """
    found = list(store.find_landscapes([request]).values())
    if not found:
        under = [
            each
            for each in store.list_landscapes(in_studies=False)
            if each["name"].startswith(request.removesuffix("/") + "/") and "columns" in each
        ]
        # Scalings, repeats and searches of the same rows all have longer names than the original.
        by_problem: dict[tuple, dict] = {}
        for each in sorted(under, key=lambda each: each["name"].count("/")):
            stem = _FROM_THE_SCALING_ON.sub("", each["name"])
            by_problem.setdefault((stem, each.get("formula"), *each["columns"]), each)
        found = sorted(by_problem.values(), key=lambda each: each["name"])
    return [
        Landscape(each["kind"], each["maximise"], each, dataset=store.load_dataset(each["name"]))
        for each in found
    ]
