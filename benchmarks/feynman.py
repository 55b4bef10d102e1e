"""How many equations the extended operators solve with their default settings, and in what time.

    uv run python benchmarks/feynman.py                        the 120 equations of the catalogue
    uv run python benchmarks/feynman.py first second unseen    the laws of physical_laws.py
    uv run python benchmarks/feynman.py paper I.9.18 --scaling none --seed 1

Each equation gets one core, and its time is that of the whole landscape.
"""

import argparse
import functools
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from typing import NamedTuple

from physical_laws import SETS, laws

from search.symbolic import catalogue
from search.symbolic.equation import Equation
from search.symbolic.extended.landscape import search_landscape
from search.symbolic.extended.settings import Settings
from search.symbolic.formula import evaluate
from search.symbolic.scoring import HIT_ERROR, error_of, target_of

FRESH_ROWS = 1_000
# An approximation can be a hit, but hardly this close on fresh rows.
EXACT_ERROR = 1e-24


class Result(NamedTuple):
    name: str
    error: float  # the worse of those on the searched and the fresh rows
    seconds: float
    evaluations_to_hit: int | None
    optima: int
    label: str


def fresh_error(equation: Equation, expression: str, seed: int) -> float:
    fresh = equation.sample(rows=FRESH_ROWS, seed=seed + 1_000_000)
    prediction = evaluate(expression, dict(zip(fresh.names, fresh.inputs, strict=True)))
    return error_of(prediction, target_of(fresh, linear=False))


def solve(settings: Settings, equation: Equation) -> Result:
    users_own = equation.name not in catalogue.expand(["feynman", "bonus"])
    problem = replace(equation.sample(seed=settings.seed), strict_hits=users_own)
    started = time.perf_counter()
    landscape = search_landscape(problem, settings)
    seconds = time.perf_counter() - started
    best = landscape.optima.iloc[0]
    error = max(best["fitness"], fresh_error(equation, best["expression"], settings.seed))
    to_hit = landscape.properties["evaluations_to_hit"]
    return Result(equation.name, error, seconds, to_hit, len(landscape.optima), best["label"])


def load_kernels() -> None:
    search_landscape(catalogue.equation("I.27.6").sample(), Settings(evaluations=20_000))


def summary(title: str, results: list[Result]) -> str:
    misses = [result.name for result in results if not result.error < HIT_ERROR]
    exact = sum(result.error < EXACT_ERROR for result in results)
    seconds = sorted(result.seconds for result in results)
    return (
        f"{title}: {len(results) - len(misses)} of {len(results)} solved, {exact} exactly; "
        f"median {seconds[len(seconds) // 2]:.2f} s, longest {seconds[-1]:.1f} s; "
        f"missed: {', '.join(misses) or 'none'}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("suites", nargs="*", default=["paper", "feynman", "bonus"])
    parser.add_argument("--scaling", choices=["none", "linear"], default="linear")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    suites = {
        name: laws(name) if name in SETS else [*map(catalogue.equation, catalogue.expand([name]))]
        for name in options.suites
    }
    equations = {equation.name: equation for suite in suites.values() for equation in suite}
    settings = Settings(linear=options.scaling == "linear", seed=options.seed)

    load_kernels()
    results = {}
    print(f"{'equation':28} {'error':>7} {'seconds':>7} {'to hit':>10} {'optima':>6}  best")
    with ProcessPoolExecutor(options.jobs, initializer=load_kernels) as pool:
        for result in pool.map(functools.partial(solve, settings), equations.values()):
            results[result.name] = name, error, seconds, to_hit, optima, label = result
            line = f"{name:28} {error:7.0e} {seconds:7.2f} {to_hit or '-':>10} {optima:6}  {label[:70]}"
            print(line, flush=True)
    print()
    for title, suite in suites.items():
        print(summary(title, [results[equation.name] for equation in suite]))
    print(summary("all", [*results.values()]))


if __name__ == "__main__":
    main()
