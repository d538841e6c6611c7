"""Copies single games out of a block's lanes and into them, by the rows of the `State` layout."""

from typing import Any, TypeVar

from splendor_sim.engine.job import Handover, Request, RowList
from splendor_sim.games import decks
from splendor_sim.games.state import IDLE, PLAYING, UNSEEN, Block, Secrets
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, Byte, Short, at, beyond, distance, one, rows
from splendor_sim.simd.streams import branch
from splendor_sim.simd.values import (
    WIDTH,
    Lanes,
    Wide,
    each,
    flags,
    maximum,
    permuted,
    small,
    some,
    where,
)

AnyBlock = TypeVar("AnyBlock", bound=Block)
CARD_NUMBERS = 256
_DETERMINISING_STREAM = 3
"""Apart from the deals' stream, so that no seed gives a copy the real game's luck."""


@kernel
def nth_block(blocks: AnyBlock, number: int) -> AnyBlock:
    """Finds a block from the first of an entry's blocks, which lie one after another."""
    return beyond(blocks, number * blocks.house.block_bytes)


@kernel
def pack(block: Block, lane: int, listed: RowList, state: Array[Byte]) -> None:
    """Copies one game out of its lane into a snapshot."""
    game = one(block, lane)
    for number in range(listed.small_spans):
        span = listed.spans[number]
        _copy(at(state, span.start, Byte), at(game, span.offset, Lanes), span.rows)
    for number in range(listed.small_spans, listed.all_spans):
        span = listed.spans[number]
        _copy(at(state, span.start, Short), at(game, span.offset, Wide), span.rows)


@kernel
def unpack(game: Block, listed: RowList, state: Array[Byte]) -> None:
    """Copies a snapshot into one lane, or into every lane if `game` is the whole block."""
    for number in range(listed.small_spans):
        span = listed.spans[number]
        _copy(at(game, span.offset, Lanes), at(state, span.start, Byte), span.rows)
    for number in range(listed.small_spans, listed.all_spans):
        span = listed.spans[number]
        _copy(at(game, span.offset, Wide), at(state, span.start, Short), span.rows)


@kernel
def _copy(target: Array[Any], source: Array[Any], count: int) -> None:
    for row in range(count):
        target[row] = source[row]


@kernel
def copy_secrets(block: Block, target: Secrets, source: Secrets) -> None:
    _copy(rows(target), rows(source), block.house.secret_rows)


@kernel
def hand_on(source: Block, target: Block, handover: Handover) -> None:
    """Moves games in play to the idle lanes of another block, as many as there is room for."""
    listed, room = handover.row_list[0], 0
    for free in each(target.progress.status == IDLE):
        handover.free_lanes[room] = free
        room += 1
    handover.origins, handover.leaving = small(-1), flags(False)
    for lane in each(source.progress.status == PLAYING):
        if room == 0:
            break
        room -= 1
        free = handover.free_lanes[room]
        old, new = one(source, lane), one(target, free)
        one(handover, free).origins, one(handover, lane).leaving = lane, True
        target.tickets[free] = source.tickets[lane]
        copy_secrets(source, target.secrets[free], source.secrets[lane])
        decks.set_key(target, free, source.secrets[lane].key)
        for number in range(listed.small_spans, listed.all_spans):
            span = listed.spans[number]
            _copy(at(new, span.offset, Wide), at(old, span.offset, Wide), span.rows)
    arriving, origins = handover.origins >= 0, maximum(handover.origins, 0)
    for number in range(listed.small_spans if some(arriving) else 0):
        span = listed.spans[number]
        theirs, ours = at(source, span.offset, Lanes), at(target, span.offset, Lanes)
        for row in range(span.rows):
            ours[row] = where(arriving, permuted(theirs[row], origins), ours[row])
    source.progress.status = where(handover.leaving, IDLE, source.progress.status)


@kernel
def pack_as_seen(block: Block, lane: int, listed: RowList, state: Array[Byte]) -> None:
    """As `pack`, with only the backs of the cards that the mover does not know."""
    pack(block, lane, listed, state)
    game = one(block, lane)
    viewer = game.progress.seat
    for seat in range(block.house.players):
        for slot in range(block.house.reserve_slots if seat != viewer else 0):
            card = game.players[seat].reserve[slot]
            if decks.is_unknown(game.players[seat], slot, viewer):
                fields = at(state, distance(block, card) // WIDTH, Byte)
                decks.turn_face_down(fields, len(rows(card)))


@kernel
def mark_unseen(block: Block, lane: int, marks: Array[Byte]) -> None:
    """Marks by number the cards whose place the mover does not know, and those that they buried."""
    game, secrets = one(block, lane), block.secrets[lane]
    viewer = game.progress.seat
    for deck in range(len(block.deck_sizes)):
        for place in range(secrets.sizes[deck]):
            marks[secrets.cards[block.house.deck_starts[deck] + place]] = UNSEEN
        from_bottom = 0
        for nth in range(secrets.burials - 1, -1, -1):
            buried = secrets.buried[nth]
            if buried.deck == deck:
                from_bottom += 1
                marks[buried.number] = UNSEEN + (from_bottom if buried.seat == viewer else 0)
    for seat in range(block.house.players):
        for slot in range(block.house.reserve_slots if seat != viewer else 0):
            if decks.is_unknown(game.players[seat], slot, viewer):
                marks[game.players[seat].reserve[slot].number & 0xFF] = UNSEEN


@kernel
def nth_game(blocks: Block, request: Request, nth: int) -> tuple[Block, int]:
    return nth_block(blocks, request.lanes[nth] // WIDTH), request.lanes[nth] % WIDTH


@routine
def snapshot(blocks: Block, request: Request) -> None:
    listed = request.row_list[0]
    for nth in range(request.count):
        block, lane = nth_game(blocks, request, nth)
        pack(block, lane, listed, at(request.states, nth * listed.size, Byte))
        copy_secrets(block, request.secrets[nth], block.secrets[lane])


@routine
def observe(blocks: Block, request: Request) -> None:
    listed = request.row_list[0]
    for nth in range(request.count):
        block, lane = nth_game(blocks, request, nth)
        pack_as_seen(block, lane, listed, at(request.states, nth * listed.size, Byte))
        mark_unseen(block, lane, at(request.marks, nth * CARD_NUMBERS, Byte))


@routine
def conceal(blocks: Block, request: Request) -> None:
    for nth in range(request.count):
        block, lane = nth_game(blocks, request, nth)
        decks.conceal(block, lane, one(block, lane).progress.seat)


@routine
def determinise(blocks: Block, request: Request) -> None:
    """Draws afresh all that each mover cannot see."""
    conceal(blocks, request)
    for nth in range(request.count):
        block, lane = nth_game(blocks, request, nth)
        key = branch(branch(request.seed, _DETERMINISING_STREAM), request.samples[nth])
        decks.set_key(block, lane, key)
        decks.redeal_hidden(block, lane)
