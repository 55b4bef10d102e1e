"""How every kernel is compiled, cached and timed."""

import functools
import hashlib
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, overload

import numba
import platformdirs
from numba.core import event
from numba.core.caching import UserWideCacheLocator

Function = TypeVar("Function", bound=Callable[..., Any])

# Without the last two, a kernel would take them from whichever caller happened to compile it first.
_DEFAULTS = {"cache": True, "nogil": True, "error_model": "numpy", "_nrt": True, "fastmath": False}
_PACKAGE = Path(__file__).parent
_OWN_IMPORT = re.compile(r"^from search\.?([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@overload
def kernel(function: Function, /) -> Function: ...
@overload
def kernel(**options: Any) -> Callable[[Function], Function]: ...
def kernel(function: Any = None, /, **options: Any) -> Any:
    """`numba.njit` with the GIL released, IEEE division and a cache that follows imports."""
    if function is None:
        return functools.partial(kernel, **options)
    # Numba reads this setting as it decorates; users' own functions keep theirs.
    usual = numba.config.CACHE_LOCATOR_CLASSES
    numba.config.CACHE_LOCATOR_CLASSES = f"{__name__}.{_KernelCache.__name__}"
    try:
        return numba.njit(**_DEFAULTS | options)(function)
    finally:
        numba.config.CACHE_LOCATOR_CLASSES = usual


# For hot code that neither allocates nor returns arrays. Numba otherwise counts references, atomically,
# to every array in every tuple that it passes.
if TYPE_CHECKING:
    borrowing_kernel = kernel
else:
    borrowing_kernel = functools.partial(kernel, _nrt=False)


class _KernelCache(UserWideCacheLocator):
    """Numba checks a kernel's own file only, so it would keep stale code for a callee that changed."""

    def get_cache_path(self) -> str:
        folder = platformdirs.user_cache_path("lonscape", appauthor=False) / "kernels"
        return str(folder / _digest_with_imports(Path(self._py_file)))


@functools.cache
def _digest_with_imports(module: Path) -> str:
    found, pending = {module}, [module]
    while pending:
        for imported in _own_imports(pending.pop()) - found:
            found.add(imported)
            pending.append(imported)
    sources = b"".join(path.read_bytes() for path in [module, *sorted(found - {module})])
    return hashlib.sha256(sources).hexdigest()[:20]


@functools.cache
def _own_imports(module: Path) -> set[Path]:
    candidates = set()
    for parent, names in _OWN_IMPORT.findall(module.read_text(encoding="utf-8")):
        base = _PACKAGE.joinpath(*parent.split("."))
        candidates |= {base.with_suffix(".py"), base / "__init__.py"}
        candidates |= {base / f"{name}.py" for name in re.findall(r"\w+", names)}
    return {path for path in candidates if path.is_file()}


class _CompilerClock(event.Listener):
    """Seconds in which any thread was compiling kernels or loading them from the cache."""

    def __init__(self) -> None:
        self._holders: list[None] = []
        self._since = self._total = 0.0

    def on_start(self, _: event.Event) -> None:
        if not self._holders:
            self._since = time.perf_counter()
        self._holders.append(None)

    def on_end(self, _: event.Event) -> None:
        del self._holders[-1:]
        if not self._holders:
            self._total += time.perf_counter() - self._since

    def seconds(self) -> float:
        return self._total + (time.perf_counter() - self._since if self._holders else 0.0)


_compiler_clock = _CompilerClock()
event.register("numba:compiler_lock", _compiler_clock)


def working_seconds() -> float:
    """A wall clock that stands still while kernels compile or load."""
    return time.perf_counter() - _compiler_clock.seconds()


class _CompileAnnouncer(event.Listener):
    def __init__(self, announce: Callable[[], None]) -> None:
        self._pending = [announce]

    def on_start(self, compiling: event.Event) -> None:
        if self._pending and compiling.data["dispatcher"].py_func.__module__.startswith("search."):
            self._pending.pop()()

    def on_end(self, _: event.Event) -> None:
        pass


@contextmanager
def announcing_compilation(announce: Callable[[], None]) -> Iterator[None]:
    """Call `announce` once if a kernel has to be compiled, rather than loaded, inside the block."""
    with event.install_listener("numba:compile", _CompileAnnouncer(announce)):
        yield


@functools.cache
def source_digest() -> str:
    """Changes whenever the code of the search does."""
    sources = b"".join(path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py")))
    return hashlib.sha256(sources).hexdigest()[:12]
