"""Compiling, and keeping what was compiled."""

import os
import platform
import subprocess
import sys
import threading

import pytest

from splendor_sim.errors import RunError
from splendor_sim.players.registry import compile_for
from splendor_sim.simd import library
from splendor_sim.simd.processor import CPU_VARIABLE, Processor
from splendor_sim.variants.variant import make_variant
from tests.playing import loaded

MODULES = "splendor_sim.engine.loop", "splendor_sim.games.splendor.turn"
PLAY = """
import hashlib, sys
from splendor_sim.players.rule_list.interpreter import native
from tests.playing import busy, play, rule_list
native.GAMES_THAT_REPAY_COMPILING = 200  # Half way through the seatings.
fractions = rule_list('[[rule]]\\ndo = "buy"\\nbest = "points / (price + 0.3) + 0.07 * demand"')
turns = play("splendor", [busy("splendor"), fractions, "random"], 40).log.turns
print(hashlib.sha256(b"".join(column.tobytes() for column in turns.values())).hexdigest())
assert "numba" not in sys.modules
"""


def test_the_fingerprint_covers_every_kernel_and_no_other_game_or_player():
    listing = f"""
import {", ".join(MODULES)}
from splendor_sim.simd import kernels
print(*{{function.__module__ for function in kernels.INLINED}})"""
    modules = subprocess.check_output([sys.executable, "-c", listing], text=True).split()
    covered = set(library._sources(list(MODULES))[0])
    assert {"splendor_sim.games.splendor.state", *modules} <= covered
    assert not any(".duel." in module or ".players." in module for module in covered)


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("importlib.metadata.version", lambda package: "0.1"),
        ("llvmlite.__version__", "0.1"),
        ("splendor_sim.variants.limits.MAX_RESERVED", 9),
        ("llvmlite.binding.get_process_triple", lambda: "x86_64-unknown-elsewhere"),
        ("splendor_sim.simd.library.processor", lambda: Processor("another", "", 16)),
    ],
)
def test_another_compiler_system_processor_or_limit_gets_its_own_engine(monkeypatch, name, other):
    ours = library._fingerprint(MODULES)
    assert library._fingerprint(MODULES) == ours
    monkeypatch.setattr(name, other)
    assert library._fingerprint(MODULES) != ours


@pytest.fixture
def builds(monkeypatch):
    made = []
    monkeypatch.setattr(library, "_build", lambda *_: made.append(1) or b"machine code")
    return made


def test_an_engine_is_built_once(tmp_path, builds):
    path = tmp_path / "new" / "engine.bin"
    for _ in range(2):
        assert library._build_and_keep(path, MODULES) == b"machine code"
    assert builds == [1]


@pytest.fixture
def nothing_compiled(tmp_path, monkeypatch):
    """An empty cache and three cores. A library is then just its object code."""
    monkeypatch.setenv(library.CACHE_VARIABLE, str(tmp_path))
    monkeypatch.setattr("os.cpu_count", lambda: 3)
    monkeypatch.setattr(library, "_loaded", {})
    monkeypatch.setattr(library, "Library", bytes)


def test_what_expert_needs_is_compiled_side_by_side(nothing_compiled, monkeypatch, capsys):
    all_have_begun = threading.Barrier(3, timeout=30)
    monkeypatch.setattr(library, "_build", lambda modules: b"%d" % all_have_begun.wait())
    for _ in range(2):
        compile_for([loaded("expert", "duel"), loaded("greedy", "duel")], make_variant("duel", 2))
    first, *others = capsys.readouterr().err.splitlines()
    assert first == "Compiling 3 libraries, once: about 10 seconds."
    assert [line.split(":")[0] for line in others] == [f"Compiled {n} of 3" for n in (1, 2, 3)]


def test_a_compile_that_fails_is_an_error_and_is_tried_again(nothing_compiled, monkeypatch):
    def fail(modules):
        raise RunError("the engine did not compile")

    recipes = [library.Recipe((module,), module) for module in MODULES]
    monkeypatch.setattr(library, "_build", fail)
    with pytest.raises(RunError, match="did not compile"):
        library.load_all(recipes)
    monkeypatch.setattr(library, "_build", lambda modules: modules[0].encode())
    assert library.load_all(recipes) == [module.encode() for module in MODULES]


def test_a_damaged_engine_is_never_loaded(tmp_path, builds):
    path = tmp_path / "engine.bin"
    library._build_and_keep(path, MODULES)
    path.write_bytes(path.read_bytes()[:-1])
    assert library._read(path) is None


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path, builds, capsys):
    (tmp_path / "file").write_bytes(b"")
    path = tmp_path / "file" / "engine.bin"
    assert library._build_and_keep(path, MODULES) == b"machine code"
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

    native = digest()
    assert len(native) == 64
    assert digest(**{CPU_VARIABLE: "x86-64"}) == native
