"""Evaluations per second on one core: lonscape's optimisers beside evosax's and pygmo's.

    uv run --group peers python benchmarks/optimisers.py            # the comparison
    uv run --group peers python benchmarks/optimisers.py --study    # the default study, stored, on every core

Everyone minimises the same default landscape with 20,000 evaluations a run and a population of 50.
Compiling is not timed, and each figure is the best of several repeats, by CPU time.

- evosax runs 100 runs at once under `jit`, `vmap` and `scan`, in 32-bit floats, which favours it. It gets
  the fastest of two forms of the objective and two of JAX's random generators.
- pygmo calls a Numba-compiled objective, point by point; where it can evaluate a batch, the faster counts.
- A peer's algorithm is its nearest to ours, and rarely the same in detail.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib.metadata import version

import numba
import numpy as np
import psutil

from search.continuous.characteristics import Characteristics
from search.continuous.gaussians import Gaussians, generate
from search.continuous.optimisers.catalogue import TITLES, built_in
from search.continuous.runs import Contest

BUDGET, POPULATION = 20_000, 50
EVOSAX = {"pso": "PSO", "ga": "SimpleGA", "es": "SimpleES", "rs": "RandomSearch", "shc": "HillClimbing"}
PYGMO = {"pso": "pso, pso_gen", "ga": "sga", "es": "sea", "hs": "ihs", "ba": "bee_colony"}


def best_rate(work: Callable[[], int], repeats: int) -> float:
    """Millions of evaluations per CPU second. `work` returns how many it made."""
    rates = []
    for _ in range(repeats):
        started = time.process_time()
        rates.append(work() / (time.process_time() - started) / 1e6)
    return max(rates)


def ours(name: str, gaussians: Gaussians, runs: int, repeats: int) -> float:
    contest, optimisers = Contest(gaussians, 0, BUDGET), [built_in(name)]
    contest.runs(optimisers, 1)
    return best_rate(lambda: contest.runs(optimisers, runs)["evaluations"].sum(), repeats)


def factored(gaussians: Gaussians) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The logarithm of a peak at x is level − |x @ form − offset|², where the form is triangular."""
    forms = np.linalg.cholesky(gaussians.precisions / (2 * gaussians.dimension))
    return forms, np.einsum("ki,kij->kj", gaussians.means, forms), np.log(gaussians.heights)


def jax_objectives(gaussians: Gaussians) -> list[Callable]:
    import jax.numpy as jnp

    forms, offsets, levels = (part.astype(np.float32) for part in factored(gaussians))

    def by_product(points):
        mapped = (points @ np.hstack(forms)).reshape(len(points), *offsets.shape) - offsets
        return 1 - jnp.exp((levels - (mapped**2).sum(-1)).max(-1))

    def written_out(points):
        axes, highest = range(gaussians.dimension), -jnp.inf
        for form, offset, level in zip(forms, offsets, levels, strict=True):
            terms = (sum(points[:, i] * form[i, j] for i in axes[j:]) - offset[j] for j in axes)
            highest = jnp.maximum(highest, level - sum(term * term for term in terms))
        return 1 - jnp.exp(highest)

    near = gaussians.means + 0.5
    for objective in (by_product, written_out):
        np.testing.assert_allclose(objective(jnp.asarray(near)), gaussians.errors(near), atol=1e-4)
    return [by_product, written_out]


def evosax(name: str, gaussians: Gaussians, runs: int, repeats: int) -> float:
    import jax
    from evosax import algorithms

    def sample(key, shape=()):
        return jax.random.uniform(key, (*shape, gaussians.dimension), maxval=gaussians.boundary)

    options = {"sampling_fn": sample} if name == "rs" else {}
    strategy = getattr(algorithms, EVOSAX[name])(POPULATION, np.zeros(gaussians.dimension, "f4"), **options)
    parameters = strategy.default_params

    def run(objective, key):
        def generation(state, key):
            points, state = strategy.ask(key, state, parameters)
            points = points.clip(0, gaussians.boundary)
            return strategy.tell(key, points, objective(points), state, parameters)[0], None

        keys = jax.random.split(key, BUDGET // POPULATION)
        if name in ("pso", "ga"):
            points = sample(keys[0], [POPULATION])
            state, keys = strategy.init(key, points, objective(points), parameters), keys[1:]
        else:
            state = strategy.init(key, sample(key), parameters)
        return jax.lax.scan(generation, state, keys)[0].best_fitness

    def prepared(objective, generator):
        keys = jax.random.split(jax.random.key(0, impl=generator), runs)
        compiled = jax.jit(jax.vmap(partial(run, objective))).lower(keys).compile()
        return lambda: len(compiled(keys).block_until_ready()) * BUDGET

    # The two choices do not interact, so three of the four pairs find the best.
    forms = {form: prepared(form, "threefry2x32") for form in jax_objectives(gaussians)}
    rates = {form: best_rate(work, 1) for form, work in forms.items()}
    form = max(rates, key=rates.__getitem__)
    other = prepared(form, "unsafe_rbg")
    other_rate = best_rate(other, 1)
    return max(
        rates[form], other_rate, best_rate(other if other_rate > rates[form] else forms[form], repeats)
    )


def pygmo(name: str, gaussians: Gaussians, runs: int, repeats: int) -> float:
    import pygmo as pg

    (forms, offsets, levels), (count, dimension) = factored(gaussians), gaussians.means.shape

    @numba.njit(fastmath=True)
    def objective(point):
        highest = -1e300
        for peak in range(count):
            level = levels[peak]
            for column in range(dimension):
                term = -offsets[peak, column]
                for axis in range(column, dimension):
                    term += point[axis] * forms[peak, axis, column]
                level -= term * term
            highest = max(highest, level)
        return (1.0 - math.exp(highest),)

    near = gaussians.means[0] + 0.5
    np.testing.assert_allclose(objective(near), gaussians.errors(near[None]))

    class Problem:
        fitness = staticmethod(objective)

        def batch_fitness(self, flat):
            return gaussians.errors(flat.reshape(-1, dimension))

        def get_bounds(self):
            return [0.0] * dimension, [gaussians.boundary] * dimension

    def in_batches():
        swarm = pg.pso_gen(generations)
        swarm.set_bfe(pg.bfe(pg.member_bfe()))
        return swarm

    generations = BUDGET // POPULATION - 1
    variants = {
        "pso": lambda: [pg.pso(generations), in_batches()],
        "ga": lambda: [pg.sga(generations)],
        "es": lambda: [pg.sea(BUDGET - POPULATION)],
        "hs": lambda: [pg.ihs(BUDGET - POPULATION)],
        "ba": lambda: [pg.bee_colony(generations // 2)],
    }[name]()
    problem = pg.problem(Problem())

    def work(algorithm):
        starts = (pg.population(problem, POPULATION, seed=seed) for seed in range(math.ceil(runs / 20)))
        return sum(algorithm.evolve(start).problem.get_fevals() for start in starts)

    return max(best_rate(partial(work, pg.algorithm(variant)), repeats) for variant in variants)


def compare(runs: int, repeats: int, dimensions: list[int]) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print(", ".join(f"{package} {version(package)}" for package in ("lonscape", "evosax", "jax", "pygmo")))
    print("Millions of evaluations per second on one core, and how many times as fast lonscape is")
    print(f"{'d':>2} {'':5}{'lonscape':>9}  {'evosax':<28}{'pygmo'}")
    for dimension in dimensions:
        gaussians = generate(Characteristics(dimension=dimension), 0)
        for name in TITLES:
            rate = ours(name, gaussians, runs, repeats + 2)
            line = f"{dimension:2} {name:5}{rate:9.1f}  "
            for peer, theirs in ((evosax, EVOSAX), (pygmo, PYGMO)):
                other = peer(name, gaussians, runs, repeats) if name in theirs else None
                line += f"{other:5.2f} {rate / other:5.1f}x {theirs[name]:<15}" if other else f"{'    –':<28}"
            print(line.rstrip(), flush=True)


def whole_study(options: list[str]) -> None:
    command = [sys.executable, "-m", "lonscape"]
    with tempfile.TemporaryDirectory() as home:
        environment = {
            key: value for key, value in os.environ.items() if not key.startswith("LONSCAPE_NEO4J")
        }
        quiet = {"env": environment | {"LONSCAPE_HOME": home}, "stdout": subprocess.DEVNULL}
        subprocess.run(
            [*command, "ingest", "study", "--sweep", "ratio=0.5", "--no-store"], check=True, **quiet
        )
        started, own, together, cpu = time.perf_counter(), 0, 0, {}
        try:
            study = psutil.Popen([*command, "ingest", "study", *options], **quiet)
            while study.poll() is None:
                memory = {}
                for process in _using(home):
                    with suppress(psutil.NoSuchProcess):
                        memory[process.pid] = process.memory_info().rss
                        cpu[process.pid] = sum(process.cpu_times()[:2])
                own, together = max(own, memory.get(study.pid, 0)), max(together, sum(memory.values()))
                time.sleep(0.5)
            seconds = time.perf_counter() - started
        finally:
            subprocess.run([*command, "db", "stop"], **quiet)
    if study.returncode:
        sys.exit("The study failed.")
    print(f"The study, computed and stored in a new database on {os.cpu_count()} cores: {seconds:.1f} s")
    print(f"CPU time: {cpu[study.pid]:.0f} s, or {sum(cpu.values()):.0f} s with the database")
    print(f"Peak memory: {own / 2**20:.0f} MB, or {together / 2**20:.0f} MB with the database")


def _using(home: str) -> list[psutil.Process]:
    """This process's children, and the database that keeps its files in `home`."""
    servers = [
        each for each in psutil.process_iter(["cmdline"]) if home in " ".join(each.info["cmdline"] or ())
    ]
    return list({*psutil.Process().children(recursive=True), *servers})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--dimensions", type=int, nargs="+", default=[2, 10])
    parser.add_argument(
        "--study", nargs=argparse.REMAINDER, help="time `ingest study`, with any options after this"
    )
    arguments = parser.parse_args()
    if arguments.study is None:
        compare(arguments.runs, arguments.repeats, arguments.dimensions)
    else:
        whole_study(arguments.study)
