"""Chooses the moves of self-play, and records their afterstates in a replay buffer.

It plays as `think=0` does, but with a little noise, and now and then a random move (epsilon-greedy
exploration).
"""

from splendor_sim.games.state import BUY, PAIR, TAKE, Block
from splendor_sim.players.master.search.greedy import greedy_search
from splendor_sim.players.master.search.planning import (
    drop_plans,
    has_plan,
    play_planned,
    write_plan,
)
from splendor_sim.players.master.search.simulator import has_limits
from splendor_sim.players.master.search.state import MOST_CHOICES, ROOT, SearchState
from splendor_sim.players.master.search.tree import (
    encode_afterstates,
    expand,
    play_edge,
    reset_tree,
)
from splendor_sim.players.master.training.replay_buffer import NOT_PLAYED, ReplayBuffer
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, Layout, Pointer, copy, one
from splendor_sim.simd.streams import below, branch
from splendor_sim.simd.values import each

_SELF_PLAY_STREAM = 4
"""The branch of a game's key from which self-play draws its random numbers."""
_EXPLORING_PERCENT = 3
_COUNTS_PER_MOVE = 256


class Actor(Layout):
    """What one thread needs for self-play. Each game narrows the type of `search`."""

    search: Pointer[SearchState]
    buffer: ReplayBuffer
    warming_up: int
    """If set, it plays by a rule of thumb, since an untrained net would never finish a game."""


@routine
def choose_in_self_play(block: Block, actor: Actor) -> None:
    """Makes the choice in each game that waits for one, as a `CompiledPlayer` must."""
    search = actor.search[0]
    if block.step == 0:  # A turn begins.
        drop_plans(block, search)
        return
    for lane in each(block.deciding):
        if not has_plan(block, lane, search):
            _plan_and_record(block, lane, actor)
        play_planned(block, lane, search)


@routine
def _plan_and_record(block: Block, lane: int, actor: Actor) -> None:
    search = actor.search[0]
    game, root = one(block, lane), search.nodes[ROOT]
    luck = branch(block.secrets[lane].key, _SELF_PLAY_STREAM)
    search.key = branch(luck, game.progress.moves * _COUNTS_PER_MOVE + game.turn.choices)
    # Some seats of each game are left free, so that the net learns to meet a free opponent too.
    search.limited_seats = below(luck, 0, 1 << block.house.players) if has_limits(search) else 0
    reset_tree(block, lane, search)
    explores = not actor.warming_up and below(search.key, -1, 100) < _EXPLORING_PERCENT
    if actor.warming_up:
        expand(search, ROOT)
        root.best = _warm_up_edge(block, search)
    else:
        greedy_search(search)
    if explores:
        root.best = _exploring_edge(search)
    parent, edge = write_plan(search, search.plans[lane], 1 if explores else MOST_CHOICES)
    _record(actor, parent, edge, root.values, block.tickets[lane], explores)
    # A move that is looked into and then dropped must teach too, or it would stay overrated.
    for number in range(1, search.node_count):
        node = search.nodes[number]
        if node.parent_edge != edge:
            _record(actor, node.parent, node.parent_edge, node.values, NOT_PLAYED, False)


@kernel
def _warm_up_edge(block: Block, search: SearchState) -> int:
    """Picks one of the root's edges at random, but prefers buying, and then taking tokens."""
    listed, best, most = block.house.option_lists[block.step], 0, -1
    for number in range(search.nodes[ROOT].edge_count):
        kind = listed.options[search.edges[number].option].kind
        bias = 200 if kind == BUY else 100 if kind in (TAKE, PAIR) else 0
        appeal = (bias if block.step == search.action_step else 0) + below(search.key, number, 110)
        if appeal > most:
            best, most = number, appeal
    return best


@kernel
def _exploring_edge(search: SearchState) -> int:
    """Picks the better of two random edges of the root."""
    root = search.nodes[ROOT]
    first, second = below(search.key, -2, root.edge_count), below(search.key, -3, root.edge_count)
    is_better = search.edges[second].values[root.seat] > search.edges[first].values[root.seat]
    return second if is_better else first


@routine
def _record(
    actor: Actor, parent: int, edge: int, values: Array[float], game: int, explored: bool
) -> None:
    """Adds an edge's afterstate to the buffer, if there is room."""
    search, buffer = actor.search[0], actor.buffer
    if buffer.count == buffer.capacity:
        return
    lane = edge - search.first_encoded
    if not 0 <= lane < search.encoded_count:
        play_edge(search, parent, edge, search.minor_steps)
        encode_afterstates(search, edge, 1)
        lane = 0
    sample, seats = buffer.samples[buffer.count], search.simulator[0].house.players
    copy(sample.target, values)
    sample.game, sample.decider, sample.explored = game, one(search.net, lane).decider, explored
    buffer.width = width = search.net.features[0].count
    out = buffer.features
    for nth in range(seats):
        features = one(search.net.features[(sample.decider + nth) % seats], lane)
        start = (buffer.count * seats + nth) * width
        for feature in range(width):
            out[start + feature] = features.rows[feature]
    buffer.count += 1
