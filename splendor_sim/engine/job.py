"""What Python asks of the compiled loop."""

from splendor_sim.games.state import MOST_SEATS, Secrets
from splendor_sim.simd.layout import Address, Array, Byte, Index, Key, Layout, Pointer, Short, array
from splendor_sim.simd.values import WIDTH, Lanes, Mask

MOST_PROBES = 512
MOST_SPANS = 64
MOST_CHOICES = 256
"""In one turn."""
DEALT, REDRAWN, EXACT = range(3)
"""How games start: from a new deal, or as forks that have fresh luck or the same luck."""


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
    """Neighbouring rows of a block, and where a snapshot keeps them."""

    offset: Index
    rows: Index
    start: Index


class RowList(Layout):
    """The rows that a snapshot holds. Spans of 8-bit rows come first."""

    size: Index
    """The bytes of one snapshot."""
    small_spans: Index
    all_spans: Index
    spans: Array[Span] = array(MOST_SPANS)


class Handover(Layout):
    """Which rows go with a game from one block to another, and scratch memory for moving them."""

    row_list: Pointer[RowList]
    free_lanes: Array[Byte] = array(WIDTH)
    leaving: Mask
    origins: Lanes
    """For each lane, the lane of the other block whose game it gets, or -1."""


class Seat(Layout):
    choose: Address
    """A compiled player's entry, or 0. It is called with a block, and with `settings`."""
    settings: Address
    blocks: int
    """The most blocks that it is asked about in one call."""
    pauses: int
    """Bit n is set if Python wants to be asked at step n."""
    checked: int
    """Bit n is set if the player's choices at step n may be illegal, and must then be replaced."""
    logs_choices: int


class Job(Layout):
    blocks: int
    together: int
    """So many blocks take each step together."""
    rounds: int
    """The loop returns after this many, so that Python can attend to Ctrl-C."""
    seats: Array[Seat] = array(MOST_SEATS)
    games: int
    started: int
    finished: int
    start: int
    """DEALT, REDRAWN or EXACT."""
    seed: Key
    deals: Pointer[int]
    origins: Pointer[int]
    """For forks, the snapshot that each game starts from. New games all start from the first."""
    row_list: Pointer[RowList]
    states: Pointer[Byte]
    secrets: Pointer[Secrets]
    handover: Pointer[Handover]
    recycles: int
    """If set, a finished game goes to `results`, and leaves its lane to the next."""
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
    choices: Pointer[Recorder]
    choice_games: Pointer[int]
    """As `turns` and `turn_games`, for each choice of the seats that log theirs."""
    choices_logged: int
    choice_limit: int
    """The loop returns once it has logged more. There is room beyond for one more round."""


class Request(Layout):
    """Something to do to some lanes, which are counted across the blocks."""

    count: int
    lanes: Pointer[int]
    row_list: Pointer[RowList]
    states: Pointer[Byte]
    secrets: Pointer[Secrets]
    marks: Pointer[Byte]
    """For each lane, 256 marks by card number."""
    seed: Key
    samples: Pointer[int]


class SeatRequest(Layout):
    """Something to work out for one seat, or for each mover, in all the games of some blocks."""

    blocks: int
    seat: int
    step: int
    actions: int
    faults: Pointer[Byte]
    """For `faults_of_actions`: a row of `actions` rule numbers for each lane."""
