"""Alternates self-play and gradient descent.

Games are played in rounds. While one thread learns from a round, the others play the next with the
net as it was before. What each task does is fixed beforehand, so the weights do not depend on the
threads. Rounds are grouped in epochs, and an epoch starts from nothing but the weights as a file
stores them. So a training that is resumed from such a file ends exactly as an undisturbed one does.
"""

import functools
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import replace

import numpy as np

from splendor_sim.engine.batch import VERDICT, Batch
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.games.state import MOST_SEATS
from splendor_sim.players.master.net.network import MOST_FEATURES, Arrays, PackedNet
from splendor_sim.players.master.net.transfer import score_scale
from splendor_sim.players.master.player import Limits, Searcher
from splendor_sim.players.master.training.replay_buffer import Experience, Results, Sample
from splendor_sim.players.master.training.self_play import Actor
from splendor_sim.players.master.training.sgd import Optimizer, training_library
from splendor_sim.simd.layout import Numbers, allocate
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant

FIRST_DEAL = 2**40
"""Self-play's deals start far past those of any run, so that no run meets one that was learned."""
_GAMES_PER_TASK = WIDTH
_FEWEST_TASKS_PER_ROUND, _MOST_TASKS_PER_ROUND = 2, 16
_GROWTH_OF_ROUNDS = 16
"""Between those, a round is the games played so far divided by this."""
_ROUNDS_PER_EPOCH = 16
_MOST_SAMPLES_PER_GAME = 1024
_NOISE = 0.012

_WARM_UP_GAMES = 2048
_FIRST_LAMBDA, _LAST_LAMBDA, _GAMES_TO_HALVE_LAMBDA = 0.9, 0.6, 60_000
_FIRST_STEP_WHEN_YOUNG, _FIRST_STEP, _LAST_STEP = 1.5, 0.3, 0.03
_YOUNG = 100_000
"""A net that has played no more games than this still learns in large steps."""


class SelfPlay:
    """Plays a net against itself, in one thread."""

    def __init__(self, variant: Variant, net: PackedNet, limits: Limits) -> None:
        self._searcher, self._seats = Searcher(variant, net, 0, limits), variant.players
        self._searcher.state["noise"] = _NOISE
        capacity = _GAMES_PER_TASK * _MOST_SAMPLES_PER_GAME
        self._samples = allocate(Sample, capacity)
        self._features = np.empty(capacity * self._seats * MOST_FEATURES, np.int16)
        self._actor = allocate(Actor)
        self._actor["search"], buffer = self._searcher.state.ctypes.data, self._actor["buffer"]
        buffer["samples"] = self._samples.ctypes.data
        buffer["features"] = self._features.ctypes.data
        buffer["capacity"] = capacity
        choose = self._searcher.library.address("choose_in_self_play")
        player = replace(self._searcher.player, choose=choose, settings=self._actor)
        self._batch = Batch(variant, [SeatConfig(player)] * self._seats)

    def play(self, net: PackedNet, seed: int, deals: Numbers, age: int) -> Experience:
        """Plays up to 64 deals. `age` is all the games that the net has ever been trained on."""
        batch, buffer, seats = self._batch, self._actor["buffer"], self._seats
        self._searcher.use(net)
        buffer["count"], self._actor["warming_up"] = 0, age < _WARM_UP_GAMES
        recorded = batch.recording(VERDICT, len(deals) * MOST_SEATS)
        batch.record_results(recorded, 0, MOST_SEATS)
        batch.deal(seed, deals)
        while not batch.done:
            batch.advance()
        shares = recorded.read()["twelfths"].reshape(-1, MOST_SEATS).astype(np.float32)
        shares[:, seats:] = 0
        shares[shares.sum(axis=1) == 0, :seats] = 1  # A game that nobody won is shared.
        shares /= shares.sum(axis=1, keepdims=True)
        results = allocate(Results)
        results[0] = seats, _td_lambda(age), shares.ctypes.data
        training_library().function("set_targets")(buffer.ctypes.data, results.ctypes.data)
        count, width = int(buffer["count"][0]), int(buffer["width"][0])
        features = self._features[: count * seats * width].reshape(count, seats, width)
        return Experience(self._samples[:count].copy(), features.copy())


def _td_lambda(age: int) -> float:
    """Lambda falls with age: a young net's values are poor, so it learns more from results."""
    if age < _WARM_UP_GAMES:
        return 1.0
    return _LAST_LAMBDA + (_FIRST_LAMBDA - _LAST_LAMBDA) / (1 + age / _GAMES_TO_HALVE_LAMBDA)


class Trainer:
    """Runs the epochs of one training, on threads that `close` ends."""

    def __init__(
        self,
        variant: Variant,
        limits: Callable[[], Limits],
        *,
        seed: int,
        games: int,
        earlier_games: int,
        jobs: int,
    ) -> None:
        """`games` is this training's length, and `earlier_games` the age of the net at its start.

        `limits` is called once in each thread.
        """
        self._variant, self._limits, self._seed = variant, limits, seed
        self._games, self._earlier_games = games, earlier_games
        self._threads, self._closed = threading.local(), threading.Event()
        # Not the workers of runs, which would wait for the learning: a round's longest task.
        self._pool = ThreadPoolExecutor(jobs)
        training_library()

    def close(self) -> None:
        self._closed.set()
        self._pool.shutdown(cancel_futures=True)

    def epoch(
        self, arrays: Arrays, played: int, advance: Callable[[int], None]
    ) -> tuple[Arrays, int]:
        """Trains on from a net that has had `played` games. Returns the new net and the new count.

        `advance` is told the number of games in each round.
        """
        optimizer = Optimizer(arrays)
        unlearned: list[Experience] = []
        for _ in range(_ROUNDS_PER_EPOCH):
            if played == self._games:
                break
            net = PackedNet.of(optimizer.arrays(), score_scale(self._variant, self._variant))
            games = range(played, min(played + _round_size(played), self._games))
            learning = self._pool.submit(self._learn, optimizer, unlearned, played)
            tasks = [games[n : n + _GAMES_PER_TASK] for n in range(0, len(games), _GAMES_PER_TASK)]
            unlearned = list(self._pool.map(functools.partial(self._play, net, played), tasks))
            learning.result()
            played = games.stop
            advance(len(games))
        self._learn(optimizer, unlearned, played)
        return optimizer.arrays(), played

    def _play(self, net: PackedNet, played: int, games: range) -> Experience:
        if not hasattr(self._threads, "self_play"):
            self._threads.self_play = SelfPlay(self._variant, net, self._limits())
        self_play: SelfPlay = self._threads.self_play
        deals = FIRST_DEAL + np.arange(games.start, games.stop)
        return self_play.play(net, self._seed, deals, self._earlier_games + played)

    def _learn(self, optimizer: Optimizer, parts: Sequence[Experience], played: int) -> None:
        if parts:
            optimizer.fit(Experience.joined(parts), self._step_size(played), self._stop_if_closed)

    def _step_size(self, played: int) -> float:
        """The step size decays exponentially over the training."""
        first = _FIRST_STEP if self._earlier_games > _YOUNG else _FIRST_STEP_WHEN_YOUNG
        return float(first * (_LAST_STEP / first) ** (played / self._games))

    def _stop_if_closed(self) -> None:
        if self._closed.is_set():
            raise CancelledError


def _round_size(played: int) -> int:
    """The games of the next round: few while the net changes fast, and later more, for variety."""
    tasks = played // (_GROWTH_OF_ROUNDS * _GAMES_PER_TASK)
    return min(max(tasks, _FEWEST_TASKS_PER_ROUND), _MOST_TASKS_PER_ROUND) * _GAMES_PER_TASK
