"""What Python asks of the compiled loop."""

from splendor_sim.games.layouts import MOST_SEATS, Program
from splendor_sim.lanes.layout import Array, Byte, Index, Key, Layout, Pointer, Short, array

MOST_PROBES = 160
MOST_ROWS = 768


class Probe(Layout):
    """One row of a block, and the column of a recorder that it is copied to."""

    offset: Index
    seat_step: Index
    column: int


class Recorder(Layout):
    """Copies rows of one game into columns of 16-bit numbers. The 8-bit probes come first."""

    out: Pointer[Short]
    small_probes: Index
    all_probes: Index
    probes: Array[Probe] = array(MOST_PROBES)


class RowList(Layout):
    """The offsets of the rows that make up a game, 8-bit rows first."""

    small_rows: Index
    all_rows: Index
    offsets: Array[Index] = array(MOST_ROWS)


class Seat(Layout):
    program: Pointer[Program]
    pauses: int
    """Bit n is set if Python wants to be asked at step n."""


class Job(Layout):
    blocks: int
    rounds: int
    """The loop returns after this many, so that Python can attend to Ctrl-C."""
    seats: Array[Seat] = array(MOST_SEATS)
    games: int
    started: int
    finished: int
    seed: Key
    deals: Pointer[int]
    source: Pointer[Byte]
    """Blocks that new games are copied from."""
    origins: Pointer[int]
    """For playouts, each game's lane in `source`, counted across its blocks."""
    continues: int
    """Set for playouts. Otherwise every game starts from lane 0 of `source`, and is dealt."""
    copied: Pointer[RowList]
    results: Pointer[Recorder]
    first_row: int
    row_step: int
    logging: int
    setups: Pointer[Recorder]
    turns: Pointer[Recorder]
    turn_games: Pointer[int]
    """For each logged turn, its game times MOST_SEATS plus its seat."""
    logged: int
    log_room: int
    seat: int
    step: int
    groups: int
    """With `seat` and `step`, for `inspect`: the feature kernels to run, as bits."""
