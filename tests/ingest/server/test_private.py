import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from ingest.paths import cache_folder
from ingest.server.processes import has_ended
from ingest.store import open_store
from tests.fixtures.landscapes import assert_same, invented


def listening(process):
    return [tuple(each.laddr) for each in process.net_connections() if each.status == psutil.CONN_LISTEN]


def test_the_server_listens_on_one_loopback_port(shared_store):
    server = shared_store.connection.server
    server.start()
    [(host, port)] = listening(server.process())
    assert (host.removeprefix("::ffff:"), port) == ("127.0.0.1", server.port())


def test_the_server_reports_to_nobody(shared_store):
    names = ["dbms.usage_report.enabled", "server.bolt.telemetry.enabled"]
    settings = shared_store.query("SHOW SETTINGS $names YIELD value", {"names": names}, write=True)
    assert settings.rows == [["false"], ["false"]]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_only_the_owner_can_learn_the_password(shared_store, lonscape):
    server = shared_store.connection.server
    password = server.start().password
    assert len(password) == 40
    assert not (server.password_file.stat().st_mode | server.folder.stat().st_mode) & 0o077
    status = lonscape("db", "status").output
    assert str(server.password_file) in status and f"bolt://127.0.0.1:{server.port()}" in status
    assert password not in status + " ".join(server.process().cmdline()) + server.log_file.read_text()


def test_two_first_commands_share_one_server_on_conda_java_until_it_is_idle(new_server, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("JAVA_HOME", raising=False)
    monkeypatch.setenv("LONSCAPE_IDLE_MINUTES", "0.03")
    command = [sys.executable, "-m", "lonscape", "db", "start", "--json"]
    commands = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (json.loads(each.communicate()[0]) for each in commands)
    assert first == second
    with open_store():
        process = new_server.process()
        assert Path(process.exe()).is_relative_to(cache_folder().resolve())
        time.sleep(3)
        assert not has_ended(process)  # It has a client.
    while not has_ended(process):
        time.sleep(0.1)
    assert "Stopped." in new_server.log_file.read_text()


def test_a_refused_password_has_a_remedy_that_keeps_the_store(store, lonscape):
    store.save_landscape(invented("kept"))
    server = store.connection.server
    server.password_file.write_text("not the password")
    refused = lonscape("list")
    server.password_file.unlink()
    assert refused.code == 1 and f"Delete {server.password_file}" in refused.messages
    assert [each["name"] for each in lonscape("list", "--json").json] == ["kept"]
    assert_same(store.load_landscape("kept"), invented("kept"))  # A store that was open carries on too.


def test_a_recorded_process_id_that_passed_to_a_stranger_is_left_alone(new_server, lonscape):
    new_server.folder.mkdir(parents=True)
    (new_server.folder / "server.json").write_text(json.dumps({"pid": os.getpid(), "ready": os.getpid()}))
    assert lonscape("db", "status", "--json").json[0]["running"] is False
    assert "was not running" in lonscape("db", "stop").messages


def test_a_chosen_port_that_is_taken_names_the_remedy(new_server, lonscape, monkeypatch, closed_port):
    monkeypatch.setenv("LONSCAPE_PORT", str(closed_port))
    finished = lonscape("list")
    assert finished.code == 1 and f"Port {closed_port} is taken" in finished.messages
    assert "set LONSCAPE_PORT" in finished.messages


def test_the_last_port_is_given_up_if_another_program_took_it(new_server, closed_port):
    new_server.folder.mkdir(parents=True)
    (new_server.folder / "server.json").write_text(json.dumps({"port": closed_port}))
    assert new_server._choose_port() not in {0, closed_port}


def test_a_full_disk_names_the_remedy(new_server, lonscape, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**6))
    finished = lonscape("list")
    assert finished.code == 1 and "is full" in finished.messages and "Free some space" in finished.messages


@pytest.mark.parametrize("variable", ["LONSCAPE_PORT", "LONSCAPE_IDLE_MINUTES", "LONSCAPE_MEMORY_GB"])
def test_a_setting_that_is_no_number_starts_nothing(new_server, lonscape, monkeypatch, variable):
    monkeypatch.setenv(variable, "lots")
    assert f"{variable} is 'lots'" in lonscape("list").messages
    assert new_server.process() is None
