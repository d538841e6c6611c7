"""The memory of a search: its tree, its settings and its scratch space."""

from splendor_sim.engine.forking import CARD_NUMBERS
from splendor_sim.engine.job import RowList
from splendor_sim.engine.seats import MOST_BLOCKS
from splendor_sim.games.state import (
    MOST_CARDS,
    MOST_DECKS,
    MOST_OPTIONS,
    MOST_SEATS,
    MOST_STEPS,
    Block,
)
from splendor_sim.players.master.net.network import Net
from splendor_sim.players.master.net.policy import Policy
from splendor_sim.simd.layout import Address, Array, Byte, Index, Key, Layout, Pointer, Short, array
from splendor_sim.simd.values import WIDTH, Lanes, Mask

MOST_CHOICES = 32
"""The most choices in one plan, prefix or line."""
MOST_IN_A_WAVE = 32
"""The most simulations whose new nodes are worked out together."""
MOST_GAMES = MOST_BLOCKS * WIDTH
"""The most real games that are searched together. Their lanes are counted across the blocks."""
NONE = -1
ROOT = 0
"""The first node, which is the root where a search has only one tree."""

LOST, LOSING, AT_RISK, OPEN, WINNING, WON, UNSETTLED = range(7)
"""The solver's verdicts on a choice: how the mover stands by the end of the next turn. LOST and WON
are certain. LOSING and WINNING hold unless an unseen card changes them. AT_RISK depends on how
tokens are drawn. UNSETTLED means that the turn has more choices, which have yet to be tried."""


class Edge(Layout):
    """One option at a node. It leads to an afterstate, and chance leads from there to a child."""

    values: Array[float] = array(MOST_SEATS)
    """Each seat's chance of winning, as the search now estimates it."""
    net_values: Array[float] = array(MOST_SEATS)
    """Each seat's chance of winning, as the net rates the afterstate."""
    prior: float
    """Its share of the node's exploration."""
    visits: Index
    pending: Index
    """Those of its visits that belong to the present wave, and have no result yet."""
    node: Index
    """The node whose option it is."""
    child: Index
    """The newest of its children, or NONE. `Node.sibling` leads to the others."""
    child_count: Index
    option: Byte
    next_step: Byte
    """Where the mover decides again, or 0 if the turn is over."""
    ends_game: Byte
    is_chance: Byte
    """Cards or tokens are drawn before the next decision, so its children differ."""
    is_exact: Byte
    """Nothing is drawn or chosen by default before the next decision."""
    verdict: Byte


class Node(Layout):
    """A position in which a seat must choose. With `think`, it has a snapshot of its number."""

    values: Array[float] = array(MOST_SEATS)
    luck: Array[float] = array(MOST_SEATS)
    """How far the cards or tokens drawn on the way here moved the net's values."""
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
    sample: Index
    """How many children its edge had before it."""
    lane: Index
    """Where its position is in the simulator, while it belongs to the group."""
    root: Index
    size: Index
    """For the greedy search: its tree's root, and in a root the tree's nodes."""


class Choices(Layout):
    """One option for each lane."""

    kind: Lanes
    index: Lanes


class Plan(Layout):
    """The choices that one search settled for a turn, kept until the engine asks for each."""

    key: Key
    moves: Index
    choices: Index
    """These three identify the game, and the moment at which the next choice is due."""
    kind: Byte
    index: Byte
    """The last choice made, to notice if somebody has overruled it."""
    played: Index
    length: Index
    steps: Array[Byte] = array(MOST_CHOICES)
    options: Array[Byte] = array(MOST_CHOICES)
    values: Array[float] = array(MOST_SEATS)
    """What the search expects of it."""


class UnseenCards(Layout):
    """The cards of one deck that the mover has not seen, shuffled."""

    count: Index
    cards: Array[Byte] = array(MOST_CARDS)


class Query(Layout):
    """A game to analyse and the actions to begin with, then the fields of `player.Analysis`."""

    lane: int
    prefix_length: Index
    prefix: Array[Short] = array(MOST_CHOICES)
    values: Array[float] = array(MOST_SEATS)
    verdict: Index
    line_length: Index
    line: Array[Short] = array(MOST_CHOICES)


class SearchState(Layout):
    """All that one thread's search reads and writes. Each game extends it with its own scratch."""

    # Set by Python.
    simulator: Pointer[Block]
    """The block in which moves are tried, a different one in each lane."""
    row_list: Pointer[RowList]
    """Which rows of a block make up a snapshot."""
    snapshots: Pointer[Byte]
    nodes: Pointer[Node]
    edges: Pointer[Edge]
    think: int
    """How many nodes to add for a turn, or 0 for the greedy search."""
    seed: Key
    action_step: int
    minor_steps: int
    """A bit for each step that a look-ahead takes by default, and weighs only once it is due."""
    harmless_steps: int
    """Likewise for the solver: the steps that cannot change who wins by the end of next turn."""
    follow_ups: Array[Byte] = array(MOST_STEPS)
    """For each step, the most nodes that the greedy search adds to such a root and the prefix."""
    noise: float
    """The most that the greedy search adds at random to a value, so that self-play varies."""
    action_mask: Address
    """An entry that marks the options of `[[forbid]]` as faults, or 0."""
    action_mask_settings: Address
    observation_mask: Pointer[Byte]
    """For each byte of a snapshot, 0 if the mover is not shown it."""
    masked_steps: int
    """A bit for each step at which the observation mask applies."""
    queries: Pointer[Query]
    query_count: int
    lane_numbers: Lanes

    # Set by the kernels.
    limited_seats: int
    """A bit for each seat to which the two masks apply."""
    key: Key
    """All the luck of this search follows from it."""
    node_count: int
    edge_count: int
    prefix_length: int
    prefix: Array[Short] = array(MOST_CHOICES)
    """Actions that the search must begin with."""
    wave: Array[Index] = array(MOST_IN_A_WAVE)
    """The edge at which each simulation of the present wave stopped."""
    group_size: int
    group: Array[Index] = array(MOST_IN_A_WAVE)
    """The nodes that are in the simulator's first lanes, all with the same mover."""
    root_count: int
    games: Array[Index] = array(MOST_GAMES)
    """The lanes of the real games that need a search: one for each root."""
    expanded: int
    unfinished: Array[Index] = array(MOST_GAMES)
    """For the greedy search: how many nodes have their edges, and the edges to follow up."""
    source_blocks: Lanes
    sources: Lanes
    depths: Lanes
    paths: Array[Choices] = array(2 * MOST_CHOICES)
    """For each lane of the simulator: the real game that it copies, and the choices to make."""
    offered: Array[Mask] = array(MOST_OPTIONS)
    """For each option of one step, the lanes in which it is worth trying."""
    inexact: Mask
    is_chance: Mask
    verdicts: Lanes
    """These three hold each lane's results, on their way to its edge."""
    unseen: Array[UnseenCards] = array(MOST_DECKS)
    is_unseen: Array[Byte] = array(CARD_NUMBERS)
    plans: Array[Plan] = array(MOST_GAMES)
    """One for each lane of the real blocks."""
    net: Net
    policy: Policy
