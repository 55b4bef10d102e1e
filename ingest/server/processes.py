"""Processes that outlive the command that starts them, on Linux, macOS and Windows."""

import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

# Windows has no SIGTERM, but Java shuts down cleanly on Ctrl-C, which only a process on its console can send.
_SEND_CTRL_C = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
if kernel.AttachConsole(int(sys.argv[1])):
    kernel.SetConsoleCtrlHandler(None, True)
    kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def _away_from_the_terminal() -> dict[str, Any]:
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NO_WINDOW}
    return {"start_new_session": True}


def start_detached(command: Sequence[str], log: Path, environment: Mapping[str, str] | None = None) -> int:
    """Start a process that Ctrl-C and a closing terminal do not reach, and return its id."""
    with log.open("wb") as output:
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=log.parent,
            env=environment,
            **_away_from_the_terminal(),
        )
    threading.Thread(target=process.wait, daemon=True).start()  # or it would linger as a zombie
    return process.pid


def find_process(pid: int | None, argument: str) -> psutil.Process | None:
    """The live process with this id and this argument. An id alone may have passed to a stranger."""
    with suppress(psutil.Error):
        if pid and argument in (process := psutil.Process(pid)).cmdline():
            return process
    return None


def has_ended(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        # A Java process shows as a zombie while its last threads still hold its files.
        zombie = process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
        return zombie or not process.is_running()
    return True


def end_process(process: psutil.Process, patience: float = 120) -> None:
    """Ask the process to end, and kill it if it has not within `patience` seconds."""
    with suppress(psutil.NoSuchProcess):
        if sys.platform == "win32":
            subprocess.run(
                [sys.executable, "-c", _SEND_CTRL_C, str(process.pid)], **_away_from_the_terminal()
            )
        else:
            process.terminate()
        deadline = time.monotonic() + patience
        while not has_ended(process):
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(0.05)
