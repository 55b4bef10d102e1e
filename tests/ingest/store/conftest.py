import pytest

from tests.fixtures.writer import use_small_batches


@pytest.fixture
def small_batches(monkeypatch):
    use_small_batches(monkeypatch.setattr)
