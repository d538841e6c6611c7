"""A disk without `flock`, as some network and container mounts are."""

import errno
import os

import pytest

import splendor_sim
from splendor_sim.runs.folder import locked
from splendor_sim.simd import library
from tests.processes import finish, python

fcntl = pytest.importorskip("fcntl")

DIES_HOLDING_IT = """
import errno, fcntl, os, pathlib, sys
from splendor_sim.files.locking import file_lock

def flock(*arguments):
    raise OSError(errno.ENOLCK, "no locks")

fcntl.flock = flock
with file_lock(pathlib.Path(sys.argv[1], ".lock")):
    os._exit(0)
"""


@pytest.fixture(params=["ENOSYS", "ENOLCK", "EOPNOTSUPP"])
def no_flock(request, monkeypatch):
    def flock(*arguments):
        number = getattr(errno, request.param)
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(fcntl, "flock", flock)


def test_a_run_plays_keeps_others_out_and_survives_a_kill(no_flock, tmp_path, recwarn):
    def play(games):
        return splendor_sim.simulate(["greedy", "random"], games, out=tmp_path).games

    with python("-c", DIES_HOLDING_IT, tmp_path) as process:
        assert finish(process)[0] == 0
    assert (tmp_path / ".lock.held").exists() and play(2) == 2
    with locked(tmp_path), pytest.raises(splendor_sim.InputError, match=r"in use.*\.lock\.held"):
        play(4)
    assert play(4) == 4 and not recwarn


def test_an_engine_is_compiled_and_kept(no_flock, tmp_path, monkeypatch):
    monkeypatch.setattr(library, "_build", lambda modules: b"code")
    (tmp_path / "engine.lock").touch()
    assert library._build_and_keep(tmp_path / "engine.bin", ()) == b"code"
    assert {path.name for path in tmp_path.iterdir()} == {"engine.bin", "engine.lock"}
