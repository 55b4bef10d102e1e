"""What a batch of GP runs may vary."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from search.errors import require
from search.network.model import Properties

# In the order of their tokens.
FUNCTIONS = ("add", "sub", "mul", "div", "sin", "cos")
_SPELLINGS = {
    spelling: name
    for name, others in zip(
        FUNCTIONS, ["+ plus", "- − minus subtract", "* × times multiply", "/ ÷ divide", "", ""], strict=True
    )
    for spelling in [name, *others.split()]
}
_LIMITS = {"runs": (1, 10_000), "evaluations": (1, 10**9), "population": (3, 20_000), "depth": (2, 9)}


def parse_functions(functions: str | Iterable[str]) -> tuple[str, ...]:
    """Read names or signs, such as `add,mul,sin` or `+-*/`. Order and repeats do not matter."""
    text = functions if isinstance(functions, str) else ",".join(functions)
    words = re.findall(r"\w+|[^\w\s,;]", text.casefold())
    choices = f"Choose among {', '.join(FUNCTIONS)}, or write + - * / for the first four."
    for word in words:
        require(word in _SPELLINGS, f"GP has no function {word!r}. {choices}")
    require(words, f"GP needs at least one function. {choices}")
    chosen = {_SPELLINGS[word] for word in words}
    return tuple(name for name in FUNCTIONS if name in chosen)


@dataclass(frozen=True, kw_only=True)
class Settings:
    linear: bool = False
    runs: int = 50
    evaluations: int = 100_000  # of each run, its first population included
    functions: tuple[str, ...] = FUNCTIONS
    population: int = 500
    depth: int = 6  # the root has depth 0
    mutation_rate: float = 0.5

    def __post_init__(self) -> None:
        object.__setattr__(self, "functions", parse_functions(self.functions))
        for name, (least, most) in _LIMITS.items():
            value = getattr(self, name)
            require(
                isinstance(value, int) and least <= value <= most,
                f"GP's {name} must be a whole number from {least} to {most:,}, not {value}.",
            )
        require(
            self.evaluations >= self.population,
            f"{self.evaluations:,} evaluations do not cover GP's first population of {self.population:,}. "
            "Allow more evaluations, or lower the population.",
        )
        require(
            0 <= self.mutation_rate <= 1,
            f"The mutation rate is a probability, so it must be from 0 to 1, not {self.mutation_rate}.",
        )

    def properties(self) -> Properties:
        """Every setting, under the name that it is stored by. A landscape's `evaluations` are those spent."""
        return {
            "scaling": "linear" if self.linear else "none",
            "runs": self.runs,
            "budget": self.evaluations,
            "function_set": list(self.functions),
            "population": self.population,
            "depth": self.depth,
            "mutation_rate": float(self.mutation_rate),
        }
