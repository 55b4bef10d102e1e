import json
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import distributed
import pandas as pd
import pytest

from ingest.pipeline import carry_out
from ingest.recipes.gaussians import plan_study
from ingest.recipes.gp import plan_gp
from ingest.recipes.symbolic import plan_equations
from tests.fixtures.command import without_times

ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster:
    """A real scheduler and its workers, each a process."""

    def __init__(self, folder, workers):
        described = folder / "scheduler.json"
        shared = [*ON_LOOPBACK, "--scheduler-file", str(described)]
        self.scheduler = self._start("scheduler", "--port", "0", *shared)
        self.workers = [
            self._start("worker", "--no-nanny", "--nthreads", "1", "--name", str(number), *shared)
            for number in range(workers)
        ]
        self.client = distributed.Client(scheduler_file=str(described), timeout=120, set_as_default=False)
        if workers:
            self.client.wait_for_workers(workers, timeout=120)
        self.address = json.loads(described.read_text())["address"]

    @staticmethod
    def _start(*arguments):
        return subprocess.Popen([sys.executable, "-m", "dask", *arguments], stderr=subprocess.DEVNULL)

    def is_busy(self, number):
        workers = self.client.scheduler_info()["workers"]
        return any(
            tasks and str(workers[at]["name"]) == str(number)
            for at, tasks in self.client.processing().items()
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.client.close()
        for process in [*self.workers, self.scheduler]:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster"), workers=2) as cluster:
        yield cluster


def computed(plan, **where):
    landscapes = {}
    outcome = carry_out(
        plan, None, keep=lambda each: landscapes.update({each.properties["name"]: each}), **where
    )
    assert not outcome.failed
    return [landscapes[recipe.name] for recipe in plan.recipes]


def assert_identical(found, expected):
    for one, other in zip(found, expected, strict=True):
        assert without_times([one.properties]) == without_times([other.properties])
        for name, table in vars(other).items():
            if isinstance(table, pd.DataFrame):
                pd.testing.assert_frame_equal(getattr(one, name), table, check_exact=True)


@pytest.mark.parametrize(
    "plan",
    [
        lambda: plan_equations(["I.27.6", "I.13.4", "I.12.1"]),
        lambda: plan_equations(["I.27.6"], operators="extended", scaling="linear"),
        lambda: plan_gp(["I.27.6"], runs=6, evaluations=3000),
        lambda: plan_study(sweeps="dimension=2,3", instances=1, runs=3, evaluations=500),
    ],
    ids=["suite", "extended", "gp", "study"],
)
def test_a_cluster_gives_what_one_core_gives(cluster, plan):
    expected = computed(plan(), jobs=1)
    assert_identical(computed(plan(), scheduler=cluster.address), expected)


def test_a_worker_with_other_code_is_refused(cluster, lonscape, monkeypatch):
    monkeypatch.setattr("ingest.execution.cluster.source_digest", lambda: "older")
    finished = lonscape("ingest", "equation", "I.27.6", "--no-store", "--scheduler", cluster.address)
    assert finished.code == 1
    assert "another version of lonscape" in finished.messages


def test_a_large_landscape_survives_a_killed_worker(cluster):
    plan = plan_equations(["I.11.19"], scaling="linear", max_starts=150)
    expected = computed(plan)
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(computed, plan, scheduler=cluster.address)
        while not cluster.is_busy(0):
            assert not running.done()
            time.sleep(0.02)
        cluster.workers[0].kill()
        assert_identical(running.result(), expected)
    assert len(cluster.client.nthreads()) == 1


def test_a_lost_scheduler_is_explained(tmp_path, lonscape):
    def kill_once_it_has_work():
        while not any(empty.client.run_on_scheduler(lambda dask_scheduler: list(dask_scheduler.tasks))):
            time.sleep(0.02)
        empty.scheduler.kill()

    with Cluster(tmp_path, workers=0) as empty, ThreadPoolExecutor(1) as thread:
        thread.submit(kill_once_it_has_work)
        finished = lonscape(
            "ingest", "equation", "I.27.6", "I.12.1", "--no-store", "--scheduler", empty.address
        )
    assert finished.code == 1
    assert "no workers yet" in finished.messages
    assert "lost this work" in finished.messages


def test_an_absent_scheduler_is_explained(lonscape, monkeypatch):
    monkeypatch.setattr("ingest.execution.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        finished = lonscape("ingest", "equation", "I.27.6", "--no-store", "--scheduler", address)
    assert finished.code == 1
    assert "dask scheduler" in finished.messages
