"""What the environment says about which server to use, and how to run the private one."""

import math
import os
import re
from dataclasses import dataclass, field

from search.errors import require


@dataclass(frozen=True)
class Address:
    uri: str
    user: str
    password: str = field(repr=False)
    database: str = "neo4j"


def external_address() -> Address | None:
    """The server that the user chose in place of the private one."""
    uri = os.environ.get("LONSCAPE_NEO4J_URI", "").strip()
    if not uri:
        return None
    require(
        "@" not in uri,
        "LONSCAPE_NEO4J_URI must hold no user or password. "
        "Put them in LONSCAPE_NEO4J_USER and LONSCAPE_NEO4J_PASSWORD.",
    )
    require(
        re.match(r"(bolt|neo4j)(\+s|\+ssc)?://", uri, re.IGNORECASE),
        f"LONSCAPE_NEO4J_URI is {uri!r}. Write it like bolt://localhost:7687, with the port of Bolt.",
    )
    return Address(
        uri,
        os.environ.get("LONSCAPE_NEO4J_USER") or "neo4j",
        os.environ.get("LONSCAPE_NEO4J_PASSWORD", ""),
        os.environ.get("LONSCAPE_NEO4J_DATABASE") or "neo4j",
    )


def _number(variable: str, lowest: float, highest: float) -> float | None:
    text = os.environ.get(variable, "").strip()
    if not text:
        return None
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    require(
        lowest <= value <= highest, f"{variable} is {text!r}. Set it to a number from {lowest} to {highest}."
    )
    return value


def chosen_port() -> int | None:
    port = _number("LONSCAPE_PORT", 1024, 65535)
    return int(port) if port else None


def idle_minutes() -> float:
    """How long the server outlives its last client. Zero is for ever."""
    minutes = _number("LONSCAPE_IDLE_MINUTES", 0, 100_000)
    return 30 if minutes is None else minutes


def memory_megabytes() -> int:
    """For the heap and the page cache together."""
    import psutil

    gigabytes = _number("LONSCAPE_MEMORY_GB", 0.5, 1000) or min(
        3, psutil.virtual_memory().total / 2**30 / 2.5
    )
    return int(gigabytes * 1024)
