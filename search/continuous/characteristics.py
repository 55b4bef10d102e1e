"""The five characteristics of a Max-Set of Gaussians, and the values that the paper sweeps them over."""

from dataclasses import asdict, dataclass, fields
from typing import Any, Self

from search.continuous.limits import Limits
from search.errors import require

LIMITS = {
    "local_optima": Limits(0, 1000),
    "ratio": Limits(1e-6, 1.0),
    "dimension": Limits(1, 100),
    "boundary": Limits(1e-3, 1e6),
    "smoothness": Limits(1e-3, 1e6),
}
SWEEPS: dict[str, tuple[float, ...]] = {
    "local_optima": tuple(range(10)),
    "ratio": (0.1, 0.3, 0.5, 0.7, 0.9),
    "dimension": tuple(range(1, 11)),
    "boundary": tuple(map(float, range(10, 101, 10))),
    "smoothness": tuple(map(float, range(10, 101, 10))),
}
_MOST_ENTRIES = 250_000


@dataclass(frozen=True)
class Characteristics:
    local_optima: int = 3  # peaks beside the global one, some of which may lie hidden
    ratio: float = 0.5  # the most that a local peak's height can be
    dimension: int = 2
    boundary: float = 30.0  # the box is [0, boundary] on every axis
    smoothness: float = 15.0  # the higher, the narrower the peaks

    def __post_init__(self) -> None:
        for name, value in asdict(self).items():
            object.__setattr__(self, name, LIMITS[name].check(name.replace("_", "-"), value))
        # Finding basins takes time in proportion to the entries of all the covariances.
        most = _MOST_ENTRIES // self.dimension**2 - 1
        require(
            self.local_optima <= most,
            f"{self.dimension} dimensions allow at most {most} local optima. Lower one or the other.",
        )

    @classmethod
    def of(cls, properties: Any) -> Self:
        """Those of a stored landscape."""
        return cls(**{field.name: properties[field.name] for field in fields(cls)})


def spoken(characteristic: str) -> str:
    return characteristic.replace("_", " ")
