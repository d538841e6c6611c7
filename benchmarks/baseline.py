"""The yardstick for speed: greedy Splendor, one game at a time, in ordinary Numba.

It stores nothing, and leaves out blind reserves, stalemates and the finding of a winner.
"""

import time
from typing import Any, NamedTuple, TypeVar

import numba
import numpy as np
from numpy.typing import NDArray

from splendor_sim.variants.catalogue import COLOURS as COLOUR_NAMES
from splendor_sim.variants.variant import make_variant

Numbers = NDArray[np.int64]
_PRINTED = make_variant("splendor", 2)

COLOURS = GOLD = 5
POINTS, BONUS = 5, 6
MARKET, RESERVE = 12, 3
NO_CARD = 90
FIRST_NOBLE = 90
"""Cards and nobles are shuffled in one array."""
DECK_STARTS = np.array([0, 40, 70, 90])
CARDS = np.array(
    [
        [
            *(card[name] for name in COLOUR_NAMES),
            card["points"],
            COLOUR_NAMES.index(card["bonus"]),
            0,
        ]
        for card in _PRINTED.components("cards")
    ]
    + [[0] * 8]
)
NOBLES = np.array(
    [[noble[name] for name in COLOUR_NAMES] for noble in _PRINTED.components("nobles")]
)
MOST_ROUNDS = 60

F = TypeVar("F")


def inlined(function: F) -> F:
    compiled: F = numba.njit(forceinline=True, _nrt=False)(function)
    return compiled


class Game(NamedTuple):
    deck: Numbers
    drawn: Numbers
    market: Numbers
    nobles: Numbers
    bank: Numbers
    tokens: Numbers
    bonus: Numbers
    points: Numbers
    reserve: Numbers
    colour_worth: Numbers
    wanted: Numbers
    order: Numbers


@inlined
def shuffle_next(deck: Numbers, place: int, end: int, deal: int) -> Any:
    bits = np.uint64(deal * 128 + place) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits = (bits ^ (bits >> np.uint64(31))) >> np.uint64(32)
    other = place + np.int64((bits * np.uint64(end - place)) >> np.uint64(32))
    picked = deck[other]
    deck[other] = deck[place]
    return picked


@inlined
def refill(game: Game, slot: int, deal: int) -> None:
    level = slot >> 2
    game.market[slot] = NO_CARD
    if game.drawn[level] < DECK_STARTS[level + 1]:
        game.market[slot] = shuffle_next(game.deck, game.drawn[level], DECK_STARTS[level + 1], deal)
        game.drawn[level] += 1


@inlined
def set_up(game: Game, players: int, deal: int) -> None:
    for place in range(100):
        game.deck[place] = place
    for level in range(3):
        game.drawn[level] = DECK_STARTS[level]
    game.tokens[:] = game.bonus[:] = game.points[:] = 0
    game.reserve[:] = NO_CARD
    game.bank[:] = 4 if players == 2 else 5 if players == 3 else 7
    game.bank[GOLD] = 5
    for slot in range(MARKET):
        refill(game, slot, deal)
    for slot in range(players + 1):
        game.nobles[slot] = shuffle_next(game.deck, FIRST_NOBLE + slot, 100, deal) - FIRST_NOBLE


@inlined
def card_in(game: Game, seat: int, slot: int) -> Any:
    return game.market[slot] if slot < MARKET else game.reserve[seat, slot - MARKET]


@inlined
def best_slots(game: Game, players: int, seat: int) -> tuple[int, int]:
    """The best card, and the best that is affordable or else -1."""
    for colour in range(COLOURS):
        nobles = 0
        for slot in range(players + 1):
            if game.nobles[slot] >= 0:
                nobles += NOBLES[game.nobles[slot], colour] > game.bonus[seat, colour]
        game.colour_worth[colour] = nobles - game.bonus[seat, colour]
    best = affordable = -1
    best_worth = affordable_worth = -999
    for slot in range(MARKET + RESERVE):
        card = card_in(game, seat, slot)
        if card == NO_CARD:
            continue
        price = missing = 0
        for colour in range(COLOURS):
            need = max(CARDS[card, colour] - game.bonus[seat, colour], 0)
            price += need
            missing += max(need - game.tokens[seat, colour], 0)
        missing = max(missing - game.tokens[seat, GOLD], 0)
        worth = (
            4 * CARDS[card, POINTS] - price - 3 * missing + game.colour_worth[CARDS[card, BONUS]]
        )
        if worth > best_worth:
            best, best_worth = slot, worth
        if missing == 0 and worth > affordable_worth:
            affordable, affordable_worth = slot, worth
    return best, affordable


@inlined
def take(game: Game, seat: int, kind: int, count: int) -> None:
    game.tokens[seat, kind] += count
    game.bank[kind] -= count


@inlined
def buy(game: Game, seat: int, card: int) -> None:
    for colour in range(COLOURS):
        need = max(CARDS[card, colour] - game.bonus[seat, colour], 0)
        paid = min(need, game.tokens[seat, colour])
        take(game, seat, colour, -paid)
        take(game, seat, GOLD, paid - need)
    game.bonus[seat, CARDS[card, BONUS]] += 1
    game.points[seat] += CARDS[card, POINTS]


@inlined
def try_to_reserve(game: Game, seat: int, card: int) -> bool:
    for slot in range(RESERVE):
        if game.reserve[seat, slot] == NO_CARD:
            game.reserve[seat, slot] = card
            if game.bank[GOLD] > 0:
                take(game, seat, GOLD, 1)
            return True
    return False


@inlined
def take_gems(game: Game, seat: int, colours_lacking: int) -> None:
    if colours_lacking == 1:
        for colour in range(COLOURS):
            if game.wanted[colour] >= 2 and game.bank[colour] >= 4:
                take(game, seat, colour, 2)
                game.wanted[colour] -= 2
                return
    for colour in range(COLOURS):
        game.order[colour] = game.wanted[colour] * 5 + colour if game.bank[colour] > 0 else -128
    for colour in range(COLOURS):
        above = 0
        for other in range(COLOURS):
            above += game.order[other] > game.order[colour]
        count = int(above < 3 and game.bank[colour] > 0)
        take(game, seat, colour, count)
        game.wanted[colour] -= count


@inlined
def return_gems(game: Game, seat: int) -> None:
    held = 0
    for kind in range(COLOURS + 1):
        held += game.tokens[seat, kind]
    for _ in range(held - 10):
        least, spare = 127, 0
        for colour in range(COLOURS):
            if game.tokens[seat, colour] > 0 and game.wanted[colour] < least:
                least, spare = game.wanted[colour], colour
        take(game, seat, spare, -1)
        game.wanted[spare] += 1


@inlined
def work_towards(game: Game, seat: int, slot: int, card: int) -> bool:
    """Takes gems for a card, or reserves it if the bank is bare. True if it was reserved."""
    in_bank = lacking = 0
    for colour in range(COLOURS):
        need = max(CARDS[card, colour] - game.bonus[seat, colour], 0)
        game.wanted[colour] = need - game.tokens[seat, colour]
        lacking += game.wanted[colour] > 0
        in_bank += game.bank[colour] > 0
    reserved: bool = in_bank < 2 and slot < MARKET and try_to_reserve(game, seat, card)
    if not reserved:
        take_gems(game, seat, lacking)
    return_gems(game, seat)
    return reserved


@inlined
def receive_noble(game: Game, players: int, seat: int) -> None:
    for slot in range(players + 1):
        if game.nobles[slot] >= 0:
            earned = True
            for colour in range(COLOURS):
                earned &= game.bonus[seat, colour] >= NOBLES[game.nobles[slot], colour]
            if earned:
                game.nobles[slot] = -1
                game.points[seat] += 3
                return


@inlined
def play_turn(game: Game, players: int, seat: int, deal: int) -> None:
    best, affordable = best_slots(game, players, seat)
    slot = affordable if affordable >= 0 else best
    card = card_in(game, seat, slot)
    if affordable >= 0:
        buy(game, seat, card)
        left_market = slot < MARKET
        if not left_market:
            game.reserve[seat, slot - MARKET] = NO_CARD
    else:
        left_market = work_towards(game, seat, slot, card)
    if left_market:
        refill(game, slot, deal)
    receive_noble(game, players, seat)


@inlined
def _play(game: Game, games: int, players: int) -> int:
    turns = 0
    for deal in range(games):
        set_up(game, players, deal)
        for _ in range(MOST_ROUNDS):
            highest = 0
            for seat in range(players):
                play_turn(game, players, seat, deal)
                highest = max(highest, game.points[seat])
            turns += players
            if highest >= 15:
                break
    return turns


def play(games: int, players: int = 2) -> int:
    """Returns the turns played."""
    shapes = (100, 3, MARKET, 5, 6, (4, 6), (4, COLOURS), 4, (4, RESERVE), *[COLOURS] * 3)
    turns: int = _play(Game(*(np.empty(shape, np.int64) for shape in shapes)), games, players)
    return turns


def turns_per_second(games: int = 1 << 17) -> float:
    """Of CPU time, once compiled."""
    play(1)
    start = time.process_time()
    return play(games) / (time.process_time() - start)


if __name__ == "__main__":
    print(f"{turns_per_second():,.0f} turns/s")
