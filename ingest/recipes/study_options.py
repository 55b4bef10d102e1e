"""A study's sweeps, optimisers and changed parameters, from the text that users type."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ingest.readers.user_code import read_user_function
from search.continuous.characteristics import LIMITS, SWEEPS
from search.continuous.optimisers.catalogue import PRESETS, TITLES, built_in
from search.continuous.optimisers.own import ARGUMENTS, Own
from search.continuous.runs import Optimiser
from search.errors import LonscapeError, require


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str) or callable(given) else list(given)


def _parts(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]


def read_sweeps(choices: str | Sequence[str]) -> dict[str, tuple[float, ...]]:
    """The values of each chosen sweep, in the paper's order however they were asked for."""
    chosen: dict[str, set[float]] = {}
    for text in _listed(choices) or ["all"]:
        # A comma before a letter starts another sweep; one before a digit, another value.
        for choice in re.split(r",\s*(?=[^\W\d])", text):
            typed, equals, values = choice.partition("=")
            sweep = re.sub(r"[- ]", "_", typed.strip(" ,").lower())
            if sweep == "all" and not equals:
                for name, usual in SWEEPS.items():
                    chosen.setdefault(name, set()).update(usual)
                continue
            require(sweep in SWEEPS, f"There is no sweep {typed.strip()!r}. Choose from {', '.join(SWEEPS)}.")
            chosen.setdefault(sweep, set()).update(_values(sweep, values) if equals else SWEEPS[sweep])
    return {sweep: tuple(sorted(chosen[sweep])) for sweep in SWEEPS if sweep in chosen}


def _values(sweep: str, text: str) -> list[float]:
    limits, values = LIMITS[sweep], []
    for part in _parts(text):
        first, dots, last = part.partition("..")
        if not dots:
            values.append(limits.check(sweep, part))
            continue
        require(isinstance(limits.low, int), f"{sweep} has no natural step. List its values: {sweep}=A,B,C.")
        low, high = sorted([limits.check(sweep, first), limits.check(sweep, last)])
        values += range(low, high + 1)
    require(values, f"The sweep {sweep} has no values. List them after the = sign, or leave it out.")
    return values


def read_changes(changes: str | Sequence[str] | Mapping[str, float]) -> dict[str, Any]:
    """Values keyed like `ba.shrink`."""
    if isinstance(changes, Mapping):
        changes = [f"{key}={value}" for key, value in changes.items()]
    found: dict[str, Any] = {}
    for change in (part for text in _listed(changes) for part in _parts(text)):
        match = re.fullmatch(r"(\w+\.[\w-]+)\s*=\s*(\S+)", change.lower())
        if not match:
            raise LonscapeError(
                f"{change!r} sets nothing. Write OPTIMISER.PARAMETER=VALUE, such as ba.shrink=0.9."
            )
        found[match[1].replace("-", "_")] = {"true": 1, "false": 0}.get(match[2], match[2])
    return found


def read_optimisers(
    algorithms: str | Sequence[str | Callable[..., Any]], preset: str, changes: Mapping[str, Any]
) -> list[Optimiser]:
    """The built-in ones in their usual order, and then the user's own."""
    names: set[str] = set()
    own: dict[str, Own] = {}
    for choice in dict.fromkeys(part for each in _listed(algorithms) or ["all"] for part in _choices(each)):
        if callable(choice) or ":" in choice or choice.endswith(".py"):
            function = read_user_function(choice, arguments=ARGUMENTS)
            require(
                function.name not in TITLES and function.name not in own,
                f"There is already an optimiser named {function.name}. Give the function another name.",
            )
            own[function.name] = Own(function.name, function)
        else:
            names.update(TITLES if choice.lower() == "all" else [built_in(choice.lower()).name])
    require(names or own, f"No optimiser was named. Choose from {', '.join(TITLES)}.")
    require(preset in PRESETS, f"There is no preset {preset!r}. Choose {' or '.join(PRESETS)}.")
    for setting in changes:
        owner = built_in(setting.partition(".")[0], preset, changes).name
        require(owner in names, f"{setting} is set, but {owner} is not in the study. Add it to --algorithms.")
    return [*(built_in(name, preset, changes) for name in TITLES if name in names), *own.values()]


def _choices(given: Any) -> list[Any]:
    if callable(given) or ("," in given and Path(given.rpartition(":")[0]).is_file()):
        return [given]
    return _parts(given)
