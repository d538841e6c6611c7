"""What Python asks of the compiled loop."""

from splendor_sim.games.state import MOST_SEATS, Program, Secrets
from splendor_sim.simd.layout import Array, Index, Key, Layout, Pointer, Short, array

MOST_PROBES = 160
MOST_SPANS = 64


class Probe(Layout):
    """One row of a block."""

    offset: Index
    seat_step: Index


class Recorder(Layout):
    """Copies rows of one game into columns of 16-bit numbers. The 8-bit probes come first."""

    out: Pointer[Short]
    column_length: int
    small_probes: Index
    all_probes: Index
    probes: Array[Probe] = array(MOST_PROBES)


class Span(Layout):
    offset: Index
    rows: Index


class RowList(Layout):
    """The rows that make up a game, as runs of neighbours. Runs of 8-bit rows come first."""

    rows: Index
    small_spans: Index
    all_spans: Index
    spans: Array[Span] = array(MOST_SPANS)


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
    origins: Pointer[int]
    """For playouts, the position that each game starts from. New games all start from the first."""
    continues: int
    """Set for playouts."""
    values: Pointer[Short]
    """For each position in turn, a value for each row in `copied`."""
    secrets: Pointer[Secrets]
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
