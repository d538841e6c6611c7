import errno
import os

import pytest

from splendor_sim.errors import RunError
from splendor_sim.files.saving import save_bytes, save_text
from tests.processes import posix_only


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def pieces():
        yield b"new"
        raise OSError(errno.ENOSPC, "the disk is full")

    save_text(tmp_path / "a.txt", "old")
    with pytest.raises(RunError, match="the disk is full"):
        save_bytes(tmp_path / "a.txt", pieces())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


@posix_only
def test_a_pipe_stays_a_pipe(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        save_text(pipe, "words")
        assert reader.read() == b"words"
    assert pipe.is_fifo()
