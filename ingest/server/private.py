"""The private Neo4j server, which every command and page on one home shares."""

import json
import os
import shutil
import socket
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from filelock import FileLock, Timeout

from ingest.paths import home_folder
from ingest.progress import Progress
from ingest.server import settings
from ingest.server.processes import end_process, find_process, has_ended, start_detached
from ingest.server.settings import Address
from search.errors import LonscapeError

_START_SECONDS = 900  # recovering from a kill can take minutes on a slow disk
_NEARLY_FULL_BYTES = 32 * 2**20
_WATCHER = "ingest.server.idle"


class PrivateServer:
    def __init__(self, home: Path | None = None) -> None:
        self.folder = (home or home_folder()) / "neo4j"
        self.password_file = self.folder / "password"
        self.data = self.folder / "data"
        self.data_before_restore = self.folder / "data-before-restore"
        self.log_file = self.folder / "server.log"
        self.home_argument = f"--home-dir={self.folder}"
        self._state_file = self.folder / "server.json"
        # One lock for the whole process, so that a thread that holds it may take it again.
        self._lock = FileLock(self.folder / "server.lock", is_singleton=True)

    def process(self) -> psutil.Process | None:
        return find_process(self._state().get("pid"), self.home_argument)

    def has_data(self) -> bool:
        return self.data.exists() or self.data_before_restore.exists()

    def is_ready(self) -> bool:
        process = self.process()
        return process is not None and self._state().get("ready") == process.pid

    def port(self) -> int | None:
        """Where the server listens, or last did."""
        return self._state().get("port")

    def address(self) -> Address:
        return Address(f"bolt://127.0.0.1:{self.port()}", "neo4j", self.password_file.read_text().strip())

    def last_asked_for(self) -> float:
        return self._state_file.stat().st_mtime

    @contextmanager
    def locked(self, progress: Progress | None = None) -> Iterator[None]:
        """Keep everyone else from starting or stopping the server."""
        self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        try:
            held = self._lock.acquire(timeout=0.2)
        except Timeout:
            with (progress or Progress()).task("Waiting for another command to finish with the database"):
                held = self._lock.acquire()
        with held:
            yield

    def start(self, progress: Progress | None = None, *, restoring: bool = False) -> Address:
        """Return once the server answers, whether or not it had to be started."""
        progress = progress or Progress()
        with self.locked(progress):
            if not self.password_file.exists():
                self.stop()
            if not restoring and self.data_before_restore.exists():
                self.stop()
                self.undo_unfinished_restore()
            if not (self.process() and self._becomes_ready()):
                self._launch(progress)
            self._watch()
            os.utime(self._state_file)
            return self.address()

    def stop(self) -> bool:
        """Return whether the server was running."""
        if not self.folder.exists():
            return False
        with self.locked():
            process = self.process()
            if process:
                end_process(process)
            return process is not None

    def undo_unfinished_restore(self) -> None:
        """With the server stopped, bring back the store that a restore had set aside."""
        if self.data_before_restore.exists():
            shutil.rmtree(self.data, ignore_errors=True)
            self.data_before_restore.rename(self.data)

    def disk_problem(self) -> str | None:
        free = shutil.disk_usage(self.folder).free
        if free >= _NEARLY_FULL_BYTES:
            return None
        return (
            f"The disk that holds {self.folder} is full ({free / 1e6:.0f} MB free). What was stored is safe. "
            "Free some space, or move that folder's parent and point LONSCAPE_HOME at it, then try again."
        )

    def _state(self) -> dict[str, int]:
        try:
            return json.loads(self._state_file.read_text())
        except (FileNotFoundError, ValueError):
            return {}

    def _remember(self, **changes: int) -> None:
        draft = self._state_file.with_suffix(".draft")
        draft.write_text(json.dumps(self._state() | changes))
        draft.replace(self._state_file)

    def _launch(self, progress: Progress) -> None:
        from ingest.server.installation import Installation

        settings.idle_minutes()  # refuses a bad setting before there is a server to leave unwatched
        if problem := self.disk_problem():
            raise LonscapeError(problem)
        installation = Installation(self.folder, progress)
        with progress.task("Starting the database"):
            for _ in range(3):  # Another program can take the port while Java starts.
                port = self._choose_port()
                installation.configure(port)
                if not (self.password_file.exists() and (self.data / "dbms" / "auth.ini").exists()):
                    finished = installation.set_password(self.password_file)
                    if finished.returncode:
                        self.log_file.write_text(finished.stdout, encoding="utf-8")
                        break
                command = installation.server_command(self.home_argument)
                self._remember(
                    pid=start_detached(command, self.log_file, installation.environment), port=port, ready=0
                )
                self._watch()
                if self._becomes_ready():
                    return
                if "already in use" not in self._log():
                    break
        raise LonscapeError(self._why_it_failed())

    def _choose_port(self) -> int:
        """The port that the user chose; else the last one, so that other clients find us again; else any."""
        chosen = settings.chosen_port()
        for port in [chosen] if chosen else [self.port() or 0, 0]:
            try:
                with socket.create_server(("127.0.0.1", port)) as probe:
                    return probe.getsockname()[1]
            except OSError:
                continue
        raise LonscapeError(
            f"Port {chosen} is taken by another program. Stop that program, set LONSCAPE_PORT to another "
            "port, or unset it to have a free one picked."
        )

    def _log(self) -> str:
        return self.log_file.read_text("utf-8", "replace") if self.log_file.exists() else ""

    def _becomes_ready(self) -> bool:
        if self.is_ready():
            return True
        try:
            process = psutil.Process(self._state()["pid"])
        except psutil.NoSuchProcess:
            return False
        deadline = time.monotonic() + _START_SECONDS
        while not has_ended(process):
            if " Started." in self._log():
                self._remember(ready=process.pid)
                return True
            if time.monotonic() > deadline:
                end_process(process, patience=10)
            time.sleep(0.05)
        return False

    def _watch(self) -> None:
        """See that a process is there to stop the server once it is idle."""
        state = self._state()
        watched = f"{state['pid']}@{self.folder}"
        if not find_process(state.get("watcher"), watched):
            command = [sys.executable, "-m", _WATCHER, watched, str(settings.idle_minutes())]
            # The package may be importable here only through the working folder or a changed sys.path.
            environment = os.environ | {
                "PYTHONPATH": os.pathsep.join(str(Path(p).resolve()) for p in sys.path)
            }
            self._remember(watcher=start_detached(command, self.folder / "watcher.log", environment))

    def _why_it_failed(self) -> str:
        log = self._log()
        if "locked by another process" in log:
            cause = (
                "another server is using its folder, perhaps on another machine. "
                "Run `lonscape db stop` there, or give this machine its own LONSCAPE_HOME"
            )
        elif "memory" in log.lower() or "heap" in log:
            cause = "there is too little memory. Set LONSCAPE_MEMORY_GB to less than the machine has free"
        else:
            cause = "look in its log for the cause, then try again"
        return self.disk_problem() or f"The database did not start: {cause}. The log is {self.log_file}."
