"""Numbers and names as the pages write them."""

import math
import re
from typing import Any

from search.network.definitions import METRICS, OPTIMUM_METRICS
from search.network.model import Properties


def number(value: Any, digits: int = 3) -> str:
    match value:
        case None:
            return "–"
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float() if math.isnan(value):
            return "–"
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
    definition = METRICS.get(name) or OPTIMUM_METRICS.get(name)
    return definition.title if definition else name.replace("_", " ").capitalize()


def fitness_title(landscape: Properties) -> str:
    return "Error" if landscape["kind"] in ("symbolic", "gp", "msg") else "Fitness"


def hit_title(landscape: Properties) -> str:
    return "Hit" if landscape["kind"] == "symbolic" else "Global optimum"


def without_flags(message: str) -> str:
    """A message written for the command line, with each option called what the forms call it."""
    return re.sub(
        r"(?<![\w'\"-])--([a-z][a-z-]*)", lambda flag: f"“{flag[1].replace('-', ' ').capitalize()}”", message
    )
