"""Turns games into what all the environments give: observations, rewards and text."""

import itertools

import numpy as np
from gymnasium import spaces

from splendor_sim.engine.stepping import SteppedGames
from splendor_sim.interface.games import view_arrays
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant
from splendor_sim.viewer.table import drawn_table

Observation = dict[str, Numbers]
ILLEGAL_REWARD = -1.0
RENDER_MODES = ["ansi", "human"]
RENDERING = {"render_modes": RENDER_MODES, "render_fps": 1}
"""The entries of an environment's `metadata` that say how it is drawn."""
NO_RENDER_MODE = 'render() draws nothing unless the environment is made with render_mode="ansi"'


class Encoding:
    """The sizes of a variant's observations and actions."""

    def __init__(self, variant: Variant) -> None:
        games = SteppedGames(variant, 0, np.zeros(1)).deal()
        sizes = {name: values.size for name, values in view_arrays(games.view()).items()}
        ends = dict(zip(sizes, itertools.accumulate(sizes.values()), strict=True))
        self.fields = {name: slice(ends[name] - sizes[name], ends[name]) for name in sizes}
        """Where each array of the view is in an observation."""
        self.size, self.actions = sum(sizes.values()), games.faults.shape[1]

    def observation_space(self) -> spaces.Dict:
        return spaces.Dict(
            observation=spaces.Box(-1, np.iinfo(np.int16).max, (self.size,), np.float32),
            action_mask=spaces.Box(0, 1, (self.actions,), np.int8),
        )


def observed(stepped: SteppedGames, seat: int) -> Observation:
    """What one seat sees of each game, also when it is another's turn or the game is over."""
    seen, count = stepped.view_from(seat), len(stepped.lanes)
    arrays = [read(seen).reshape(count, -1) for read in stepped.batch.engine.ruleset.seen.values()]
    legal = (stepped.faults == 0) & (stepped.read("progress.seat") == seat)[:, None]
    return {
        "observation": np.concatenate(arrays, axis=1, dtype=np.float32),
        "action_mask": legal.astype(np.int8),
    }


def drawn(stepped: SteppedGames, seat: int) -> list[str]:
    """The table of each game in text, as one seat sees it."""
    variant, arrays = stepped.variant, view_arrays(stepped.view_from(seat))
    names = [f"player_{n}" for n in range(variant.players)]
    views = ({name: values[game] for name, values in arrays.items()} for game in stepped.lanes)
    return ["\n".join(drawn_table(view, variant, names)) + "\n" for view in views]


def rewards(stepped: SteppedGames) -> Numbers:
    """The reward for each game and seat. A sole winner gets 1, and a game's add up to 0."""
    shares, players = stepped.win_shares(), stepped.variant.players
    scaled: Numbers = (shares * players - shares.sum(axis=1, keepdims=True)) / (players - 1)
    return scaled


def cut_short(stepped: SteppedGames) -> Numbers:
    """True for the games that were stopped unfinished, as by `max_turns`."""
    last_ending = len(stepped.batch.engine.ruleset.endings)
    unfinished: Numbers = stepped.read("progress.ending") == last_ending
    return unfinished


def allowed(stepped: SteppedGames, actions: Numbers) -> Numbers:
    """Whether each game's action is legal."""
    exists = (actions >= 0) & (actions < stepped.faults.shape[1])
    legal: Numbers = exists & (stepped.faults[stepped.lanes, np.where(exists, actions, 0)] == 0)
    return legal
