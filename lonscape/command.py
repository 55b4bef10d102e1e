"""The entry point of the `lonscape` command."""

import atexit
import errno
import gc
import sys

from ingest.cli.commands import app
from ingest.cli.terminal import say
from lonscape import explore_command, report_command  # noqa: F401
from search.errors import LonscapeError


def main() -> None:
    # A quarter of a short command would go on looking for garbage among the imported modules.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        app(prog_name="lonscape")
    except LonscapeError as error:
        say(str(error), "red")
        sys.exit(1)
    except OSError as error:
        remedy = "Free some space" if error.errno == errno.ENOSPC else "Check the path and its permissions"
        say(f"{error.filename or 'A file'}: {error.strerror or error}. {remedy}, then try again.", "red")
        sys.exit(1)
