"""Gymnasium environments: one learner in each game, against strategies."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from splendor_sim.engine.seeds import MAX_SEED, check_seed
from splendor_sim.environments import encoding
from splendor_sim.environments.encoding import RENDERING, Encoding, Observation
from splendor_sim.errors import InputError
from splendor_sim.interface.games import action_number, true_or_false, whole_numbers
from splendor_sim.language.model import Strategy
from splendor_sim.players.external.hosting import Host
from splendor_sim.players.seating import SeatedGames
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant

_DEALS_TO_DRAW_FROM = 2**40


class ResetNeeded(gymnasium.error.ResetNeeded, InputError):
    """An environment was used before its first reset."""


@dataclass
class _Group:
    """Games of a vector that are stepped together, since the learner has the same seat in them."""

    games: Numbers
    tables: dict[int, SeatedGames]
    """By the learner's seat. A group with several has one game, which moves between them."""
    seat: int

    @property
    def table(self) -> SeatedGames:
        return self.tables[self.seat]


class GamesEnv(VectorEnv[Observation, ArrayLike, Numbers]):
    """Many games at once. A game that has ended is dealt anew by the next step."""

    def __init__(
        self,
        count: int,
        variant: Variant,
        opponents: Sequence[Strategy],
        seats: Sequence[int],
        host: Host,
        render_mode: str | None = None,
    ) -> None:
        """The learner has each of `seats` equally often. The opponents follow it in play."""
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, **RENDERING}
        self.num_envs, self._host, self._encoding = count, host, Encoding(variant)
        self.fields, self.render_mode = self._encoding.fields, render_mode
        self.single_observation_space = self._encoding.observation_space()
        self.single_action_space = gymnasium.spaces.Discrete(self._encoding.actions)
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)

        def group(games: Sequence[int], seats: Sequence[int]) -> _Group:
            order = [None, *opponents]
            tables = {n: SeatedGames(variant, order[-n:] + order[:-n], host) for n in seats}
            return _Group(np.array(games), tables, seats[0])

        # As many games as can be shared out evenly keep their seat. The rest take each in turn.
        fixed = count - count % len(seats)
        self._groups = [
            *(group(range(n, fixed, len(seats)), [seat]) for n, seat in enumerate(seats[:fixed])),
            *(group([game], seats) for game in range(fixed, count)),
        ]
        self._seats, self._ended = seats, np.zeros(count, bool)
        self._seed = self._next_deal = self._next_seat = 0
        self._has_reset = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deals new games: from deal 0 of `seed`, or without one the next deals.

        With `options={"reset_mask": mask}`, only where the mask is true.
        """
        seed = None if seed is None else check_seed(seed)
        everywhere = np.ones(self.num_envs, bool)
        games = true_or_false((options or {}).get("reset_mask", everywhere), self.num_envs)
        if not games.all():
            self._require_reset("reset() with a reset_mask")
        super().reset(seed=seed)
        if seed is not None and not games.all():
            # The other games must keep their seed, so the new one says which deals come next.
            self._next_deal = int(self.np_random.integers(_DEALS_TO_DRAW_FROM))
            self._next_seat = _first_seat(seed, len(self._seats))
        elif seed is not None or not self._has_reset:
            self._seed = int(self.np_random.integers(MAX_SEED)) if seed is None else seed
            self._next_deal, self._next_seat = 0, _first_seat(self._seed, len(self._seats))
        self._deal(games)
        self._ended, self._has_reset = self._ended & ~games, True
        return self._observation(), {}

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, Numbers, Numbers, Numbers, dict[str, Any]]:
        """Plays an action in each game, then the opponents' moves until the learner is due."""
        self._require_reset("step()")
        given, count, ended = whole_numbers(actions, self.num_envs), self.num_envs, self._ended
        rewards = np.zeros(count)
        illegal, over, truncated = (np.zeros(count, bool) for _ in range(3))
        for group in self._groups:
            games, stepped = group.games, group.table.stepped
            legal = encoding.allowed(stepped, given[games]) & ~ended[games]
            illegal[games] = ~(legal | ended[games] | stepped.over)
            stepped.step(np.flatnonzero(legal), given[games][legal])
        self._deal(ended)
        for group in self._groups:
            games, stepped = group.games, group.table.stepped
            over[games], truncated[games] = stepped.over, encoding.cut_short(stepped)
            rewards[games] = encoding.rewards(stepped)[:, group.seat]
        over &= ~ended
        rewards = np.where(illegal, encoding.ILLEGAL_REWARD, rewards * over)
        self._ended, truncated = over | illegal, truncated & over
        info = {"illegal": illegal, "_illegal": np.ones(count, bool)}
        return self._observation(), rewards, self._ended & ~truncated, truncated, info

    def render(self) -> tuple[str, ...] | None:
        """Each game's table in text, as the learner sees it. The mode `human` prints them."""
        self._require_reset("render()")
        if self.render_mode is None:
            gymnasium.logger.warn(encoding.NO_RENDER_MODE)
            return None
        texts = np.empty(self.num_envs, object)
        for group in self._groups:
            texts[group.games] = encoding.drawn(group.table.stepped, group.seat)
        if self.render_mode == "human":
            print(*texts, sep="\n")
            return None
        return tuple(texts)

    def close_extras(self, **kwargs: Any) -> None:
        self._host.close()

    def _require_reset(self, call: str) -> None:
        if not self._has_reset:
            raise ResetNeeded(f"call reset() before {call}")

    def _deal(self, games: Numbers) -> None:
        """Gives the next deals to the games marked true, and lets the opponents move in all."""
        deals = self._next_deal + np.cumsum(games) - 1
        self._next_deal += int(games.sum())
        for group in self._groups:
            lanes = np.flatnonzero(games[group.games])
            if len(lanes) and len(group.tables) > 1:
                group.seat = self._seats[self._next_seat % len(self._seats)]
                self._next_seat += 1
            if len(lanes) == len(group.games):
                group.table.deal(self._seed, deals[group.games])
            elif len(lanes):
                group.table.restart(lanes, deals[group.games[lanes]])
            group.table.let_strategies_move()

    def _observation(self) -> Observation:
        seen = np.empty((self.num_envs, self._encoding.size), np.float32)
        masks = np.empty((self.num_envs, self._encoding.actions), np.int8)
        for group in self._groups:
            part = encoding.observed(group.table.stepped, group.seat)
            seen[group.games], masks[group.games] = part["observation"], part["action_mask"]
        # After the end any action will do, and a mask of zeros would break a masked softmax.
        masks[self._ended | ~masks.any(axis=1)] = 1
        if self.render_mode == "human":
            self.render()
        return {"observation": seen, "action_mask": masks}


def _first_seat(seed: int, seats: int) -> int:
    """Which seat the learner has first after a seeded reset.

    Each run of `seats` seeds has every seat once. The runs are shifted by a hash, so that seeds
    such as 100, 200 and 300 do not all give the same.
    """
    run, place = divmod(seed, seats)
    return (place + (run * 0x9E3779B97F4A7C15 % 2**64 >> 32)) % seats


class GameEnv(gymnasium.Env[Observation, np.int64]):
    """One game at a time, for the libraries that do their own batching."""

    def __init__(self, games: GamesEnv) -> None:
        self._games, self.fields = games, games.fields
        self.metadata, self.render_mode = dict(RENDERING), games.render_mode
        self.observation_space = games.single_observation_space
        self.action_space = games.single_action_space
        self._last: Observation = {}
        self._terminated = self._truncated = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deals a new game: deal 0 of `seed`, or without one the next deal."""
        self._last, info = self._games.reset(seed=seed)
        super().reset(seed=None if seed is None else int(seed))
        self._terminated = self._truncated = False
        return self._observation(), info

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Plays an action, then the opponents' moves. After the end it warns, and plays nothing."""
        reward, is_illegal = 0.0, False
        if self._terminated or self._truncated:
            gymnasium.logger.warn("step() was called after the game had ended; call reset()")
        else:
            actions = np.array([action_number(action)])
            self._last, rewards, terminated, truncated, info = self._games.step(actions)
            reward, is_illegal = float(rewards[0]), bool(info["illegal"][0])
            self._terminated, self._truncated = bool(terminated[0]), bool(truncated[0])
        outcome = reward, self._terminated, self._truncated
        return self._observation(), *outcome, {"illegal": is_illegal}

    def action_masks(self) -> Numbers:
        """True for each legal action. sb3-contrib's MaskablePPO calls this."""
        if not self._last:
            raise ResetNeeded("call reset() before action_masks()")
        legal: Numbers = self._last["action_mask"][0].astype(bool)
        return legal

    def render(self) -> str | None:
        """The table in text, as the learner sees it. The mode `human` prints it."""
        texts = self._games.render()
        return texts[0] if texts else None

    def close(self) -> None:
        self._games.close()

    def _observation(self) -> Observation:
        return {name: values[0].copy() for name, values in self._last.items()}
