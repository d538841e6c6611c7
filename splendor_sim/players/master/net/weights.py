"""A net's weights, and the `.npz` file that holds them: plain arrays, and JSON about them."""

import io
import json
import math
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from types import ModuleType
from typing import Any

import numpy as np

from splendor_sim.errors import InputError
from splendor_sim.files.values import shown
from splendor_sim.games.state import LEVEL_COUNT
from splendor_sim.players.master.net.features import ROWS_OF_A_CARD
from splendor_sim.players.master.net.network import (
    EMBEDDING_SIZE,
    HIDDEN_SIZE,
    MOST_BANKS,
    NO_FEATURE,
    SCALE,
    Arrays,
)
from splendor_sim.players.master.net.policy import FIRST_OPTION_ROW, POLICY_ROWS
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.streams import branches
from splendor_sim.variants import game_module
from splendor_sim.variants.variant import Variant

FORMAT = 2
MAX_BYTES = 8_000_000
"""The limit for a file, and for its arrays once unpacked. The largest deck needs less than half."""
SIGHTS = ("see_nobles",)
"""The parameters that hide something from the net when they are 0. What is hidden reads as absent,
so it must be absent in some real games: shown rivals who own nothing, the net plays badly."""
_LARGEST_WEIGHT = 1000
_MEMBERS = (
    *("format", "about", "embeddings", "hidden", "hidden_bias", "output", "output_bias"),
    *("policy_embeddings", "policy_output"),
)
_HEADER_READERS = {
    (1, 0): np.lib.format.read_array_header_1_0,
    (2, 0): np.lib.format.read_array_header_2_0,
    (3, 0): np.lib.format.read_array_header_2_0,  # It differs only in how fields are named.
}


@dataclass(frozen=True, eq=False)
class Weights:
    """All that a weights file holds."""

    variant: Variant
    """What they were trained for. They have rows for each of its cards."""
    arrays: Arrays
    games: int = 0
    """The games of all their training, including that of the weights that they started from."""
    forbids: tuple[str, ...] = ()
    """The texts of the files with `[[forbid]]` that they were trained under, and still obey."""
    ignored: tuple[str, ...] = ()
    """Those of SIGHTS that they were trained without, and still do without."""
    training: Mapping[str, Any] = field(default_factory=dict)
    """What `train` needs in order to carry on; see `studies.train`."""
    policy_games: int = 0
    """Those of `games` that the policy has learned from."""
    is_general: bool = False
    """Whether they were trained for the mixture of variants, and not just for `variant`."""

    @property
    def format(self) -> int:
        return FORMAT if "policy_output" in self.arrays else 1

    def to_bytes(self) -> bytes:
        about = self.variant.to_json()
        about |= {"games": self.games, "forbids": self.forbids, "ignored": self.ignored}
        about["training"] = dict(self.training)
        if self.format > 1:
            about |= {"policy_games": self.policy_games, "general": self.is_general}
        file = io.BytesIO()
        text = np.frombuffer(json.dumps(about).encode(), np.uint8)
        np.savez_compressed(file, allow_pickle=False, format=self.format, about=text, **self.arrays)
        return file.getvalue()


def features_of(game: str) -> ModuleType:
    """The module that lays out a game's embeddings; see `hooks.py`."""
    return game_module("players.master.{}.features", game)


def _shapes(variant: Variant, format: int) -> dict[str, tuple[str, tuple[int, ...]]]:
    """The type and shape of each array of a net for this variant."""
    cards, layout = LEVEL_COUNT + len(variant.components("cards")), features_of(variant.game)
    rows = (layout.FIRST_CARD_ROW if format > 1 else layout.FORMAT_1_ROWS) + cards * ROWS_OF_A_CARD
    width = EMBEDDING_SIZE * (1 if format > 1 else MOST_BANKS)
    shapes = {
        "embeddings": ("<i2", (rows, width)),
        "hidden": ("<f4", (variant.players, width, HIDDEN_SIZE)),
        "hidden_bias": ("<f4", (HIDDEN_SIZE,)),
        "output": ("<f4", (variant.players, HIDDEN_SIZE)),
        "output_bias": ("<f4", (variant.players,)),
    }
    if format > 1:
        shapes["policy_embeddings"] = "<i2", (POLICY_ROWS, HIDDEN_SIZE)
        shapes["policy_output"] = "<f4", (HIDDEN_SIZE,)
    return shapes


def noise(seed: int, stream: int, shape: tuple[int, ...]) -> Numbers:
    """Random numbers from -0.5 to 0.5, which are the same on every machine."""
    key = branches(np.array([seed], np.uint64), stream)
    uniform: Numbers = branches(key, np.arange(math.prod(shape))) / 2.0**64 - 0.5
    return uniform.reshape(shape)


def random_weights(variant: Variant, seed: int) -> Weights:
    """An untrained net. Rows that are seldom met start at 0, so that they add no noise."""
    spreads = {
        "embeddings": 0.15 * SCALE,
        "hidden": 4 / math.sqrt(EMBEDDING_SIZE * variant.players),
        "output": 2 / math.sqrt(HIDDEN_SIZE),
        "policy_embeddings": 0.3 * SCALE,
        "policy_output": 1.0,
    }
    arrays = {
        name: (noise(seed, nth, shape) * spreads.get(name, 0)).astype(dtype)
        for nth, (name, (dtype, shape)) in enumerate(_shapes(variant, FORMAT).items())
    }
    first_rare_row = features_of(variant.game).RESTRICTION[0]
    arrays["embeddings"][NO_FEATURE] = arrays["embeddings"][first_rare_row:] = 0
    arrays["policy_embeddings"][NO_FEATURE] = arrays["policy_embeddings"][FIRST_OPTION_ROW:] = 0
    return Weights(variant, arrays)


def parse_weights(content: bytes, name: str) -> Weights:
    """Reads and checks the bytes of a weights file. Errors call it `name`."""
    if len(content) > MAX_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_BYTES:,} bytes for weights")
    try:
        arrays = _read_archive(content)
    except InputError as error:
        raise InputError(f"{name} {error}") from None
    except Exception as error:  # Neither zipfile nor NumPy limits what it raises for bad bytes.
        raise InputError(f"{name} is damaged, or is not a weights file: {error}") from None
    version = arrays.pop("format", np.array(None))
    if version.shape != () or version.dtype.kind != "i" or "about" not in arrays:
        raise InputError(f"{name} holds arrays, but not weights that `train` wrote")
    if not 1 <= version <= FORMAT:
        raise InputError(
            f"{name} has weights of format {version}, and this splendor-sim reads formats "
            f"up to {FORMAT}; a newer version may read it"
        )
    try:
        weights = _described(arrays.pop("about"), arrays)
        return replace(weights, arrays=_checked(arrays, weights.variant, int(version)))
    except InputError as error:
        raise InputError(f"{name} is damaged: {error}") from None


def _read_archive(content: bytes) -> dict[str, Numbers]:
    """Unpacks the arrays, and never more than MAX_BYTES, whatever the zip's headers claim."""
    arrays = {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
            raise InputError(f"unpacks to more than the limit of {MAX_BYTES:,} bytes")
        members = {each.filename.removesuffix(".npy"): each for each in archive.infolist()}
        for name, member in members.items():
            if name not in _MEMBERS:
                continue
            # With bzip2 or LZMA, zipfile unpacks a whole block however little is asked for.
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError("is compressed by another method than deflate, which NumPy uses")
            with archive.open(member) as file:
                arrays[name] = _read_array(file.read(member.file_size), name)
    return arrays


def _read_array(content: bytes, name: str) -> Numbers:
    """Reads one `.npy` member. `np.load` would first allocate whatever size its header claims."""
    file = io.BytesIO(content)
    try:
        shape, is_transposed, dtype = _HEADER_READERS[np.lib.format.read_magic(file)](file)
    except Exception:
        raise ValueError(f"the header of the array {name} cannot be read") from None
    if dtype.hasobject:
        raise ValueError("it holds pickled objects, which are never loaded")
    if math.prod(shape) * dtype.itemsize != len(content) - file.tell():
        raise ValueError(f"the array {name} does not have the size that it states")
    return np.frombuffer(file.read(), dtype).reshape(shape, order="F" if is_transposed else "C")


def _described(text: Numbers, arrays: Arrays) -> Weights:
    """Joins the arrays to what the JSON of `about` says of them."""
    try:
        about = json.loads(text.tobytes())
    except (ValueError, RecursionError):
        raise InputError("`about` is not valid JSON") from None
    match about:
        case {"games": int(games), "forbids": list(texts), "training": dict(training)}:
            ignored = tuple(each for each in SIGHTS if each in str(about.get("ignored")))
            later = about.get("policy_games", 0), about.get("general", False)
            is_sound = isinstance(later[0], int) and isinstance(later[1], bool)
            if games >= 0 and is_sound and all(isinstance(each, str) for each in texts):
                variant = Variant.from_json(about)
                return Weights(variant, arrays, games, tuple(texts), ignored, training, *later)
    raise InputError(f"`about` does not say what they were trained for: {shown(about)}")


def _checked(arrays: Arrays, variant: Variant, format: int) -> Arrays:
    """The arrays that this format has. Refuses any that is missing or unfit."""
    shapes = _shapes(variant, format)
    for name, (dtype, shape) in shapes.items():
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
    return {name: array for name, array in arrays.items() if name in shapes}
