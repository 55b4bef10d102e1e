"""What a notebook holds, as what the recipes take."""

from collections.abc import Callable
from os import PathLike
from tempfile import TemporaryFile
from typing import Any, Unpack, get_args, get_origin

import igraph
import pandas as pd

from ingest.plan import digest
from ingest.readers.files import Source
from lonscape.results import Collection, Landscape
from search.errors import require

_SCALARS = {bool: "True or False", int: "a whole number", float: "a number"}


def keyword_types(function: Callable[..., Any]) -> dict[str, Any]:
    """The annotation of each parameter, and of each key of an `Unpack[Options]`."""
    types = dict(function.__annotations__)
    for each in function.__annotations__.values():
        if get_origin(each) is Unpack:
            types |= get_args(each)[0].__annotations__
    return types


def argument(name: str, value: Any, annotation: Any) -> Any:
    """Check what the command line's parser would have, since `maximise="no"` is true to Python."""
    value = _plain(value)
    kinds = get_args(annotation) or (annotation,)
    if value is not None and set(get_args(Source)) <= set(kinds):
        require(
            isinstance(value, str | PathLike | tuple) or (isinstance(value, list) and annotation != Source),
            f"`{name}` cannot be of type {type(value).__name__}. Give a path or a DataFrame.",
        )
    elif kinds in ((kinds[0],), (kinds[0], type(None))) and kinds[0] in _SCALARS:
        if kinds[0] is int and isinstance(value, float) and value.is_integer():
            value = int(value)
        require(
            isinstance(value, kinds) or (kinds[0] is float and isinstance(value, int)),
            f"`{name}` cannot be {repr(value)[:60]}. Give {_SCALARS[kinds[0]]}.",
        )
    return value


def _plain(value: Any) -> Any:
    if isinstance(value, pd.Series) and value.index.name is not None:
        value = value.to_frame(value.name or "fitness")
    if isinstance(value, pd.DataFrame):
        return _as_csv(value)
    if isinstance(value, igraph.Graph):
        with TemporaryFile() as file:
            value.write_graphml(file)
            file.seek(0)
            content = file.read()
        return f"graph-{digest(content.decode())[:6]}.graphml", content
    if isinstance(value, dict) and set(value) == {"nodes", "edges"}:
        (first, nodes), (second, edges) = (_as_csv(pd.DataFrame(value[half])) for half in ("nodes", "edges"))
        stem = f"frames-{digest(first, second)[:6]}"
        return [(f"{stem}.nodes", nodes), (f"{stem}.edges", edges)]
    if isinstance(value, Landscape):
        return value.model
    if isinstance(value, list | Collection):
        return [_plain(each) for each in value]
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    return value.tolist() if hasattr(value, "tolist") else value


def _as_csv(frame: pd.DataFrame) -> tuple[str, bytes]:
    # A header of numbers would be read as a row.
    has_names = any(isinstance(title, str) for title in frame.columns)
    text = frame.to_csv(index=any(frame.index.names), header=has_names)
    return f"frame-{digest(text)[:6]}.csv", text.encode()
