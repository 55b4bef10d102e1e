"""Finds a Java that Neo4j supports, or installs one into the cache."""

import asyncio
import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from filelock import FileLock

from ingest.paths import cache_folder
from ingest.progress import Progress
from search.errors import LonscapeError

_SUPPORTED = ("17", "21")


def find_java(progress: Progress) -> str:
    """The user's own Java if Neo4j supports it, and otherwise conda-forge's OpenJDK."""
    java_home = os.environ.get("JAVA_HOME")
    own = [java_home and shutil.which("java", path=Path(java_home) / "bin"), shutil.which("java")]
    return next(filter(None, map(_if_supported, own)), None) or _cached(progress)


def _if_supported(java: str | None) -> str | None:
    """The program that this one stands for. A launcher in front of it would hide the server's process."""
    if not java:
        return None
    command = [java, "-XshowSettings:properties", "-version"]
    try:
        printed = subprocess.run(command, capture_output=True, timeout=60, check=True).stderr
    except (OSError, subprocess.SubprocessError):
        return None
    properties = dict(re.findall(r"^\s+(\S+) = (.*?)\r?$", printed.decode(errors="replace"), re.MULTILINE))
    if properties.get("java.specification.version") not in _SUPPORTED:
        return None
    return shutil.which("java", path=Path(properties["java.home"]) / "bin") or java


def _cached(progress: Progress) -> str:
    prefix = cache_folder() / "openjdk-21"
    finished = prefix / "finished"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix.with_suffix(".lock")):
        # A finished one is never installed again, even if it fails to run: other servers may be using it.
        if not finished.exists():
            progress.note("No Java 17 or 21 was found, so OpenJDK is being installed (240 MB, once).")
            shutil.rmtree(prefix, ignore_errors=True)
            # In a thread of its own, because a notebook's thread already runs an event loop.
            with progress.task("Installing Java"), ThreadPoolExecutor(1) as thread:
                thread.submit(asyncio.run, _install(prefix)).result()
            finished.touch()
    folders = [prefix / "bin", prefix / "Library" / "lib" / "jvm" / "bin", prefix / "Library" / "bin"]
    if java := _if_supported(shutil.which("java", path=os.pathsep.join(map(str, folders)))):
        return java
    raise LonscapeError(
        f"The Java in {prefix} does not run here. Unset JAVA_TOOL_OPTIONS if it is set, delete that folder "
        "to have it installed again, or install Java 17 or 21 yourself."
    )


async def _install(prefix: Path) -> None:
    import rattler

    downloads = cache_folder() / "conda"
    try:
        records = await rattler.solve(
            [os.environ.get("LONSCAPE_CONDA_MIRROR") or "conda-forge"],
            ["openjdk=21"],
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=False)
    except Exception as error:  # Rattler's many errors share no base class.
        cause = str(error).strip().partition("\n")[0]
        raise LonscapeError(
            f"Java could not be installed ({cause}). The first use needs a network and 1 GB of free space: "
            "check both and try again. Or install Java 17 or 21 yourself, or set LONSCAPE_CONDA_MIRROR to "
            "a mirror of conda-forge."
        ) from error
    shutil.rmtree(downloads, ignore_errors=True)
