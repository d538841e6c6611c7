"""Gymnasium environments: one learner in each game, against strategies."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from splendor_sim.engine.seeds import MAX_SEED, check_seed
from splendor_sim.environments import encoding
from splendor_sim.environments.encoding import Encoding, Observation
from splendor_sim.errors import InputError
from splendor_sim.interface.games import whole_numbers
from splendor_sim.language.model import Strategy
from splendor_sim.players.external.hosting import Host
from splendor_sim.players.seating import SeatedGames
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant


class GamesEnv(VectorEnv[Observation, ArrayLike, Numbers]):
    """The games in which the learner has the same seat are stepped together."""

    def __init__(
        self,
        count: int,
        variant: Variant,
        opponents: Sequence[Strategy],
        seats: Sequence[int],
        host: Host,
    ) -> None:
        """The learner takes `seats` in turn. The opponents follow it in the order of play."""
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}
        self.num_envs, self._host, self._encoding = count, host, Encoding(variant)
        self.fields = self._encoding.fields
        self.single_observation_space = self._encoding.observation_space()
        self.single_action_space = gymnasium.spaces.Discrete(self._encoding.actions)
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        order = [None, *opponents]
        self._tables = {
            seat: SeatedGames(variant, order[-seat:] + order[:-seat], host) for seat in seats
        }
        self._games: dict[int, Numbers] = {}
        """For each seat of the learner, which of the games have it there."""
        self._seed: int | None = None
        self._next_deal, self._ended = 0, np.zeros(count, bool)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """With a seed, starts from its deal 0. Without, goes on to the next deals."""
        if seed is not None:
            self._seed, self._next_deal = check_seed(seed), 0
            super().reset(seed=self._seed)
        elif self._seed is None:
            self._seed = int(self.np_random.integers(MAX_SEED))
        deals = self._new_deals(self.num_envs)
        seats = np.array(list(self._tables))[deals % len(self._tables)]
        self._games = {seat: np.flatnonzero(seats == seat) for seat in np.unique(seats).tolist()}
        for seat, games in self._games.items():
            self._tables[seat].deal(self._seed, deals[games])
            self._tables[seat].let_strategies_move()
        self._ended[:] = False
        return self._observation(), {}

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, Numbers, Numbers, Numbers, dict[str, Any]]:
        if not self._games:
            raise InputError("call reset() before step()")
        given, count = whole_numbers(actions, self.num_envs), self.num_envs
        deals, rewards = np.zeros(count, np.int64), np.zeros(count)
        deals[self._ended] = self._new_deals(int(self._ended.sum()))
        illegal, over, truncated = (np.zeros(count, bool) for _ in range(3))
        for seat, games in self._games.items():
            stepped, ended = self._tables[seat].stepped, self._ended[games]
            legal = encoding.allowed(stepped, given[games]) & ~ended
            illegal[games] = ~(legal | ended | stepped.over)
            stepped.step(np.flatnonzero(legal), given[games][legal])
            if ended.any():
                stepped.restart(np.flatnonzero(ended), deals[games][ended])
            self._tables[seat].let_strategies_move()
            over[games], truncated[games] = stepped.over & ~ended, encoding.cut_short(stepped)
            rewards[games] = encoding.rewards(stepped)[:, seat]
        rewards = np.where(illegal, encoding.ILLEGAL_REWARD, rewards * over)
        self._ended, truncated = over | illegal, truncated & over
        info = {"illegal": illegal, "_illegal": np.ones(count, bool)}
        return self._observation(), rewards, self._ended & ~truncated, truncated, info

    def close_extras(self, **kwargs: Any) -> None:
        self._host.close()

    def _new_deals(self, count: int) -> Numbers:
        self._next_deal += count
        return np.arange(self._next_deal - count, self._next_deal)

    def _observation(self) -> Observation:
        seen = np.empty((self.num_envs, self._encoding.size), np.float32)
        masks = np.empty((self.num_envs, self._encoding.actions), np.int8)
        for seat, games in self._games.items():
            part = encoding.observed(self._tables[seat].stepped, seat)
            seen[games], masks[games] = part["observation"], part["action_mask"]
        # After the end any action will do, and a mask of zeros would break a masked softmax.
        masks[self._ended | ~masks.any(axis=1)] = 1
        return {"observation": seen, "action_mask": masks}


class GameEnv(gymnasium.Env[Observation, np.int64]):
    """One game at a time, for the libraries that do their own batching."""

    def __init__(self, games: GamesEnv) -> None:
        self._games, self.fields = games, games.fields
        self.observation_space = games.single_observation_space
        self.action_space = games.single_action_space
        self._mask = np.zeros(0, bool)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        observation, info = self._games.reset(seed=seed)
        super().reset(seed=seed)
        return self._only(observation), info

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self._games.step([action])
        outcome = float(reward[0]), bool(terminated[0]), bool(truncated[0])
        return self._only(observation), *outcome, {"illegal": bool(info["illegal"][0])}

    def action_masks(self) -> Numbers:
        """Where sb3-contrib's MaskablePPO looks for the mask."""
        return self._mask

    def close(self) -> None:
        self._games.close()

    def _only(self, observation: Observation) -> Observation:
        self._mask = observation["action_mask"][0].astype(bool)
        return {name: values[0] for name, values in observation.items()}
