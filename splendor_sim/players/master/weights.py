"""Weights, and the `.npz` file that holds them: plain arrays, and JSON that says what they are."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from splendor_sim.errors import InputError
from splendor_sim.files.values import shown
from splendor_sim.players.master.features import Tables
from splendor_sim.players.master.limits import SIGHTS
from splendor_sim.players.master.net import HIDDEN, NO_FEATURE, SUMS
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants import game_module
from splendor_sim.variants.variant import Variant

FORMAT = 1
MAX_BYTES = 8_000_000
"""Of a file, and of its arrays once unpacked. The largest deck needs less than half."""
_LARGEST_WEIGHT = 1000
_DAMAGE = (zipfile.BadZipFile, zlib.error, ValueError, EOFError, OSError, NotImplementedError)


@dataclass(frozen=True, eq=False)
class Weights:
    variant: Variant
    """What they were trained for."""
    arrays: Mapping[str, Numbers]
    """As `shapes_for` lists them. `net.py` says what they do."""
    games: int = 0
    """Played in all their training, that of the weights that they started from included."""
    forbids: tuple[str, ...] = ()
    """The texts of the files with `[[forbid]]` that they were trained under, and still obey."""
    ignored: tuple[str, ...] = ()
    """Likewise, those of `limits.SIGHTS` that they do without."""
    training: Mapping[str, Any] = field(default_factory=dict)
    """What `train` needs in order to carry on."""

    def to_bytes(self) -> bytes:
        about = self.variant.to_json()
        about |= {"games": self.games, "forbids": self.forbids, "ignored": self.ignored}
        about["training"] = dict(self.training)
        file = io.BytesIO()
        text = np.frombuffer(json.dumps(about).encode(), np.uint8)
        np.savez_compressed(file, allow_pickle=False, format=FORMAT, about=text, **self.arrays)
        return file.getvalue()


def tables_of(game: str) -> Tables:
    tables: Tables = game_module("players.master.{}.kernels", game).TABLES
    return tables


def shapes_for(variant: Variant) -> dict[str, tuple[str, tuple[int, ...]]]:
    rows = tables_of(variant.game).rows_with(len(variant.components("cards")))
    return {
        "embeddings": ("<i2", (rows, SUMS)),
        "hidden": ("<f4", (variant.players, SUMS, HIDDEN)),
        "hidden_bias": ("<f4", (HIDDEN,)),
        "output": ("<f4", (variant.players, HIDDEN)),
        "output_bias": ("<f4", (variant.players,)),
    }


def parse_weights(content: bytes, name: str) -> Weights:
    """`name` is for errors."""
    if len(content) > MAX_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_BYTES:,} bytes for weights")
    arrays = _arrays_in(content, name)
    version = arrays.pop("format", np.array(None))
    if version.shape != () or version.dtype.kind != "i" or "about" not in arrays:
        raise InputError(f"{name} holds arrays, but not weights that `train` wrote")
    if version != FORMAT:
        raise InputError(
            f"{name} has weights of format {version}, and this splendor-sim reads format "
            f"{FORMAT}; a newer version may read it"
        )
    try:
        weights = _described(arrays.pop("about"), arrays)
        _check_arrays(arrays, weights.variant)
    except InputError as error:
        raise InputError(f"{name} is damaged: {error}") from None
    return weights


def _arrays_in(content: bytes, name: str) -> dict[str, Numbers]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > MAX_BYTES:
                raise InputError(f"{name} unpacks to more than the limit of {MAX_BYTES:,} bytes")
            return {
                each.filename.removesuffix(".npy"): _array(archive.read(each)) for each in members
            }
    except InputError:
        raise
    except (*_DAMAGE, RuntimeError, SyntaxError, TypeError) as error:
        raise InputError(f"{name} is damaged, or is not a weights file: {error}") from None


def _array(content: bytes) -> Numbers:
    """Not `np.load`, which would first allocate whatever size the header claims."""
    file = io.BytesIO(content)
    np.lib.format.read_magic(file)
    shape, is_transposed, dtype = np.lib.format.read_array_header_1_0(file)
    if dtype.hasobject:
        raise ValueError("it holds pickled objects, which are never loaded")
    if math.prod(shape) * dtype.itemsize != len(content) - file.tell():
        raise ValueError("an array does not have the size that it states")
    return np.frombuffer(file.read(), dtype).reshape(shape, order="F" if is_transposed else "C")


def _described(text: Numbers, arrays: Mapping[str, Numbers]) -> Weights:
    try:
        about = json.loads(text.tobytes())
    except (ValueError, RecursionError):
        raise InputError("`about` is not valid JSON") from None
    match about:
        case {"games": int(games), "forbids": list(texts), "training": dict(training)}:
            ignored = tuple(each for each in SIGHTS if each in str(about.get("ignored")))
            if games >= 0 and all(isinstance(each, str) for each in texts):
                variant = Variant.from_json(about)
                return Weights(variant, arrays, games, tuple(texts), ignored, training)
    raise InputError(f"`about` does not say what they were trained for: {shown(about)}")


def _check_arrays(arrays: Mapping[str, Numbers], variant: Variant) -> None:
    for name, (dtype, shape) in shapes_for(variant).items():
        if name not in arrays:
            raise InputError(f"the array {name} is missing")
        array = arrays[name]
        if (array.dtype, array.shape) != (np.dtype(dtype), shape):
            raise InputError(
                f"{name} is {array.dtype} of shape {array.shape}, not {np.dtype(dtype)} of {shape}"
            )
        if array.dtype.kind == "f" and not (np.abs(array) <= _LARGEST_WEIGHT).all():
            raise InputError(f"{name} has a number that is too large, or is no number")
    if arrays["embeddings"][NO_FEATURE].any():
        raise InputError("the first row of embeddings is not all zeros")
