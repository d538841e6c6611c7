import atexit
import os
import signal
import threading
import time
from contextlib import closing

import pytest

from splendor_sim.errors import InputError, RunError
from splendor_sim.players.external.hosting import NO_TIME_LIMIT
from splendor_sim.runs.backends import Threads
from splendor_sim.runs.workers import Workers, tick, workers
from tests.processes import finish, python


def test_results_come_in_task_order_though_later_tasks_finish_first():
    def slow_first(number):
        time.sleep(0.05 if number == 0 else 0)
        return number * number

    with workers(3) as pool:
        assert list(pool.map(slow_first, range(50))) == [n * n for n in range(50)]
        assert list(pool.map(slow_first, [])) == []
        assert list(pool.map(slow_first, [3])) == [9]


def test_tasks_are_taken_only_a_little_ahead_of_a_slow_reader():
    started = []
    with workers(2) as pool:
        for number, _ in enumerate(pool.map(started.append, range(40))):
            time.sleep(0.005)
            assert len(started) <= number + 12
    assert sorted(started) == list(range(40))


def test_the_first_error_in_task_order_is_raised_after_the_results_before_it():
    def fail(number):
        time.sleep(0.1 if number == 2 else 0)
        if number >= 2:
            raise RunError(f"task {number}")
        return number

    seen = []
    with workers(2) as pool, pytest.raises(RunError, match="task 2"):
        seen.extend(pool.map(fail, range(9)))
    assert seen == [0, 1]


def test_an_abandoned_task_is_stopped_at_its_next_tick(recwarn):
    running, stopped = threading.Event(), threading.Event()

    def endless(number):
        if number == 0:
            return running.wait(30)
        try:
            running.set()
            while True:
                tick()
                time.sleep(0.01)
        finally:
            stopped.set()

    with workers(2) as pool:
        assert next(pool.map(endless, range(100)))
        assert list(pool.map(abs, [-1, -2])) == [1, 2]
    assert stopped.wait(30)
    assert not recwarn


def test_processes_run_the_tasks_and_a_dead_one_is_an_error():
    with workers(2, "processes") as pool:
        assert os.getpid() not in set(pool.map(lambda _: os.getpid(), range(4)))
        with pytest.raises(RunError, match="worker process died"):
            list(pool.map(lambda _: os._exit(3), range(4)))


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_worker_killed_while_it_sends_a_long_result_does_not_hang_the_run():
    class Fatal:
        def __reduce__(self):
            os.kill(os.getpid(), signal.SIGKILL)

    with pytest.raises(RunError, match="worker process died"), workers(2, "processes") as pool:
        list(pool.map(lambda _: [bytes(2**20), Fatal()], [0]))


def test_a_users_file_cannot_shadow_a_module_in_the_workers(tmp_path):
    (tmp_path / "random.py").write_text("raise SystemExit", "utf-8")
    script = (
        "from splendor_sim.runs.workers import workers\n"
        "with workers(2, 'processes') as pool: print(*pool.map(abs, [-1, -2]))"
    )
    with python("-P", "-c", script, cwd=tmp_path) as process:
        assert finish(process) == (0, "1 2\n", "")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"backend": "thread"}, "did you mean 'threads'"),
        ({"backend": "threads", "scheduler": "127.0.0.1:1"}, "needs the dask backend"),
        ({"jobs": 0}, "from 1 to 1024"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(InputError, match=message), workers(**options):
        pass


def test_a_worker_that_finished_well_ends_by_itself(tmp_path):
    def register_farewell(path):
        atexit.register(path.touch)

    with workers(1, time_limit=NO_TIME_LIMIT) as pool:
        list(pool.map(register_farewell, [tmp_path / "ended"]))
    assert (tmp_path / "ended").exists()


@pytest.mark.parametrize("options", [{"backend": "processes"}, {"time_limit": NO_TIME_LIMIT}])
def test_an_error_in_a_process_keeps_its_type_and_its_place(options):
    with pytest.raises(ZeroDivisionError) as raised, workers(2, **options) as pool:
        list(pool.map(lambda number: 1 / number, [1, 0]))
    assert "in <lambda>" in raised.value.__notes__[0]


def test_more_tasks_are_sent_once_a_pool_has_grown():
    threads, together = Threads(8), threading.Barrier(8, timeout=30)
    threads.size = 1

    def meet(number):
        if number >= 16:
            together.wait()
        return number

    with closing(Workers(threads)) as pool:
        for number, result in zip(range(32), pool.map(meet, range(32)), strict=True):
            assert result == number
            threads.size = 8
