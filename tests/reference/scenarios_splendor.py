"""Short games of Splendor that reach its rare rules."""

from tests.reference.scripting import (
    amounts,
    buy,
    illegal,
    legal,
    reserve,
    skip,
    start,
    turn,
    wrong_result,
)


def card(bonus="white", points=0, cost="", level=1):
    return {"level": level, "bonus": bonus, "points": points, **amounts(cost)}


def noble(required):
    return {"points": 3, **amounts(required)}


def table(*cards, players=2, custom_nobles=(), **rules):
    dealt = rules.get("nobles", len(custom_nobles) or players + 1)
    setup = {"nobles": list(range(dealt))}
    return start("splendor", players, cards, card, setup, {"nobles": custom_nobles}, rules)


def take(seat, tokens, **keys):
    return turn(seat, "take", tokens=tokens, **keys)


THREE = "white blue green"
EMPTY_BANK = [take(0, THREE), take(1, "red black")]  # With one gem of each colour.


def taking():
    scarce = table(gems=1)
    yield legal("two colours when two are left", scarce, EMPTY_BANK)
    one_left = [take(0, THREE), take(1, "white blue red"), take(0, "green red black")]
    yield legal("one colour when one is left", table(gems=2), [*one_left, take(1, "black")])
    yield illegal("S7", "one colour when two are left", scarce, [take(0, THREE), take(1, "red")])
    yield illegal("S7", "two colours from a full bank", table(), [take(0, "red black")])
    yield illegal("S7", "a colour that ran out", scarce, [take(0, THREE), take(1, "red blue")])
    yield illegal("S7", "nothing from an empty bank", scarce, [*EMPTY_BANK, take(0, "")])
    yield illegal("S7", "gold as a colour", table(), [take(0, "red black gold")])

    when_short = table(gems=1, short_take="when_short")
    yield legal("when_short, one of two", when_short, [take(0, THREE), take(1, "red")])
    yield legal("when_short, two of two", when_short, EMPTY_BANK)
    yield illegal("S7", "when_short, two of five", when_short, [take(0, "red black")])
    three_left = [take(0, THREE), take(1, "white blue red"), take(0, "red black")]
    yield illegal(
        "S7", "when_short, two of three", table(gems=2, short_take="when_short"), three_left
    )

    free = table(short_take="free")
    yield legal("free, any number", free, [take(0, "red"), take(1, "red blue"), take(0, THREE)])
    yield illegal("S7", "free, no colour", free, [take(0, "")])
    yield illegal("S7", "free, four colours", free, [take(0, f"{THREE} red")])

    pairs = [take(0, "red red"), take(1, "red red"), take(2, "red red")]
    yield legal("a pair from four", table(), pairs[:1])
    yield legal("pairs from seven and five", table(players=4), pairs[:2], [0, 0, 0, 0])
    yield illegal("S8", "a pair from three with four players", table(players=4), pairs)
    yield illegal("S8", "a pair from three", table(), [take(0, THREE), take(1, "blue blue")])
    yield illegal("S8", "a pair of gold", table(), [take(0, "gold gold")])
    yield illegal("S8", "a pair and a third gem", table(), [take(0, "red red blue")])


def reserving():
    one_gold = table(card(points=1, cost="red"), gold=1)
    dry = [reserve(0, 92), reserve(1, 0), take(0, THREE)]
    bought = [*dry, take(1, "red red"), take(0, THREE), buy(1, 0, paid="red")]
    yield legal("a reserve without gold", one_gold, bought, [0, 1])
    yield illegal("S13", "spends gold that never came", one_gold, [*dry, buy(1, 0, paid="gold")])
    yield illegal("S11", "buys another's reserve", one_gold, [*dry[:2], buy(0, 0, paid="gold")])

    rich = table(gems=7)
    ten_each = [take(0, THREE), take(1, THREE), take(0, "red red"), take(1, "black black")] * 2
    swaps = [reserve(0, 91, returned="red"), reserve(1, 92, returned="gold")]
    yield legal("reserves at ten tokens", rich, [*ten_each, *swaps])
    yield illegal("S15", "declines the gold at ten tokens", rich, [*ten_each, reserve(0, 91)])

    deep = table(*[card() for _ in range(4)], card(level=2), card(level=2))
    seven = [reserve(index % 2, held) for index, held in enumerate([0, 1, 2, 3, 4, 5, 93])]
    yield illegal("S9", "a fourth reserve", deep, seven)
    yield legal("buying frees the reserve", deep, [*seven[:6], buy(0, 0), buy(1, 1), seven[6]])
    yield illegal("S9", "a reserve when none is allowed", table(reserve_limit=0), [reserve(0, 91)])


def paying():
    shop = table(card(points=1, cost="white blue"), card("blue"))
    saved = [reserve(0, 0), take(1, THREE), take(0, THREE), take(1, THREE)]
    yield legal("gold for a held gem", shop, [*saved, buy(0, 0, paid="white gold")], [1, 0])
    yield illegal("S13", "gold on top", shop, [*saved, buy(0, 0, paid="white blue gold")])
    yield illegal("S13", "the wrong gem", shop, [*saved, buy(0, 0, paid="white green")])
    discounted = [*saved, buy(0, 1), take(1, "red red")]
    yield legal("a bonus lowers the price", shop, [*discounted, buy(0, 0, paid="white")], [1, 0])
    yield illegal("S13", "ignores a bonus", shop, [*discounted, buy(0, 0, paid="white blue")])
    own = table(card(cost="white"))
    yield illegal("S13", "a card discounts itself", own, [buy(0, 0)])


def refilling():
    five = table(*[card() for _ in range(5)])
    last, blind = buy(0, 0, revealed=4), reserve(0, 4, blind=True)
    yield legal("a deck runs out", five, [last, buy(1, 4), reserve(0, 1)])
    yield legal("a blind reserve empties a deck", five, [blind, buy(1, 0), buy(0, 4)])
    yield illegal("S14", "no refill from the last card", five, [buy(0, 0)])
    yield illegal("S14", "a refill from an empty deck", five, [blind, buy(1, 0, revealed=4)])
    yield illegal("S9", "a blind reserve of no deck", five, [last, reserve(1, 4, blind=True)])
    yield illegal("S11", "buys from the deck", five, [buy(0, 4)])


def returning():
    tight = table(token_limit=3)
    full = [take(0, THREE), take(1, THREE)]
    yield legal("returns what it took", tight, [*full, take(0, "red red", returned="red red")])
    yield legal("returns older gems", tight, [*full, take(0, "red red", returned="white blue")])
    for name, returned in [
        ("returns too few", "red"),
        ("returns too many", "red red blue"),
        ("returns a gem that it lacks", "red black"),
    ]:
        yield illegal("S15", name, tight, [*full, take(0, "red red", returned=returned)])
    yield illegal("S15", "returns at the limit", tight, [take(0, THREE, returned="blue")])


def visiting():
    nobles = [noble("white"), noble("white"), noble("blue")]
    court = table(card(), card(), custom_nobles=nobles)
    first, wait = buy(0, 0, noble=1), take(1, THREE)
    yield legal("the delayed noble", court, [first, wait, take(0, THREE, noble=0)], [6, 0])
    lost = [first, buy(1, 1, noble=0), take(0, THREE)]
    yield legal("the delayed noble goes elsewhere", court, lost, [3, 3])
    yield illegal("S16", "a noble is refused", court, [buy(0, 0)])
    yield illegal("S16", "a noble not earned", court, [buy(0, 0, noble=2)])
    yield illegal("S16", "the delayed noble stays away", court, [first, wait, take(0, THREE)])
    yield illegal("S16", "a noble comes twice", court, [first, buy(1, 1, noble=1)])
    yield illegal("S16", "a noble comes for tokens", court, [take(0, THREE, noble=0)])
    yield legal("no nobles in play", table(card(), custom_nobles=nobles, nobles=0), [buy(0, 0)])
    brief = table(card(), custom_nobles=nobles, target_points=3)
    yield legal("the end forestalls a noble", brief, [first, wait], [3, 0], "points", [0])


def passing():
    stuck = table(card(points=1, cost="red"), gems=1, reserve_limit=0)
    resumed = [*EMPTY_BANK, skip(0), buy(1, 0, paid="red"), take(0, "red")]
    yield legal("play resumes after a pass", stuck, resumed, [0, 1])
    yield illegal("S17", "a pass with gems in the bank", stuck, [take(0, THREE), skip(1)])
    yield illegal("S17", "a pass with a card to buy", stuck, [*EMPTY_BANK, skip(0), skip(1)])
    yield illegal("S17", "a pass with room to reserve", table(gems=1), [*EMPTY_BANK, skip(0)])
    in_hand = table(card(cost="red"), gems=1, reserve_limit=1)
    held = [*EMPTY_BANK, reserve(0, 0), reserve(1, 92), skip(0)]
    yield illegal("S17", "a pass with gold for a reserved card", in_hand, held)
    bare = [*EMPTY_BANK, reserve(0, 91), reserve(1, 92), reserve(0, 93), skip(1), skip(0)]
    yield legal("no card is left to reserve", table(gems=1), bare, [0, 0], "stalemate", [0, 1])

    rules = {"gems": 1, "reserve_limit": 0}
    score, draw = (table(card(points=1), stalemate=way, **rules) for way in ("score", "draw"))
    halt = [*EMPTY_BANK, buy(0, 0), skip(1), skip(0)]
    yield legal("a stalemate is scored", score, halt, [1, 0], "stalemate", [0])
    yield legal("a stalemate is drawn", draw, halt, [1, 0], "stalemate")
    yield wrong_result("S19", "a scored stalemate is drawn", score, halt, [1, 0], "stalemate")
    yield wrong_result("S20", "a drawn stalemate is won", draw, halt, [1, 0], "stalemate", [0])
    yield illegal("S20", "a pass after the stalemate", score, [*halt, skip(1)])
    just = table(card(points=1), max_turns=5, **rules)
    yield legal("a stalemate on the last allowed turn", just, halt, [1, 0], "stalemate", [0])

    court = table(card(), custom_nobles=[noble("white"), noble("white")], **rules)
    visit = [*EMPTY_BANK, buy(0, 0, noble=0), skip(1), skip(0, noble=1), skip(1)]
    yield legal("a noble delays a stalemate", court, [*visit, skip(0)], [6, 0], "stalemate", [0])
    yield wrong_result("S20", "a noble's pass is counted", court, visit, [6, 0], "stalemate", [0])


def ending():
    race = table(card(points=15), card(points=16), players=3)
    round_ = [take(0, THREE), buy(1, 0), buy(2, 1)]
    yield legal("overtaken in the last round", race, round_, [0, 15, 16], "points", [2])
    yield wrong_result("S18", "the round is cut short", race, round_[:2], [0, 15, 0], "points", [1])
    yield wrong_result("S19", "first to 15 wins", race, round_, [0, 15, 16], "points", [1])
    last_seat = [take(0, THREE), take(1, THREE), buy(2, 0)]
    yield legal("the last seat ends it at once", race, last_seat, [0, 0, 15], "points", [2])
    yield illegal("S18", "a reply to the last seat", race, [*last_seat, buy(0, 1)])

    tie = table(card(points=15), card(points=15), card())
    both = [buy(0, 0), buy(1, 1)]
    more_cards = [buy(0, 2), take(1, THREE), *both]
    yield legal("fewest cards wins a tie", tie, more_cards, [15, 15], "points", [1])
    yield wrong_result("S19", "most cards wins a tie", tie, more_cards, [15, 15], "points", [0])
    yield legal("a shared win", tie, both, [15, 15], "points", [0, 1])
    yield wrong_result("S19", "a shared win goes to one seat", tie, both, [15, 15], "points", [1])
    reserved = [reserve(0, 2), take(1, THREE), *both]
    yield legal("reserved cards break no tie", tie, reserved, [15, 15], "points", [0, 1])
    court = table(card(points=12), card("red", 15), custom_nobles=[noble("white")])
    visited = [buy(0, 0, noble=0), buy(1, 1)]
    yield legal("nobles break no tie", court, visited, [15, 15], "points", [0, 1])
    yield wrong_result("S19", "a noble breaks a tie", court, visited, [15, 15], "points", [0])

    two_turns = table(card(points=15), max_turns=2)
    won, idle = [buy(0, 0), take(1, THREE)], [take(0, THREE), take(1, THREE)]
    yield legal("a win on the last allowed turn", two_turns, won, [15, 0], "points", [0])
    yield wrong_result("S18", "a win is called unfinished", two_turns, won, [15, 0], "unfinished")
    yield legal("the limit cuts the last round short", table(card(points=15)), won[:1], [15, 0])
    yield illegal("S21", "a turn past the limit", two_turns, [*idle, buy(0, 0)])
    yield wrong_result("S21", "stops before the limit", two_turns, idle[:1], [0, 0], "unfinished")


TOPICS = (taking, reserving, paying, refilling, returning, visiting, passing, ending)
