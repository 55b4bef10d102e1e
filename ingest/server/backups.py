"""Copies the private store to and from one file, in the format of `neo4j-admin database dump`."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ingest.progress import Progress
from ingest.server.installation import Installation
from ingest.server.private import PrivateServer
from search.errors import require

_DUMP_NAME = "neo4j.dump"


def backup_file(path: Path) -> Path:
    path = path.expanduser().absolute()
    return path / "lonscape.dump" if path.is_dir() else path


def back_up(server: PrivateServer, path: Path, progress: Progress, *, replace: bool) -> Path:
    """Return the file that was written. It appears whole or not at all."""
    file = backup_file(path)
    require(server.has_data(), f"There is no store in {server.folder} to back up. Check LONSCAPE_HOME.")
    require(
        replace or not file.exists(), f"{file} exists. Add --replace to overwrite it, or name another file."
    )
    file.parent.mkdir(parents=True, exist_ok=True)
    with server.locked(progress), tempfile.TemporaryDirectory(prefix=".lonscape-", dir=file.parent) as drafts:
        installation = Installation(server.folder, progress)
        command = ("database", "dump", "neo4j", f"--to-path={drafts}", "--overwrite-destination")
        was_running = server.stop()
        with progress.task("Backing up"):
            finished = installation.administer(*command)
            if finished.returncode:  # A server that was killed must recover before its store can be dumped.
                server.start(progress)
                server.stop()
                finished = installation.administer(*command)
        if not finished.returncode:
            draft = Path(drafts) / _DUMP_NAME
            draft.chmod(0o600)
            draft.replace(file)
        if was_running:
            server.start(progress)
    require(
        not finished.returncode,
        f"The backup failed: {_last_line(finished.stdout)} Check that {file.parent} has room, and try again.",
    )
    return file


@contextmanager
def restoring(server: PrivateServer, file: Path, progress: Progress) -> Iterator[None]:
    """Put the backup in the store's place, for good only if the block succeeds in opening it."""
    staging = server.folder / "restoring"
    with server.locked(progress):
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        try:
            _unpack(file, Installation(staging, progress), progress)
            server.stop()
            server.undo_unfinished_restore()
            server.data.mkdir(exist_ok=True)
            server.data.rename(server.data_before_restore)
            (staging / "data").rename(server.data)
            server.start(progress, restoring=True)
            yield
            server.data_before_restore.rename(staging / "discarded")
        except BaseException:
            if server.data_before_restore.exists():
                server.stop()
                server.undo_unfinished_restore()
            raise
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _unpack(file: Path, installation: Installation, progress: Progress) -> None:
    installation.configure(port=0)
    with progress.task("Unpacking the backup"):
        shutil.copyfile(file, installation.folder / _DUMP_NAME)
        finished = installation.administer("database", "load", "neo4j", f"--from-path={installation.folder}")
    require(
        not finished.returncode,
        f"{file} could not be unpacked: {_last_line(finished.stdout)} The store is unchanged. "
        "Check that the file is a whole backup, and that the disk has room.",
    )


def _last_line(printed: str) -> str:
    lines = [line for line in printed.splitlines() if line.strip() and "--verbose" not in line]
    return lines[-1].strip().rstrip(".") + "." if lines else "neo4j-admin gave no reason."
