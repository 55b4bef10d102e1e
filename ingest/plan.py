"""What an ingest is asked to do, before any of it is computed."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from search.network.model import Landscape, Properties
from search.work import Workers


def digest(*parts: object) -> str:
    """A stable digest of arrays and of whatever JSON can hold."""
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(
            part.tobytes() if hasattr(part, "tobytes") else json.dumps(part, sort_keys=True).encode()
        )
        hashed.update(b"\0")
    return hashed.hexdigest()[:32]


@dataclass(frozen=True)
class Recipe:
    """One landscape to compute. Equal settings and content give an equal landscape."""

    name: str
    settings: Properties  # stored on the landscape
    compute: Callable[[Workers], Landscape]
    content: str = ""  # a digest of any input that the settings do not determine

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.settings, self.content)


@dataclass(frozen=True)
class Study:
    name: str
    settings: Properties  # stored on the study


@dataclass(frozen=True)
class Plan:
    """Landscapes to compute. With a study, it owns them all, and their runs."""

    recipes: Sequence[Recipe]
    study: Study | None = None
    notes: Sequence[str] = field(default_factory=tuple)  # what the user should hear about their input


def default_name(stem: str, settings: Properties, defaults: Properties) -> str:
    """`stem`, then `/key=value` for each key of `defaults` whose setting differs from it."""
    changed = [key for key, default in defaults.items() if settings.get(key, default) != default]
    return "/".join([stem, *(f"{key}={_name_part(settings[key])}" for key in changed)])


def _name_part(value: object) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(_name_part, value))
    return str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".0")
