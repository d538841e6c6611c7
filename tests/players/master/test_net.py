"""The net's kernels against the same sums in NumPy."""

import numpy as np
import pytest

from splendor_sim.engine.stepping import SteppedGames
from splendor_sim.players.master.net.network import SCALE, PackedNet
from splendor_sim.players.master.player import NO_LIMITS, Searcher
from splendor_sim.players.master.training.replay_buffer import Experience
from splendor_sim.players.master.training.sgd import Optimizer
from splendor_sim.players.master.training.train import SelfPlay
from tests.players.master.nets import random_weights
from tests.playing import TABLES


def in_floats(arrays):
    floats = {name: array.astype(np.float64) for name, array in arrays.items()}
    return floats | {"embeddings": floats["embeddings"] / SCALE}


def guess(net, features):
    """`features` has a row for each seat, from the decider on."""
    inputs = np.maximum(net["embeddings"][features].sum(axis=1), 0)
    hidden = np.maximum(np.einsum("si,sij->j", inputs, net["hidden"]) + net["hidden_bias"], 0)
    powers = np.exp(net["output"] @ hidden + net["output_bias"])
    return powers / powers.sum()


def busy_arrays(game, players):
    """No row but the first is 0, so that every feature counts."""
    arrays = dict(random_weights(game, players).arrays)
    rows = np.random.default_rng(0).integers(-150, 150, arrays["embeddings"].shape, np.int16)
    rows[0] = 0
    return arrays | {"embeddings": rows}


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_each_lane_gets_the_value_of_its_own_features(game, players):
    variant, arrays = random_weights(game, players).variant, busy_arrays(game, players)
    searcher, floats = Searcher(variant, PackedNet.of(arrays, 1)), in_floats(arrays)
    games, chance = SteppedGames(variant, 0, np.arange(1)).deal(), np.random.default_rng(0)
    net, values = searcher.state["net"][0], []
    for _ in range(30):
        searcher.analyse(games.batch, [(0, ())])
        for lane in range(searcher.state["encoded_count"][0]):
            seats = (net["decider"][lane] + np.arange(players)) % players
            features = net["features"]["rows"][seats, : net["features"]["count"][0], lane]
            values.append(net["values"][seats, lane])
            assert values[-1] == pytest.approx(guess(floats, features), abs=0.01)
        games.step(games.lanes, chance.choice(np.flatnonzero(games.faults[0] == 0), 1))
    assert len(values) > 100 and np.std([each[0] for each in values]) > 0.02


@pytest.mark.parametrize(("game", "players"), [("splendor", 3), ("duel", 2)])
def test_a_step_follows_the_gradient_found_by_finite_differences(game, players):
    variant, arrays = random_weights(game, players).variant, busy_arrays(game, players)
    net = PackedNet.of(arrays, 1)
    played = SelfPlay(variant, net, NO_LIMITS).play(net, 0, np.arange(1), age=0)
    sample, features = played.samples[20:21].copy(), played.features[20:21].copy()
    sample["target"][0, :players] = np.arange(players) / sum(range(players))
    target = np.roll(sample["target"][0, :players], -int(sample["decider"][0]))
    sample["target"] *= 0.9  # Rounding can leave a target short of a whole, which must not matter.
    optimizer, floats, rate = Optimizer(arrays), in_floats(arrays), 0.1
    optimizer.step(Experience(sample, features), 1, rate)
    after = in_floats(optimizer.arrays()) | {"embeddings": optimizer.embeddings}
    chance = np.random.default_rng(1)
    for name, array in floats.items():
        direction, nudge = chance.normal(size=array.shape), 1e-6
        if name == "embeddings":
            direction[0] = 0
        less, more = (
            -target @ np.log(guess(floats | {name: array + sign * nudge * direction}, features[0]))
            for sign in (-1, 1)
        )
        stepped = ((array - after[name]) / rate * direction).sum()
        assert stepped == pytest.approx((more - less) / (2 * nudge), rel=0.02)
        assert abs(stepped) > 1e-3
