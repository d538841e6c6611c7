"""Weights files: what is refused, and why."""

import io
import struct
import tracemalloc
import zipfile

import numpy as np
import pytest

from splendor_sim.errors import InputError
from splendor_sim.players.loading import load_strategies
from splendor_sim.players.master.defaults import SHIPPED
from splendor_sim.players.master.net.weights import parse_weights
from splendor_sim.variants.variant import make_variant
from tests.players.master.nets import random_weights, shipped_weights
from tests.playing import TABLES, play

GOOD = random_weights("splendor").to_bytes()


def changed(**arrays):
    file, held = io.BytesIO(), dict(np.load(io.BytesIO(GOOD))) | arrays
    np.savez_compressed(file, **{name: each for name, each in held.items() if each is not None})
    return file.getvalue()


def claiming_a_terabyte():
    header, file = io.BytesIO(), io.BytesIO()
    claim = {"descr": "<i2", "fortran_order": False, "shape": (2**39,)}
    np.lib.format.write_array_header_1_0(header, claim)
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("embeddings.npy", header.getvalue())
    return file.getvalue()


def zipped(member, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        archive.writestr("embeddings.npy", member)
    return file.getvalue()


def with_header(text):
    return zipped(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(text)) + text)


REFUSED = {
    "empty": (b"", "damaged, or is not a weights file"),
    "cut short": (GOOD[: len(GOOD) // 2], "damaged"),
    "a changed byte": (GOOD[:5000] + bytes([GOOD[5000] ^ 1]) + GOOD[5001:], "damaged"),
    "a pickle": (changed(hidden=np.array([print], object)), "pickled objects"),
    "other arrays": (changed(format=None), "not weights that `train` wrote"),
    "a later format": (changed(format=np.array(3)), "format 3.*a newer version"),
    "no layer": (changed(output=None), "output is missing"),
    "no policy": (changed(policy_output=None), "policy_output is missing"),
    "a wrong shape": (changed(embeddings=np.zeros((9, 128), np.int16)), r"\(9, 128\)"),
    "no number": (changed(output_bias=np.full(2, np.nan, np.float32)), "is no number"),
    "no settings": (changed(about=np.frombuffer(b"{}", np.uint8)), "trained for"),
    "a bomb": (changed(extra=np.zeros(9_000_000, np.uint8)), "unpacks to more than"),
    "a false size": (claiming_a_terabyte(), "size that it states"),
    "an open bracket": (with_header(b"{'descr': '<i2', 'shape': (("), "header of the array"),
    "an empty type": (
        with_header(b"{'descr': (), 'fortran_order': False, 'shape': ()}"),
        "header of the array",
    ),
    "a deep header": (with_header(b"-" * 9000 + b"1"), "header of the array"),
    "no array": (zipped(b"text"), "header of the array embeddings"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_a_bad_file_is_refused_by_name(fault, tmp_path):
    content, cause = REFUSED[fault]
    (tmp_path / "mine.npz").write_bytes(content)
    with pytest.raises(InputError, match=rf"mine\.npz.*{cause}"):
        load_strategies([tmp_path / "mine.npz"])


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_a_zip_that_understates_its_size_is_refused_without_being_unpacked(method):
    size = 20_000_000
    content = zipped(bytes(size), method).replace(struct.pack("<I", size), struct.pack("<I", 200))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=r"mine\.npz is (damaged|compressed by another)"):
            parse_weights(content, "mine.npz")
        assert tracemalloc.get_traced_memory()[1] < size / 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("version", [(2, 0), (3, 0)])
def test_arrays_in_later_versions_of_npy_are_read(version):
    file, held = io.BytesIO(), np.load(io.BytesIO(GOOD))
    with zipfile.ZipFile(file, "w") as archive:
        for name, array in held.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.lib.format.write_array(member, array, version)
    assert parse_weights(file.getvalue(), "mine.npz").to_bytes() == GOOD


def test_weights_name_their_game_and_fit_no_other_table(tmp_path):
    path = tmp_path / "mine.npz"
    path.write_bytes(random_weights("duel").to_bytes())
    assert load_strategies([f"{path}:think=5", "expert"])[0] == "duel"
    with pytest.raises(InputError, match="trained for Splendor Duel, and cannot play Splendor"):
        load_strategies([path], "splendor")
    (tmp_path / "two.npz").write_bytes(GOOD)
    with pytest.raises(InputError, match="trained for 2 players, and cannot play with 3"):
        play("splendor", [tmp_path / "two.npz", "greedy", "greedy"], 1)


def test_a_file_can_extend_weights_beside_it(tmp_path):
    (tmp_path / "mine.npz").write_bytes(GOOD)
    (tmp_path / "deep.toml").write_text('extends = "mine.npz"\n[parameters]\nthink = 7\n')
    _, (strategy,) = load_strategies([tmp_path / "deep.toml"])
    assert (strategy.weights.content, strategy.parameters) == (GOOD, (("think", 7),))


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_the_shipped_weights_are_small_and_for_the_printed_game_or_general(game, players):
    printed, general = (shipped_weights(game, players, each) for each in (False, True))
    assert all(path.stat().st_size <= 2_000_000 for path in SHIPPED.iterdir())
    assert (printed.variant, printed.forbids) == (make_variant(game, players), ())
    assert general.is_general and not printed.is_general
