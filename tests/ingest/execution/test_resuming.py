import os
import signal
import subprocess
import sys
import time

import pytest

from ingest.pipeline import carry_out
from ingest.plan import Plan, Recipe
from ingest.progress import Cancelled
from tests.fixtures.command import without_times
from tests.fixtures.landscapes import invented

LARGE = ["ingest", "equation", "I.11.19", "--scaling", "none", "--max-starts", "150", "--no-store", "--json"]
EAGER = """
import ingest.execution.workers, lonscape.command
ingest.execution.workers._CHECKPOINT_AFTER_SECONDS = 0
lonscape.command.main()
"""


@pytest.fixture
def checkpoints(tmp_path, monkeypatch):
    monkeypatch.setenv("LONSCAPE_HOME", str(tmp_path))
    monkeypatch.setattr("ingest.execution.workers._CHECKPOINT_AFTER_SECONDS", 0)
    return lambda: sorted(tmp_path.glob("checkpoints/*/*-*-*"))


def squares(*, stop_at=None, seed=0):
    """Square six numbers as pieces of work. Return those that were computed, and their sum."""
    computed = []

    def square(number):
        if number == stop_at:
            raise Cancelled
        computed.append(number)
        return number**2

    def compute(workers):
        landscape = invented("squares")
        landscape.properties["sum"] = sum(workers.map(square, range(3))) + sum(workers.map(square, [3, 4, 5]))
        return landscape

    outcome = carry_out(Plan([Recipe("squares", {"seed": seed}, compute)]), None, jobs=1)
    return computed, outcome.landscapes[0]["sum"]


def test_only_unfinished_and_damaged_pieces_are_computed_again(checkpoints):
    with pytest.raises(Cancelled):
        squares(stop_at=4)
    damaged = checkpoints()[1]
    damaged.write_bytes(damaged.read_bytes()[:-2])
    assert squares() == ([1, 4, 5], 55)
    assert not checkpoints()


def test_other_settings_share_no_checkpoint(checkpoints):
    with pytest.raises(Cancelled):
        squares(stop_at=4)
    assert squares(seed=1) == ([0, 1, 2, 3, 4, 5], 55)
    assert len(checkpoints()) == 4


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_command_carries_on_to_the_same_result(checkpoints, lonscape, stop):
    expected = without_times(lonscape(*LARGE).json)
    with subprocess.Popen(
        [sys.executable, "-c", EAGER, *LARGE],
        stderr=subprocess.PIPE,
        text=True,
        # A job that a shell put in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not checkpoints() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0

    resumed = lonscape(*LARGE)
    assert "Resuming" in resumed.messages
    assert without_times(resumed.json) == expected


def test_a_worker_process_that_dies_is_explained():
    def compute(workers):
        return list(workers.map(os._exit, [1], holds_gil=True))

    outcome = carry_out(Plan([Recipe("fatal", {}, compute)]), None, jobs=2)
    assert "fewer --jobs" in outcome.failed["fatal"]
