"""What a user may vary in the paper's search. The defaults are the paper's."""

from dataclasses import dataclass

from search.errors import require

MOVES = ("replace", "multiply", "divide", "add", "subtract")
REPLACE, MULTIPLY_BY, DIVIDE_BY, ADD_TERM, SUBTRACT_TERM = range(len(MOVES))
EDGE_RULES = ("visited", "descended")
WIDEST_EXPONENT = 6
_LARGEST_SIZE = 200
_LARGEST_INTEGER = 999
_MOST_INTEGERS = 100


@dataclass(frozen=True, kw_only=True)
class Settings:
    linear: bool = False
    seed: int = 0  # of the samples of starts and of neighbours
    max_starts: int | None = 500  # None for all
    edge_rule: str = "visited"
    evaluations: int = 200_000_000  # what the `descended` rule may spend on following neighbours
    max_exponent: int = 3
    integers: tuple[int, ...] = (-3, -2, -1, 2, 3)
    max_size: int = 42
    moves: tuple[str, ...] = MOVES
    replace_root: bool = False

    def __post_init__(self) -> None:
        require(self.seed >= 0, f"The seed must be 0 or more, not {self.seed}.")
        require(
            self.max_starts is None or self.max_starts >= 1,
            f"--max-starts must be at least 1, or `all`, not {self.max_starts}.",
        )
        require(
            self.edge_rule in EDGE_RULES, f"--edges must be visited or descended, not {self.edge_rule!r}."
        )
        require(self.evaluations >= 1, f"--evaluations must be at least 1, not {self.evaluations}.")
        require(
            1 <= self.max_exponent <= WIDEST_EXPONENT,
            f"The largest exponent must be from 1 to {WIDEST_EXPONENT}, not {self.max_exponent}.",
        )
        require(
            1 <= self.max_size <= _LARGEST_SIZE,
            f"The size limit must be from 1 to {_LARGEST_SIZE} nodes, not {self.max_size}.",
        )
        require(
            len(self.integers) <= _MOST_INTEGERS
            and all(0 < abs(each) <= _LARGEST_INTEGER for each in self.integers),
            f"Give at most {_MOST_INTEGERS} integers, each within ±{_LARGEST_INTEGER} and not 0.",
        )
        require(
            self.moves and set(self.moves) <= set(MOVES),
            f"The moves must be one or more of {', '.join(MOVES)}, not {', '.join(self.moves) or 'none'}.",
        )
