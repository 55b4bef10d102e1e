"""A user's file as bytes and as text."""

from pathlib import Path

import charset_normalizer

from search.errors import LonscapeError, require

MAX_BYTES = 1_000_000_000
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]

# A path, or the name and content of an upload or of a member of an archive.
Source = str | Path | tuple[str, bytes]


def name_of(source: Source) -> str:
    return Path(source[0] if isinstance(source, tuple) else source).name


def read_bytes(source: Source, *, limit: int = MAX_BYTES) -> bytes:
    too_large = f"{name_of(source)} is larger than {limit / 1e6:,.0f} MB, the limit. Keep a part of it."
    if isinstance(source, tuple):
        content = source[1]
    else:
        path = Path(source)
        require(path.exists(), f"There is no file {str(path)!r}. Check the path.")
        require(not path.is_dir(), f"{str(path)!r} is a folder. Name a file in it.")
        require(path.stat().st_size <= limit, too_large)
        with path.open("rb") as file:
            content = file.read(-1 if path.is_file() else limit + 1)  # a pipe has no size
    require(len(content) <= limit, too_large)
    return content


def decode(content: bytes, name: str) -> str:
    """The text, without a byte-order mark and with every line ending in a line feed."""
    matches = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=9)
    # On a short file, the library's own ranking can put Windows text above valid UTF-8.
    match = min(matches, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if match is None or "\0" in (text := str(match)):
        raise LonscapeError(f"{name} is not plain text: it holds NUL or unknown bytes. Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
