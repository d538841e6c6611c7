"""A real Dask scheduler and workers, on loopback."""

import json
import os
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import distributed
import pytest

import splendor_sim
from splendor_sim.players.master.defaults import SHIPPED
from splendor_sim.runs.workers import workers
from tests.processes import PATIENCE, contents, parts, python, wait_until

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


class Cluster:
    def __init__(self, stack, folder):
        self.stack, self.folder = stack, folder
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", 0, "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_bytes().endswith(b"}"))
        self.address = json.loads(file.read_bytes())["address"]
        self.client = stack.enter_context(distributed.Client(self.address, set_as_default=False))

    def add_workers(self, count, *options):
        wanted = len(self.client.nthreads()) + count
        options = (self.address, "--no-nanny", "--nthreads", 1, *options)
        started = [self._start("worker", *options) for _ in range(count)]
        self.client.wait_for_workers(wanted, PATIENCE)
        return started

    def _start(self, role, *options):
        arguments = ("-m", f"distributed.cli.dask_{role}", *LOOPBACK, *options)
        return self.stack.enter_context(python(*arguments, cwd=self.folder, **QUIET))


@pytest.fixture
def cluster(tmp_path_factory):
    with ExitStack() as stack:
        yield Cluster(stack, tmp_path_factory.mktemp("cluster"))


def test_a_worker_killed_in_mid_run_costs_no_rows(cluster, tmp_path, monkeypatch, small_parts):
    monkeypatch.chdir(tmp_path)  # The workers are elsewhere, and cannot see this file.
    (tmp_path / "mine.toml").write_text('[[rule]]\ndo = "buy"\nbest = "points"\n', "utf-8")
    arguments = (["mine.toml", "greedy"], 20_000)
    splendor_sim.simulate(*arguments, out="local")
    victim, _ = cluster.add_workers(2)
    with ThreadPoolExecutor() as background:
        run = background.submit(
            splendor_sim.simulate, *arguments, out="remote", scheduler=cluster.address
        )
        wait_until(lambda: len(parts(tmp_path / "remote")) >= 10 or run.done())
        victim.kill()
        assert not run.done()
        assert run.result(PATIENCE).complete
    assert contents(tmp_path / "remote") == contents(tmp_path / "local")
    assert [path.name for path in cluster.folder.iterdir()] == ["scheduler.json"]


def test_one_worker_does_the_work_and_a_task_that_kills_each_is_an_error(cluster):
    [worker] = cluster.add_workers(1)
    with workers(scheduler=cluster.address) as pool:
        assert set(pool.map(lambda _: os.getpid(), range(20))) == {worker.pid}
        cluster.client.run_on_scheduler(
            lambda dask_scheduler: setattr(dask_scheduler, "allowed_failures", 0)
        )
        with pytest.raises(splendor_sim.RunError, match="each died"):
            list(pool.map(os._exit, [1]))


def test_weights_travel_to_the_workers(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SHIPPED / "splendor-2.npz", "mine.npz")
    arguments = (["mine.npz:think=5", "master"], 20)
    splendor_sim.simulate(*arguments, out="local")
    cluster.add_workers(1)
    splendor_sim.simulate(*arguments, out="remote", scheduler=cluster.address)
    assert contents(tmp_path / "remote") == contents(tmp_path / "local")


def test_workers_of_another_version_and_a_lost_cluster_are_errors(
    cluster, cli, tmp_path, monkeypatch
):
    other_version = ("--preload", "import splendor_sim.engine as e; e.ENGINE_VERSION = 999")
    [first] = cluster.add_workers(1)
    with workers(scheduler=cluster.address) as pool:
        assert list(pool.map(abs, [-1])) == [1]
        first.kill()
        first.wait()
        wait_until(lambda: not cluster.client.nthreads())
        [late] = cluster.add_workers(1, *other_version)
        with pytest.raises(splendor_sim.RunError, match="engine 999"):
            list(pool.map(abs, [-1]))

        out = tmp_path / "run"
        refused = cli("simulate", "greedy", "random", "-o", out, "--scheduler", cluster.address)
        assert refused.exit_code == 1 and "engine 999" in refused.stderr and not out.exists()

        late.kill()
        late.wait()
        with monkeypatch.context() as patch:
            patch.setattr("splendor_sim.runs.cluster.SECONDS_WITHOUT_WORKERS", 1)
            with pytest.raises(splendor_sim.RunError, match="has had no workers"):
                list(pool.map(abs, [-1]))

        cluster.client.close()
        cluster.scheduler.kill()
        with pytest.raises(splendor_sim.RunError, match="lost the connection"):
            list(pool.map(abs, [-1]))


@pytest.mark.parametrize("listening", [False, True])
def test_an_unreachable_scheduler_is_one_line(cli, tmp_path, monkeypatch, listening):
    monkeypatch.setattr("splendor_sim.runs.cluster.SECONDS_TO_CONNECT", 0.5)
    with socket.socket() as mute:
        mute.bind(("127.0.0.1", 0))
        if listening:
            mute.listen()
        address = f"tcp://127.0.0.1:{mute.getsockname()[1]}"
        failed = cli("simulate", "greedy", "random", "-o", tmp_path / "a", "--scheduler", address)
    assert (failed.exit_code, failed.stderr.count("\n")) == (1, 1)
    assert f"cannot reach the Dask scheduler {address}" in failed.stderr
    assert not (tmp_path / "a").exists()


def test_a_malformed_address_is_bad_input(cli):
    refused = cli("simulate", "greedy", "random", "--scheduler", "tcp://127.0.0.1:port")
    assert refused.exit_code == 2 and "not a scheduler's address" in refused.stderr


def test_without_an_address_a_local_cluster_starts(cli, tmp_path, small_parts):
    play = ("simulate", "greedy", "random", "-n", 1000, "-j", 1)
    assert cli(*play, "-o", tmp_path / "dask", "--backend", "dask").exit_code == 0
    cli(*play, "-o", tmp_path / "threads")
    assert contents(tmp_path / "dask") == contents(tmp_path / "threads")
