"""Evaluations per CPU second of the GP baseline and of pyoperon, then the time of the paper's GP table.

    uv run --group peers python benchmarks/gp.py [--runs 3] [--table-runs 50]

Both sides get + - * /, variables as terminals, the same 100 rows, a population of 500, 100,000 evaluations
a run, one thread and no fitting of coefficients beyond linear scaling. An evaluation is one child bred and
given its error. We work in 64 bits and reuse the values of recent subtrees; pyoperon works in 32.
"""

import argparse
import json
import subprocess
import sys
import time
from importlib.metadata import version
from statistics import fmean

import numpy as np
from pyoperon.sklearn import SymbolicRegressor

from search.symbolic import catalogue
from search.symbolic.gp.landscape import run_batch
from search.symbolic.gp.settings import Settings
from search.symbolic.problem import Problem

# Equations that GP seldom solves, so that runs spend their budget on grown trees.
EQUATIONS = ["I.8.14", "I.13.4", "I.18.4", "I.9.18"]
EVALUATIONS = 100_000
POPULATION = 500


def ours(problem: Problem, runs: int, linear: bool) -> tuple[float, float]:
    """Evaluations per CPU second, and the mean size of the trees evaluated."""
    settings = Settings(
        linear=linear,
        runs=runs,
        evaluations=EVALUATIONS,
        population=POPULATION,
        functions=("add", "sub", "mul", "div"),
    )
    started = time.process_time()
    result = run_batch(problem, settings).properties
    return result["evaluations"] / (time.process_time() - started), result["mean_size"]


def operon(problem: Problem, runs: int, max_length: int) -> tuple[float, float]:
    """Evaluations per CPU second, and the mean size in the last populations. It always scales."""
    inputs = np.asfortranarray(problem.inputs.T)
    seconds, evaluations, sizes = 0.0, 0, []
    for seed in range(runs):
        regressor = SymbolicRegressor(
            allowed_symbols="add,sub,mul,div,variable",
            population_size=POPULATION,
            max_evaluations=EVALUATIONS,
            generations=EVALUATIONS,
            max_depth=7,  # it counts the root as 1
            max_length=max_length,
            tournament_size=3,
            mutation_probability=0.5,
            objectives=["nmse"],
            optimizer_iterations=0,
            n_threads=1,
            random_state=seed,
        )
        started = time.process_time()
        regressor.fit(inputs, problem.outputs)
        seconds += time.process_time() - started
        evaluations += regressor.stats_["evaluation_count"]
        sizes += [individual.Genotype.Length for individual in regressor.individuals_[:POPULATION]]
    return evaluations / seconds, fmean(sizes)


def compare(runs: int) -> None:
    run_batch(catalogue.equation("I.12.1").sample(), Settings(runs=1))
    print(f"Evaluations per CPU second (mean tree size), {runs} runs each; pyoperon {version('pyoperon')}")
    headings = ["lonscape, no scaling", "lonscape, linear", "pyoperon, 127 nodes", "pyoperon, 25 nodes"]
    print(" " * 8 + "".join(f"{heading:>22}" for heading in headings) + "  our slower over its faster")
    for name in EQUATIONS:
        problem = catalogue.equation(name).sample()
        own = [ours(problem, runs, linear) for linear in (False, True)]
        # Our size limit, and a tight one that favours the peer.
        peers = [operon(problem, runs, max_length) for max_length in (127, 25)]
        cells = "".join(f"{rate:,.0f} ({size:.1f})".rjust(22) for rate, size in own + peers)
        print(f"{name:8}{cells}  {min(own)[0] / max(peers)[0]:.1f}x", flush=True)


def time_table(runs: int) -> None:
    arguments = ["ingest", "gp", "paper", "--runs", str(runs), "--no-store", "--json"]
    started = time.perf_counter()
    printed = subprocess.run(
        [sys.executable, "-m", "lonscape", *arguments], stdout=subprocess.PIPE, check=True
    )
    seconds = time.perf_counter() - started
    batches = json.loads(printed.stdout)
    evaluations = sum(batch["evaluations"] for batch in batches)
    print(f"\nlonscape {' '.join(arguments)}")
    print(f"{len(batches)} batches, {evaluations:,} evaluations, {seconds:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=3, help="runs per row of the comparison")
    parser.add_argument("--table-runs", type=int, default=50, help="runs per cell of the table; 0 skips it")
    options = parser.parse_args()
    compare(options.runs)
    if options.table_runs:
        time_table(options.table_runs)
