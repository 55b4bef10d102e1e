import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

# No test may reach the store of whoever runs it.
for variable in [name for name in os.environ if name.startswith("LONSCAPE_NEO4J_")]:
    del os.environ[variable]
_home = tempfile.TemporaryDirectory(prefix="lonscape-tests-", ignore_cleanup_errors=True)
os.environ["LONSCAPE_HOME"] = _home.name

pytest_plugins = [
    "tests.fixtures.store",
    "tests.fixtures.browser",
    "tests.fixtures.command",
    "tests.fixtures.library",
]


@pytest.fixture(scope="session")
def reference():
    """Expected results, computed independently of the product."""
    return Path(__file__).parent / "reference"


@pytest.fixture(scope="session")
def public_data():
    """Other people's data, which the repository does not hold."""
    folder = Path(os.environ.get("LONSCAPE_PUBLIC_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("set LONSCAPE_PUBLIC_DATA to a folder with the public data")
    return folder
