"""All that the engine needs for one variant, prepared once."""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splendor_sim.engine import job
from splendor_sim.games import game_named
from splendor_sim.games.layouts import AIM, Option
from splendor_sim.games.mechanics import ids_of
from splendor_sim.games.variant import Variant
from splendor_sim.lanes import layout, library
from splendor_sim.lanes.values import WIDTH

_ENTRIES = "splendor_sim.engine.loop"


class Kit:
    """Read-only once made, so threads share it."""

    def __init__(self, variant: Variant) -> None:
        game = game_named(variant.game)
        self.variant, self.mechanics = variant, game.mechanics
        engine = library.load(game.mechanics.kernels, _ENTRIES, game.title)
        self.play, self.inspect = engine.function("play"), engine.function("inspect")
        self.options = [tuple(step.options(variant)) for step in self.mechanics.steps]
        """For each step, what can be chosen, in the order of `table.faults`."""
        self.option_rows = [
            np.array(options, np.uint8).reshape(-1, 3).view(np.int8) for options in self.options
        ]
        self.option_numbers = [_numbered(rows.view(np.uint8)) for rows in self.option_rows]
        """For each step, the place in `options` of each (kind, index)."""
        self.template = self._template()
        """A table in which every lane holds what a game starts with."""
        self.rows_at_start = self._row_list(self.mechanics.at_start)
        self.rows_in_play = self._row_list(self.mechanics.at_start + self.mechanics.in_play)
        self.results = self.mechanics.results(variant)
        self._house = self._bytes_of("house")
        self._scope_rows = self._bytes_of("machine.rows")

    def new_tables(self, count: int) -> NDArray[Any]:
        """Blocks whose lanes are all idle."""
        tables = layout.allocate(self.mechanics.table, count)
        raw, template = tables.view(np.uint8).reshape(count, -1), self.template.view(np.uint8)
        for part in (self._house, self._scope_rows):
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
        return template

    def _row_list(self, fields: Sequence[str]) -> NDArray[Any]:
        extents = self.mechanics.extents(self.variant)
        places = [layout.locate(self.mechanics.table, field) for field in fields]
        rows = [row for at in places for row in layout.rows_in(at.shape, at.offset, extents)]
        # The seats' 32-bit keys are left out: every start seeds them afresh.
        small, wide = ([offset for offset, size in rows if size == each] for each in (1, 2))
        listed = layout.allocate(job.RowList)
        listed["small_rows"], listed["all_rows"] = len(small), len(small) + len(wide)
        listed["offsets"][0, : len(small) + len(wide)] = small + wide
        return listed


def _numbered(options: NDArray[np.uint8]) -> NDArray[np.int64]:
    numbers = np.full((AIM + 1, 256), -1)
    numbers[options[:, 0], options[:, 1]] = np.arange(len(options))
    return numbers


@functools.lru_cache(maxsize=32)
def kit_for(variant: Variant) -> Kit:
    return Kit(variant)


def blocks_for(games: int) -> int:
    return -(-games // WIDTH)
