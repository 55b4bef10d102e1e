import socket

import pytest

from ingest.server.private import PrivateServer


@pytest.fixture
def closed_port():
    """A port of our own on loopback, which is taken and refuses every connection."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@pytest.fixture
def new_server(tmp_path, monkeypatch):
    """The server of an unused home, not yet started, which commands now use."""
    monkeypatch.setenv("LONSCAPE_HOME", str(tmp_path / "Zoë's home"))
    server = PrivateServer()
    yield server
    server.stop()
