"""From an NK fitness table to basins and escape edges, beside GraphFLA; then N = 22 through the command.

    uv run --group peers python benchmarks/nk.py

Each contender gets a process of its own, works on one core, and is warmed up on a small table, so the times
leave out imports and compilation. The memory is the peak of the whole process, imports included, as Linux
reports it. GraphFLA keeps every edge, as lonscape does, and skips its monotonic network.
"""

import argparse
import json
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path
from typing import Any

BasinSizes = list[int]


def with_lonscape(table: Path) -> BasinSizes:
    """The transitions, the two correlations and the stored solutions come on top of what is compared."""
    from ingest.recipes.discrete import plan_table
    from search.work import SERIAL

    landscape = plan_table(table, maximise=True).recipes[0].compute(SERIAL)
    return sorted(landscape.optima["basin_size"])


def with_graphfla(table: Path) -> BasinSizes:
    import pandas as pd
    from graphfla.landscape import BooleanLandscape

    rows = pd.read_csv(table, dtype={"genotype": str})
    landscape = BooleanLandscape(maximize=True)
    landscape.build_from_data(rows["genotype"], rows["fitness"], verbose=False)
    landscape.get_lon(mlon=False, min_edge_freq=0)
    return sorted(pd.Series(landscape.graph.vs["basin_index"]).value_counts())


def write_table(path: Path, n: int, k: int) -> None:
    import numpy as np
    import pandas as pd

    from search.discrete.nk import nk_fitness
    from search.discrete.space import bit_strings

    fitness = nk_fitness(n, k, interactions="random", seed=0)
    genotypes = bit_strings(n).genotypes(np.arange(2**n))
    pd.DataFrame({"genotype": genotypes, "fitness": fitness}).to_csv(path, index=False)


def measure(
    contender: Callable[[Path], BasinSizes], warm_up: Path, table: Path, repeats: int
) -> tuple[float, float, float, BasinSizes]:
    """The best wall and CPU seconds, and the peak megabytes after one run."""
    contender(warm_up)
    walls, cpus, megabytes = [], [], 0.0
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        sizes = contender(table)
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
        megabytes = megabytes or peak_megabytes()
    return min(walls), min(cpus), megabytes, sizes


def peak_megabytes() -> float:
    # getrusage would include the peak of the parent.
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def in_new_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def compare(folder: Path, n: int, k: int, repeats: int) -> None:
    warm_up, table = folder / "small.csv", folder / "table.csv"
    in_new_process(write_table, warm_up, 8, 2)
    in_new_process(write_table, table, n, k)
    in_new_process(with_lonscape, warm_up)  # Compiling, the first time, would count towards the memory.
    print(f"N = {n}, K = {k}, from a CSV file to basins and escape edges; best of {repeats}")
    results = []
    for name, contender in [("lonscape", with_lonscape), ("graphfla", with_graphfla)]:
        results.append(in_new_process(measure, contender, warm_up, table, repeats))
        wall, cpu, megabytes, sizes = results[-1]
        print(
            f"  {name} {version(name)}: {wall:.3f} s ({cpu:.3f} s of CPU), {megabytes:.0f} MB, "
            f"{len(sizes)} optima"
        )
    ours, theirs = results
    if ours[3] != theirs[3]:
        sys.exit("The basin sizes differ.")
    print(
        f"  Equal basin sizes, {theirs[0] / ours[0]:.1f} times the speed ({theirs[1] / ours[1]:.1f} by CPU "
        f"time), in {ours[2] / theirs[2]:.0%} of the memory"
    )


def run_command(*arguments: str) -> None:
    started = time.perf_counter()
    with subprocess.Popen(
        [sys.executable, "-m", "lonscape", *arguments, "--json"], stdout=subprocess.PIPE
    ) as run:
        printed = run.stdout.read() if run.stdout else b""
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit(f"lonscape {' '.join(arguments)} failed.")
    (landscape,) = json.loads(printed)
    print(
        f"lonscape {' '.join(arguments)}: {time.perf_counter() - started:.1f} s "
        f"({landscape['search_seconds']:.1f} s of search), {usage.ru_maxrss / 1024:.0f} MB, "
        f"{landscape['nodes']:,} optima, {landscape['transitions']:,} transitions, "
        f"{landscape['escape_edges']:,} escape edges"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--n", type=int, default=18)
    parser.add_argument("--k", type=int, default=4)
    parser.add_argument("--largest", type=int, default=22, help="the N to run through the command line")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for variable in [name for name in os.environ if name.startswith("LONSCAPE_NEO4J_")]:
            del os.environ[variable]
        os.environ["LONSCAPE_HOME"] = str(Path(folder) / "home")
        compare(Path(folder), options.n, options.k, options.repeats)
        largest = ["ingest", "nk", "--n", str(options.largest), "--k", str(options.k)]
        run_command(*largest, "--no-store")
        database = [sys.executable, "-m", "lonscape", "db"]
        subprocess.run([*database, "start"], check=True, stdout=subprocess.DEVNULL)
        try:
            run_command(*largest)
        finally:
            subprocess.run([*database, "stop"], check=True, stdout=subprocess.DEVNULL)


if __name__ == "__main__":
    main()
