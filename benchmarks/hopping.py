"""Basin hopping on the Rastrigin function, beside lonkit, with a plain and with a compiled function.

Run it as `uv run --group peers python benchmarks/hopping.py`. Both tools perturb by a tenth of the range,
accept what is no worse, and end a run after 250 hops without improvement. Each works on one core and is
warmed up first, so the times leave out imports and compilation. They include the network and its metrics.
"""

import argparse
import os
import runpy
import tempfile
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

BOUNDS = (-5.12, 5.12)
PATIENCE, STEP = 250, 0.1
SOLVED = 1e-6  # the global minimum is 0, and the next best optima are near 0.995


class Found(NamedTuple):
    evaluations: int
    optima: int
    best: float
    success_rate: float


def with_lonscape(function: Callable[..., Any], dimension: int, runs: int) -> Found:
    import lonscape

    metrics = lonscape.function(
        function, bounds=BOUNDS, dimension=dimension, runs=runs, patience=PATIENCE, step=STEP, jobs=1
    ).metrics
    success_rate = metrics["success_rate"] if metrics["best_fitness"] < SOLVED else 0.0
    return Found(metrics["evaluations"], metrics["nodes"], metrics["best_fitness"], success_rate)


def with_lonkit(function: Callable[..., Any], dimension: int, runs: int) -> Found:
    from lonkit import BasinHoppingSampler, BasinHoppingSamplerConfig

    sampler = BasinHoppingSampler(
        BasinHoppingSamplerConfig(n_runs=runs, n_iter_no_change=PATIENCE, step_size=STEP, seed=0)
    )
    result = sampler.sample(function, [BOUNDS] * dimension)
    network = sampler.sample_to_lon(result)
    network.compute_metrics()
    ends = result.trace_df.groupby("run")["fit2"].min()
    return Found(result.nfev, network.n_vertices, ends.min(), (ends < SOLVED).mean())


def measure(kind: str, dimension: int, runs: int) -> list[str]:
    """The rows of the table for one kind of function."""
    warnings.filterwarnings("ignore", module="lonkit")
    function = runpy.run_path(str(Path(__file__).parents[1] / "examples" / "rastrigin.py"))[kind]
    rows, own_seconds = [], None
    for name, tool in {"lonscape": with_lonscape, f"lonkit {version('lonkit')}": with_lonkit}.items():
        tool(function, dimension, 1)
        started, cpu_started = time.perf_counter(), time.process_time()
        found = tool(function, dimension, runs)
        seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
        own_seconds = own_seconds or seconds
        rows.append(
            f"{kind:9}{name:14}{seconds:9.2f}{cpu_seconds:8.2f}{seconds / own_seconds:9.1f}×"
            f"{found.evaluations:13,}{found.optima:8,}{found.best:10.2g}{found.success_rate:13.0%}"
        )
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    parser.add_argument("--dimension", type=int, default=5)
    arguments = parser.parse_args()
    print(f"Rastrigin in {arguments.dimension} dimensions, {arguments.runs} runs, one core each\n")
    print(
        f"{'function':9}{'tool':14}{'seconds':>9}{'CPU s':>8}{'relative':>10}{'evaluations':>13}"
        f"{'optima':>8}{'best':>10}{'runs solved':>13}",
        flush=True,
    )
    # lonscape goes first in each process, so it never has more of the machine than lonkit does.
    with ProcessPoolExecutor(2) as pool:
        for rows in pool.map(partial(measure, **vars(arguments)), ("compiled", "plain")):
            print(*rows, sep="\n", flush=True)


if __name__ == "__main__":
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # further threads only slow SciPy's small products down
    with tempfile.TemporaryDirectory() as home:
        os.environ["LONSCAPE_HOME"] = home  # so that nothing resumes from an earlier run's checkpoints
        main()
