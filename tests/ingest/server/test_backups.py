import pytest

from ingest.server.private import PrivateServer
from ingest.store import open_store
from tests.fixtures.landscapes import assert_same, invented


def test_a_backup_round_trips_and_a_restore_overwrites_only_when_asked(store, lonscape, tmp_path):
    landscape, file = invented("saved", runs=3, rows=5), tmp_path / "my store.dump"
    store.save_landscape(landscape)
    assert lonscape("db", "backup", file).code == 0
    assert "Add --replace" in lonscape("db", "backup", file).messages
    store.delete("saved")
    store.save_landscape(invented("later"))

    refused = lonscape("db", "restore", file)
    assert refused.code == 1 and "is not empty. Add --replace" in refused.messages
    (tmp_path / "cut.dump").write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    damaged = lonscape("db", "restore", tmp_path / "cut.dump", "--replace")
    assert damaged.code == 1 and "The store is unchanged" in damaged.messages
    assert [each["name"] for each in store.list_landscapes()] == ["later"]

    assert "Landscapes: 1." in lonscape("db", "restore", file, "--replace").messages
    with open_store() as restored:
        assert [each["name"] for each in restored.list_landscapes()] == ["saved"]
        assert_same(restored.load_landscape("saved"), landscape)


def test_a_restore_that_was_killed_is_undone_at_the_next_start(new_server, monkeypatch):
    for folder in (new_server.data, new_server.data_before_restore):
        folder.mkdir(parents=True)
        (folder / "origin").write_text(folder.name)
    monkeypatch.setattr(PrivateServer, "_launch", lambda *_: pytest.fail("reached the launch"))
    with pytest.raises(pytest.fail.Exception):
        new_server.start()
    assert (new_server.data / "origin").read_text() == "data-before-restore"
    assert not new_server.data_before_restore.exists()


def test_there_must_be_something_to_back_up_or_restore(new_server, lonscape, tmp_path):
    assert "There is no store" in lonscape("db", "backup", tmp_path / "a.dump").messages
    assert "There is no file" in lonscape("db", "restore", tmp_path / "a.dump").messages
