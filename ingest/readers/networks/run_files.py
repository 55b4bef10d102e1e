"""One file of search runs: a line for each step, or for each solution visited."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ingest.readers.networks.bundles import File
from ingest.readers.networks.rows import FITNESS_NAMES, identifiers, quantities, read_rows
from ingest.readers.tables import Table
from search.errors import LonscapeError, require

Purpose = Literal["log", "trajectories"]

_RUN_NAMES = ("run", "run_id", "runs", "trial", "seed")
_SOLUTION_NAMES = ("solution", "node", "sol", "location", "id")
# What tells the two ends of a step apart in a header, as in fit1, Next_Solution or node_from
_END = "(?:[012]|next|new|prev|previous|old|current|from|to|start|end|source|target)?"
_SHAPES = "`run fitness solution`, `fitness1 node1 fitness2 node2`, or the latter after a run"


class OtherContent(LonscapeError):
    """The file is a table, but not one of runs."""


@dataclass
class RunFile:
    file: File
    purpose: Purpose | None  # None where the shape suits both
    runs: pa.Array | None  # None where the file is one run
    algorithms: pa.Array | None  # None where the file is one algorithm
    # One column of each for a line per solution, and two for a line per step
    solutions: list[pa.Array]
    fitness: list[np.ndarray]
    lines: np.ndarray


def read_run_file(file: File, *, trust_shape: bool) -> RunFile:
    """`trust_shape` takes a headerless file at its width, even if its values look like something else."""
    table = _with_variables_joined(read_rows(file))
    run, pairs = _named_columns(table) or _columns_by_place(table)
    if len(pairs) == 1 or (run is not None and table.find("solution1") is not None):
        purpose: Purpose | None = "trajectories"
    else:
        purpose = "log" if table.header or run is None else None
    algorithm = table.find("algorithm")
    read = RunFile(
        file,
        purpose if algorithm is None else "trajectories",
        None if run is None else identifiers(table, run),
        None if algorithm is None else identifiers(table, algorithm),
        [identifiers(table, solution) for _, solution in pairs],
        [quantities(table, fitness) for fitness, _ in pairs],
        table.lines,
    )
    if table.header is None and run is not None:
        _check_run_numbers(table, run)
    if table.header is None and not trust_shape and (doubt := _doubt(read)):
        raise OtherContent(
            f"{table.name} has no header, and {doubt}. Add a header that names {_SHAPES}; "
            "write each solution without the separator in it."
        )
    require(
        len(pairs) == 1 or abs(pairs[0][0] - pairs[1][0]) > 1 or _steps_agree(read),
        f"In {table.name}, a solution's fitness changes from one line to the next, as if the two columns of "
        "fitness were two objectives. Keep one objective, as `run fitness solution`.",
    )
    return read


def _with_variables_joined(table: Table) -> Table:
    """`run fitness x1 x2 x3` has one solution on each line, and would otherwise pass for a step."""
    if len(_columns_named(table, FITNESS_NAMES)) != 1 or _columns_named(table, _SOLUTION_NAMES):
        return table
    titles = table.header or []
    numbered = {
        place: named[1]
        for place, title in enumerate(titles)
        if (named := re.fullmatch(r"(\D+)\d+\]?", title))
    }
    if len(numbered) < 2 or len(set(numbered.values())) > 1:
        return table
    cells = [identifiers(table, place) for place in numbered]
    solutions = pc.binary_join_element_wise(*cells, pa.scalar(",", cells[0].type))
    return replace(table, header=[*titles, "solution"], columns=[*table.columns, solutions])


def _steps_agree(read: RunFile) -> bool:
    """Whether a step that starts where the one above it ended mostly gives that solution the same fitness."""
    goes_on = pc.equal(read.solutions[0][1:], read.solutions[1][:-1]).to_numpy(zero_copy_only=False)
    return bool(2 * np.sum(goes_on & (read.fitness[0][1:] != read.fitness[1][:-1])) <= goes_on.sum())


def _named_columns(table: Table) -> tuple[int | None, list[tuple[int, int]]] | None:
    """The column of the run, and those of each fitness with its solution."""
    run = table.find(*_RUN_NAMES)
    fitness, solutions = _columns_named(table, FITNESS_NAMES), _columns_named(table, _SOLUTION_NAMES)
    if len(fitness) == len(solutions) and len(fitness) in ((2,) if run is None else (1, 2)):
        return run, list(zip(fitness, solutions, strict=True))
    return None


def _columns_named(table: Table, names: tuple[str, ...]) -> list[int]:
    """Those with the first of these names that there is, and so both ends of a step, in their order."""
    titles = [re.sub(r"[\W_]", "", title).lower() for title in table.header or ()]
    for name in names:
        if found := [place for place, title in enumerate(titles) if re.fullmatch(_END + name + _END, title)]:
            return sorted(found, key=lambda place: titles[place].endswith("2"))
    return []


def _columns_by_place(table: Table) -> tuple[int | None, list[tuple[int, int]]]:
    first = table.width % 2
    pairs = [(column, column + 1) for column in range(first, table.width, 2)]
    fits = table.width in (3, 4, 5)
    if fits and table.header:
        run = table.find(*_RUN_NAMES)
        # Four columns of which one is the run are no step.
        fits = run == (0 if first else None) and all(table.is_numeric(fitness) for fitness, _ in pairs)
        fits = fits and _columns_named(table, FITNESS_NAMES) in ([], [fitness for fitness, _ in pairs])
    if fits:
        return 0 if first else None, pairs
    found = f"the columns {', '.join(table.header)[:80]}" if table.header else f"{table.width} values"
    raise OtherContent(
        f"{table.name}, line {table.lines[0] - bool(table.header)} has {found}, but a file of runs has "
        f"{_SHAPES}. Name nodes and edges NAME.nodes and NAME.edges, and give a fitness table to "
        "`lonscape ingest table`."
    )


def _check_run_numbers(table: Table, column: int) -> None:
    is_whole = pc.match_substring_regex(table.columns[column], r"^\d+(?:\.0*)?$")
    if (row := pc.index(is_whole, False).as_py()) >= 0:
        raise table.error(
            row, column, "is not the number of a run. Correct it, or name the columns in a header."
        )


def _doubt(read: RunFile) -> str | None:
    """Why the file may be a list of edges, a fitness table or vectors that were split at their commas."""
    lines = len(read.solutions[0])
    if lines < 10:
        return None
    if len(read.solutions) == 1 and pc.count_distinct(read.runs).as_py() == lines:
        return "no run has a second line"
    if any(pc.any(pc.match_substring_regex(cells, r"^-?\d*\.\d+$")).as_py() for cells in read.solutions):
        return "has decimal numbers where solutions should be"
    return None
