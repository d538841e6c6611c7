"""The engine made ready for one variant: its machine code, its options and its starting state."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from splendor_sim.arithmetic import divide_up
from splendor_sim.engine import loop
from splendor_sim.engine.job import Request, RowList
from splendor_sim.engine.seats import Extension
from splendor_sim.games.columns import ids_of
from splendor_sim.games.ruleset import Ruleset, ruleset_of
from splendor_sim.games.state import PAIR, Block, ListedOption, Memory, Secrets, Settings, State
from splendor_sim.simd import layout, library
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant


@dataclass(frozen=True)
class Snapshots:
    """Games copied out of their lanes. The arrays go to the `Job` fields of the same names."""

    row_list: Numbers
    states: Numbers
    """A row of bytes for each game: one lane of its `State`, then of the players' `Memory`."""
    secrets: Numbers

    @staticmethod
    def joined(parts: Sequence["Snapshots"]) -> "Snapshots":
        """Puts together snapshots that hold the same rows."""
        states = np.concatenate([part.states for part in parts])
        secrets = layout.allocate(Secrets, len(states))
        secrets.view(np.uint8)[:] = np.concatenate([part.secrets.view(np.uint8) for part in parts])
        return Snapshots(parts[0].row_list, states, secrets)


def row_list(
    block: type[Block], state: type[State], extents: Mapping[str, int], without: Iterable[str] = ()
) -> Numbers:
    """Lists the rows of a block that make up a game: those in use in its `State` and `Memory`."""
    spans: list[_Span] = []
    size = layout.single_dtype(state).itemsize
    for name, (offset, shape) in layout.fields(block).items():
        is_memory = isinstance(shape, type) and issubclass(shape, Memory)
        if name in without or not (is_memory or name in layout.fields(state)):
            continue
        shift = size - offset // WIDTH if is_memory else 0
        size += layout.single_dtype(shape).itemsize if is_memory else 0
        for row, lane_bytes in layout.rows_in(shape, offset, extents):
            start = row // WIDTH + shift
            if spans and spans[-1].continues_at(lane_bytes, row, start):
                spans[-1].rows += 1
            else:
                spans.append(_Span(lane_bytes, row, start))
    listed = layout.allocate(RowList)
    listed["size"], listed["all_spans"] = size, len(spans)
    listed["small_spans"] = sum(span.lane_bytes == 1 for span in spans)
    spans.sort(key=lambda span: span.lane_bytes)
    listed["spans"][0, : len(spans)] = [(span.offset, span.rows, span.start) for span in spans]
    return listed


@dataclass
class _Span:
    lane_bytes: int
    offset: int
    start: int
    rows: int = 1

    def continues_at(self, lane_bytes: int, offset: int, start: int) -> bool:
        length = self.rows * self.lane_bytes
        after = self.lane_bytes, self.offset + length * WIDTH, self.start + length
        return (lane_bytes, offset, start) == after


def empty_states(listed: Numbers, count: int) -> Numbers:
    return np.zeros((count, int(listed["size"][0])), np.uint8)


def engine_recipe(ruleset: Ruleset) -> library.Recipe:
    return library.Recipe((loop.__name__, *ruleset.kernels), f"the {ruleset.title} engine")


class CompiledVariant:
    """The engine for one variant. It is read-only once made, so threads share it."""

    def __init__(self, variant: Variant, extension: Extension | None) -> None:
        self.variant, self.extension = variant, extension
        self.ruleset = ruleset = ruleset_of(variant)
        self.block = extension.block if extension else ruleset.block
        loaded = library.load(*engine_recipe(ruleset))
        self.entries = {each.__name__: loaded.function(each.__name__) for each in loop.ENTRIES}
        self.options = [tuple(step.options(variant)) for step in ruleset.steps]
        """For each step, what can be chosen, in the order of `block.faults`."""
        self.first_actions = np.cumsum([0, *map(len, self.options)])
        """Step n has the actions from entry n up to entry n + 1."""
        self.decisions = frozenset(step for step, options in enumerate(self.options) if options)
        self.option_rows = [
            np.array(options, np.uint8).reshape(-1, 3).view(np.int8) for options in self.options
        ]
        self.option_numbers = [_numbered(rows.view(np.uint8)) for rows in self.option_rows]
        """For each step, the place in `options` of each (kind, index)."""
        self.template = self._template()
        """A block in which every lane holds what a game starts with."""
        extents = ruleset.extents(variant)
        self.game_rows = row_list(self.block, ruleset.state, extents)
        self.state_rows = row_list(ruleset.block, ruleset.state, extents)
        # The loop clears reserves itself, as few games end with any.
        without_reserves = {**extents, "reserve_slots": 0}
        starting = row_list(ruleset.block, ruleset.state, without_reserves, ruleset.set_by_play)
        self.new_game = self.snapshot(self.template, np.zeros(1, np.int64), starting)
        self.results = ruleset.results(variant)

    def new_blocks(self, count: int) -> Numbers:
        """Allocates blocks for this variant, with every lane idle."""
        blocks = layout.allocate(self.block, count)
        raw, template = blocks.view(np.uint8).reshape(count, -1), self.template.view(np.uint8)
        for offset, shape in layout.fields(self.block).values():
            if isinstance(shape, type) and issubclass(shape, Settings):
                end = offset + layout.dtype(shape).itemsize
                raw[:, offset:end] = template[offset:end]
        return blocks

    def snapshot(self, blocks: Numbers, lanes: Numbers, rows: Numbers) -> Snapshots:
        """Copies these rows of some games out of their lanes."""
        taken = Snapshots(
            rows, empty_states(rows, len(lanes)), layout.allocate(Secrets, len(lanes))
        )
        self.request("snapshot", blocks, lanes, **vars(taken))
        return taken

    def request(
        self, entry: str, blocks: Numbers, lanes: Numbers, seed: int = 0, **arrays: Numbers
    ) -> None:
        """Calls an entry that takes a `Request`, whose pointers go to these arrays."""
        request, lanes = layout.allocate(Request), np.ascontiguousarray(lanes, np.int64)
        request["count"], request["seed"] = len(lanes), seed
        for field, array in {"lanes": lanes, **arrays}.items():
            request[field] = array.ctypes.data
        self.entries[entry](blocks.ctypes.data, request.ctypes.data)

    def _template(self) -> Numbers:
        template = layout.allocate(self.block)
        self.ruleset.fill_template(template, self.variant)
        if self.extension:
            self.extension.fill_template(template, self.variant)
        house = template["house"]
        house["steps"], house["block_bytes"] = len(self.options), template.itemsize
        prize_ids = ids_of(self.variant, self.ruleset.prizes)
        house["prize_ids"][0, : len(prize_ids)] = prize_ids
        for listed, step, options, first in zip(
            house["option_lists"][0],
            self.ruleset.steps,
            self.options,
            self.first_actions,
            strict=False,
        ):
            listed["count"], listed["first_action"] = len(options), first
            listed["default"] = options.index(step.default) if step.default in options else 0
            listed["options"][: len(options)] = np.array(
                list(map(tuple, options)), layout.dtype(ListedOption)
            )
        return template


def _numbered(options: Numbers) -> Numbers:
    numbers = np.full((PAIR + 1, 256), -1)
    numbers[options[:, 0], options[:, 1]] = np.arange(len(options))
    return numbers


@functools.lru_cache(maxsize=64)
def compiled_variant(variant: Variant, extension: Extension | None = None) -> CompiledVariant:
    return CompiledVariant(variant, extension)


def blocks_for(games: int) -> int:
    return divide_up(games, WIDTH)
