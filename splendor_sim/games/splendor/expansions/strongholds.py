"""The Strongholds module, H1 to H6.

A stronghold move takes two steps. `lift` takes a piece off a card, which is a whole move if the
piece is a rival's. Then `place` puts a piece from the supply on a card.
"""

from splendor_sim.games.rules import broken
from splendor_sim.games.splendor.expansions.paying import begin_purchase
from splendor_sim.games.splendor.expansions.state import KEEP_STEP, STRONGHOLDS, Block, H
from splendor_sim.games.splendor.rules import may_buy
from splendor_sim.games.splendor.state import TOKENS
from splendor_sim.games.state import PASS, TAKE
from splendor_sim.simd.kernels import kernel, routine
from splendor_sim.simd.layout import Array, one, rows
from splendor_sim.simd.values import Lanes, Mask, each, flags, minimum, small, some, where


@kernel
def is_open_to(block: Block, seat: int, slot: int) -> Mask:
    """H2: where no rival's stronghold stands on the card."""
    return (block.strongholds[slot] == 0) | (block.holders[slot] == seat)


@kernel
def _guarded_slots(block: Block) -> int:
    """How many slots can have strongholds."""
    return block.house.market if block.house.has_strongholds else 0


@kernel
def send_home(block: Block, lane: int, slot: int) -> None:
    """H5: in one game, the mover's strongholds leave a card that the mover takes."""
    game = one(block, lane)
    game.players[block.seat].strongholds += game.strongholds[slot]
    game.strongholds[slot] = 0


@kernel
def _may_stand_on(block: Block, slot: int) -> Mask:
    return (block.cards[slot].level > 0) & is_open_to(block, block.seat, slot)


@routine
def sites_left(block: Block) -> Lanes:
    """For a buyer, how many cards their strongholds could stand on: 0, 1, or 2 and more."""
    count = small(0)
    for slot in range(_guarded_slots(block)):
        count += _may_stand_on(block, slot)
        if not some((count < 2) & (block.purchase.gains > 0)):
            break
    return minimum(count, 2)


@kernel
def may_lift(block: Block, slot: int, sites: Lanes) -> Mask:
    """H3: one's own stronghold if it has another card to go to, or a rival's that stands alone."""
    pieces, is_own = block.strongholds[slot], block.holders[slot] == block.seat
    return (is_own & (pieces > 0) & (sites > 1)) | (~is_own & (pieces == 1))


@kernel
def lift_is_due(block: Block) -> Mask:
    due, sites = flags(False), sites_left(block)
    for slot in range(_guarded_slots(block)):
        due |= may_lift(block, slot, sites)
    return due & (block.purchase.gains > 0)


@kernel
def lift_fault(block: Block, kind: int, index: int) -> Lanes:
    if kind == PASS:
        in_supply = block.players[block.seat].strongholds > 0
        return where(in_supply, broken(H + 3, sites_left(block) > 0), H + 1)
    return broken(H + 3, may_lift(block, index, sites_left(block)))


@kernel
def lift(block: Block, games: Mask) -> None:
    for lane in each(games & (block.progress.kind == TAKE)):
        game = one(block, lane)
        slot = game.progress.index
        game.strongholds[slot] -= 1
        game.players[game.holders[slot]].strongholds += 1
        game.purchase.lifted = game.cards[slot].number
        game.purchase.removed = game.holders[slot] != block.seat


@kernel
def place_is_due(block: Block) -> Mask:
    has_moved = (block.purchase.gains == 0) | block.purchase.removed
    return ~has_moved & (block.players[block.seat].strongholds > 0) & (sites_left(block) > 0)


@kernel
def place_fault(block: Block, kind: int, index: int) -> Lanes:
    is_another = block.cards[index].number != block.purchase.lifted
    return broken(H + 3, _may_stand_on(block, index) & is_another)


@kernel
def place(block: Block, games: Mask) -> None:
    block.players[block.seat].strongholds -= games
    for lane in each(games):
        game = one(block, lane)
        slot = game.progress.index
        game.strongholds[slot] += 1
        game.holders[slot] = block.seat
        game.purchase.placed = game.cards[slot].number


@kernel
def is_besieged(block: Block, slot: int) -> Mask:
    """H6: where all the mover's strongholds stand on this card."""
    return (block.strongholds[slot] == STRONGHOLDS) & (block.holders[slot] == block.seat)


@kernel
def could_conquer(block: Block) -> Mask:
    due = flags(False)
    for slot in range(_guarded_slots(block)):
        if some(is_besieged(block, slot)):
            due |= is_besieged(block, slot) & may_buy(block, slot)
    return due


@kernel
def conquer(block: Block, games: Mask) -> None:
    """H6: begins a second purchase, and sends the turn back through the steps of one."""
    conquering, slots = games & (block.progress.kind == TAKE), small(0)
    if some(conquering):
        for slot in range(block.house.market):
            slots = where(is_besieged(block, slot), slot, slots)
        _exchange_purchases(block, conquering)
        begin_purchase(block, conquering, slots)
        block.players[block.seat].conquests += conquering
        block.turn.conquering |= conquering
        block.progress.step = where(conquering, KEEP_STEP, block.progress.step)


@kernel
def end_conquest(block: Block, games: Mask) -> None:
    if some(games & block.turn.conquering):
        _exchange_purchases(block, games & block.turn.conquering)
        block.turn.conquering &= ~games


@routine
def _exchange_purchases(block: Block, games: Mask) -> None:
    first, second = block.purchase, block.conquest
    _exchange(rows(first), rows(second), games, block.house.purchase_rows)
    _exchange(first.given_up, second.given_up, games, block.house.most_given_up)
    _exchange(block.turn.paid, block.turn.conquest_paid, games, TOKENS)


@kernel
def _exchange(first: Array[Lanes], second: Array[Lanes], games: Mask, count: int) -> None:
    for row in range(count):
        first[row], second[row] = (
            where(games, second[row], first[row]),
            where(games, first[row], second[row]),
        )
