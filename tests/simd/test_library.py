"""Compiling, and keeping what was compiled."""

import os
import platform
import subprocess
import sys

import pytest

from splendor_sim.simd import kernels, library
from splendor_sim.simd.processor import CPU_VARIABLE

HOOKS, ENTRIES = "splendor_sim.games.splendor.turn", "splendor_sim.engine.loop"
PLAY = """
import hashlib, sys
from tests.playing import busy, play, rule_list
fractions = rule_list('[[rule]]\\ndo = "buy"\\nbest = "points / (price + 0.3) + 0.07 * demand"')
turns = play("splendor", [busy("splendor"), fractions, "random"], 40).log.turns
print(hashlib.sha256(b"".join(column.tobytes() for column in turns.values())).hexdigest())
assert "numba" not in sys.modules
"""


def test_the_fingerprint_covers_every_kernel_and_not_the_other_game():
    import splendor_sim.engine.loop
    import splendor_sim.games.splendor.turn  # noqa: F401

    covered = set(library._sources([HOOKS, ENTRIES]))
    modules = {function.__module__ for function in kernels.INLINED}
    assert {module for module in modules if ".duel." not in module} <= covered
    assert "splendor_sim.games.splendor.state" in covered
    assert not any(".duel." in module for module in covered)


@pytest.fixture
def builds(monkeypatch):
    made = []
    monkeypatch.setattr(library, "_build", lambda *_: made.append(1) or b"machine code")
    return made


def test_an_engine_is_built_once_and_the_wait_is_announced(tmp_path, builds, capsys):
    path = tmp_path / "new" / "engine.bin"
    assert library._build_and_keep(path, HOOKS, ENTRIES, "Splendor") == b"machine code"
    assert "Compiling the Splendor engine" in capsys.readouterr().err
    assert library._read(path) == b"machine code"
    assert builds == [1]


def test_a_damaged_engine_is_never_loaded(tmp_path, builds):
    path = tmp_path / "engine.bin"
    library._build_and_keep(path, HOOKS, ENTRIES, "Splendor")
    path.write_bytes(path.read_bytes()[:-1])
    assert library._read(path) is None


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path, builds, capsys):
    (tmp_path / "file").write_bytes(b"")
    path = tmp_path / "file" / "engine.bin"
    assert library._build_and_keep(path, HOOKS, ENTRIES, "Splendor") == b"machine code"
    assert library.CACHE_VARIABLE in capsys.readouterr().err


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="needs an x86 processor")
def test_the_oldest_processor_plays_the_same_games(request):
    def digest(**variables):
        done = subprocess.run(
            [sys.executable, "-c", PLAY],
            cwd=request.config.rootpath,
            env=os.environ | variables,
            capture_output=True,
            text=True,
            check=True,
        )
        return done.stdout.strip()

    assert len(digest()) == 64
    assert digest(**{CPU_VARIABLE: "x86-64"}) == digest()
