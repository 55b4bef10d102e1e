"""Decides which files make which network, and reads them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from ingest.readers.files import Source
from ingest.readers.networks.bundles import Bundle, File, gather
from ingest.readers.networks.graphml import read_graphml
from ingest.readers.networks.graphml_parser import is_xml
from ingest.readers.networks.node_lists import find_pairs, read_pair
from ingest.readers.networks.options import Options
from ingest.readers.networks.rows import has_no_data
from ingest.readers.networks.run_files import OtherContent, Purpose, RunFile, read_run_file
from ingest.readers.networks.runs import common_ending, merge_run_files
from search.errors import LonscapeError, require
from search.network.model import Landscape
from search.network.sampling import find_hits

_GZIP = b"\x1f\x8b"


@dataclass
class Imported:
    title: str
    format: str
    files: list[File]
    landscape: Landscape
    place: str  # the folder or archive that holds the files


def read_networks(sources: Iterable[Source], options: Options) -> tuple[list[Imported], list[str]]:
    """The networks in some files, folders and zip archives, and what the user should hear about them."""
    networks: list[Imported] = []
    notes = []
    remedy = "Give .nodes and .edges files, search logs, trajectories or GraphML with data."
    for bundle in gather(sources):
        try:
            networks += _read_bundle(bundle, options)
        except LonscapeError as error:
            raise LonscapeError(f"{bundle.place}: {error}" if bundle.place else str(error)) from None
        remedy = bundle.doubt or remedy
        if bundle.left_out:
            more = f" and {len(bundle.left_out) - 5:,} more" if len(bundle.left_out) > 5 else ""
            where = f" in {bundle.place}" if bundle.place else ""
            notes.append(
                f"Left out {', '.join(bundle.left_out[:5])}{more}{where}: no network was found there."
            )
    require(networks, " ".join([*notes[:3], remedy]))
    return networks, notes


def _read_bundle(bundle: Bundle, options: Options) -> Iterator[Imported]:
    paired = set()
    for stem, nodes, edges, metrics in find_pairs(bundle.files):
        files = [nodes, edges, *([metrics] if metrics else [])]
        paired |= set(map(id, files))
        landscape = _with_options(read_pair(nodes, edges, metrics, maximise=options.maximise), options)
        yield Imported(stem or bundle.title, "nodes and edges", files, landscape, bundle.place)
    run_files = []
    for file in bundle.files:
        if id(file) in paired:
            continue
        require(
            not file.content.startswith(_GZIP),
            f"{file.path.name} is compressed, or is R's own format. Unpack it, or save it as GraphML.",
        )
        if file.path.suffix.lower() == ".graphml" or is_xml(file.content):
            landscape = _with_options(read_graphml(file, maximise=options.maximise), options)
            yield Imported(file.path.stem, "graphml", [file], landscape, bundle.place)
        elif has_no_data(file):
            bundle.left_out.append(file.path.name)
        else:
            try:
                run_files.append(read_run_file(file, trust_shape=options.read_as is not None))
            except OtherContent as error:
                if not bundle.place or _is_one_of_a_series(file, bundle.files):
                    raise
                bundle.doubt = bundle.doubt or str(error)
                bundle.left_out.append(file.path.name)
    for purpose, group in _group(run_files, options.read_as):
        files = [each.file for each in group]
        landscape = merge_run_files(group, purpose, options)
        yield Imported(_title(files, bundle), purpose, files, landscape, bundle.place)


def _is_one_of_a_series(file: File, files: Sequence[File]) -> bool:
    """Whether others are named as it is but for a number. Leaving it out would lose a run."""
    digits = str.maketrans("", "", "0123456789")
    pattern = file.path.name.translate(digits)
    return sum(other.path.name.translate(digits) == pattern for other in files) > 1


def _group(files: list[RunFile], read_as: Purpose | None) -> Iterator[tuple[Purpose, list[RunFile]]]:
    purposes = {file.purpose for file in files}
    # Five columns without a header are the trajectories of one algorithm among several, or else a log.
    unclear: Purpose = "trajectories" if "trajectories" in purposes or _share_runs(files) else "log"
    chosen = [read_as or file.purpose or unclear for file in files]
    if trajectories := [
        file for file, purpose in zip(files, chosen, strict=True) if purpose == "trajectories"
    ]:
        yield "trajectories", trajectories
    logs = [file for file, purpose in zip(files, chosen, strict=True) if purpose == "log"]
    if read_as is None and _share_runs(logs):
        # Each is a whole sample, perhaps of another problem.
        yield from (("log", [file]) for file in logs if file.runs is not None)
        logs = [file for file in logs if file.runs is None]
    if logs:
        yield "log", logs


def _share_runs(files: Sequence[RunFile]) -> bool:
    """Whether some file has several runs, and two files have a run of the same number."""
    runs = [pc.unique(file.runs) for file in files if file.runs is not None]
    total = sum(map(len, runs))
    return total > len(runs) and pc.count_distinct(pa.chunked_array(runs)).as_py() < total


def _title(files: Sequence[File], bundle: Bundle) -> str:
    stems = [file.path.stem for file in files]
    if len(files) == 1:
        return stems[0]
    ending = common_ending(stems).strip("-_ ")
    return (bundle.title if bundle.place else ending or bundle.title) or f"{stems[0]}+{len(stems) - 1}"


def _with_options(landscape: Landscape, options: Options) -> Landscape:
    """Mark the hits anew if the user has said what they are."""
    if options.fitness_tolerance is not None:
        landscape.properties["fitness_tolerance"] = options.fitness_tolerance
    if options.best is not None or options.fitness_tolerance is not None:
        landscape.optima["hit"] = find_hits(
            landscape.optima["fitness"].to_numpy(),
            maximise=options.maximise,
            best=options.best,
            tolerance=landscape.properties.get("fitness_tolerance", 0.0),
        )
    return landscape
