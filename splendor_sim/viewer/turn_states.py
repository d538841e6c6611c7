"""The columns of the turn table that say how the game stood before each move."""

from dataclasses import replace

import numpy as np

from splendor_sim.engine.recording import TurnLog
from splendor_sim.games.columns import Column, of_seat
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant


class TurnStates:
    """The engine logs the state after each turn, by seat. The table has it before, by mover."""

    def __init__(self, variant: Variant) -> None:
        described = ruleset_of(variant).state_log(variant)
        self._of_player = [each for each in described if each.fields[0].startswith("mover.")]
        self._shared = [each for each in described if each not in self._of_player]
        self._players = ["own", *(f"opponent_{nth}" for nth in range(1, variant.players))]

    @property
    def watched(self) -> list[Column]:
        """What the engine must log."""
        return self._shared + [
            replace(
                each,
                name=f"seat_{seat}_{each.name}",
                fields=tuple(of_seat(field, seat) for field in each.fields),
            )
            for seat in range(len(self._players))
            for each in self._of_player
        ]

    @property
    def columns(self) -> list[Column]:
        """What the table gains."""
        return self._shared + [
            replace(each, name=f"{player}_{each.name}")
            for player in self._players
            for each in self._of_player
        ]

    def values(self, log: TurnLog) -> dict[str, Numbers]:
        def before(name: str) -> Numbers:
            shifted = np.roll(log.turns[name], 1)
            shifted[log.starts[:-1]] = log.setups[name]
            return shifted

        found, seats = {each.name: before(each.name) for each in self._shared}, len(self._players)
        movers, rows = log.turns["seat"], np.arange(log.starts[-1])
        for each in self._of_player:
            by_seat = np.stack([before(f"seat_{seat}_{each.name}") for seat in range(seats)])
            for nth, player in enumerate(self._players):
                found[f"{player}_{each.name}"] = by_seat[(movers + nth) % seats, rows]
        return found
