import pickle
import sys

import pytest

from ingest.readers.user_code import read_user_function
from search.errors import LonscapeError


def read(tmp_path, source, name="double"):
    (tmp_path / "mine.py").write_text(source)
    return read_user_function(f"{tmp_path / 'mine.py'}:{name}", arguments=["x"])


def test_it_travels_with_its_source(tmp_path):
    function = read(tmp_path, "def double(x):\n    return 2 * x\n")
    (tmp_path / "mine.py").unlink()
    del sys.modules[function.function.__module__]
    assert pickle.loads(pickle.dumps(function))(4) == 8


def test_the_digest_follows_the_content(tmp_path):
    first, same, other = (read(tmp_path, f"double = lambda x: {factor} * x") for factor in (2, 2, 3))
    assert first.digest == same.digest != other.digest
    assert (first(1), other(1)) == (2, 3)


def test_it_imports_its_neighbours_and_prints_to_standard_error(tmp_path, capsys):
    (tmp_path / "beside_mine.py").write_text("FACTOR = 2")
    source = "from beside_mine import FACTOR\nprint('loading')\ndef double(x): print(x); return FACTOR * x"
    assert read(tmp_path, source)(5) == 10
    assert capsys.readouterr() == ("", "loading\n5\n")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def triple(x): ...", "no function named 'double'. Choose from triple."),
        ("def double(x, y): ...", r"Define it as double\(x\)"),
        ("def double(:", "mine.py:double failed with SyntaxError"),
        ("\nimport absent_module", "failed at line 2 with ModuleNotFoundError"),
        ("def double(x):\n    return x / 0", "mine.py:double failed at line 2 with ZeroDivisionError"),
        ("def double(x):\n    raise SystemExit(3)", "failed at line 2 with SystemExit: 3"),
    ],
)
def test_faults_are_reported_by_name(tmp_path, source, message):
    with pytest.raises(LonscapeError, match=message):
        read(tmp_path, source)(1)


@pytest.mark.parametrize(("reference", "message"), [("mine.py", "FILE.py:NAME"), ("absent.py:f", "no file")])
def test_bad_references(reference, message):
    with pytest.raises(LonscapeError, match=message):
        read_user_function(reference, arguments=["x"])


def test_a_live_function_is_never_taken_for_an_earlier_one():
    first, second = (read_user_function(abs, arguments=["x"]) for _ in range(2))
    assert first(-2) == 2
    assert first.digest != second.digest


def test_an_edit_to_a_module_that_the_file_imports_changes_the_digest(tmp_path):
    (tmp_path / "kit").mkdir()
    (tmp_path / "main.py").write_text("def f(x):\n    from helper import g\n    return g(x)\n")
    (tmp_path / "helper.py").write_text("import os, kit.deep\n")
    digests = []
    for edited in ("kit/deep.py", "unrelated.py", "kit/deep.py"):
        (tmp_path / edited).write_text(f"scale = {len(digests)}\n")
        digests.append(read_user_function(f"{tmp_path / 'main.py'}:f", arguments=["x"]).digest)
    assert digests[0] == digests[1] != digests[2]
