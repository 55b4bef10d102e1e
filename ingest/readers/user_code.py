"""A function that a user names as FILE.py:NAME. The file is their own program, and runs as one."""

import hashlib
import inspect
import re
import sys
import traceback
import types
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from search.errors import LonscapeError, require

_IMPORT = re.compile(r"^\s*(?:from|import) ([\w., ]+)", re.MULTILINE)
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class UserFunction:
    """Calls like the function itself, but reports a failure by name and keeps standard output clean.

    It carries the file's text, so other processes and machines need no copy of the file.
    """

    name: str
    label: str  # FILE.py:NAME, without the folder
    digest: str
    path: str = ""
    source: bytes = field(default=b"", repr=False)
    given: Callable[..., Any] | None = None  # in place of a file

    def __call__(self, *arguments: Any) -> Any:
        function = self.function
        with self.running():
            return function(*arguments)

    @cached_property
    def function(self) -> Callable[..., Any]:
        """The bare function, for a loop that makes many calls inside one `running` block."""
        if self.given is not None:
            return self.given
        module = self._module()
        if not callable(found := getattr(module, self.name, None)):
            own = [name for name, value in vars(module).items() if _is_function_of(module, value)]
            remedy = f"Choose from {', '.join(own)}." if own else "Define it at the top level of the file."
            raise LonscapeError(f"{Path(self.path).name} has no function named {self.name!r}. {remedy}")
        return found

    @contextmanager
    def running(self) -> Iterator[None]:
        try:
            with redirect_stdout(sys.stderr):
                yield
        except LonscapeError:
            raise
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == self.path]
            place = f" at line {lines[-1]}" if lines else ""
            cause = f"{type(error).__name__}: {error}".rstrip(": .")
            raise LonscapeError(f"{self.label} failed{place} with {cause}. Fix it and run again.") from error

    def _module(self) -> types.ModuleType:
        name = f"lonscape_user_{self.digest}"
        if name not in sys.modules:
            # As under `python FILE.py`, it may import the modules beside it.
            if (folder := str(Path(self.path).parent)) not in sys.path:
                sys.path.append(folder)
            module = sys.modules[name] = types.ModuleType(name)
            module.__file__ = self.path
            try:
                with self.running():
                    exec(compile(self.source, self.path, "exec"), vars(module))
            except BaseException:
                del sys.modules[name]
                raise
        return sys.modules[name]

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "function"}


def _is_function_of(module: types.ModuleType, value: object) -> bool:
    return callable(value) and getattr(value, "__module__", None) == module.__name__


def read_user_function(reference: str | Callable[..., Any], *, arguments: Sequence[str]) -> UserFunction:
    """Load FILE.py:NAME, or wrap a callable, and check that it takes these arguments by position."""
    if callable(reference):
        name = getattr(reference, "__name__", type(reference).__name__)
        # Nothing shows whether a live function or the values it sees have changed, so it is always new.
        user = UserFunction(name, name, uuid.uuid4().hex, given=reference)
    else:
        user = _from_file(reference)
    try:
        inspect.signature(user.function).bind(*arguments)
    except TypeError:
        raise LonscapeError(
            f"{user.label} takes other arguments. Define it as {user.name}({', '.join(arguments)})."
        ) from None
    except ValueError:
        pass  # Functions written in C may not declare their arguments.
    return user


def _from_file(reference: str) -> UserFunction:
    file, _, name = reference.strip().rpartition(":")
    require(
        file and name.isidentifier(),
        f"{reference!r} does not name a function. Write the file and the function as FILE.py:NAME.",
    )
    path = Path(file).expanduser().resolve()
    require(path.is_file(), f"There is no file {file}. Check the path.")
    source = path.read_bytes()
    parts = [source, name.encode(), *map(Path.read_bytes, _modules_beside(path))]
    digest = hashlib.sha256(b"\0".join(parts)).hexdigest()[:32]
    return UserFunction(name, f"{path.name}:{name}", digest, str(path), source)


def _modules_beside(path: Path) -> list[Path]:
    """Those in its folder that the file may import, directly or not. An edit to one changes the results."""
    found = [path]
    for module in found:
        for word in _WORD.findall(" ".join(_IMPORT.findall(module.read_text("utf-8", "replace")))):
            files = [path.with_name(f"{word}.py"), *sorted(path.with_name(word).rglob("*.py"))]
            found += [file for file in files if file.is_file() and file not in found]
    return found[1:]
