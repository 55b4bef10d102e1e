"""The paper's search: its suite and one large equation on one core, then whole commands on every core.

    uv run --group peers python benchmarks/dagp.py           # about a minute
    uv run --group peers python benchmarks/dagp.py --large   # adds all of I.11.19, and the Feynman suite

Kernels are loaded before any clock starts. The commands write to a store of their own, with its server up.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time

from pyoperon.sklearn import SymbolicRegressor

from search.symbolic import catalogue
from search.symbolic.dagp.landscape import search_landscape
from search.symbolic.dagp.settings import Settings


def search(equations: list[str]) -> tuple[int, float]:
    """Evaluations and seconds for these equations, under both scalings."""
    problems = [catalogue.equation(each).sample() for each in equations]
    started = time.perf_counter()
    evaluations = sum(
        search_landscape(problem, Settings(linear=linear)).properties["evaluations"]
        for problem in problems
        for linear in (False, True)
    )
    return evaluations, time.perf_counter() - started


def operon(equation: str) -> tuple[int, float]:
    problem = catalogue.equation(equation).sample()
    regressor = SymbolicRegressor(
        allowed_symbols="add,sub,mul,div,variable",
        max_length=42,
        population_size=500,
        generations=1000,
        max_evaluations=300_000,
        optimizer_iterations=0,
        n_threads=1,
        random_state=0,
    )
    started = time.perf_counter()
    regressor.fit(problem.inputs.T, problem.outputs)
    return regressor.stats_["evaluation_count"], time.perf_counter() - started


def report_rate(title: str, evaluations: int, seconds: float) -> None:
    rate = evaluations / seconds / 1e6
    print(f"{title:<48}{seconds:8.2f} s {evaluations:>14,} evaluations {rate:7.2f} million/s", flush=True)


def command(line: str) -> tuple[float, float]:
    """The seconds and the peak megabytes of a whole command."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "lonscape", *line.split()],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"`lonscape {line}` failed. Run it to see why.")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--large", action="store_true")
    lines = ["ingest equation paper", "list", "ingest equation paper --seed 1"]
    if parser.parse_args().large:
        lines += ["ingest equation I.11.19 --max-starts all", "ingest equation feynman"]

    search(["I.27.6"])
    suite = sorted((search(catalogue.expand(["paper"])) for _ in range(5)), key=lambda run: run[1])
    report_rate("The paper's 54 searches (median of 5)", *suite[2])
    report_rate("I.11.19, 500 starts, both scalings", *search(["I.11.19"]))
    report_rate("I.11.19, pyoperon", *operon("I.11.19"))

    with tempfile.TemporaryDirectory() as home:
        os.environ["LONSCAPE_HOME"] = home
        command("ingest equation paper --no-store")
        try:
            print(f"{'lonscape db start':<48}{command('db start')[0]:8.2f} s", flush=True)
            for line in lines:
                seconds, megabytes = command(line)
                print(f"lonscape {line:<39}{seconds:8.2f} s {megabytes:11,.0f} MB", flush=True)
        finally:
            command("db stop")


if __name__ == "__main__":
    main()
