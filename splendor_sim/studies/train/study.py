"""Trains weights into a file, carrying on from what it holds, and measures them on fresh deals."""

import functools
import os
import time
import zlib
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from splendor_sim.analysis.stats.intervals import Estimate, Sums, share
from splendor_sim.arithmetic import divide_up
from splendor_sim.errors import InputError
from splendor_sim.files.saving import check_writable, save_bytes
from splendor_sim.files.text import read_bytes
from splendor_sim.language.model import Strategy, WeightsFile
from splendor_sim.language.strategy_files import edited
from splendor_sim.players.loading import load_strategies
from splendor_sim.players.master.kind import file_parameters, ignored_by, limits_of, weights_of
from splendor_sim.players.master.learner import random_arrays
from splendor_sim.players.master.limits import SIGHTS
from splendor_sim.players.master.training import FIRST_DEAL, Trainer, round_size
from splendor_sim.players.master.transfer import embeddings_for
from splendor_sim.players.master.weights import MAX_BYTES, Weights, parse_weights
from splendor_sim.players.matches import prepare
from splendor_sim.runs.progress import note, note_on_interrupt, progress_bar
from splendor_sim.runs.settings import digest, is_whole
from splendor_sim.runs.workers import Machines, count_jobs
from splendor_sim.studies.field import Field, pieces
from splendor_sim.variants.variant import Variant

DEFAULT_GAMES = {
    ("splendor", 2): 500_000,
    ("splendor", 3): 250_000,
    ("splendor", 4): 150_000,
    ("duel", 2): 160_000,
}
"""About five minutes on two cores."""
FIRST_PULL_WHEN_YOUNG, FIRST_PULL, LAST_PULL = 1.5, 0.3, 0.03
YOUNG = 100_000
"""A net that has played no more games than this still learns in large steps."""
_SECONDS_BETWEEN_SAVES = 20
_GAMES_TO_GLANCE = 400
_GAMES_MEASURED = (1000, 10_000)
"""At least and at most. Between them, it is a twentieth of the games trained."""
_FIRST_GLANCED_DEAL, _FIRST_MEASURED_DEAL = FIRST_DEAL // 4, FIRST_DEAL // 2


@dataclass(frozen=True)
class Training:
    variant: Variant
    seed: int
    start: str
    """What it started from, in words."""
    path: Path
    games: int
    fresh_games: int
    gain: Estimate
    """Its win share on fresh deals against what it started from, less a fair share."""

    @property
    def improved(self) -> bool:
        return self.gain.low > 0


def untrained(strategy: Strategy, variant: Variant, seed: int) -> Strategy:
    """The same forbids, with weights that know nothing."""
    weights = Weights(variant, random_arrays(variant, seed))
    return replace(strategy, label="random weights", weights=WeightsFile.of(weights.to_bytes()))


def train(
    start: Strategy, variant: Variant, path: Path, games: int, seed: int, machines: Machines
) -> Training:
    start = replace(
        start, parameters=tuple(each for each in start.parameters if each[0] != "think")
    )
    trained = fit(start, variant, path, games, seed, machines)
    fresh_games = min(max(games // 20, _GAMES_MEASURED[0]), _GAMES_MEASURED[1])
    field = Field.of([variant], [start], seed, machines)
    gain, fresh_games = _gain(field, _playing(start, trained), _FIRST_MEASURED_DEAL, fresh_games)
    return Training(variant, seed, start.label, path, _played(trained), fresh_games, gain)


def fit(
    start: Strategy, variant: Variant, path: Path, games: int, seed: int, machines: Machines
) -> Weights:
    """Makes the file hold weights that have been trained for at least so many games."""
    origin = _origin(start, variant, seed)
    weights = _carried_on(path, origin) or origin
    if _played(weights) >= games:
        return weights
    check_writable(path)
    if machines.progress and _played(weights):
        note(f"Continuing {path}, which has been trained for {_played(weights):,} games.")
    prepare(variant, [start])
    # Everything soon beats random weights, so a fresh net's progress shows better against a script.
    rivals = [start] if origin.games else load_strategies(["expert"], variant.game)[1]
    glancing = Field.of([variant], rivals, seed, replace(machines, progress=False))
    saved_at = time.monotonic()

    def save() -> str:
        save_bytes(path, [weights.to_bytes()])
        return f"{path} is saved, after {_played(weights):,} games. The same command carries on."

    with (
        note_on_interrupt(save),
        progress_bar(games - _played(weights), "Training", machines.progress) as advance,
        closing(_rounds(start, origin, weights, games, seed, count_jobs(machines.jobs))) as rounds,
    ):
        for later in rounds:
            advance(_played(later) - _played(weights))
            weights = later
            if time.monotonic() - saved_at > _SECONDS_BETWEEN_SAVES:
                save()
                if machines.progress:
                    note(_strength_so_far(glancing, start, weights))
                saved_at = time.monotonic()
    save()
    return weights


def _origin(start: Strategy, variant: Variant, seed: int) -> Weights:
    """The starting weights, laid out for this variant, with a key for this training."""
    weights = weights_of(start, variant)
    # The weights keep the files, so these must not hide what the training was shown.
    seen = {sight: 1.0 for sight in SIGHTS if (sight, 1) in start.parameters}
    values = file_parameters(start) | seen
    forbids = start.texts and (edited(start.texts[0], values), *start.texts[1:])
    arrays = {**weights.arrays, "embeddings": embeddings_for(weights, variant)}
    contents = [zlib.crc32(array.tobytes()) for array in arrays.values()]
    key = digest([contents, variant.to_json(), forbids, seed, *ignored_by(start)])
    training = {"key": key, "seed": seed, "games": 0}
    return Weights(variant, arrays, weights.games, forbids, ignored_by(start), training)


def _carried_on(path: Path, origin: Weights) -> Weights | None:
    if not os.path.lexists(path):
        return None
    advice = "choose another name, or delete it"
    try:
        found = parse_weights(read_bytes(path, MAX_BYTES), str(path))
    except InputError as error:
        raise InputError(f"{error}; {advice}") from None
    is_same = (found.training.get("key"), found.variant) == (origin.training["key"], origin.variant)
    if not is_same or not is_whole(found.training.get("games"), 0, FIRST_DEAL):
        raise InputError(
            f"{path} holds weights from another training: the start, seed, rules or components "
            f"differ; {advice}"
        )
    return found


def _played(weights: Weights) -> int:
    return int(weights.training["games"])


def _rounds(
    start: Strategy, origin: Weights, weights: Weights, games: int, seed: int, jobs: int
) -> Generator[Weights, None, None]:
    """The weights after each round. The pull of each lesson falls evenly on a logarithmic scale."""
    variant, first_pull = (
        origin.variant,
        FIRST_PULL if origin.games > YOUNG else FIRST_PULL_WHEN_YOUNG,
    )
    trainer = Trainer(variant, weights.arrays, seed, lambda: limits_of(start, variant))
    studied = played = _played(weights)
    # The workers of runs would wait for the learning, which is by far a round's longest task.
    pool = ThreadPoolExecutor(jobs)
    try:
        while studied < games:
            pull = first_pull * (LAST_PULL / first_pull) ** (played / games)
            age, size = origin.games + played, min(round_size(played), games - played)
            trainer.round(range(played, played + size), pull, age, pool.map)
            studied, played = played, played + size
            training = {**origin.training, "games": studied}
            yield replace(origin, arrays=trainer.arrays, games=age, training=training)
    finally:
        trainer.stop()
        pool.shutdown(cancel_futures=True)


def _playing(start: Strategy, weights: Weights) -> Strategy:
    return replace(start, label="trained", weights=WeightsFile.of(weights.to_bytes()))


def _strength_so_far(field: Field, start: Strategy, weights: Weights) -> str:
    gain, _ = _gain(field, _playing(start, weights), _FIRST_GLANCED_DEAL, _GAMES_TO_GLANCE)
    rate, low, high = (100 * (each + 1 / field.variant.players) for each in gain)
    return (
        f"After {_played(weights):,} games it wins {rate:.0f}% ({low:.0f} to {high:.0f}) "
        f"against {field.opponents[0].label}."
    )


def _gain(field: Field, trained: Strategy, first_deal: int, games: int) -> tuple[Estimate, int]:
    """With the number of games that were played for it."""
    deals = range(first_deal, first_deal + divide_up(games, field.games_per_deal))
    games, wins = len(deals) * field.games_per_deal, Sums()
    tasks = pieces(deals, min(field.deals_per_task([trained]), divide_up(len(deals), 4)))
    # That the start was not trained for this game is why it has just been trained.
    with field.workers([trained], games, "Measuring", warns=False) as (pool, advance):
        for scores in pool.map(functools.partial(field.scores, trained), tasks):
            wins += Sums.of(scores)
            advance(len(scores) * field.games_per_deal)
    fair = 1 / field.variant.players
    return Estimate(*(each - fair for each in share(wins, field.whole))), games
