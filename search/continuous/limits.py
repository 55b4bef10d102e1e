"""The range that a numeric setting may take."""

import math
from dataclasses import dataclass
from typing import Any

from search.errors import require


@dataclass(frozen=True)
class Limits:
    """Both ends are allowed. Integer ends mean that the setting is a whole number."""

    low: float
    high: float

    def check(self, name: str, value: Any) -> Any:
        """The value, which may be typed text, as an int or a float."""
        whole = isinstance(self.low, int)
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        require(
            self.low <= number <= self.high and (number.is_integer() or not whole),
            f"{name} cannot be {value}. Choose a {'whole ' if whole else ''}number "
            f"from {self.low:,.15g} to {self.high:,.15g}.",
        )
        return int(number) if whole else number


SEEDS = Limits(0, 10**14)
