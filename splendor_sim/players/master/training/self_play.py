"""Chooses the moves of self-play, and records what there is to learn in a replay buffer.

It plays as `think=0` does, but with a little noise, and now and then a random move (epsilon-greedy
exploration). At some decisions it rates every option, which is what the policy learns from.
"""

from splendor_sim.games.state import BUY, MOST_OPTIONS, PAIR, TAKE, Block
from splendor_sim.players.master.net.features import MOST_SOURCES
from splendor_sim.players.master.net.network import MOST_FEATURES, NO_FEATURE
from splendor_sim.players.master.net.policy import FEATURES, Description
from splendor_sim.players.master.search.greedy import (
    expand_nodes,
    follow_up,
    plant_roots,
    play_paths,
    set_path,
)
from splendor_sim.players.master.search.planning import (
    drop_plans,
    find_unplanned,
    play_planned,
    write_plan,
)
from splendor_sim.players.master.search.state import MOST_CHOICES, MOST_GAMES, Node, SearchState
from splendor_sim.players.master.search.tree import encode_positions
from splendor_sim.players.master.training.replay_buffer import (
    NOT_PLAYED,
    PolicySample,
    ReplayBuffer,
)
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, Index, Key, Layout, Pointer, Short, array, copy, one
from splendor_sim.simd.streams import below, branch
from splendor_sim.simd.values import WIDTH

_EXPLORING_PERCENT = 3
_UNPLAYED_PERCENT = 50
"""So many of the nodes that the search only looks into are recorded."""
_SHORT_OF_ROOM = 0.25
"""With less of the buffer left than this, not all the games are recorded."""
_TO_LEARN, _TO_EXPLORE, _TO_PICK, _TO_RECORD = (-(n << 20) for n in range(1, 5))
"""Where the counts begin from which each kind of random number is drawn."""


class Actor(Layout):
    """What one thread needs for self-play. Each ruleset narrows the type of `search`."""

    search: Pointer[SearchState]
    buffer: ReplayBuffer
    sources: Pointer[Short]
    """As `transfer.sources_of`, so that samples name the rows that are stored and trained."""
    key: Key
    searches: int
    """With `key`, this gives each search its random numbers."""
    games: int
    """How many are played, all at once, so that a game's lane is its ticket."""
    warming_up: int
    """If set, it plays by a rule of thumb, since an untrained net would never finish a game."""
    percent_in_full: int
    """How often it rates every option."""
    played: Array[Index] = array(MOST_GAMES)
    """For each root, the last edge of its plan."""
    waiting: Array[Index] = array(WIDTH)
    """The nodes whose positions are about to be recorded."""


@routine
def choose_in_self_play(blocks: Block, actor: Actor) -> None:
    """Makes the choice in each game that waits for one, as a `CompiledPlayer` must."""
    search = actor.search[0]
    if blocks.step == 0:  # A turn begins.
        drop_plans(blocks, search)
        return
    find_unplanned(blocks, search)
    actor.searches += 1
    search.key = branch(actor.key, actor.searches)
    plant_roots(blocks, search)
    while search.expanded < search.node_count:
        # The policy keeps its descriptions for only one node in each lane.
        first, end = search.expanded, min(search.expanded + WIDTH, search.node_count)
        search.policy.is_learning = (
            below(search.key, _TO_LEARN + first, 100) < actor.percent_in_full
        )
        expand_nodes(blocks, search, end)
        for number in range(first, end if search.policy.is_learning else first):
            _record_decision(actor, search.nodes[number], number - first)
        follow_up(search, first, end)
    for first in range(0, search.root_count, WIDTH):
        _plan_and_record(blocks, actor, first, min(search.root_count - first, WIDTH))
    _record_unplayed(blocks, actor)
    play_planned(blocks, search)


@routine
def _plan_and_record(blocks: Block, actor: Actor, first: int, count: int) -> None:
    """Settles the moves of some roots, and records where they lead."""
    search = actor.search[0]
    for number in range(first, first + count):
        root, is_random = search.nodes[number], _explores(actor, number)
        if is_random:
            root.best = (
                _warm_up_edge(blocks, search, root)
                if actor.warming_up
                else _exploring_edge(search, root)
            )
        plan = search.plans[search.games[number]]
        actor.played[number] = write_plan(search, number, plan, 1 if is_random else MOST_CHOICES)
        set_path(search, number - first, number, actor.played[number])
    play_paths(blocks, search, count)
    encode_positions(search)
    for number in range(first, first + count):
        explored = _explores(actor, number) and not actor.warming_up
        _record(actor, number - first, search.nodes[number], search.games[number], explored)


@kernel
def _explores(actor: Actor, root: int) -> bool:
    is_drawn = below(actor.search[0].key, _TO_EXPLORE + root, 100) < _EXPLORING_PERCENT
    return is_drawn or actor.warming_up != 0


@routine
def _record_unplayed(blocks: Block, actor: Actor) -> None:
    """A move that is looked into and then dropped must teach too, or it would stay overrated."""
    search, count = actor.search[0], 0
    for number in range(search.root_count, search.node_count):
        node = search.nodes[number]
        is_drawn = below(search.key, _TO_RECORD + number, 100) < _UNPLAYED_PERCENT
        if is_drawn and node.parent_edge != actor.played[node.root]:
            set_path(search, count, node.root, node.parent_edge)
            actor.waiting[count] = number
            count += 1
        if count == WIDTH or (count > 0 and number == search.node_count - 1):
            play_paths(blocks, search, count)
            encode_positions(search)
            for lane in range(count):
                _record(actor, lane, search.nodes[actor.waiting[lane]], NOT_PLAYED, False)
            count = 0


@kernel
def _warm_up_edge(block: Block, search: SearchState, root: Node) -> int:
    """Picks one of a root's edges at random, but prefers buying, and then taking tokens."""
    listed, best, most = block.house.option_lists[block.step], 0, -1
    for number in range(root.first_edge, root.first_edge + root.edge_count):
        kind = listed.options[search.edges[number].option].kind
        bias = 200 if kind == BUY else 100 if kind in (TAKE, PAIR) else 0
        appeal = (bias if block.step == search.action_step else 0) + below(search.key, number, 110)
        if appeal > most:
            best, most = number, appeal
    return best


@kernel
def _exploring_edge(search: SearchState, root: Node) -> int:
    """Picks the better of two random edges of a root."""
    first: int = root.first_edge + below(search.key, _TO_PICK + root.root, root.edge_count)
    second: int = root.first_edge + below(search.key, _TO_PICK - 1 - root.root, root.edge_count)
    is_better = search.edges[second].values[root.seat] > search.edges[first].values[root.seat]
    return second if is_better else first


@routine
def _record(actor: Actor, lane: int, node: Node, game: int, explored: bool) -> None:
    """Adds the position that a lane has encoded to the buffer, with a node's values.

    As the room runs out, ever fewer of the games are recorded, so that some are to their end.
    """
    search, buffer, sources = actor.search[0], actor.buffer, actor.sources
    seats, out, end = search.simulator[0].house.players, buffer.features, buffer.feature_count
    left = buffer.feature_room - end - seats * MOST_FEATURES * MOST_SOURCES
    if search.games[node.root] >= actor.games * left / (buffer.feature_room * _SHORT_OF_ROOM):
        return
    sample = buffer.samples[buffer.count]
    copy(sample.target, node.values)
    sample.game, sample.decider, sample.explored = game, one(search.net, lane).decider, explored
    sample.first = end
    for nth in range(seats):
        features, start = one(search.net.features[(sample.decider + nth) % seats], lane), end
        for feature in range(features.count):
            place = features.rows[feature] * MOST_SOURCES
            out[end] = sources[place]
            end += sources[place] != NO_FEATURE
            for trait in range(1, MOST_SOURCES if sources[place + 1] != NO_FEATURE else 1):
                out[end] = sources[place + trait]
                end += sources[place + trait] != NO_FEATURE
        sample.counts[nth] = end - start
    buffer.count, buffer.feature_count = buffer.count + 1, end


@routine
def _record_decision(actor: Actor, node: Node, lane: int) -> None:
    """Adds a node that has just been rated in full, if its step has a shortlist."""
    search, buffer = actor.search[0], actor.buffer
    role, first = search.policy.roles[node.step] - 1, buffer.policy_count
    if role < 0 or node.edge_count < 2 or first + node.edge_count >= buffer.policy_room:
        return
    _copy_features(buffer.policy_samples[first], search.policy.position, lane)
    buffer.policy_samples[first].options = node.edge_count
    for nth in range(node.edge_count):
        edge, sample = search.edges[node.first_edge + nth], buffer.policy_samples[first + 1 + nth]
        _copy_features(sample, search.policy.options[role * MOST_OPTIONS + edge.option], lane)
        sample.value = edge.net_values[node.seat]
    buffer.policy_count += 1 + node.edge_count


@kernel
def _copy_features(sample: PolicySample, description: Description, lane: int) -> None:
    for nth in range(FEATURES):
        sample.features[nth] = one(description, lane).rows[nth]
