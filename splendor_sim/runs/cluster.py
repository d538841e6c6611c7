"""Workers on a Dask cluster, which is either started here or found at a scheduler's address."""

import logging
import signal
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from multiprocessing import resource_tracker
from typing import Any

import cloudpickle
import dask.config
import distributed

import splendor_sim
from splendor_sim import engine
from splendor_sim.errors import InputError, RunError
from splendor_sim.players.external.hosting import TimeLimit
from splendor_sim.runs.progress import note
from splendor_sim.runs.supervised import ONE_THREAD, Processes

SECONDS_TO_CONNECT = 5
SECONDS_TO_ANSWER = 60
SECONDS_WITHOUT_WORKERS = 30
SECONDS_BETWEEN_HEAD_COUNTS = 1

_processes: dict[str, Processes] = {}
"""On a Dask worker: the processes in which it plays foreign code, for each pool that sent some."""


def version() -> str:
    return f"splendor-sim {splendor_sim.__version__} (engine {engine.ENGINE_VERSION})"


def _require_version(worker: str, found: str, wanted: str) -> None:
    if found != wanted:
        raise RunError(
            f"the Dask worker {worker} has {found}, and this machine has {wanted}; "
            "install the same version on both"
        )


def _run_checked(call: Callable[[], Any], wanted: str) -> Any:
    """A worker can join at any time, so each task checks the one that it lands on."""
    _require_version(distributed.get_worker().address, version(), wanted)
    return call()


def _run_apart(pool: str, time_limit: TimeLimit, task: bytes) -> Any:
    return _processes.setdefault(pool, Processes(time_limit)).run(task)


def _end_processes(pool: str) -> None:
    if processes := _processes.get(pool):
        processes.close()  # It stays listed, to refuse the tasks that are still on their way.


class ClusterPool:
    def __init__(
        self, jobs: int, scheduler: str | None, time_limit: TimeLimit | None = None
    ) -> None:
        """`time_limit` is given if the tasks run foreign code."""
        self._name, self._time_limit = uuid.uuid4().hex, time_limit
        self._address = scheduler or "on this machine"
        self._version = version()
        self._threads = 0
        self._counted = self._last_staffed = time.monotonic()
        with ExitStack() as stack:
            _quieten_dask(stack)
            self._client = stack.enter_context(self._connect(scheduler or _local(stack, jobs)))
            self._executor = self._client.get_executor(pure=False)
            self._wait_for_workers()
            self._check_versions()
            self._resources = stack.pop_all()

    @property
    def size(self) -> int:
        if time.monotonic() - self._counted > SECONDS_BETWEEN_HEAD_COUNTS:
            self._count_threads()
        return max(self._threads, 1)

    def submit(self, call: Callable[[], Any]) -> Future[Any]:
        if self._time_limit is not None:
            call = partial(_run_apart, self._name, self._time_limit, cloudpickle.dumps(call))
        try:
            future: Future[Any] = self._executor.submit(_run_checked, call, self._version)
        except Exception:
            self._require_scheduler()
            raise
        return future

    def check(self, error: BaseException | None) -> None:
        if isinstance(error, distributed.KilledWorker):
            raise RunError("one chunk was tried on several Dask workers, and each died") from error
        if isinstance(error, CancelledError):
            raise self._lost() from error
        if error is not None and not isinstance(error, InputError | RunError):
            self._require_scheduler()
            self._check_versions()
        if time.monotonic() - self._counted > SECONDS_BETWEEN_HEAD_COUNTS:
            self._count_threads()

    def abandon(self) -> None:
        """Dask drops a task when it finishes or when the client leaves, and few were sent."""

    def close(self) -> None:
        if self._time_limit is not None and self._client.status == "running":
            with suppress(OSError):
                end = partial(self._client.run, _end_processes, self._name, on_error="ignore")
                _within(SECONDS_TO_CONNECT, end)
        self._resources.close()

    def _connect(self, cluster: Any) -> Any:
        join = partial(
            distributed.Client, cluster, timeout=SECONDS_TO_CONNECT, set_as_default=False
        )
        try:
            return _within(SECONDS_TO_CONNECT + 1, join)
        except (ValueError, TypeError) as error:
            raise InputError(
                f"{self._address!r} is not a scheduler's address, such as tcp://host:8786: {error}"
            ) from error
        except (OSError, RuntimeError) as error:
            raise RunError(
                f"cannot reach the Dask scheduler {self._address} within {SECONDS_TO_CONNECT} s; "
                "check the address, and that `dask scheduler` is running there"
            ) from error

    def _wait_for_workers(self) -> None:
        self._count_threads()
        if not self._threads:
            note(f"Waiting for a worker to join the Dask scheduler {self._address}.")
        while not self._threads:
            time.sleep(0.1)
            self._count_threads()

    def _count_threads(self) -> None:
        self._require_scheduler()
        try:
            threads = _within(SECONDS_TO_ANSWER, self._client.nthreads)
        except OSError as error:
            raise self._lost() from error
        self._threads, self._counted = sum(threads.values()), time.monotonic()
        if self._threads:
            self._last_staffed = self._counted
        elif self._counted - self._last_staffed > SECONDS_WITHOUT_WORKERS:
            raise RunError(
                f"the Dask scheduler {self._address} has had no workers for "
                f"{SECONDS_WITHOUT_WORKERS} s; start some with `dask worker`"
            )

    def _check_versions(self) -> None:
        for worker, found in self._client.run(version, on_error="return").items():
            if not isinstance(found, OSError):  # A worker that has just died needs no version.
                usable = isinstance(found, str)
                _require_version(
                    worker, found if usable else "no usable splendor-sim", self._version
                )

    def _require_scheduler(self) -> None:
        if self._client.status != "running":
            raise self._lost()

    def _lost(self) -> RunError:
        return RunError(f"lost the connection to the Dask scheduler {self._address}")


def _within(seconds: float, call: Callable[[], Any]) -> Any:
    """Dask's own time limits miss a port that accepts and then says nothing, like a dashboard's."""
    answer: Future[Any] = Future()

    def ask() -> None:
        try:
            answer.set_result(call())
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    return answer.result(seconds)


def _quieten_dask(stack: ExitStack) -> None:
    """Dask logs a traceback for each failure that we report in a line."""
    for name in ("distributed", "distributed.client", "tornado", "asyncio"):
        logger = logging.getLogger(name)
        stack.callback(logger.setLevel, logger.level)
        logger.setLevel(logging.CRITICAL)


def _local(stack: ExitStack, jobs: int) -> Any:
    stack.enter_context(dask.config.set({"distributed.worker.profile.enabled": False}))
    with _interrupts_held():
        cluster = distributed.LocalCluster(
            n_workers=jobs,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.CRITICAL,
            env=ONE_THREAD,
        )
    return stack.enter_context(cluster)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Processes started in this block are deaf to Ctrl-C even while they are still importing."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # Started later, it would lift the hold.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
