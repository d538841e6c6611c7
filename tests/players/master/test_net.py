"""The net's kernels against the same sums in NumPy."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from splendor_sim.engine.stepping import SteppedGames
from splendor_sim.players.master.net.network import SCALE
from splendor_sim.players.master.net.policy import POLICY_ROWS
from splendor_sim.players.master.net.transfer import PackedNet
from splendor_sim.players.master.player import Searcher
from splendor_sim.players.master.training.optimizer import Optimizer
from splendor_sim.players.master.training.replay_buffer import Experience
from splendor_sim.players.master.training.sgd import Rates
from splendor_sim.players.master.training.train import self_play
from splendor_sim.simd.layout import allocate
from tests.players.master.nets import random_weights, shipped_weights
from tests.playing import TABLES


def in_floats(arrays):
    floats = {name: array.astype(np.float64) for name, array in arrays.items()}
    return floats | {"embeddings": floats["embeddings"] / SCALE}


def guess(net, features):
    """`features` has a list for each seat, from the decider on."""
    inputs = np.maximum([net["embeddings"][each].sum(axis=0) for each in features], 0)
    hidden = np.maximum(np.einsum("si,sij->j", inputs, net["hidden"]) + net["hidden_bias"], 0)
    powers = np.exp(net["output"] @ hidden + net["output_bias"])
    return powers / powers.sum()


def busy_weights(game, players):
    """No row but the first is 0, so that every feature counts."""
    weights = random_weights(game, players)
    rows = np.random.default_rng(0).integers(
        -150, 150, weights.arrays["embeddings"].shape, np.int16
    )
    rows[0] = 0
    return replace(weights, arrays={**weights.arrays, "embeddings": rows})


def rated_last(searcher):
    """How many lanes hold the afterstates that the search rated last."""
    newest = searcher.arrays["nodes"][searcher.state["node_count"][0] - 1]
    return (newest["edge_count"] - 1) % 64 + 1


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_each_lane_gets_the_value_of_its_own_features(game, players):
    weights = busy_weights(game, players)
    variant, floats = weights.variant, in_floats(weights.arrays)
    searcher = Searcher(variant, PackedNet.of(weights, variant))
    games, chance = SteppedGames(variant, 0, np.arange(1)).deal(), np.random.default_rng(0)
    net, values = searcher.state["net"][0], []
    for _ in range(30):
        searcher.analyse(games.batch, [(0, ())])
        for lane in range(rated_last(searcher)):
            seats = (net["decider"][lane] + np.arange(players)) % players
            features = net["features"]["rows"][seats, : net["features"]["count"][0], lane]
            values.append(net["values"][seats, lane])
            assert values[-1] == pytest.approx(guess(floats, features), abs=0.01)
        games.step(games.lanes, chance.choice(np.flatnonzero(games.faults[0] == 0), 1))
    assert len(values) > 100 and np.std([each[0] for each in values]) > 0.02


@pytest.mark.parametrize(("game", "players"), [("splendor", 3), ("duel", 2)])
def test_a_step_follows_the_gradient_found_by_finite_differences(game, players):
    weights = busy_weights(game, players)
    played = self_play(weights, weights.variant, 0, range(1))
    sample = played.samples[20:21].copy()
    ends = np.cumsum(sample["counts"][0, :players])
    features = np.split(played.features[sample["first"][0] :], ends)[:players]
    sample["target"][0, :players] = np.arange(players) / sum(range(players))
    target = np.roll(sample["target"][0, :players], -int(sample["decider"][0]))
    sample["target"] *= 0.9  # Rounding can leave a target short of a whole, which must not matter.
    optimizer, floats, rate = Optimizer(weights.arrays), in_floats(weights.arrays), 0.1
    rates = allocate(Rates)
    rates[0] = rate, rate, rate
    optimizer.descend(Experience(sample, played.features, played.policy_samples), rates, range(1))
    after = in_floats(optimizer.arrays()) | {"embeddings": optimizer.embeddings}
    chance = np.random.default_rng(1)
    for name in ("embeddings", "hidden", "hidden_bias", "output", "output_bias"):
        array = floats[name]
        direction, nudge = chance.normal(size=array.shape), 1e-6
        if name == "embeddings":
            direction[0] = 0
        less, more = (
            -target @ np.log(guess(floats | {name: array + sign * nudge * direction}, features))
            for sign in (-1, 1)
        )
        stepped = ((array - after[name]) / rate * direction).sum()
        assert stepped == pytest.approx((more - less) / (2 * nudge), rel=0.02)
        assert abs(stepped) > 1e-4


def fitted(arrays, played, step_size):
    optimizer = Optimizer(arrays)
    with ThreadPoolExecutor(1) as pool:
        optimizer.fit(played, step_size, pool)
    return optimizer


def test_a_unit_with_large_weights_does_not_stop_the_others_from_learning():
    weights = busy_weights("splendor", 2)
    played, rows = self_play(weights, weights.variant, 0, range(8)), weights.arrays["embeddings"]
    # The same net, but for rounding: one unit's sums are smaller and count for more.
    lopsided = {name: array.copy() for name, array in weights.arrays.items()}
    lopsided["embeddings"][:, 0] //= 32
    lopsided["hidden"][:, 0] *= 32
    usual, beside_it = (
        np.abs(fitted(arrays, played, 0.02).embeddings - rows / SCALE)[:, 1:].sum()
        for arrays in (weights.arrays, lopsided)
    )
    assert beside_it > 0.5 * usual > 0


def test_rescaling_changes_no_value():
    weights = busy_weights("splendor", 3)
    played = self_play(weights, weights.variant, 0, range(2))
    optimizer = fitted(weights.arrays, played, 0.02)
    before = in_floats(optimizer.arrays())
    optimizer.rescale()
    after, features = in_floats(optimizer.arrays()), played.features[:180].reshape(3, -1)
    assert not np.allclose(before["output"], after["output"], atol=0.05)
    assert guess(after, features) == pytest.approx(guess(before, features), abs=0.005)


def first_choices(arrays, samples):
    """How often the policy, worked out in NumPy, puts first the option that is rated best."""
    rows, hits = arrays["policy_embeddings"] / SCALE, []
    assert len(rows) == POLICY_ROWS
    for first in np.flatnonzero(samples["options"]):
        options = samples[first + 1 : first + 1 + samples["options"][first]]
        units = rows[options["features"]].sum(axis=1) + rows[samples["features"][first]].sum(axis=0)
        hits.append((units.clip(0) @ arrays["policy_output"]).argmax() == options["value"].argmax())
    return np.mean(hits)


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_a_new_policy_learns_which_option_the_value_net_prefers(game):
    shipped, fresh = shipped_weights(game), random_weights(game).arrays
    arrays = {**shipped.arrays, **{name: fresh[name] for name in fresh if "policy" in name}}
    weights = replace(shipped, arrays=arrays, policy_games=0)
    taught, unseen = (
        self_play(weights, weights.variant, 0, each) for each in (range(128), range(128, 136))
    )
    optimizer = fitted(arrays, taught, 0.3)
    before, after = (
        first_choices(each, unseen.policy_samples) for each in (arrays, optimizer.arrays())
    )
    assert before < 0.2 and after > 1.5 * before


def test_rescaling_and_reviving_units_keep_the_values():
    shipped = shipped_weights("splendor")
    arrays = {name: array.copy() for name, array in shipped.arrays.items()}
    arrays["embeddings"][1:, :8] = -1  # These units can never be active.
    played, optimizer = self_play(shipped, shipped.variant, 0, range(64)), Optimizer(arrays)
    with ThreadPoolExecutor(1) as pool:
        optimizer.fit(played, 1e-9, pool)
    optimizer.rescale()
    optimizer.revive(seed=0)
    before, after, changes, sums = in_floats(arrays), in_floats(optimizer.arrays()), [], []
    for sample in played.samples[::20]:
        features = np.split(played.features[sample["first"] :], np.cumsum(sample["counts"][:2]))[:2]
        changes.append(guess(after, features)[0] - guess(before, features)[0])
        sums.append(after["embeddings"][features[0], :8].sum(axis=0))
    assert np.abs(changes).mean() < 0.005 and (np.array(sums) > 0).mean() > 0.2
