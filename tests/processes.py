"""Real processes, and the rows that they leave behind."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import polars as pl
import psutil
import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
PATIENCE = 120


@contextmanager
def python(*arguments, **options):
    """A Python process in a group of its own. It and its children end with the block."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    command = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(command, start_new_session=True, **pipes | options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                for member in family(process):
                    with suppress(psutil.NoSuchProcess):
                        member.kill()


def command(*arguments, **options):
    return python("-m", "splendor_sim", *arguments, **options)


def family(process):
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def finish(process):
    stdout, stderr = process.communicate(timeout=PATIENCE)
    return process.returncode, stdout, stderr


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.005)
    return result


def parts(folder):
    return sorted((folder / "results").glob("*.parquet"))


def rows(folder):
    return pl.read_parquet(parts(folder), glob=False).sort("game", "seat")


def contents(folder):
    """Every file of a folder with its bytes, but for the lock."""
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
