"""Messages are written for the command line. This rewords them for Python."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from search.errors import LonscapeError

# Every other option has a keyword of its own name.
_KEYWORDS = {
    "as": "read_as",
    "constant": "constants",
    "free-units": "free_units=True",
    "maximise": "maximise=True",
    "minimise": "maximise=False",
    "replace": "replace=True",
    "set": "changes",
    "sweep": "sweeps",
    "unit": "units",
    "var": "variables",
    "write": "write=True",
}
# What is quoted is the user's own text, or a whole command.
_OPTION = re.compile(r"`[^`]*`|(?<!\w)'[^']*'|(?<!\S)--([a-z]+(?:-[a-z]+)*)")


def with_keywords(message: str) -> str:
    def keyword(found: re.Match[str]) -> str:
        return found[0] if found[1] is None else f"`{_KEYWORDS.get(found[1], found[1].replace('-', '_'))}`"

    return _OPTION.sub(keyword, message.replace("`lonscape query --write`", "--write"))


@contextmanager
def reworded_errors() -> Iterator[None]:
    try:
        yield
    except LonscapeError as error:
        error.args = (with_keywords(str(error)),)
        raise
