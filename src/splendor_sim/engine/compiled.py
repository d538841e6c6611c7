"""All that the engine needs for one variant, prepared once."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splendor_sim.engine.packing import GameRows
from splendor_sim.games import game_named
from splendor_sim.games.mechanics import ids_of
from splendor_sim.games.state import AIM, Option
from splendor_sim.simd import layout, library
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant

_ENTRIES = "splendor_sim.engine.loop"
_SETTINGS = ("house", "machine.rows", "machine.row_of_ones")


class Kit:
    """Read-only once made, so threads share it."""

    def __init__(self, variant: Variant) -> None:
        game = game_named(variant.game)
        self.variant, self.mechanics = variant, game.mechanics
        engine = library.load(game.mechanics.kernels, _ENTRIES, game.title)
        self.play, self.inspect = engine.function("play"), engine.function("inspect")
        self.options = [tuple(step.options(variant)) for step in self.mechanics.steps]
        """For each step, what can be chosen, in the order of `table.faults`."""
        self.decisions = frozenset(step for step, options in enumerate(self.options) if options)
        self.option_rows = [
            np.array(options, np.uint8).reshape(-1, 3).view(np.int8) for options in self.options
        ]
        self.option_numbers = [_numbered(rows.view(np.uint8)) for rows in self.option_rows]
        """For each step, the place in `options` of each (kind, index)."""
        self.template = self._template()
        """A table in which every lane holds what a game starts with."""
        extents = self.mechanics.extents(variant)
        # The engine clears reserves itself, as few games end with any.
        at_start = GameRows(
            self.mechanics, self.mechanics.at_start, {**extents, "reserve_limit": 0}
        )
        self.new_game = at_start.pack(self.template, np.zeros(1, np.int64))
        self.game_rows = GameRows(
            self.mechanics, self.mechanics.at_start + self.mechanics.in_play, extents
        )
        self.results = self.mechanics.results(variant)
        self._settings = [self._bytes_of(each) for each in _SETTINGS]

    def new_tables(self, count: int) -> NDArray[Any]:
        """Blocks whose lanes are all idle."""
        tables = layout.allocate(self.mechanics.table, count)
        raw, template = tables.view(np.uint8).reshape(count, -1), self.template.view(np.uint8)
        for part in self._settings:
            raw[:, part] = template[part]
        return tables

    def _bytes_of(self, field: str) -> slice:
        found = self.mechanics.find(field)
        return slice(found.offset, found.offset + found.size)

    def _template(self) -> NDArray[Any]:
        template = layout.allocate(self.mechanics.table)
        self.mechanics.furnish(template, self.variant)
        house = template["house"]
        house["steps"] = len(self.options)
        prize_ids = ids_of(self.variant, self.mechanics.prizes)
        house["prize_ids"][0, : len(prize_ids)] = prize_ids
        for menu, options in zip(house["menus"][0], self.options, strict=False):
            menu["count"] = len(options)
            menu["options"][: len(options)] = np.array(
                list(map(tuple, options)), layout.dtype(Option)
            )
        scopes = self.mechanics.scopes(self.variant)
        template["machine"]["rows"][0, : len(scopes)] = list(scopes.values())
        template["machine"]["row_of_ones"] = self.mechanics.find("house.counting.1").offset
        return template


def _numbered(options: NDArray[np.uint8]) -> NDArray[np.int64]:
    numbers = np.full((AIM + 1, 256), -1)
    numbers[options[:, 0], options[:, 1]] = np.arange(len(options))
    return numbers


@functools.lru_cache(maxsize=32)
def kit_for(variant: Variant) -> Kit:
    return Kit(variant)


def blocks_for(games: int) -> int:
    return -(-games // WIDTH)
