"""The library as tables to search and sort."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd

from explorer.wording import traits
from search.network.model import Properties

_SEARCHED = ("name", "kind", "formula", "law")


def library_table(landscapes: Sequence[Properties], studies: Mapping[str, str]) -> pd.DataFrame:
    """In the order people expect, I.8.14 before I.12.1, with the studies' landscapes last."""
    ordered = sorted(landscapes, key=lambda each: (each["name"] in studies, _natural(each["name"])))
    table = pd.DataFrame(ordered)
    # GP runs have no network, which is not the same as one without hits.
    counts = table.columns.intersection(["nodes", "edges", "hits"])
    return table.assign(
        **{name: table[name].mask(table["kind"] == "gp") for name in counts},
        study=[studies.get(each["name"]) for each in ordered],
        about=[traits(each)[0] + " (sampled)" * bool(each.get("sampled")) for each in ordered],
        words=[
            " ".join([*traits(each), *(str(each.get(key, "")) for key in _SEARCHED)]).casefold()
            for each in ordered
        ],
    )


def matching(table: pd.DataFrame, search: str) -> pd.DataFrame:
    """The rows that hold every word of the search, in any letter case."""
    for word in search.casefold().split():
        table = table[table["words"].str.contains(word, regex=False)]
    return table


def _natural(name: str) -> list[tuple[int, str]]:
    return [(len(part) * part.isdecimal(), part) for part in re.split(r"(\d+)", name.casefold())]
