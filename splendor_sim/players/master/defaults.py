"""The weights that `master` plays a variant with, when the user names none.

Each printed game has shipped weights of its own, and the general ones serve all that their mixture
covers. For any other variant the general ones train on, once, and the result is kept in the cache.
"""

import functools
import hashlib
import json
import os
import threading
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path

from splendor_sim.errors import InputError, RunError
from splendor_sim.files.locking import file_lock
from splendor_sim.files.saving import save_bytes
from splendor_sim.files.text import read_bytes
from splendor_sim.language.model import WeightsFile
from splendor_sim.players.master.net.transfer import differences
from splendor_sim.players.master.net.weights import MAX_BYTES, Weights, parse_weights
from splendor_sim.players.master.training.mixture import covers
from splendor_sim.players.master.training.train import (
    Trainer,
    games_played,
    ready_to_train,
    self_play,
)
from splendor_sim.progress import note, progress_bar
from splendor_sim.simd.library import cache_folder
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant

SHIPPED = Path(__file__).parent / "shipped"
GAMES_VARIABLE = "SPLENDOR_SIM_TRAINING_GAMES"
"""Sets the games of such a training. It is for tests, which cannot wait a minute for each."""
_FEATURES_TO_LEARN = 2_000_000_000
"""A training takes about as long as its samples have features, and so many take a minute or two."""
_MOST_GAMES = 250_000
_training = threading.Lock()


@functools.cache
def shipped(game: str, players: int, is_general: bool = False) -> WeightsFile:
    name = f"{game}-{players}{'-general' * is_general}.npz"
    return WeightsFile.of(read_bytes(SHIPPED / name, MAX_BYTES))


@functools.lru_cache(maxsize=64)
def nearest_shipped(variant: Variant) -> WeightsFile:
    """The shipped weights that suit a variant best, which any training for it starts from."""
    is_printed = not differences(Variant(variant.game, variant.players), variant)
    return shipped(variant.game, variant.players, not is_printed)


def default_weights(variant: Variant) -> WeightsFile:
    """The weights of `master` for a variant. It may first train them, with a progress bar.

    They depend on the variant alone, and an interrupted training carries on.
    """
    if covers(variant):
        return nearest_shipped(variant)
    rules = tuple(rule for rule in variant.changed_rules if rule[0] != "max_turns")
    games = int(os.environ.get(GAMES_VARIABLE, 0))
    with _training:
        return _trained_for(replace(variant.unnamed, changed_rules=rules), games)


@functools.lru_cache(maxsize=16)
def _trained_for(variant: Variant, games: int) -> WeightsFile:
    file = nearest_shipped(variant)
    assert file.content is not None
    path = cache_path("weights", file.digest, variant.to_json(), games).with_suffix(".npz")
    with ExitStack() as held:
        # Processes that start together wait for the first one. The lock only saves work.
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(file_lock(path.with_suffix(".lock"), wait_seconds=-1))
        weights = _kept(path) or _start(parse_weights(file.content, "master"), variant, games)
        if games_played(weights) < weights.training["length"]:
            weights = _trained(weights, path)
    return WeightsFile.of(weights.to_bytes())


def cache_path(folder: str, *settings: object) -> Path:
    """Where to keep something that `master` has made with these settings."""
    text = json.dumps([*settings, _method()], sort_keys=True)
    return cache_folder() / folder / hashlib.sha256(text.encode()).hexdigest()[:24]


@functools.cache
def _method() -> str:
    """Hashes this package's sources, so that nothing that was made in another way is reused."""
    sources = sorted(SHIPPED.parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def _kept(path: Path) -> Weights | None:
    """The weights in the cache, finished or not. A file that is damaged counts as missing."""
    with suppress(InputError, OSError):
        return parse_weights(read_bytes(path, MAX_BYTES), str(path))
    return None


def _start(general: Weights, variant: Variant, games: int) -> Weights:
    """The weights before any training. Unless `games` is set, a few show how many to play."""
    weights = replace(ready_to_train(general, variant), is_general=False)
    if not games:
        features = len(self_play(weights, variant, 0, range(WIDTH)).features)
        games = min(round(_FEATURES_TO_LEARN * WIDTH // features, -3), _MOST_GAMES)
    return replace(weights, training={"games": 0, "length": games})


def _trained(weights: Weights, path: Path) -> Weights:
    """Finishes a training, and keeps each epoch's weights in the cache if it can."""
    length = weights.training["length"]
    note(f"Training master for this variant, once: {length:,} games.")
    with (
        closing(Trainer(seed=0, games=length, jobs=os.cpu_count() or 1)) as trainer,
        progress_bar(length - games_played(weights), "Training master", True) as advance,
    ):
        while games_played(weights) < length:
            weights = trainer.epoch(weights, advance)
            with suppress(RunError):
                save_bytes(path, [weights.to_bytes()])
    return weights
