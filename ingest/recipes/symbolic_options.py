"""The options that every symbolic plan shares, and the searches that they ask for."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, TypedDict

from search.errors import LonscapeError, require
from search.network.model import Properties
from search.symbolic.dagp.settings import MOVES
from search.symbolic.dagp.settings import Settings as PaperSettings

MAX_SEEDS = 1_000
_LARGEST_SEED = 2**32 - 1
_SCALINGS = {"none": (False,), "linear": (True,), "both": (False, True)}
_FLAGS = {"edge_rule": "edges"}


class Options(TypedDict, total=False):
    """An option that is left out, or None, has its default."""

    name: str | None
    scaling: str | None  # none, linear or both
    operators: str | None  # paper or extended
    seed: int | str | Sequence[int] | None  # one, several, or text such as "0..29"
    rows: int | None
    max_starts: int | str | None  # a number, or "all"
    edges: str | None  # visited or descended
    evaluations: int | None
    constants: Sequence[str] | None  # such as "G" or "rho=997 kg/m^3"
    free_units: bool | None
    max_exponent: int | None
    integers: str | Sequence[int] | None  # such as "-3..3" or "2,3,5"
    max_size: int | None
    moves: str | Sequence[str] | None
    replace_root: bool | None


@dataclass(frozen=True)
class Search:
    """One search of a problem."""

    operators: str
    settings: Any  # the `Settings` of those operators

    @property
    def scaling(self) -> str:
        return "linear" if self.settings.linear else "none"

    def properties(self) -> Properties:
        """Every setting, under the name that it is stored by."""
        stored = {
            key: list(value) if isinstance(value, tuple) else value
            for key, value in asdict(self.settings).items()
        }
        budget = stored.pop("evaluations")  # a landscape's `evaluations` are those spent
        del stored["linear"]
        stored |= {"max_starts": stored["max_starts"] or "all"} | (
            {"budget": budget} if self.has_budget else {}
        )
        return {"scaling": self.scaling, "operators": self.operators} | stored

    def defaults(self) -> Properties:
        """What would be stored if nothing but the operators and the scaling had been chosen."""
        usual = type(self.settings)(linear=self.settings.linear)
        return replace(self, settings=usual).properties() | {"budget": usual.evaluations}

    @property
    def has_budget(self) -> bool:
        return self.operators == "extended" or self.settings.edge_rule == "descended"


def searches_for(options: Options, *, scaling: str, operators: str) -> list[Search]:
    """A search for each seed and scaling. The keyword arguments are the defaults."""
    unknown = set(options) - set(Options.__annotations__)
    require(
        not unknown,
        f"There is no option {min(unknown, default='')!r}. Use {', '.join(Options.__annotations__)}.",
    )
    scaling = (options.get("scaling") or ("linear" if options.get("free_units") else scaling)).casefold()
    operators = (options.get("operators") or operators).casefold()
    require(scaling in _SCALINGS, f"--scaling must be none, linear or both, not {scaling!r}.")
    require(operators in ("paper", "extended"), f"--operators must be paper or extended, not {operators!r}.")
    require(
        scaling == "linear" or not options.get("free_units"),
        "--free-units needs a fitted coefficient to carry the units. Use it with --scaling linear.",
    )
    settings_class = _settings_class(operators)
    chosen = _chosen_settings(options)
    for setting in chosen.keys() - {each.name for each in fields(settings_class)}:
        require(
            chosen[setting] == getattr(PaperSettings, setting),
            f"--{_FLAGS.get(setting, setting).replace('_', '-')} applies to the paper's operators only. "
            "Leave it out, or add --operators paper.",
        )
        del chosen[setting]
    return [
        Search(operators, settings_class(linear=linear, seed=seed, **chosen))
        for seed in parse_seeds(options.get("seed"))
        for linear in _SCALINGS[scaling]
    ]


def _settings_class(operators: str) -> Any:
    if operators == "paper":
        return PaperSettings
    from search.symbolic.extended.settings import Settings

    return Settings


def _chosen_settings(options: Options) -> dict[str, Any]:
    chosen: dict[str, Any] = {
        key: value
        for key in ("evaluations", "max_exponent", "max_size", "replace_root")
        if (value := options.get(key)) is not None
    }
    if edges := options.get("edges"):
        chosen["edge_rule"] = edges.casefold()
    if (max_starts := options.get("max_starts")) is not None:
        text = str(max_starts).strip().casefold()
        require(
            re.fullmatch(r"all|[0-9]{1,12}", text), f"--max-starts must be a number or `all`, not {text!r}."
        )
        chosen["max_starts"] = None if text == "all" else int(text)
    if (integers := options.get("integers")) is not None:
        # Multiplying by 0 or 1 is no move, so a range such as -3..3 passes over them.
        chosen["integers"] = tuple(sorted(_whole_numbers(integers, "--integers", "-3..3", skipped=(0, 1))))
    if (moves := options.get("moves")) is not None:
        named = re.findall(r"[^\s,]+", (moves if isinstance(moves, str) else ",".join(moves)).casefold())
        chosen["moves"] = (
            *(move for move in MOVES if move in named),
            *(move for move in named if move not in MOVES),
        )
    return chosen


def parse_seeds(seeds: int | str | Sequence[int] | None) -> list[int]:
    """Read `3`, `0..29` (both ends included) or `1,5,8`."""
    numbers = _whole_numbers(0 if seeds is None else seeds, "--seed", "0..29")
    require(all(0 <= seed <= _LARGEST_SEED for seed in numbers), f"A seed must be from 0 to {_LARGEST_SEED}.")
    return numbers


def _whole_numbers(
    given: int | str | Iterable[int], flag: str, example: str, skipped: Sequence[int] = ()
) -> list[int]:
    parts = given.split(",") if isinstance(given, str) else given if isinstance(given, Iterable) else [given]
    numbers: list[int] = []
    for part in parts:
        ends = re.fullmatch(r"\s*([-+]?[0-9]{1,18})\s*(?:\.\.\s*([-+]?[0-9]{1,18})\s*)?", str(part))
        if not ends or int(ends[1]) > int(ends[2] or ends[1]):
            raise LonscapeError(
                f"{flag} takes a whole number, a rising range such as {example}, or a list with commas, "
                f"not {str(part)!r}."
            )
        span = range(int(ends[1]), int(ends[2] or ends[1]) + 1)
        require(
            len(numbers) + len(span) <= MAX_SEEDS, f"{flag} takes at most {MAX_SEEDS:,} numbers. Give fewer."
        )
        numbers += [number for number in span if not ends[2] or number not in skipped]
    require(numbers, f"{flag} needs at least one number, as in {example}.")
    return list(dict.fromkeys(numbers))
