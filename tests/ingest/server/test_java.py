import shutil
import sys
from pathlib import Path

import pytest

from ingest.progress import Progress
from ingest.server import java
from ingest.server.java import find_java
from search.errors import LonscapeError

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-ins for Java are shell scripts")


def launcher(home, script):
    file = home / "bin" / "java"
    file.parent.mkdir(parents=True)
    file.write_text(f"#!/bin/sh\n{script}\n")
    file.chmod(0o755)
    return file


@pytest.fixture
def offline(tmp_path, monkeypatch, closed_port):
    """An empty cache, and no way to fill it."""
    monkeypatch.setattr(java, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("LONSCAPE_CONDA_MIRROR", f"http://127.0.0.1:{closed_port}/conda-forge")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("JAVA_HOME", raising=False)


@pytest.fixture(scope="module")
def real_java():
    return find_java(Progress())


@pytest.mark.parametrize("variable", ["JAVA_HOME", "PATH"])
def test_the_users_own_java_is_found_behind_its_launcher(real_java, offline, tmp_path, monkeypatch, variable):
    file = launcher(tmp_path / "own", f'"{real_java}" "$@"')
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv(variable, str(file.parent if variable == "PATH" else file.parents[1]))
    assert Path(find_java(Progress())).samefile(real_java)
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize("script", ["echo '    java.specification.version = 25' >&2", "exit 1"])
def test_an_unsuitable_java_is_passed_over(real_java, offline, tmp_path, monkeypatch, script):
    monkeypatch.setenv("JAVA_HOME", str(launcher(tmp_path / "other", script).parents[1]))
    monkeypatch.setenv("PATH", str(Path(real_java).parent))
    assert find_java(Progress()) == real_java


def test_no_java_and_no_network_names_the_remedies(offline, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert not shutil.which("java")
    with pytest.raises(LonscapeError, match=r"needs a network.*install Java 17 or 21"):
        find_java(Progress())


def test_a_cached_java_that_fails_to_run_is_not_deleted(offline, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    file = launcher(tmp_path / "cache" / "openjdk-21", "exit 1")
    (file.parents[1] / "finished").touch()
    with pytest.raises(LonscapeError, match="delete that folder"):
        find_java(Progress())
    assert file.exists()
