"""Sets joblib up for a Dask cluster, which is started here or found at a scheduler's address."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, closing, suppress
from functools import partial
from typing import Any

import cloudpickle
import dask.config
import distributed
import joblib
from joblib._dask import DaskDistributedBackend

from splendor_sim.engine import ENGINE_VERSION
from splendor_sim.errors import InputError, RunError
from splendor_sim.players.external.hosting import TimeLimit
from splendor_sim.progress import note
from splendor_sim.runs.backends import interrupts_held, jobs_of
from splendor_sim.runs.supervised import ONE_THREAD, Supervisor
from splendor_sim.runs.tasks import Answer, Call, attempt
from splendor_sim.version import __version__

SECONDS_TO_CONNECT = 5
SECONDS_TO_ANSWER = 60
SECONDS_WITHOUT_WORKERS = 30
SECONDS_BETWEEN_HEAD_COUNTS = 1

_supervisors: dict[str, Supervisor] = {}
"""On a Dask worker: a supervisor for each command that has sent it foreign code."""


def version() -> str:
    return f"splendor-sim {__version__} (engine {ENGINE_VERSION})"


def _require_version(worker: str, found: str, wanted: str) -> None:
    if found != wanted:
        raise RunError(
            f"the Dask worker {worker} has {found}, and this machine has {wanted}; "
            "install the same version on both"
        )


def _answer_on_worker(
    wanted: str, command: str, time_limit: TimeLimit | None, call: bytes
) -> Answer:
    """Runs one task on a Dask worker.

    Workers can join at any time, so each task first checks the version there.
    """
    _require_version(distributed.get_worker().address, version(), wanted)
    if time_limit is None:
        return attempt(cloudpickle.loads(call)).for_another_process()
    return _supervisors.setdefault(command, Supervisor(time_limit)).answer_pickled(call)


def _end_supervisor(command: str) -> None:
    if supervisor := _supervisors.get(command):
        supervisor.close()  # It stays listed, to refuse the tasks that are still on their way.


class _DaskBackend(DaskDistributedBackend):  # type: ignore[misc]
    """joblib's Dask backend, with two corrections.

    With one thread in the cluster, it would play on this machine. And it would wait for ever
    for a task that Dask has given up.
    """

    def __init__(self, client: Any, size: int, fail: Callable[[BaseException], None]) -> None:
        super().__init__(client=client)
        self._size, self._fail = size, fail

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(self._size, 2)

    def submit(self, func: Any, callback: Any = None) -> Future[Any]:
        def inspect(done: Future[Any]) -> None:
            if isinstance(outcome := done.exception() or done.result(), BaseException):
                self._fail(outcome)

        future: Future[Any] = super().submit(func, callback)
        future.add_done_callback(inspect)
        return future


class Cluster:
    def __init__(self, jobs: int, scheduler: str | None, time_limit: TimeLimit | None) -> None:
        """Connects to a cluster, or starts one. Give `time_limit` if the tasks run foreign code."""
        self._name, self._time_limit = uuid.uuid4().hex, time_limit
        self._address = scheduler or "on this machine"
        self._last_staffed, self.size = time.monotonic(), 1
        with ExitStack() as stack:
            _quieten_dask(stack)
            self._client = stack.enter_context(self._connect(scheduler or _local(stack, jobs)))
            self._wait_for_workers()
            self._check_versions()
            self._resources = stack.pop_all()

    def run(self, calls: Iterator[Call], count: int) -> Generator[Answer, None, None]:
        failures: list[BaseException] = []
        finished = threading.Event()

        def fail(error: BaseException) -> None:
            failures.append(error)
            parallel.timeout = 0  # Ends joblib's wait.

        def watch() -> None:
            try:
                while not finished.wait(SECONDS_BETWEEN_HEAD_COUNTS):
                    self._count_threads()
            except RunError as error:
                fail(error)

        self._require_scheduler()
        self._last_staffed = time.monotonic()
        backend = _DaskBackend(self._client, self.size, fail)
        parallel = joblib.Parallel(backend=backend, return_as="generator", batch_size=1)
        send = partial(partial, _answer_on_worker, version(), self._name, self._time_limit)
        threading.Thread(target=watch, daemon=True).start()
        try:
            with closing(parallel(jobs_of(map(send, map(cloudpickle.dumps, calls))))) as answers:
                yield from answers
        except Exception as error:
            raise self._explained(failures[0] if failures else error) from error
        finally:
            finished.set()

    def close(self) -> None:
        if self._time_limit is not None and self._client.status == "running":
            with suppress(OSError):
                end = partial(self._client.run, _end_supervisor, self._name, on_error="ignore")
                _within(SECONDS_TO_CONNECT, end)
        self._resources.close()

    def _explained(self, error: BaseException) -> BaseException:
        """The error to report for a failure of the cluster itself."""
        if isinstance(error, distributed.KilledWorker):
            return RunError("one chunk was tried on several Dask workers, and each died")
        if isinstance(error, CancelledError):
            return self._lost()
        if not isinstance(error, RunError):
            self._require_scheduler()
            self._check_versions()
        return error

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
        if not self._count_threads():
            note(f"Waiting for a worker to join the Dask scheduler {self._address}.")
            while not self._count_threads():
                time.sleep(0.1)

    def _count_threads(self) -> int:
        """Updates `size`. Raises RunError if the scheduler is lost, or long without workers."""
        self._require_scheduler()
        try:
            threads: int = sum(_within(SECONDS_TO_ANSWER, self._client.nthreads).values())
        except Exception as error:
            raise self._lost() from error
        if threads:
            self.size, self._last_staffed = threads, time.monotonic()
        elif time.monotonic() - self._last_staffed > SECONDS_WITHOUT_WORKERS:
            raise RunError(
                f"the Dask scheduler {self._address} has had no workers for "
                f"{SECONDS_WITHOUT_WORKERS} s; start some with `dask worker`"
            )
        return threads

    def _check_versions(self) -> None:
        for worker, found in self._client.run(version, on_error="return").items():
            if not isinstance(found, OSError):  # A worker that has just died needs no version.
                usable = isinstance(found, str)
                _require_version(worker, found if usable else "no usable splendor-sim", version())

    def _require_scheduler(self) -> None:
        if self._client.status != "running":
            raise self._lost()

    def _lost(self) -> RunError:
        return RunError(f"lost the connection to the Dask scheduler {self._address}")


def _within(seconds: float, call: Callable[[], Any]) -> Any:
    """Makes a call with a time limit. Dask's own limits miss a port that accepts and is mute."""
    answer: Future[Any] = Future()

    def ask() -> None:
        try:
            answer.set_result(call())
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    return answer.result(seconds)


def _quieten_dask(stack: ExitStack) -> None:
    """Stops Dask from logging a traceback for each failure that we report in a line."""
    for name in ("distributed", "distributed.client", "tornado", "asyncio"):
        logger = logging.getLogger(name)
        stack.callback(logger.setLevel, logger.level)
        logger.setLevel(logging.CRITICAL)


def _local(stack: ExitStack, jobs: int) -> Any:
    stack.enter_context(dask.config.set({"distributed.worker.profile.enabled": False}))
    with interrupts_held():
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
