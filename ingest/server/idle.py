"""A small process that stops the private server once it has had no client for a while."""

import sys
import time
from pathlib import Path

import psutil

from ingest.server.private import PrivateServer
from ingest.server.processes import end_process, has_ended


def has_clients(process: psutil.Process) -> bool:
    return any(each.status == psutil.CONN_ESTABLISHED for each in process.net_connections("tcp"))


def watch(server: PrivateServer, process: psutil.Process, idle_seconds: float) -> None:
    last_seen = time.time()

    def is_idle() -> bool:
        nonlocal last_seen
        if has_clients(process):
            last_seen = time.time()
        # Commands come and go between two looks, so each leaves a mark.
        quiet_seconds = time.time() - max(last_seen, server.last_asked_for())
        return 0 < idle_seconds < quiet_seconds

    while not has_ended(process):
        try:
            if is_idle():
                with server.locked():
                    if is_idle():
                        end_process(process)
        except FileNotFoundError:  # The home was deleted.
            end_process(process, patience=5)
        time.sleep(min(idle_seconds / 4, 2) or 2)


if __name__ == "__main__":
    pid, _, folder = sys.argv[1].partition("@")
    try:
        watch(PrivateServer(Path(folder).parent), psutil.Process(int(pid)), float(sys.argv[2]) * 60)
    except psutil.NoSuchProcess:
        sys.exit()
