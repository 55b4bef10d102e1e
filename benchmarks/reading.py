"""Time and memory of `lonscape ingest data` as the rows grow, and the reader beside pandas.

uv run python benchmarks/reading.py [--rows 100000 1000000] [--store]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from ingest.readers.measurements import read_measurements

# By name: the operators, and the noise as a share of the target.
CASES = {
    "paper, exact": ("paper", 0.0),
    "paper, noisy": ("paper", 0.02),
    "extended, exact": ("extended", 0.0),
    "extended, noisy": ("extended", 0.02),
}


def write_table(path: Path, rows: int, noise: float) -> Path:
    """The energy of a falling body, which either set of operators can express."""
    random = np.random.default_rng(rows)
    mass, speed, gravity, height = random.uniform(1, 5, (4, rows))
    energy = (mass * speed**2 / 2 + mass * gravity * height) * (1 + noise * random.normal(size=rows))
    columns = {"m [kg]": mass, "v [m/s]": speed, "g [m/s^2]": gravity, "h [m]": height, "E [J]": energy}
    pd.DataFrame(columns).to_csv(path, index=False, float_format="%.15g")
    return path


def ingest(path: Path, operators: str, home: Path | None) -> tuple[float, float, float, dict]:
    """Seconds, CPU seconds and peak megabytes of the command, and its landscape."""
    command = [sys.executable, "-m", "lonscape", "ingest", "data", path, "--operators", operators, "--json"]
    started = time.perf_counter()
    with subprocess.Popen(
        [*command, *([] if home else ["--no-store"])],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | ({"LONSCAPE_HOME": str(home)} if home else {}),
    ) as process:
        printed = process.stdout.read()
        _, _, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, json.loads(printed)[0]


def best_seconds(read: Callable[[Path], object], path: Path) -> float:
    def once() -> float:
        started = time.perf_counter()
        read(path)
        return time.perf_counter() - started

    return min(once() for _ in range(2))


def report(folder: Path, sizes: list[int], cases: list[str], home: Path | None) -> None:
    for operators in {CASES[case][0] for case in cases}:  # compiling is not what is measured
        ingest(write_table(folder / f"warm-{operators}.csv", 200, 0), operators, home)
    print(f"{'case':<16}{'rows':>10}{'seconds':>9}{'CPU s':>8}{'peak MB':>9}  hit  law")
    for case in cases:
        operators, noise = CASES[case]
        for rows in sizes:
            path = folder / f"{rows}-{noise}.csv"
            path = path if path.exists() else write_table(path, rows, noise)
            seconds, cpu, megabytes, landscape = ingest(path, operators, home)
            found = f"{'yes' if landscape['hits'] else 'no':<3}  {landscape['law']}"
            print(f"{case:<16}{rows:>10,}{seconds:>9.1f}{cpu:>8.1f}{megabytes:>9.0f}  {found}", flush=True)

    print(f"\nReading {sizes[-1]:,} rows, in seconds. Only ours finds the layout and converts units.")
    readers = {
        "lonscape": read_measurements,
        "pandas": pd.read_csv,
    }
    for name, read in readers.items():
        print(f"{name:<24}{best_seconds(read, path):>8.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000])
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--store", action="store_true", help="store each landscape, in a scratch database")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch, "home") if arguments.store else None
        try:
            report(Path(scratch), arguments.rows, arguments.cases, home)
        finally:
            if home:
                stop = [sys.executable, "-m", "lonscape", "db", "stop"]
                subprocess.run(stop, env=os.environ | {"LONSCAPE_HOME": str(home)}, check=False)


if __name__ == "__main__":
    main()
