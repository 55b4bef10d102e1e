"""Fetches the pinned jars of Neo4j Community into the cache."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import requests
from filelock import FileLock

from ingest.paths import cache_folder
from ingest.progress import Progress, Task
from search.errors import LonscapeError

_ATTEMPTS = 3
_MIRROR_ADVICE = (
    "Set LONSCAPE_MAVEN_MIRROR to a Maven repository that you can reach, "
    "or LONSCAPE_NEO4J_URI to use a server of your own."
)


@dataclass(frozen=True)
class Jar:
    sha256: str
    size: int
    path: str  # in a Maven repository

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    def is_at(self, file: Path) -> bool:
        return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == self.sha256


def pinned_jars() -> list[Jar]:
    _heading, *lines = Path(__file__).with_name("jars.txt").read_text(encoding="utf-8").splitlines()
    return [Jar(sha256, int(size), path) for sha256, size, path in map(str.split, lines)]


def fetch_jars(jars: list[Jar], progress: Progress) -> Path:
    """Return a folder that holds exactly these jars, fetching those that are absent or damaged."""
    identity = hashlib.sha256("".join(jar.sha256 for jar in jars).encode()).hexdigest()[:12]
    folder = cache_folder() / f"neo4j-{identity}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "download.lock"):
        missing = [jar for jar in jars if not jar.is_at(folder / jar.name)]
        if missing:
            size = sum(jar.size for jar in missing)
            progress.note(f"Downloading Neo4j Community ({size / 1e6:.0f} MB). That happens once.")
            with (
                progress.task("Downloading Neo4j", size) as task,
                requests.Session() as session,
                ThreadPoolExecutor(4) as threads,
            ):
                repository = _repository()
                list(threads.map(lambda jar: _fetch(session, repository, jar, folder, task), missing))
    return folder


def _repository() -> str:
    from jgo.constants import MAVEN_CENTRAL_URL

    return (os.environ.get("LONSCAPE_MAVEN_MIRROR") or MAVEN_CENTRAL_URL).rstrip("/")


def _fetch(session: requests.Session, repository: str, jar: Jar, folder: Path, task: Task) -> None:
    for _ in range(_ATTEMPTS):
        try:
            response = session.get(f"{repository}/{jar.path}", timeout=(10, 30))
            response.raise_for_status()
        except requests.HTTPError:
            problem = f"the repository answered {response.status_code} for {jar.name}"
        except requests.exceptions.ChunkedEncodingError:
            problem = f"the download of {jar.name} was cut off"
        except requests.RequestException as error:
            problem = f"the repository cannot be reached ({type(error).__name__})"
        else:
            if hashlib.sha256(response.content).hexdigest() == jar.sha256:
                draft = folder / f"{jar.name}.part"
                draft.write_bytes(response.content)
                draft.replace(folder / jar.name)
                task.done += jar.size
                return
            problem = f"{jar.name} arrived with the wrong checksum, and was discarded"
    raise LonscapeError(
        f"Neo4j could not be downloaded: {problem}. The first use needs a network: check the connection "
        f"and try again, which keeps what has arrived. {_MIRROR_ADVICE}"
    )
