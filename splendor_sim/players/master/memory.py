"""What the learned player keeps while it thinks. Each game adds its own scratch to `Mind`."""

from splendor_sim.engine.forking import CARD_NUMBERS
from splendor_sim.engine.job import RowList
from splendor_sim.games.state import LEVEL_COUNT, MOST_CARDS, MOST_OPTIONS, MOST_SEATS, Block
from splendor_sim.players.master.net import Net
from splendor_sim.simd.layout import Address, Array, Byte, Index, Key, Layout, Pointer, Short, array
from splendor_sim.simd.values import WIDTH, Lanes, Mask

FACE_DOWN = MOST_CARDS + 1
"""From this number on, a stand-in for a card of each level that the player has not seen."""
MOST_CHOICES = 32
"""In one plan, script or line."""
NONE = -1
ROOT = 0

LOST, LOSING, AT_RISK, OPEN, WINNING, WON, UNSETTLED = range(7)
"""What a choice does for the mover by the end of the next turn. LOST and WON are certain. LOSING
and WINNING hold unless a card that the mover has not seen changes them."""


class Edge(Layout):
    """An option at a node. Its afterstate is the position before any card is turned up."""

    shares: Array[float] = array(MOST_SEATS)
    """Each seat's chance of winning, as it is now thought to be."""
    first_shares: Array[float] = array(MOST_SEATS)
    """What the net makes of the afterstate."""
    prior: float
    """How much attention it gets beyond what its shares earn."""
    visits: Index
    child: Index
    """The latest of its outcomes, or NONE."""
    outcomes: Index
    option: Byte
    next_step: Byte
    """Where the mover decides again, or 0 if the turn is over."""
    ends_game: Byte
    is_gamble: Byte
    """Chance decides what the next decision looks like."""
    is_exact: Byte
    """Nothing is drawn or chosen by default before the next decision."""
    verdict: Byte


class Node(Layout):
    """A decision. Its position is the snapshot of the same number."""

    shares: Array[float] = array(MOST_SEATS)
    luck: Array[float] = array(MOST_SEATS)
    """What the cards or tokens drawn on the way here did to the net's shares."""
    drawn: Array[int] = array(4)
    """A bit for each card that has been turned up since the root."""
    seat: Index
    step: Index
    depth: Index
    visits: Index
    first_edge: Index
    edge_count: Index
    best: Index
    """The edge to play."""
    parent: Index
    parent_edge: Index
    sibling: Index


class Plan(Layout):
    """The choices of one turn that have been settled together."""

    key: Key
    moves: Index
    choices: Index
    """The game that it is for, and that game's counts when the next choice is due."""
    kind: Byte
    index: Byte
    """The last choice made, to notice if somebody has overruled it."""
    played: Index
    length: Index
    steps: Array[Byte] = array(MOST_CHOICES)
    options: Array[Byte] = array(MOST_CHOICES)


class Unseen(Layout):
    count: Index
    cards: Array[Byte] = array(MOST_CARDS)


class Lesson(Layout):
    """A position met in self-play, apart from its features."""

    target: Array[float] = array(MOST_SEATS)
    """By seat. If it was played, then until its game is over, the value of the best choice."""
    game: Index
    """The game's ticket if the position was played, or NONE if it was only looked at."""
    decider: Byte
    explored: Byte


class Notebook(Layout):
    """Where self-play writes its lessons."""

    lessons: Pointer[Lesson]
    features: Pointer[Short]
    """For each lesson and each seat from the decider on, `width` features."""
    width: int
    count: int
    room: int
    warming_up: int


class Question(Layout):
    """What is a game worth if the mover begins with these actions, and how would it go on?"""

    lane: int
    script_length: Index
    script: Array[Short] = array(MOST_CHOICES)
    shares: Array[float] = array(MOST_SEATS)
    verdict: Index
    line_length: Index
    line: Array[Short] = array(MOST_CHOICES)
    """The script and the best actions after it, without those that were taken by default."""


class Mind(Layout):
    trial: Pointer[Block]
    """A block of its own, in which a position is tried with a different option in each lane."""
    row_list: Pointer[RowList]
    states: Pointer[Byte]
    nodes: Pointer[Node]
    edges: Pointer[Edge]
    think: int
    seed: Key
    action_step: int
    minor_steps: int
    """A bit for each step that a look-ahead takes by default, and weighs only once it is due."""
    harmless_steps: int
    """Likewise for the steps that cannot change who wins by the end of the next turn."""
    deepenings: int
    """Without a search, how many decisions after the first it looks into."""
    noise: float
    squeeze: float
    """Scales the points still needed, where the target is further than the net has learned."""
    restrict: Address
    restriction: Address
    """An entry that adds `[[forbid]]` to the trial's faults, or 0, and its settings."""
    blinkers: Pointer[Byte]
    blinkered_steps: int
    """At these steps a snapshot is masked with the blinkers, to hide what the mover ignores."""
    notebook: Notebook
    questions: Pointer[Question]
    question_count: int
    lane_numbers: Lanes

    bound: int
    """A bit for each seat that plays under the restriction, or with blinkers."""
    key: Key
    node_count: int
    edge_count: int
    script_length: int
    script: Array[Short] = array(MOST_CHOICES)
    """Actions that the search must begin with."""
    option_count: int
    options: Array[Byte] = array(MOST_OPTIONS)
    described: int
    """The edge whose afterstate `net.features` has in lane 0, or NONE. The next ones follow."""
    described_count: int
    inexact: Mask
    is_gamble: Mask
    verdicts: Lanes
    unseen: Array[Unseen] = array(LEVEL_COUNT)
    is_unseen: Array[Byte] = array(CARD_NUMBERS)
    plans: Array[Plan] = array(WIDTH)
    net: Net
