"""The compiled functions that the engine and Python call. Each game has one library of them."""

from splendor_sim.engine.forking import nth_block
from splendor_sim.games.state import MOST_SEATS, Block
from splendor_sim.players.master.search.planning import (
    drop_plans,
    has_plan,
    play_planned,
    run_search,
    write_plan,
)
from splendor_sim.players.master.search.state import MOST_CHOICES, NONE, ROOT, Query, SearchState
from splendor_sim.players.master.training.self_play import choose_in_self_play
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.values import WIDTH, each


@routine
def choose(block: Block, search: SearchState) -> None:
    """Makes the choice in each game that waits for one, as a `CompiledPlayer` must."""
    if block.step == 0:  # A turn begins.
        drop_plans(block, search)
        return
    for lane in each(block.deciding):
        if not has_plan(block, lane, search):
            run_search(block, lane, search)
            # With `think` it plans one choice at a time, as the solver has judged only the first.
            write_plan(search, search.plans[lane], 1 if search.think else MOST_CHOICES)
        play_planned(block, lane, search)


@routine
def analyse(blocks: Block, search: SearchState) -> None:
    """Answers `search.queries`, about games that wait at a decision."""
    for nth in range(search.query_count):
        query = search.queries[nth]
        search.prefix_length = query.prefix_length
        for choice in range(query.prefix_length):
            search.prefix[choice] = query.prefix[choice]
        block = nth_block(blocks, query.lane // WIDTH)
        query.verdict = run_search(block, query.lane % WIDTH, search)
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
