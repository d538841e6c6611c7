"""Self-play: chooses with a little randomness, and notes positions to learn from."""

from splendor_sim.games.state import BUY, PAIR, TAKE, Block
from splendor_sim.players.master.deepening import deepen, expand
from splendor_sim.players.master.memory import MOST_CHOICES, NONE, ROOT, Mind
from splendor_sim.players.master.planning import write_plan
from splendor_sim.players.master.tree import describe_afterstates, follow, plant
from splendor_sim.players.master.trial import is_limited
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, copy, one
from splendor_sim.simd.streams import below, branch

_PRACTICE_STREAM = 4
"""The rules draw from the streams before it."""
_EXPLORING_PERCENT = 3
_COUNTS_PER_MOVE = 256


@routine
def practise(block: Block, lane: int, mind: Mind) -> None:
    """Makes a plan for one game."""
    game, root = one(block, lane), mind.nodes[ROOT]
    luck = branch(block.secrets[lane].key, _PRACTICE_STREAM)
    mind.key = branch(luck, game.progress.moves * _COUNTS_PER_MOVE + game.turn.choices)
    # Some seats of each game are left free, so that the net learns to meet a free opponent too.
    mind.bound = below(luck, 0, 1 << block.house.players) if is_limited(mind) else 0
    plant(block, lane, mind)
    explores = not mind.notebook.warming_up and below(mind.key, -1, 100) < _EXPLORING_PERCENT
    if mind.notebook.warming_up:
        expand(mind, ROOT)
        root.best = _eager_to_buy(block, mind)
    else:
        deepen(mind)
    if explores:
        root.best = _better_of_two(mind)
    parent, edge = write_plan(mind, mind.plans[lane], 1 if explores else MOST_CHOICES)
    _note(mind, parent, edge, root.shares, block.tickets[lane], explores)
    # A move that is looked into and then dropped must teach too, or it would stay overrated.
    for number in range(1, mind.node_count):
        node = mind.nodes[number]
        if node.parent_edge != edge:
            _note(mind, node.parent, node.parent_edge, node.shares, NONE, False)


@kernel
def _eager_to_buy(block: Block, mind: Mind) -> int:
    """A net that knows nothing would never finish a game, so the first games are played so."""
    listed, best, most = block.house.option_lists[block.step], 0, -1
    for number in range(mind.nodes[ROOT].edge_count):
        kind = listed.options[mind.edges[number].option].kind
        appeal = 200 if kind == BUY else 100 if kind in (TAKE, PAIR) else 0
        appeal = (appeal if block.step == mind.action_step else 0) + below(mind.key, number, 110)
        if appeal > most:
            best, most = number, appeal
    return best


@kernel
def _better_of_two(mind: Mind) -> int:
    root = mind.nodes[ROOT]
    first, second = below(mind.key, -2, root.edge_count), below(mind.key, -3, root.edge_count)
    is_better = mind.edges[second].shares[root.seat] > mind.edges[first].shares[root.seat]
    return second if is_better else first


@routine
def _note(
    mind: Mind, parent: int, edge: int, shares: Array[float], game: int, explored: bool
) -> None:
    """Writes down an edge's afterstate."""
    notebook, lane = mind.notebook, edge - mind.described
    if notebook.count == notebook.room:
        return
    if not 0 <= lane < mind.described_count:
        follow(mind, parent, edge, mind.minor_steps)
        describe_afterstates(mind, edge, 1)
        lane = 0
    lesson, seats = notebook.lessons[notebook.count], mind.trial[0].house.players
    copy(lesson.target, shares)
    lesson.game, lesson.decider, lesson.explored = game, one(mind.net, lane).decider, explored
    notebook.width = width = mind.net.features[0].count
    out = notebook.features
    for nth in range(seats):
        features = one(mind.net.features[(lesson.decider + nth) % seats], lane)
        start = (notebook.count * seats + nth) * width
        for feature in range(width):
            out[start + feature] = features.rows[feature]
    notebook.count += 1
