"""Numbers and names as the pages write them."""

import ast
import math
import re
from typing import Any

import numpy as np
import pandas as pd

from search.network.definitions import METRICS, OPTIMUM_METRICS, Definition
from search.network.model import Properties

_KINDS = {
    "symbolic": "Symbolic regression",
    "gp": "GP runs",
    "msg": "Max-Set of Gaussians",
    "nk": "NK landscape",
    "table": "Fitness table",
    "network": "Imported network",
    "trajectories": "Search trajectories",
    "function": "Basin hopping",
}

_MOST_REWRITTEN = 2_000

# What landscapes can be sorted and compared by: the network's metrics, and the cost of its search
MEASURES = METRICS | {
    name: Definition(title, text, "Search")
    for name, title, text in [
        ("evaluations_to_hit", "Evaluations to a hit", "The candidates scored up to the first hit, if any."),
        ("evaluations", "Evaluations", "The candidates scored by the whole search."),
        ("starts", "Starts", "The expressions that descents began from."),
        ("solutions", "Solutions", "The different expressions that the descents passed through."),
        ("functions", "Functions", "The different functions that the optima compute."),
    ]
}


def number(value: Any, digits: int = 3) -> str:
    match value:
        case None:
            return "–"
        case np.generic():
            return number(value.item(), digits)
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float() if math.isnan(value):
            return "–"
        case float() if math.isinf(value):
            return "∞" if value > 0 else "−∞"
        case float():
            whole = abs(value) < 1e12 and (value.is_integer() or abs(value) >= 10**digits)
            return f"{value:,.0f}" if whole else f"{value:.{digits}g}"
        case list() | tuple():
            return ", ".join(number(item, digits) for item in value)
    return str(value)


def share(value: float) -> str:
    """A percentage that never rounds some to none, or most to all."""
    if 0 < value < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < value < 1 else f"{value:.0%}"


def count(amount: int, singular: str, plural: str | None = None) -> str:
    return f"{amount:,} {singular if amount == 1 else plural or singular + 's'}"


def title(name: str) -> str:
    definition = MEASURES.get(name) or OPTIMUM_METRICS.get(name)
    return definition.title if definition else name.replace("_", " ").capitalize()


def fitness_title(landscape: Properties) -> str:
    return "Error" if landscape["kind"] in ("symbolic", "gp", "msg") else "Fitness"


def hit_title(landscape: Properties) -> str:
    return "Hit" if landscape["kind"] == "symbolic" else "Global optimum"


def goal(landscape: Properties) -> str:
    """What the ways through a network lead to."""
    return f"a {hit_title(landscape).lower()}" if landscape["hits"] else "a best optimum"


def kind_title(kind: str) -> str:
    return _KINDS.get(kind, kind)


def traits(landscape: Properties) -> list[str]:
    """A few words each on what a landscape is and how it was searched."""
    kind = landscape["kind"]
    found = [landscape.get("title") or kind_title(kind)]
    if "scaling" in landscape:
        found.append("linear scaling" if landscape["scaling"] == "linear" else "no scaling")
    else:
        found.append("maximised" if landscape["maximise"] else "minimised")
    if "operators" in landscape:
        found.append(f"{landscape['operators']} operators")
    if landscape.get("edge_rule") == "descended":
        found.append("descended edges")
    return found + ["sampled"] * bool(landscape.get("sampled"))


def not_stored(name: str) -> str:
    return f"No landscape is stored as {name[:200]!r}. It may have been deleted."


def legible(landscape: Properties, table: pd.DataFrame) -> pd.DataFrame:
    """The paper's operators bracket every operation. These labels are the same trees, with fewer brackets."""
    if landscape.get("operators") != "paper" or not 0 < len(table) <= _MOST_REWRITTEN:
        return table
    spaced = table["label"].map(lambda label: ast.unparse(ast.parse(label)))
    return table.assign(label=spaced.str.replace(r" ([*/]) ", r"\1", regex=True))


def without_flags(message: str) -> str:
    """A message written for the command line, with each option called what the forms call it."""
    return re.sub(
        r"(?<![\w'\"-])--([a-z][a-z-]*)", lambda flag: f"“{flag[1].replace('-', ' ').capitalize()}”", message
    )
