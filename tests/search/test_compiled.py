import os
import shutil
import subprocess
import sys
from pathlib import Path

import search

SCRIPT = """
from search.compiled import announcing_compilation
from search.outer import outer
with announcing_compilation(lambda: print("compiling")):
    print(outer())
"""
KERNEL = "from search.compiled import kernel\n{imports}\n@kernel\ndef {name}():\n    return {value}\n"


def test_a_kernel_compiles_once_and_again_when_one_that_it_calls_changes(tmp_path):
    package = tmp_path / "search"
    package.mkdir()
    for name in ("__init__.py", "compiled.py"):
        shutil.copy(Path(search.__file__).with_name(name), package)
    (package / "outer.py").write_text(
        KERNEL.format(imports="from search.inner import inner", name="outer", value="inner()")
    )

    def run(value):
        (package / "inner.py").write_text(KERNEL.format(imports="", name="inner", value=value))
        return subprocess.run(
            [sys.executable, "-c", SCRIPT],
            cwd=tmp_path,
            env=os.environ | {"XDG_CACHE_HOME": str(tmp_path), "HOME": str(tmp_path)},
            capture_output=True,
            text=True,
            check=True,
        ).stdout.split()

    assert [run(1), run(1), run(22)] == [["compiling", "1"], ["1"], ["compiling", "22"]]
