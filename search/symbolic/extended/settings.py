"""What a user may vary in the search with the extended operators."""

from dataclasses import dataclass

from search.errors import require


@dataclass(frozen=True, kw_only=True)
class Settings:
    linear: bool = False  # whether a solution may have an intercept
    seed: int = 0  # of the perturbations
    max_starts: int | None = 8  # how many monomials to start from; None for all in the library
    evaluations: int = 20_000_000

    def __post_init__(self) -> None:
        require(self.seed >= 0, f"The seed must be 0 or more, not {self.seed}.")
        require(
            self.max_starts is None or self.max_starts >= 1,
            f"--max-starts must be at least 1, or `all`, not {self.max_starts}.",
        )
        require(self.evaluations >= 1, f"--evaluations must be at least 1, not {self.evaluations}.")
