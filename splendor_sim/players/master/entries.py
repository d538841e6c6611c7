"""The compiled functions that the engine and Python call. Each game has one library of them."""

from splendor_sim.engine.forking import nth_block
from splendor_sim.games.state import MOST_SEATS, Block
from splendor_sim.players.master.search.greedy import greedy_search
from splendor_sim.players.master.search.planning import (
    drop_plans,
    find_unplanned,
    play_planned,
    think_about,
    write_plan,
)
from splendor_sim.players.master.search.simulator import has_limits
from splendor_sim.players.master.search.state import (
    MOST_CHOICES,
    NONE,
    OPEN,
    ROOT,
    Query,
    SearchState,
)
from splendor_sim.players.master.training.self_play import choose_in_self_play
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import one
from splendor_sim.simd.values import WIDTH


@routine
def choose(blocks: Block, search: SearchState) -> None:
    """Makes the choice in each game that waits for one, as a `CompiledPlayer` must."""
    if blocks.step == 0:  # A turn begins.
        drop_plans(blocks, search)
        return
    search.limited_seats = has_limits(search) << blocks.seat
    find_unplanned(blocks, search)
    if search.think:
        for nth in range(search.root_count):
            think_about(blocks, search.games[nth], search)
            # It plans one choice at a time, as the solver has judged only the first.
            write_plan(search, ROOT, search.plans[search.games[nth]], 1)
    else:
        greedy_search(blocks, search)
        for root in range(search.root_count):
            write_plan(search, root, search.plans[search.games[root]], MOST_CHOICES)
    play_planned(blocks, search)


@routine
def analyse(blocks: Block, search: SearchState) -> None:
    """Answers `search.queries`, about games that wait at a decision."""
    for nth in range(search.query_count):
        query = search.queries[nth]
        search.prefix_length = query.prefix_length
        for choice in range(query.prefix_length):
            search.prefix[choice] = query.prefix[choice]
        block, lane = nth_block(blocks, query.lane // WIDTH), query.lane % WIDTH
        search.limited_seats = has_limits(search) << one(block.progress, lane).seat
        if search.think:
            query.verdict = think_about(block, lane, search)
        else:
            search.root_count, search.games[ROOT] = 1, lane
            greedy_search(block, search)
            query.verdict = OPEN
        for seat in range(MOST_SEATS):
            query.values[seat] = search.edges[search.nodes[ROOT].best].values[seat]
        _write_line(search, query)
    search.prefix_length = 0


@kernel
def _write_line(search: SearchState, query: Query) -> None:
    """Copies out the principal variation: the best action at each node, from the root down."""
    number, query.line_length = ROOT, 0
    while number != NONE and query.line_length < MOST_CHOICES:
        node = search.nodes[number]
        edge, listed = search.edges[node.best], search.simulator[0].house.option_lists[node.step]
        query.line[query.line_length] = listed.first_action + edge.option
        query.line_length += 1
        number = edge.child


ENTRIES = (choose, analyse, choose_in_self_play)
