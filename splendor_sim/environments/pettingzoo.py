"""A PettingZoo environment: an agent for each seat that no strategy holds."""

import secrets
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from splendor_sim.engine.seeds import MAX_SEED, check_seed
from splendor_sim.environments import encoding
from splendor_sim.environments.encoding import Encoding, Observation
from splendor_sim.interface.games import whole_numbers
from splendor_sim.language.model import Strategy
from splendor_sim.players.external.hosting import Host
from splendor_sim.players.seating import SeatedGames
from splendor_sim.variants.variant import Variant


class TableEnv(AECEnv):  # type: ignore[misc]
    terminations: dict[str, bool]
    truncations: dict[str, bool]

    def __init__(self, variant: Variant, seats: Sequence[Strategy | None], host: Host) -> None:
        super().__init__()
        self.metadata = {"name": variant.game, "render_modes": [], "is_parallelizable": False}
        self._table, self._host, shapes = SeatedGames(variant, seats, host), host, Encoding(variant)
        self._seats = {f"player_{seat}": seat for seat, held in enumerate(seats) if held is None}
        self.possible_agents, self.fields, self.render_mode = list(self._seats), shapes.fields, None
        self.observation_spaces = {agent: shapes.observation_space() for agent in self._seats}
        self.action_spaces = {agent: spaces.Discrete(shapes.actions) for agent in self._seats}
        self._seed, self._next_deal = secrets.randbelow(MAX_SEED), 0

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """With a seed, starts from its deal 0. Without, goes on to the next deal."""
        if seed is not None:
            self._seed, self._next_deal = check_seed(seed), 0
        self._table.deal(self._seed, np.array([self._next_deal]))
        self._next_deal += 1
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.infos: dict[str, dict[str, bool]] = {agent: {} for agent in self.agents}
        self._play_on()

    def observe(self, agent: str) -> Observation:
        seen = encoding.observed(self._table.stepped, self._seats[agent])
        return {name: values[0] for name, values in seen.items()}

    def step(self, action: int | None) -> None:
        agent, stepped = self.agent_selection, self._table.stepped
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        actions = whole_numbers(np.array([action]), 1)
        if encoding.allowed(stepped, actions)[0]:
            stepped.step(stepped.lanes, actions)
            self._play_on()
        else:
            self.rewards[agent], self.infos[agent] = encoding.ILLEGAL_REWARD, {"illegal": True}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()

    def close(self) -> None:
        self._host.close()

    def _play_on(self) -> None:
        self._table.let_strategies_move()
        stepped = self._table.stepped
        rewards, truncated = encoding.rewards(stepped)[0], bool(encoding.cut_short(stepped)[0])
        self.rewards = {agent: float(rewards[seat]) for agent, seat in self._seats.items()}
        self.terminations = dict.fromkeys(self.agents, bool(stepped.over[0]) and not truncated)
        self.truncations = dict.fromkeys(self.agents, truncated)
        self._accumulate_rewards()
        if not stepped.over[0]:
            self.agent_selection = f"player_{stepped.read('progress.seat')[0]}"
