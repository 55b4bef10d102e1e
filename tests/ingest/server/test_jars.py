import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from ingest.progress import Progress
from ingest.server import jars
from ingest.server.jars import Jar, fetch_jars, pinned_jars
from search.errors import LonscapeError

CONTENT = b"the bytes of a jar" * 100
JAR = Jar(hashlib.sha256(CONTENT).hexdigest(), len(CONTENT), "org/example/one.jar")


class Repository(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.server.bodies.pop(0)
        self.send_response(200 if body else 404)
        self.send_header("Content-Length", str(len(CONTENT) if body else 0))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """A repository on loopback, which answers with each of its `bodies` in turn."""
    monkeypatch.setattr(jars, "cache_folder", lambda: tmp_path)
    with HTTPServer(("127.0.0.1", 0), Repository) as server:
        monkeypatch.setenv("LONSCAPE_MAVEN_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    ("body", "cause"), [(CONTENT[:100], "cut off"), (CONTENT[::-1], "wrong checksum"), (b"", "answered 404")]
)
def test_a_bad_download_is_never_kept_and_a_later_one_succeeds(repository, tmp_path, body, cause):
    repository.bodies = [body] * 3
    with pytest.raises(LonscapeError, match=f"{cause}.*try again"):
        fetch_jars([JAR], Progress())
    assert not list(tmp_path.rglob("*.jar*"))
    repository.bodies = [body, CONTENT]
    assert (fetch_jars([JAR], Progress()) / "one.jar").read_bytes() == CONTENT


def test_a_jar_is_fetched_once_and_again_only_if_damaged(repository):
    repository.bodies = [CONTENT, CONTENT]
    file = fetch_jars([JAR], Progress()) / "one.jar"
    fetch_jars([JAR], Progress())
    assert len(repository.bodies) == 1
    file.write_bytes(CONTENT[:-1])
    fetch_jars([JAR], Progress())
    assert file.read_bytes() == CONTENT


def test_no_network_on_first_use_names_the_remedies(repository, monkeypatch, closed_port):
    monkeypatch.setenv("LONSCAPE_MAVEN_MIRROR", f"http://127.0.0.1:{closed_port}")
    with pytest.raises(LonscapeError, match=r"needs a network.*LONSCAPE_MAVEN_MIRROR.*LONSCAPE_NEO4J_URI"):
        fetch_jars([JAR], Progress())


def test_the_pinned_jars_can_share_one_folder():
    names = [jar.name for jar in pinned_jars()]
    assert len(set(names)) == len(names) > 200
