"""Alternates self-play and gradient descent.

Games are played in rounds. While some threads learn from a round, others play the next with the net
as it was before. What each task does is fixed beforehand, so the weights do not depend on the
threads. Rounds are grouped in epochs, and an epoch starts from nothing but the weights as a file
stores them. So a training that is resumed from such a file ends exactly as an undisturbed one does.
"""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np

from splendor_sim.engine.batch import VERDICT, Batch
from splendor_sim.engine.compiled import blocks_for
from splendor_sim.engine.recording import Recording
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.games.state import MOST_SEATS
from splendor_sim.players.master.net.transfer import PackedNet, adapted, sources_of, upgraded
from splendor_sim.players.master.net.weights import FORMAT, Weights
from splendor_sim.players.master.player import NO_LIMITS, Limits, Searcher
from splendor_sim.players.master.search.state import MOST_GAMES
from splendor_sim.players.master.training.mixture import draw_variant
from splendor_sim.players.master.training.optimizer import Optimizer, training_library
from splendor_sim.players.master.training.replay_buffer import (
    Experience,
    PolicySample,
    Results,
    Sample,
)
from splendor_sim.players.master.training.self_play import Actor
from splendor_sim.simd.layout import Numbers, allocate
from splendor_sim.simd.streams import branches
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant

FIRST_DEAL = 2**40
"""Self-play's deals start far past those of any run, so that no run meets one that was learned."""
_TASKS_PER_ROUND, _ROUNDS_PER_EPOCH = 8, 8
_MOST_GAMES_PER_TASK = {2: 4 * WIDTH, 3: 3 * WIDTH, 4: 2 * WIDTH}
"""By the number of players."""
_GROWTH_OF_TASKS = 128
"""From one block up to that, a task is the games played so far divided by this."""
_FEATURES_PER_TASK, _POLICY_SAMPLES_PER_TASK = 12_000_000, 400_000
"""The room in a task's buffer, which bounds the memory of a training."""
_FEWEST_FEATURES = 50
"""Every position has more."""
_LONGEST_GAME = 2
"""Self-play gives a game up after so many times the usual `max_turns`."""
_NOISE = 0.012
_PERCENT_IN_FULL = 6

_WARM_UP_GAMES = 2048
_ROUNDS_AHEAD = 5
"""How far a target looks, on average. With less, a net for three or four undervalues slow plans."""
_STEP_WHEN_YOUNG, _STEP_WHEN_GENERAL, _STEP, _LAST_STEP = 1.0, 0.15, 0.08, 0.003
_YOUNG = 100_000
"""A net that has played no more games than this still learns in large steps."""
_LONG = 200_000
"""A shorter training takes smaller steps, since it has no time to get over their noise."""
_GAMES_TO_SETTLE = 60_000
"""Dead units are revived only while so many games are still to come."""


def _room_for(tasks: int) -> Experience:
    """One allocation serves a whole round, since the system gets back only large ones."""
    return Experience(
        allocate(Sample, tasks * (_FEATURES_PER_TASK // _FEWEST_FEATURES)),
        np.empty(tasks * _FEATURES_PER_TASK, np.int16),
        allocate(PolicySample, tasks * _POLICY_SAMPLES_PER_TASK),
    )


def self_play(
    weights: Weights,
    variant: Variant,
    seed: int,
    deals: range,
    limits: Limits = NO_LIMITS,
    room: Experience | None = None,
) -> Experience:
    """Has weights play themselves on some deals, in one thread, and fills part of `room`."""
    assert len(deals) <= MOST_GAMES, "one search must hold all the games"
    net, seats = PackedNet.of(weights, variant), variant.players
    searcher, sources = Searcher(variant, net, 0, limits), sources_of(weights.variant, variant)
    (key,) = branches(np.array([seed], np.uint64), deals.start)
    searcher.state["noise"] = _NOISE
    # Some seats are left free, so that the net learns to meet a free opponent too.
    searcher.state["limited_seats"] = 0 if limits == NO_LIMITS else int(key) % (1 << seats)
    room, actor = room or _room_for(1), allocate(Actor)
    actor["search"], actor["sources"] = searcher.state.ctypes.data, sources.ctypes.data
    actor["key"], actor["games"] = key, len(deals)
    actor["warming_up"] = weights.games < _WARM_UP_GAMES
    if weights.format == FORMAT:
        actor["percent_in_full"] = _PERCENT_IN_FULL if net.trusts_policy else 100
    actor["buffer"], buffer = room.buffer(), actor["buffer"]
    buffer["count"] = buffer["policy_count"] = 0
    buffer["feature_room"], buffer["policy_room"] = len(room.features), len(room.policy_samples)
    choose = searcher.library.address("choose_in_self_play")
    player = replace(searcher.player, choose=choose, settings=actor)
    batch = Batch(variant, [SeatConfig(player)] * seats, blocks_for(len(deals)))
    recorded = start_self_play(batch, seed, deals)
    while not batch.done:
        batch.advance()
    shares, results = win_shares(recorded, seats), allocate(Results)
    td_lambda = 1 if weights.games < _WARM_UP_GAMES else 1 - 1 / (_ROUNDS_AHEAD * seats)
    results[0] = seats, td_lambda, shares.ctypes.data
    training_library().function("set_targets")(buffer.ctypes.data, results.ctypes.data)
    return Experience(
        room.samples[: buffer["count"][0]],
        room.features[: buffer["feature_count"][0]],
        room.policy_samples[: buffer["policy_count"][0]],
    )


def ready_to_train(weights: Weights, variant: Variant) -> Weights:
    """Weights of the variant's own, in the present format, that start out much as these."""
    if weights.format == FORMAT:
        return adapted(weights, variant)
    played = self_play(weights, weights.variant, 0, range(WIDTH))
    ends = np.cumsum(played.samples["counts"][:, : variant.players])
    return upgraded(weights, variant, np.split(played.features, ends[:-1]))


def start_self_play(batch: Batch, seed: int, deals: range) -> Recording:
    """Starts the games, and returns the recording of their results."""
    variant, most_turns = batch.engine.variant, batch.field("house.max_turns")
    usual = Variant(variant.game, variant.players).rule("max_turns")
    most_turns[:] = np.minimum(most_turns, _LONGEST_GAME * usual)
    recorded = batch.recording(VERDICT, len(deals) * MOST_SEATS)
    batch.record_results(recorded, 0, MOST_SEATS)
    batch.deal(seed, FIRST_DEAL + np.array(deals))
    return recorded


def win_shares(recorded: Recording, seats: int) -> Numbers:
    """Each seat's share of each game. A game that nobody won is shared."""
    shares: Numbers = recorded.read()["twelfths"].reshape(-1, MOST_SEATS).astype(np.float32)
    shares[:, seats:] = 0
    shares[shares.sum(axis=1) == 0, :seats] = 1
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


class Trainer:
    """Runs the epochs of one training, on threads that `close` ends."""

    def __init__(
        self,
        *,
        seed: int,
        games: int,
        jobs: int,
        limits: Callable[[Variant], Limits] = lambda variant: NO_LIMITS,
    ) -> None:
        """`games` is this training's length. `limits` is called for each task."""
        self._seed, self._games, self._limits = seed, games, limits
        self._pool = ThreadPoolExecutor(jobs)
        training_library()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def epoch(self, weights: Weights, advance: Callable[[int], None]) -> Weights:
        """Trains weights on, for their own variant or if they are general for the mixture.

        `weights.training["games"]` counts this training's games. `advance` is told each round's.
        """
        optimizer, unlearned = Optimizer(weights.arrays), None
        for _ in range(_ROUNDS_PER_EPOCH):
            tasks = self._tasks(games_played(weights), weights.variant.players)
            if not tasks:
                break
            weights, room = replace(weights, arrays=optimizer.arrays()), _room_for(len(tasks))
            playing = self._pool.map(partial(self._play, weights), tasks, room.split(len(tasks)))
            if unlearned:
                optimizer.fit(unlearned, self._step_size(weights), self._pool)
            unlearned = None  # Frees its memory before the next is packed.
            unlearned, games = room.packed(list(playing)), sum(map(len, tasks))
            weights = replace(
                weights,
                games=weights.games + games,
                policy_games=weights.policy_games + games,
                training={**weights.training, "games": tasks[-1].stop},
            )
            advance(games)
        if unlearned:
            optimizer.fit(unlearned, self._step_size(weights), self._pool)
            optimizer.rescale()
            if self._games - games_played(weights) >= _GAMES_TO_SETTLE:
                optimizer.revive(self._seed ^ weights.games)
        return replace(weights, arrays=optimizer.arrays())

    def _tasks(self, played: int, players: int) -> list[range]:
        """The deals of the next round: few while the net changes fast, and later more."""
        size = min(max(played // _GROWTH_OF_TASKS, WIDTH), _MOST_GAMES_PER_TASK[players])
        deals = range(played, min(played + size * _TASKS_PER_ROUND, self._games))
        return [deals[first : first + size] for first in range(0, len(deals), size)]

    def _play(self, weights: Weights, deals: range, room: Experience) -> Experience:
        variant = weights.variant
        if weights.is_general:
            variant = draw_variant(variant.game, variant.players, self._seed << 64 | deals.start)
        return self_play(weights, variant, self._seed, deals, self._limits(variant), room)

    def _step_size(self, weights: Weights) -> float:
        """The step size falls in a straight line over the training."""
        played = games_played(weights)
        is_young = weights.games - played <= _YOUNG
        step = _STEP_WHEN_GENERAL if weights.is_general else _STEP
        first = _STEP_WHEN_YOUNG if is_young else step * math.sqrt(min(self._games / _LONG, 1))
        return first * (1 - played / self._games) + min(_LAST_STEP, first)


def games_played(weights: Weights) -> int:
    """The games of the training that wrote these weights, without those of its start."""
    return int(weights.training["games"])
