"""A PettingZoo environment: an agent for each seat that no strategy holds."""

import secrets
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import logger, spaces
from pettingzoo import AECEnv

from splendor_sim.engine.seeds import MAX_SEED, check_seed
from splendor_sim.environments import IDS, encoding
from splendor_sim.environments.encoding import RENDERING, Encoding, Observation
from splendor_sim.interface.games import action_number
from splendor_sim.language.model import Strategy
from splendor_sim.players.external.hosting import Host
from splendor_sim.players.seating import SeatedGames
from splendor_sim.variants.variant import Variant


class TableEnv(AECEnv):  # type: ignore[misc]
    """One game, in which the agents `player_0`, `player_1` and so on take their turns."""

    terminations: dict[str, bool]
    truncations: dict[str, bool]

    def __init__(
        self,
        variant: Variant,
        seats: Sequence[Strategy | None],
        host: Host,
        render_mode: str | None = None,
    ) -> None:
        """Seats the opponents. A seat that is None in `seats` becomes an agent."""
        super().__init__()
        self.metadata = {"name": IDS[variant.game], "is_parallelizable": False, **RENDERING}
        self._table, self._host, shapes = SeatedGames(variant, seats, host), host, Encoding(variant)
        self._seats = {f"player_{seat}": seat for seat, held in enumerate(seats) if held is None}
        self.possible_agents, self.fields = list(self._seats), shapes.fields
        self.render_mode = render_mode
        self.observation_spaces = {agent: shapes.observation_space() for agent in self._seats}
        self.action_spaces = {agent: spaces.Discrete(shapes.actions) for agent in self._seats}
        self._seed, self._next_deal = secrets.randbelow(MAX_SEED), 0

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deals a new game: deal 0 of `seed`, or without one the next deal."""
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
        actions = np.array([action_number(action)])
        if encoding.allowed(stepped, actions)[0]:
            stepped.step(stepped.lanes, actions)
            self._play_on()
        else:
            self.rewards[agent], self.infos[agent] = encoding.ILLEGAL_REWARD, {"illegal": True}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()

    def render(self) -> str | None:
        """The table in text, as the agent whose turn it is sees it. The mode `human` prints it."""
        if self.render_mode is None:
            logger.warn(encoding.NO_RENDER_MODE)
            return None
        (text,) = encoding.drawn(self._table.stepped, self._seats[self.agent_selection])
        if self.render_mode == "human":
            print(text)
            return None
        return text

    def close(self) -> None:
        self._host.close()

    def _play_on(self) -> None:
        """Lets the strategies move, then notes the rewards and which agent is due."""
        self._table.let_strategies_move()
        stepped = self._table.stepped
        rewards, truncated = encoding.rewards(stepped)[0], bool(encoding.cut_short(stepped)[0])
        self.rewards = {agent: float(rewards[seat]) for agent, seat in self._seats.items()}
        self.terminations = dict.fromkeys(self.agents, bool(stepped.over[0]) and not truncated)
        self.truncations = dict.fromkeys(self.agents, truncated)
        self._accumulate_rewards()
        if not stepped.over[0]:
            self.agent_selection = f"player_{stepped.read('progress.seat')[0]}"
        if self.render_mode == "human":
            self.render()
