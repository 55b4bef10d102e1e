"""The shared server stands in for the user's own: commands reach it through the settings alone."""

import pytest

from tests.fixtures.landscapes import invented


@pytest.fixture
def external(store, new_server, monkeypatch):
    address = store.connection.server.start()
    for setting in ("uri", "user", "password", "database"):
        monkeypatch.setenv(f"LONSCAPE_NEO4J_{setting.upper()}", getattr(address, setting))
    return address


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_commands_use_the_named_server_and_start_none(
    external, store, new_server, lonscape, monkeypatch, scheme
):
    monkeypatch.setenv("LONSCAPE_NEO4J_URI", external.uri.replace("bolt", scheme))
    store.save_landscape(invented("there"))
    assert [each["name"] for each in lonscape("list", "--json").json] == ["there"]
    assert lonscape("delete", "there").code == 0
    assert store.list_landscapes() == []
    assert not new_server.folder.exists()


@pytest.mark.parametrize(
    ("setting", "value", "remedy"),
    [
        ("PASSWORD", "a wrong one", "Check LONSCAPE_NEO4J_USER and LONSCAPE_NEO4J_PASSWORD"),
        ("DATABASE", "absent", "Check LONSCAPE_NEO4J_DATABASE"),
        ("URI", "bolt://127.0.0.1:{port}", "cannot be reached. Start it"),
        ("URI", "http://127.0.0.1:{port}", "Write it like bolt://"),
        ("URI", "127.0.0.1:{port}", "Write it like bolt://"),
        ("URI", "bolt://neo4j:a wrong one@127.0.0.1:{port}", "must hold no user or password"),
    ],
)
def test_a_wrong_setting_names_the_remedy(
    external, lonscape, monkeypatch, closed_port, setting, value, remedy
):
    monkeypatch.setenv(f"LONSCAPE_NEO4J_{setting}", value.format(port=closed_port))
    finished = lonscape("list")
    assert finished.code == 1 and remedy in finished.messages
    assert "a wrong one" not in finished.messages and external.password not in finished.messages


def test_db_reports_on_that_server_but_does_not_control_it(external, lonscape):
    assert lonscape("db", "status", "--json").json[0]["uri"] == external.uri
    assert "does not control" in lonscape("db", "stop").messages
