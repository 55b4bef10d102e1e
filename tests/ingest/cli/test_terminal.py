import json
import time

import numpy as np

from ingest.cli.terminal import print_json, print_table, terminal_progress


def test_a_log_file_gets_progress_as_plain_lines(capsys, monkeypatch):
    monkeypatch.setattr("ingest.cli.terminal._LOG_SECONDS", 0.01)
    with terminal_progress() as progress, progress.task("Landscapes", 4) as task:
        task.done = 1
        while "Landscapes: 25%" not in (printed := capsys.readouterr()).err:
            time.sleep(0.01)
    assert not printed.out


def test_json_has_no_nan_or_infinity(capsys):
    print_json([{"error": np.inf, "curve": np.array([1.0, np.nan])}, {}])
    assert json.loads(capsys.readouterr().out) == [{"error": None, "curve": [1.0, None]}, {}]


def test_text_in_a_table_cannot_steer_the_terminal(capsys):
    print_table(["name"], [["[red]mass [kg] :smile:\x1b[2J"]])
    assert "[red]mass [kg] :smile:\ufffd[2J" in capsys.readouterr().out
