"""Each way in which a kernel reaches memory, compiled, against NumPy's view of the same bytes."""

import importlib
import sys

import numpy as np
import pytest

from splendor_sim.simd import layout, library
from splendor_sim.simd.values import WIDTH

KERNELS = """
from splendor_sim.simd.kernels import routine
from splendor_sim.simd.layout import *
from splendor_sim.simd.values import *

class Piece(Layout):
    flag: Mask
    counts: Array[Lanes] = array(3, used="kinds")

class Game(Layout):
    small_row: Lanes
    wide_row: Wide
    pieces: Array[Piece] = array(4)

class Table(Game):
    byte: Byte
    word_row: Words
    short: Short
    real_row: Reals
    index: Index
    whole: int
    real: float
    key: Key

class Order(Layout):
    lane: int
    nth: int
    offset: int
    function: Address
    argument: Address
    shorts: Pointer[Short]
    found: Array[int] = array(12)
    real: float

@routine
def read_fields(table: Table, order: Order) -> None:
    game, found = one(table, order.lane), order.found
    found[0], found[1], found[2] = game.small_row, game.wide_row, game.word_row
    found[3], found[4] = game.pieces[order.nth].counts[2], game.pieces[order.nth].flag
    found[5], found[6], found[7], found[8] = table.byte, table.short, table.index, table.whole
    found[9], found[10], found[11] = table.key, order.shorts[order.nth], len(table.pieces)
    order.real = game.real_row + table.real

@routine
def write_fields(table: Table, order: Order) -> None:
    game = one(table, order.lane)
    game.small_row = game.wide_row = game.word_row = game.real_row = order.offset
    game.pieces[order.nth].flag = True
    table.byte = table.short = table.index = table.whole = order.offset
    table.pieces[order.nth].counts[1] = 7
    order.shorts[order.nth] = order.offset

@routine
def by_rows(table: Table, order: Order) -> None:
    whole, single = rows(table.pieces[0]), rows(one(table.pieces[1], order.lane))
    for row in range(len(whole)):
        whole[row] += 1
        single[row] = row

@routine
def by_offset(table: Table, order: Order) -> None:
    found, game = order.found, one(table, order.lane)
    found[0], found[1] = at(table, order.offset, Byte)[3], at(table, order.offset, Short)[3]
    found[2] = at(table, order.offset, Word)[3]
    found[3], found[4] = at(game, order.offset, Lanes)[1], at(game, order.offset, Wide)[1]
    found[5] = distance(table, table.pieces[order.nth].counts)
    found[6] = beyond(table, order.argument).whole

@routine
def copy_piece(table: Table, order: Order) -> None:
    copy(table.pieces[order.nth], table.pieces[3])

@routine
def count_up(table: Table, order: Order) -> None:
    table.whole = order.nth
    order.nth += 1

@routine
def call_twice(table: Table, order: Order) -> None:
    call(order.function, table, order)
    call(order.function, table, order.argument)

ENTRIES = (read_fields, write_fields, by_rows, by_offset, copy_piece, count_up, call_twice)
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kernels")
    (folder / "reaching.py").write_text(KERNELS)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setenv("PYTHONPATH", str(folder))
        yield importlib.import_module("reaching"), library.Library(library._build(("reaching",)))
    del sys.modules["reaching"]


class Bench:
    """Two tables of random bytes, of which the kernels are given the first."""

    def __init__(self, built, lane):
        self.module, self.compiled = built
        self.lane, self.nth, chance = lane, lane % 3, np.random.default_rng(lane)
        self.tables, self.order = (layout.allocate(self.module.Table, 2), self.new_order())
        self.bytes = self.tables.view(np.uint8)
        self.bytes[:] = chance.integers(0, 256, len(self.bytes))
        self.tables["real"], self.tables["real_row"] = 0.5, np.arange(WIDTH)
        self.shorts = np.array([-5, 300, -32768], np.int16)
        self.order["shorts"] = self.shorts.ctypes.data
        self.expected = self.bytes.copy().view(self.tables.dtype)

    def new_order(self):
        order = layout.allocate(self.module.Order)
        order["lane"], order["nth"] = self.lane, self.nth
        return order

    def run(self, name, **fields):
        """Checks that the tables are as `expected`, to the last byte, and returns `found`."""
        for field, value in fields.items():
            self.order[field] = value
        self.compiled.function(name)(self.tables.ctypes.data, self.order.ctypes.data)
        assert self.bytes.tolist() == self.expected.view(np.uint8).tolist()
        return self.order["found"][0].tolist()


@pytest.fixture(params=[0, 17, WIDTH - 2, WIDTH - 1])
def bench(built, request):
    return Bench(built, request.param)


def test_fields_read_with_their_own_sign(bench):
    table, lane = bench.tables[0], bench.lane
    piece = table["pieces"][bench.nth]
    assert bench.run("read_fields") == [
        *(table[row][lane] for row in ("small_row", "wide_row", "word_row")),
        *(piece["counts"][2, lane], piece["flag"][lane]),
        *(table[number] for number in ("byte", "short", "index", "whole")),
        *(table["key"].astype(np.int64), bench.shorts[bench.nth], 4),
    ]
    assert bench.order["real"] == lane + 0.5


def test_a_write_wraps_to_its_field_and_touches_nothing_else(bench):
    table, value = bench.expected[0], np.int64(70_000 + 200)
    for row in ("small_row", "wide_row", "word_row", "real_row"):
        table[row][bench.lane] = value.astype(table[row].dtype)
    for number in ("byte", "short", "index", "whole"):
        table[number] = value.astype(table[number].dtype)
    table["pieces"][bench.nth]["flag"][bench.lane] = -1
    table["pieces"][bench.nth]["counts"][1] = 7
    bench.run("write_fields", offset=value)
    assert bench.shorts[bench.nth] == value.astype(np.int16)


def test_rows(bench):
    pieces = bench.expected["pieces"][0].view(np.int8).reshape(4, -1, WIDTH)
    pieces[0] += 1
    pieces[1, :, bench.lane] = range(4)
    bench.run("by_rows")


def test_at_distance_and_beyond(bench):
    offset, lane = 3 * WIDTH, bench.lane
    rest = bench.bytes[offset:]
    assert bench.run("by_offset", offset=offset, argument=bench.tables.itemsize)[:7] == [
        *(rest.view(kind)[3] for kind in (np.uint8, np.int16, np.int64)),
        *(rest.view(kind)[WIDTH + lane] for kind in (np.int8, np.int16)),
        layout.locate(bench.module.Table, f"pieces.{bench.nth}.counts").offset,
        bench.tables["whole"][1],
    ]


def test_copy(bench):
    bench.expected["pieces"][0, bench.nth] = bench.expected["pieces"][0, 3]
    bench.run("copy_piece")


def test_call_takes_a_place_or_an_address(bench):
    other = bench.new_order()
    other["nth"] = bench.expected["whole"][0] = 40
    bench.run("call_twice", function=bench.compiled.address("count_up"), argument=other.ctypes.data)
    assert (bench.order["nth"], other["nth"]) == (bench.nth + 1, 41)


@pytest.mark.parametrize("path", ["wide_row", "pieces.2.counts.1", "pieces.*.flag", "real_row"])
def test_a_path_is_located_where_numpy_finds_it_and_rows_are_aligned(built, path):
    tables = layout.allocate(built[0].Table, 2)
    place, seen = layout.locate(built[0].Table, path), layout.view(tables, path)
    assert seen.ctypes.data - tables.ctypes.data == place.offset
    assert place.step == (seen.strides[1] if "*" in path else 0)
    assert seen.ctypes.data % WIDTH == tables.itemsize % WIDTH == 0


def test_one_lane_has_the_layout_of_the_rows_in_use(built):
    game = built[0].Game
    in_use = list(layout.rows_in(game, 0, {"kinds": 2}))
    rows = [(0, 1), (1, 2), *((3 + 4 * piece + row, 1) for piece in range(4) for row in range(3))]
    assert in_use == [(row * WIDTH, size) for row, size in rows]
    single = np.zeros(1, layout.single_dtype(game))
    layout.view(single, "pieces.1.counts.2")[:] = 9
    assert single.view(np.uint8).nonzero()[0].tolist() == [3 + 4 + 3]
