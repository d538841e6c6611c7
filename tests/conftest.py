import io
import json
import os
from contextlib import redirect_stderr, redirect_stdout
from typing import NamedTuple
from unittest import mock

import pytest

from splendor_sim.cli.main import run

pytest.register_assert_rewrite("tests.playing")
# Where `master` must train itself for a variant, it would otherwise take a minute or two.
os.environ["SPLENDOR_SIM_TRAINING_GAMES"] = "64"


class Finished(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str

    def json(self):
        assert self.exit_code == 0, self.stderr
        return json.loads(self.stdout)


@pytest.fixture(scope="session")
def cli():
    """Runs a command line in this process: `exit_code, stdout, stderr = cli("report", path)`."""

    def run_command(*arguments):
        streams = [io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2)]
        with redirect_stdout(streams[0]), redirect_stderr(streams[1]), mock.patch.dict(os.environ):
            exit_code = run([str(argument) for argument in arguments])
        return Finished(exit_code, *(stream.buffer.getvalue().decode() for stream in streams))

    return run_command


@pytest.fixture
def small_parts(monkeypatch):
    """New runs get parts of 400 rows, so that a short run has many."""
    import splendor_sim.runs.manifest  # noqa: F401 (it must read the true limit first)

    monkeypatch.setattr("splendor_sim.runs.manifest.ROWS_PER_PART", 400)
