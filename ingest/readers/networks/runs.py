"""Merges files of runs into the network of a search log, or into a search trajectory network."""

import os
import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ingest.readers.cells import to_numbers
from ingest.readers.networks.options import Options
from ingest.readers.networks.run_files import Purpose, RunFile
from search.errors import LonscapeError, require
from search.network.model import Landscape
from search.network.sampling import Steps, sampled_network
from search.network.trajectories import with_trajectories

MAX_ALGORITHMS = 1_000
_LONGEST_LABEL = 60
_MOST_STRAYS = 3


def merge_run_files(files: Sequence[RunFile], purpose: Purpose, options: Options) -> Landscape:
    solutions = pa.chunked_array([column for file in files for column in _locations(file, options.decimals)])
    encoded = pc.dictionary_encode(solutions.combine_chunks())
    nodes = encoded.indices.to_numpy().astype(np.int64)
    fitness = np.concatenate([column for file in files for column in file.fitness])

    titles = _algorithm_names(files) if purpose == "trajectories" else [""] * len(files)
    mentions, algorithm_of_run = _steps_between_mentions(files, titles, options.runs)
    # Nodes are numbered as they are met, so the two shapes of one trajectory give one network.
    mentioned = np.column_stack([mentions.source, mentions.target]).ravel()
    numbers, kept = pd.factorize(nodes[mentioned])
    steps = mentions._replace(source=numbers[0::2], target=numbers[1::2])
    extremes = pd.Series(fitness[mentioned]).groupby(numbers).agg(["min", "max"])

    keys = encoded.dictionary.take(kept).to_pandas()
    optima = pd.DataFrame(
        {
            "key": keys,
            "fitness": extremes["max" if options.maximise else "min"].to_numpy(),
            "label": _labels(keys),
        }
    )
    landscape = sampled_network(
        optima,
        steps,
        kind="trajectories" if purpose == "trajectories" else "network",
        maximise=options.maximise,
        best=options.best,
        fitness_tolerance=options.fitness_tolerance or 0.0,
    )
    notes = [note for file in files if (note := _stray_line(file))][:_MOST_STRAYS]
    differing = int((~np.isclose(extremes["min"], extremes["max"], rtol=1e-6, atol=1e-12)).sum())
    if differing and options.decimals is None:
        notes.append(f"{differing:,} of the nodes appear with more than one fitness; each keeps its best.")
    if purpose == "trajectories":
        numbered, algorithms = pd.factorize(np.array(algorithm_of_run, dtype=object))
        require(
            len(algorithms) <= MAX_ALGORITHMS,
            f"There are over {MAX_ALGORITHMS:,} algorithms, the limit. Put each one's runs in one file.",
        )
        landscape = with_trajectories(landscape, steps, list(algorithms), numbered)
    elif unexplored := len(optima) - len(np.union1d(steps.source, steps.lasts())):
        notes.append(
            f"{unexplored:,} of the optima were reached but never perturbed, so they may be false sinks."
        )
    if notes:
        landscape.properties["notes"] = notes
    return landscape


def _locations(file: RunFile, decimals: int | None) -> list[pa.Array]:
    """The columns of solutions. With `decimals`, vectors that round to the same are one location."""
    if decimals is None:
        return file.solutions
    rounded = []
    for column in file.solutions:
        vectors = pc.split_pattern_regex(pc.utf8_trim(column, "[]() "), r"[,;_\s]+")
        values, _ = to_numbers(vectors.flatten(), ".")
        if not np.isfinite(values).all():
            row = pc.list_parent_indices(vectors)[int(np.isfinite(values).argmin())].as_py()
            raise LonscapeError(
                f"{file.file.path.name}, line {file.lines[row]}: {column[row].as_py()[:60]!r} is not a "
                "vector of numbers. Correct it, or leave out --decimals."
            )
        texts = pc.cast(pa.array(np.round(values, decimals) + 0.0), column.type)  # which turns -0 into 0
        joined = pc.binary_join(
            type(vectors).from_arrays(vectors.offsets, texts), pa.scalar(",", column.type)
        )
        rounded.append(joined)
    return rounded


def _run_numbers(file: RunFile) -> np.ndarray:
    """Each line's run, numbered from 0 as they are met."""
    run = np.zeros(len(file.lines), np.int64)
    for column in (file.algorithms, file.runs):
        if column is not None:
            run = pd.factorize(run * len(run) + pc.dictionary_encode(column).indices.to_numpy())[0]
    return run


def _stray_line(file: RunFile) -> str | None:
    """Runs that went on side by side resume all the time. Where few do, a run's number may be mistyped."""
    run = _run_numbers(file)
    resumes = np.flatnonzero((run[1:] != run[:-1]) & (run[1:] <= np.maximum.accumulate(run)[:-1])) + 1
    if file.runs is None or not 0 < len(resumes) <= run.max():
        return None
    row = int(resumes[0])
    return (
        f"{file.file.path.name}, line {file.lines[row]} goes back to run {file.runs[row]} after run "
        f"{file.runs[row - 1]}, and was read so. If its number is a slip, correct it and import again."
    )


def _steps_between_mentions(
    files: Sequence[RunFile], titles: Sequence[str], most_runs: int | None
) -> tuple[Steps, list[str]]:
    """The steps, between places in the columns of solutions laid end to end, and each run's algorithm."""
    parts: list[Steps] = []
    algorithm_of_run: list[str] = []
    offset = 0
    for file, title in zip(files, titles, strict=True):
        lines, run = len(file.lines), _run_numbers(file)
        # The lines of runs that went on side by side are mixed.
        order = np.argsort(run, kind="stable")
        run, places = run[order] + len(algorithm_of_run), order + offset
        if len(file.solutions) == 1:
            parts.append(Steps.through(run, places))
        else:
            parts.append(Steps(run, places, places + lines, np.ones(lines)))
        first_lines = order[np.diff(run, prepend=-1) != 0]
        algorithm_of_run += (
            [title] * len(first_lines)
            if file.algorithms is None
            else file.algorithms.take(first_lines).to_pylist()
        )
        offset += lines * len(file.solutions)
    steps = Steps(*map(np.concatenate, zip(*parts, strict=True)))
    if most_runs is None:
        return steps, algorithm_of_run
    owners = pd.Series(algorithm_of_run)
    is_kept = owners.groupby(owners).cumcount().to_numpy() < most_runs
    steps = steps.where(is_kept[steps.run])
    return steps._replace(run=(np.cumsum(is_kept) - 1)[steps.run]), owners[is_kept].tolist()


def _labels(keys: pd.Series) -> pd.Series:
    """A long solution is cut short, and numbered since the part that shows may be the same in many."""
    numbered = (
        "#" + pd.Series(range(len(keys))).astype("str") + " " + keys.str.slice(0, _LONGEST_LABEL // 2) + "…"
    )
    return keys.where(keys.str.len() <= _LONGEST_LABEL, numbered)


def _algorithm_names(files: Sequence[RunFile]) -> list[str]:
    """ACO for ACO_pmed7.txt, as is the custom; failing that, whatever tells the files apart."""
    paths = [file.file.path for file in files]
    stems = [path.stem for path in paths]
    for names in (
        [stem.split("_")[0] for stem in stems],
        _without_common_words(stems),
        stems,
        _without_common_words([str(path) for path in paths]),
    ):
        if all(names) and len(set(names)) == len(names):
            return names
    return [f"{stem} {number}" for number, stem in enumerate(stems, start=1)]


def common_ending(names: Sequence[str]) -> str:
    """The whole words at the end of every name: pmed7 for ACO_pmed7 and ILS_pmed7."""
    return "".join(reversed(os.path.commonprefix([_words(name)[::-1] for name in names])))  # noqa: RUF071


def _without_common_words(names: Sequence[str]) -> list[str]:
    start = len("".join(os.path.commonprefix([_words(name) for name in names])))  # noqa: RUF071
    return [name[start:].removesuffix(common_ending(names)) for name in names]


def _words(name: str) -> list[str]:
    return re.split(r"([-_ /])", name)
