"""Gathers the files that a user names, and those in their folders and zip archives, within limits."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import permutations
from pathlib import Path, PurePosixPath

from ingest.readers.files import MAX_BYTES, Source, name_of, read_bytes
from search.errors import LonscapeError, require

MAX_FILES = 50_000

_DATA_SUFFIX = re.compile(
    r"(\.(txt|dat|data|csv|tsv|out|log|trace|xlsx|nodes|edges|graphml|xml|zip|\d+))?", re.I
)
_NEVER_DATA = re.compile(r"\.|~\$|__MACOSX$|(readme|licen[cs]e|copying|citation)(\.|$)|thumbs\.db$", re.I)
_OTHER_HALF = {
    case(one): case(other)
    for one, other in permutations(("nodes", "edges"))
    for case in (str.lower, str.title, str.upper)
}
HALF = re.compile(rf"(?P<before>(?:.*[\W_])?)(?P<half>{'|'.join(_OTHER_HALF)})(?P<after>(?:[\W_].*)?)")


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    content: bytes = field(repr=False)

    @property
    def source(self) -> Source:
        return self.path.name, self.content


@dataclass
class Bundle:
    """Files that belong together: those in one folder, on disk or in an archive, or those named singly."""

    title: str  # a name for what they make
    place: str  # the folder or archive, for messages; empty for files that were named
    files: list[File] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    doubt: str = ""  # why the first table that was left out is no network


def gather(sources: Iterable[Source]) -> list[Bundle]:
    gatherer = _Gatherer()
    for source in sources:
        if not isinstance(source, tuple) and Path(source).is_dir():
            gatherer.add_folder(Path(source))
        else:
            gatherer.add_named(source)
    for bundle in gatherer.bundles.values():
        bundle.files.sort(key=lambda file: _natural_order(str(file.path)))
    return list(gatherer.bundles.values())


def _natural_order(name: str) -> list[str]:
    """Puts run2 before run10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


class _Gatherer:
    def __init__(self) -> None:
        self.bundles: dict[str, Bundle] = {}
        self._seen: set[Path] = set()
        self._files = self._bytes = 0

    def add_named(self, source: Source) -> None:
        if isinstance(source, tuple):
            path, title = PurePosixPath(name_of(source)), ""
            self._count(1, len(source[1]))
            content: bytes | None = source[1]
        else:
            on_disk = Path(os.path.abspath(source))  # noqa: PTH100, since a link keeps its own name
            path, title = PurePosixPath(on_disk.as_posix()), on_disk.parent.name
            content = self._read(Path(source))
        if content is None:
            return
        if path.suffix.lower() == ".zip":
            self._add_archive(path.name if isinstance(source, tuple) else str(source), content)
            return
        self._bundle("", title).files.append(File(path, content))
        if not isinstance(source, tuple):
            beside = map(Path(source).with_name, partner_names(path.name))
            if partner := next(filter(Path.is_file, beside), None):
                self.add_named(partner)
            metrics = Path(source).with_name(metrics_name(path.name))
            if metrics.name != path.name and metrics.is_file() and is_our_metrics(read_bytes(metrics)):
                self.add_named(metrics)

    def add_folder(self, top: Path) -> None:
        for folder, inner, names in os.walk(top):
            inner[:] = sorted((name for name in inner if not _NEVER_DATA.match(name)), key=_natural_order)
            bundle = self._bundle(folder, Path(folder).resolve().name)
            self._count(1 + len(names), 0)
            for path in (Path(folder, name) for name in sorted(names, key=_natural_order)):
                if not self._wants(bundle, path.name) or not path.is_file():
                    continue
                if (content := self._read(path, files=0)) is None:
                    continue
                if path.suffix.lower() == ".zip":
                    self._add_archive(str(path), content)
                else:
                    bundle.files.append(File(PurePosixPath(path.name), content))

    def _add_archive(self, place: str, content: bytes) -> None:
        try:
            archive = zipfile.ZipFile(io.BytesIO(content))
            self._count(len(archive.infolist()), 0)
            members = []
            for member in archive.infolist():
                path = PurePosixPath(member.filename.replace("\\", "/"))
                if not member.is_dir() and not any(_NEVER_DATA.match(part) for part in path.parts):
                    members.append((member, path))
            has_one_folder = len({path.parent for _, path in members}) == 1
            wanted = []
            for member, path in members:
                is_top = has_one_folder or not path.parent.name
                bundle = self._bundle(
                    place if is_top else f"{place}/{path.parent}",
                    Path(place).stem if is_top else path.parent.name,
                )
                if path.suffix.lower() == ".zip":
                    bundle.left_out.append(path.name)
                elif self._wants(bundle, path.name):
                    wanted.append((bundle, member, path))
            self._count(0, sum(member.file_size for _, member, _ in wanted))
            for bundle, member, path in wanted:
                # Only Deflate unpacks no further than it is asked to, whatever size a member claims.
                if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise NotImplementedError
                with archive.open(member) as packed:
                    bundle.files.append(File(path, packed.read(member.file_size + 1)))
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError):
            raise LonscapeError(
                f"{place} is damaged, locked or not a plain zip archive. Unpack it, and name the folder."
            ) from None

    def _bundle(self, place: str, title: str) -> Bundle:
        return self.bundles.setdefault(place, Bundle(title, place))

    @staticmethod
    def _wants(bundle: Bundle, name: str) -> bool:
        if _NEVER_DATA.match(name):
            return False
        if not (is_data := _DATA_SUFFIX.fullmatch(PurePosixPath(name).suffix) is not None):
            bundle.left_out.append(name)
        return is_data

    def _read(self, path: Path, files: int = 1) -> bytes | None:
        """None for a file that was read already, which would otherwise count twice."""
        if path.resolve() in self._seen:
            return None
        self._seen.add(path.resolve())
        self._count(files, path.stat().st_size if path.is_file() else 0)
        return read_bytes(path)

    def _count(self, files: int, size: int) -> None:
        self._files += files
        self._bytes += size
        require(
            self._files <= MAX_FILES,
            f"There are over {MAX_FILES:,} files, the limit. Import fewer at a time.",
        )
        require(
            self._bytes <= MAX_BYTES,
            f"The files unpack to over {MAX_BYTES / 1e6:,.0f} MB, the limit. Import fewer at a time.",
        )


def is_our_metrics(content: bytes) -> bool:
    return all(column in content for column in (b"funnel_edges", b"maximise", b"random_graph_seed"))


def metrics_name(edges: str) -> str:
    """What an export of ours calls the table of metrics beside this table of edges."""
    return re.sub(r"\bedges(?=\.csv$)", "metrics", edges, flags=re.I)


def partner_names(name: str) -> list[str]:
    """What the file of edges beside a file of nodes may be called, or the other way round."""
    path = PurePosixPath(name)
    # An export of ours is NAME.csv with NAME.edges.csv.
    exported = name.replace(".edges.", ".") if ".edges." in name else f"{path.stem}.edges{path.suffix}"
    named = HALF.fullmatch(name)
    return [named["before"] + _OTHER_HALF[named["half"]] + named["after"], exported] if named else [exported]
