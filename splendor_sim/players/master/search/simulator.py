"""Plays moves for the search, by the real rules, in a block of its own.

That block's decks hold only face-down stand-ins, so no move that is tried can show a hidden card.
Where the search looks past its own turn, stand-ins are replaced by samples of the cards that the
mover has not seen. The samples follow from the mover's view, so a view always gives the same move.
"""

import numpy as np

from splendor_sim.engine.forking import mark_unseen, nth_block, unpack
from splendor_sim.engine.loop import apply_step, due_at
from splendor_sim.engine.seats import MOST_BLOCKS
from splendor_sim.games import decks
from splendor_sim.games import hooks as rules
from splendor_sim.games.rules import card_for, find_faults, set_choice, take_seat
from splendor_sim.games.state import MOST_CARDS, UNSEEN, Block, ListedOption
from splendor_sim.players.master import hooks
from splendor_sim.players.master.net.features import FACE_DOWN, is_face_down
from splendor_sim.players.master.search.state import Node, SearchState
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, Byte, at, call, copy, one, rows
from splendor_sim.simd.streams import below, branch
from splendor_sim.simd.values import (
    WIDTH,
    Lanes,
    Mask,
    Wide,
    each,
    flags,
    permuted,
    small,
    some,
    where,
    wide,
)


@kernel
def snapshot_of(search: SearchState, node: int) -> Array[Byte]:
    return at(search.snapshots, node * search.row_list[0].size, Byte)


@kernel
def has_limits(search: SearchState) -> int:
    """1 if the player has an action mask or an observation mask, or else 0."""
    return 1 if search.action_mask or search.masked_steps else 0


@kernel
def first_lanes(search: SearchState, count: int) -> Mask:
    return search.lane_numbers < count


@routine
def copy_views(real: Block, search: SearchState, seat: int, step: int) -> None:
    """Fills the lanes with the real games of `search.sources`, as their mover sees them."""
    block, listed = search.simulator[0], search.row_list[0]
    for number in range(MOST_BLOCKS):
        lanes = search.source_blocks == number
        if some(lanes):
            copy_lanes(nth_block(real, number), search, lanes)
    is_masked = search.limited_seats >> seat & search.masked_steps >> step & 1
    for number in range(listed.small_spans if is_masked else 0):
        span = listed.spans[number]
        for row in range(span.rows):
            at(block, span.offset, Lanes)[row] &= search.observation_mask[span.start + row]
    _hide_reserves(block, seat)
    copy(block.house.banned_card, real.house.banned_card)
    copy(block.house.void_prize, real.house.void_prize)
    hooks.copy_other_bans(block, real)
    seat_mover(block, seat)


@routine
def copy_lanes(source: Block, search: SearchState, lanes: Mask) -> None:
    """Fills some lanes with those that `search.sources` names, of a block or of the simulator."""
    block, listed, sources = search.simulator[0], search.row_list[0], search.sources
    for number in range(listed.small_spans):
        span = listed.spans[number]
        target, narrow = at(block, span.offset, Lanes), at(source, span.offset, Lanes)
        for row in range(span.rows):
            target[row] = where(lanes, permuted(narrow[row], sources), target[row])
    for number in range(listed.small_spans, listed.all_spans):
        span = listed.spans[number]
        wide_target, wider = at(block, span.offset, Wide), at(source, span.offset, Wide)
        for row in range(span.rows):
            low = permuted(small(wider[row]), sources)
            high = permuted(small(wider[row] >> 8), sources)
            wide_target[row] = where(lanes, wide(high) * 256 + (wide(low) & 0xFF), wide_target[row])


@kernel
def _hide_reserves(block: Block, viewer: int) -> None:
    """Replaces the cards that the viewer does not know by stand-ins with the same backs."""
    for seat in range(block.house.players):
        for slot in range(block.house.reserve_slots if seat != viewer else 0):
            for lane in each(block.players[seat].reserve[slot].hidden):
                holder = one(block.players[seat], lane)
                if decks.is_unknown(holder, slot, viewer):
                    card = holder.reserve[slot]
                    stand_in = block.house.printed[FACE_DOWN + card.level - 1]
                    for field in range(len(rows(card))):
                        if not decks.back_rows() >> field & 1:
                            rows(card)[field] = stand_in.rows[field]


@routine
def broadcast(search: SearchState, node: int) -> None:
    """Puts a node's position in every lane."""
    unpack(search.simulator[0], search.row_list[0], snapshot_of(search, node))
    seat_mover(search.simulator[0], search.nodes[node].seat)


@routine
def load_group(search: SearchState) -> None:
    """Puts the positions of `search.group` in the first lanes, and its first in all the rest."""
    block = search.simulator[0]
    broadcast(search, search.group[0])
    for lane in range(1, search.group_size):
        unpack(one(block, lane), search.row_list[0], snapshot_of(search, search.group[lane]))
    if search.group_size > 1:
        seat_mover(block, block.seat)


@routine
def seat_mover(block: Block, seat: int) -> None:
    """Makes this seat the mover. As a routine, the rules' kernel is compiled only once."""
    take_seat(block, seat)


@routine
def offer_options(search: SearchState, step: int, depth: int, games: Mask) -> None:
    """Fills `search.offered` for some games that are at one step.

    They get the prefix's next action if it has one, or else all that are legal and not forbidden.
    """
    block = search.simulator[0]
    listed = block.house.option_lists[step]
    find_faults(block, step)
    if depth < search.prefix_length:
        forced = search.prefix[depth] - listed.first_action
        if 0 <= forced < listed.count and some(games & (block.faults[forced] == 0)):
            for option in range(listed.count):
                search.offered[option] = games & (option == forced)
            return
    if search.action_mask and search.limited_seats >> block.seat & 1:
        block.step, block.deciding = step, games
        call(search.action_mask, block, search.action_mask_settings)
    for option in range(listed.count):
        search.offered[option] = games & (block.faults[option] == 0)


@kernel
def option_of(search: SearchState, number: int) -> ListedOption:
    edge = search.edges[number]
    listed = search.simulator[0].house.option_lists[search.nodes[edge.node].step]
    return listed.options[edge.option]


@kernel
def choose_edge(search: SearchState, lane: int, number: int) -> None:
    """Sets a lane's choice to an edge's option."""
    progress, option = one(search.simulator[0].progress, lane), option_of(search, number)
    progress.kind, progress.index = option.kind, option.index


@routine
def try_edges(search: SearchState, first: int, count: int, depth: int, by_default: int) -> None:
    """Takes one of these edges in each of the first lanes, as `make_choices` does."""
    for lane in range(count):
        choose_edge(search, lane, first + lane)
    make_choices(search, first_lanes(search, count), depth, by_default)


@routine
def make_choices(search: SearchState, games: Mask, depth: int, by_default: int) -> None:
    """Carries out each game's choice, and plays on to its next decision.

    `by_default` has a bit for each step that is not to count as a decision. It is ignored while
    the prefix has more choices to come.
    """
    block = search.simulator[0]
    for lane in range(WIDTH if block.house.reserve_slots > block.house.reserve_limit else 0):
        block.secrets[lane].burials = 0  # Or the stand-ins put under decks would pile up.
    steps = block.progress.step
    for step in range(block.house.steps):
        if some(games & (steps == step)):
            _apply(block, step, games & (steps == step))
    search.inexact = (games & hooks.awaits_tokens(block)) | (~games & search.inexact)
    play_on(search, games, 0 if depth + 1 < search.prefix_length else by_default)


@routine
def _apply(block: Block, step: int, games: Mask) -> None:
    """Carries out a step. As a routine, the code of all the steps is compiled only once."""
    apply_step(block, step, games)


@routine
def play_on(search: SearchState, games: Mask, by_default: int) -> None:
    """Plays until each game is at a decision that is not taken by default, or its turn is over."""
    block = search.simulator[0]
    progress, steps = block.progress, block.house.steps
    while some(games & (progress.step < steps)):
        for step in range(steps):
            due = due_at(block, step, games)
            if not some(due):
                continue
            if block.house.option_lists[step].count > 0:
                if not by_default >> step & 1:
                    games &= ~due
                    continue
                _choose_by_default(block, step, due)
            search.inexact |= due
            _apply(block, step, due)
    if some(games):
        rules.end_turn(block, games)
        progress.step = where(games, 0, progress.step)


@kernel
def _choose_by_default(block: Block, step: int, games: Mask) -> None:
    """Chooses the last legal option. Where a step can be declined, that declines it."""
    listed = block.house.option_lists[step]
    find_faults(block, step)
    for number in range(listed.count):
        option = listed.options[number]
        set_choice(block, games & (block.faults[number] == 0), option.kind, option.index)


@routine
def shuffle_unseen(block: Block, lane: int, search: SearchState) -> None:
    """Makes `search.key` from the view of a real game, and with it shuffles the unseen cards."""
    game, key = one(block, lane), np.uint64(search.seed)
    for slot in range(block.house.market):
        key = branch(key, game.cards[slot].number & 0xFF)
    search.key = key = branch(key, game.progress.moves)
    for number in range(len(search.is_unseen)):
        search.is_unseen[number] = 0
    mark_unseen(block, lane, search.is_unseen)
    for deck in range(len(block.deck_sizes)):
        search.unseen[deck].count = 0
    spare = one(search.simulator[0].scratch.bought, 0)
    for number in range(1, MOST_CARDS + 1):
        if search.is_unseen[number] == UNSEEN:
            decks.lay(block, number, spare)
            unseen = search.unseen[decks.deck_of(spare)]
            place = below(key, -number, unseen.count + 1)
            unseen.cards[unseen.count] = unseen.cards[place]
            unseen.cards[place] = number
            unseen.count += 1


@kernel
def shows_cards(block: Block) -> Mask:
    """Whether the next turn begins with a stand-in among the cards on offer."""
    shown = flags(False)
    for slot in range(block.house.market):
        shown |= is_face_down(block.cards[slot])
    for seat in range(block.house.players):
        for slot in range(block.house.reserve_limit):
            shown |= is_face_down(block.players[seat].reserve[slot]) & (block.progress.seat == seat)
    return shown & (block.progress.step == 0)


@kernel
def turn_up_cards(search: SearchState, lane: int, node: Node) -> None:
    """In one lane, replaces the stand-ins on offer to the next mover with sampled cards."""
    block = search.simulator[0]
    for slot in range(block.house.slots):
        card = one(card_for(block, one(block, lane).progress.seat, slot), lane)
        if card.number & 0xFF >= FACE_DOWN:
            block.scratch.pick.deck = decks.deck_of_slot(block, small(slot))
            is_in_market = slot < block.house.market
            deck = one(block.scratch.pick, lane).deck if is_in_market else decks.deck_of(card)
            decks.lay(block, _draw(search, node, deck), card)


@kernel
def _draw(search: SearchState, node: Node, deck: int) -> int:
    """Samples an unseen card that has not been drawn since the root, or 0 if none is left.

    All the edges of a node meet the same cards in the same order (common random numbers), so that
    they compare fairly.
    """
    unseen = search.unseen[deck]
    start = below(search.key, node.parent, unseen.count) + node.sample
    for skipped in range(unseen.count):
        number: int = unseen.cards[(start + skipped) % unseen.count]
        if not node.drawn[number >> 6] >> (number & 63) & 1:
            node.drawn[number >> 6] |= 1 << (number & 63)
            return number
    return 0
