"""Short games of Splendor Duel that reach its rare rules.

A record does not show privileges, so these games prove them by spending them.
"""

from tests.reference.duel import PLAIN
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

BOARD = [
    ["white", "white", "white", "blue", "blue"],
    ["pearl", "pearl", "red", "green", "gold"],
    ["blue", "blue", "red", "green", "gold"],
    ["black", "black", "red", "green", "gold"],
    ["black", "black", "white", "red", "green"],
]
EXTRA_TURN, PRIVILEGE, THIEF, THREE_POINTS = range(4)  # The printed royal cards.


def card(bonus="white", points=0, cost="", level=1, crowns=0, ability="none", count=1):
    return {
        "level": level,
        "bonus": bonus,
        "bonus_count": 0 if bonus == "none" else count,
        "points": points,
        "crowns": crowns,
        "ability": ability,
        **amounts(cost, PLAIN),
    }


def royal(ability):
    return {"points": 1, "ability": ability}


def table(*cards, royals=(), **rules):
    return start("duel", 2, cards, card, {"board": BOARD}, {"royals": royals}, rules)


def take(seat, cells, **keys):
    return turn(seat, "take", cells=cells, **keys)


def privileges():
    plain = table()
    # The supply runs out, and then seat 1 takes seat 0's privilege.
    all_three = [take(0, "00 01 02"), take(1, "12 22 32"), take(0, "10 11"), take(1, "40")]
    no_fourth = [*all_three, take(0, "13 23 33")]
    three, four = take(1, "21", privileges="03 04 20"), take(1, "21", privileges="03 04 20 30")
    yield legal("a privilege comes from the opponent", plain, [*no_fourth, three])
    lost = [*all_three, take(0, "03", privileges="04")]
    yield illegal("D8", "spends a privilege that was lost", plain, lost)
    yield illegal("D8", "a fourth privilege", plain, [*no_fourth, four])

    two = take(1, "44", privileges="40 42")
    yield legal("three of a colour give a privilege", plain, [take(0, "00 01 02"), two])
    yield legal("both pearls and a gem give a privilege", plain, [take(0, "10 11 12"), two])
    yield illegal("D8", "a privilege for two of a colour", plain, [take(0, "01 02 03"), two])
    yield illegal("D8", "a privilege for one pearl", plain, [take(0, "11 12 13"), two])
    split = [take(0, "00"), take(1, "11", privileges="10"), take(0, "01", privileges="02")]
    yield illegal("D8", "a privilege for a pearl outside the line", plain, split)

    yield legal("three privileges to start", table(starting_privileges=3), [take(0, "00"), three])
    one = [take(0, "00"), take(1, "01", privileges="02")]
    yield illegal("D8", "no privilege to start", table(starting_privileges=0), one)
    yield illegal("D8", "a privilege for gold", plain, [one[0], take(1, "01", privileges="14")])


def lines():
    yield legal("short diagonals", table(), [take(0, "02 11 20"), take(1, "43 32 21")])
    yield illegal("D11", "a line over a gap", table(), [take(0, "01"), take(1, "00 02")])
    yield illegal("D11", "a line of four", table(), [take(0, "00 01 02 03")])
    yield illegal("D11", "one cell twice", table(), [take(0, "00 00")])
    yield illegal("D13", "a reserve takes a gem", table(), [reserve(0, 91, cells="00")])

    tight = table(token_limit=1)
    bagged = take(0, "00 11 22", returned="white pearl")
    refill = {"replenished": "pearl white"}  # The spiral fills 22 and 11 before 00.
    drawn = [bagged, take(1, "22", **refill), take(0, "11", privileges="01", returned="white red")]
    yield legal("a replenish follows the spiral", tight, drawn)
    yield illegal(
        "D11", "a replenish fills the wrong cell", tight, [bagged, take(1, "00", **refill)]
    )
    yield illegal("D9", "draws from an empty bag", tight, [take(0, "00", replenished="red")])


def running_dry():
    # These leave seat 0 two privileges, each seat nine tokens, and gems on 03, 04, 43 and 44.
    nine_each = [
        *[take(0, "00 01 02"), take(1, "10 11 12")],
        *[take(0, "20 21 22"), take(1, "40 41 42")],
        *[take(0, "30 31 32"), take(1, "13 23 33")],
    ]
    closed = table(card("joker"), reserve_limit=0)  # The free joker is out of reach (D15).
    bare = [*nine_each, take(0, "03 04", returned="white"), take(1, "43 44", returned="green")]
    forced = take(0, "22 32", replenished="green white", returned="green white")
    yield legal("a forced replenish", closed, [*bare, forced])
    late = take(0, "32", privileges="22", replenished="green white", returned="green white")
    yield illegal("D8", "a privilege after a replenish", closed, [*bare, late])
    partial = take(0, "22", replenished="green white", returned="green")
    reward = take(1, "22", privileges="32", replenished="green", returned="green white")
    yield legal("a replenish of one token", closed, [*bare, partial, reward])
    yield illegal("D10", "a pass in place of a replenish", closed, [*bare, skip(0)])
    refilled = [*bare, skip(0, replenished="green white")]
    yield illegal("D10", "a pass after a replenish brings gems", closed, refilled)
    poor_move = reserve(0, 91, cells="14", returned="gold")
    yield legal("a reserve spares the replenish", table(), [*bare, poor_move])

    ten_each = [*nine_each, take(0, "03"), take(1, "43")]
    stuck = skip(0, privileges="04 44", returned="blue green")
    resumed = [*ten_each, stuck, take(1, "22", replenished="blue green", returned="blue")]
    yield legal("stuck by its own privileges", closed, resumed)
    hoard = [*ten_each, skip(0, privileges="04 44")]
    yield illegal("D23", "a stuck player keeps twelve tokens", closed, hoard)
    early = [*ten_each, skip(0, privileges="04", returned="blue")]
    yield illegal("D10", "a pass with a gem on the board", closed, early)
    yield illegal("D10", "a pass with room to reserve", table(), [*ten_each, stuck])
    yield illegal(
        "D10", "a pass with a card to buy", table(card(), reserve_limit=0), [*ten_each, stuck]
    )

    one_each = table(reserve_limit=1)
    gold_bag = [*ten_each, poor_move, reserve(1, 92, cells="24", returned="gold")]
    useless = skip(0, privileges="04 44", replenished="gold gold", returned="blue green")
    yield legal("still stuck after a replenish", one_each, [*gold_bag, useless])
    yield illegal("D10", "a pass with gold in the bag", one_each, [*gold_bag, stuck])

    for_ever = [*nine_each, take(0, "03 04"), take(1, "43 44"), skip(0), skip(1), skip(0)]
    yield legal("stuck until the turn limit", table(token_limit=11, reserve_limit=0), for_ever)


def jokers():
    shop = table(
        card("red", count=2),
        card("joker", 2),
        card("blue", cost="red red red red"),
        card("none", 1),
    )
    red = [buy(0, 0), take(1, "00")]
    saved = [*red, buy(0, 1, joker="red"), take(1, "01"), take(0, "12"), take(1, "02")]
    yield legal("a joker gives one bonus", shop, [*saved, buy(0, 2, paid="red")], [2, 0])
    yield illegal("D17", "a joker copies a double bonus", shop, [*saved, buy(0, 2)])
    yield illegal("D19", "a joker of a colour not owned", shop, [*red, buy(0, 1, joker="blue")])
    yield illegal("D19", "a joker without a colour", shop, [*red, buy(0, 1)])
    yield illegal("D19", "a colour for a plain card", shop, [buy(0, 0, joker="red")])
    yield illegal("D15", "a joker as the first card", shop, [buy(0, 1, joker="red")])
    colourless = [buy(0, 3), take(1, "00"), buy(0, 1, joker="red")]
    yield illegal("D15", "a joker on a bonus-less card", shop, colourless)
    yield legal("a joker is reserved early", shop, [reserve(0, 1, cells="14")])

    pearl = table(card(points=1, cost="pearl"))
    held = [reserve(0, 0, cells="14"), take(1, "00"), take(0, "10"), take(1, "01")]
    yield legal("gold for a held pearl", pearl, [*held, buy(0, 0, paid="gold")], [1, 0])


def abilities():
    takers = table(
        card("green", ability="take_token"),
        card("green", cost="green", ability="take_token"),
        card("joker", ability="take_token"),
    )
    taken = [buy(0, 0, ability_cell="13"), take(1, "00")]
    yield legal("take_token", takers, taken)
    yield illegal("D20", "take_token is declined", takers, [buy(0, 0)])
    yield illegal("D20", "take_token of another colour", takers, [buy(0, 0, ability_cell="00")])
    no_green = [take(0, "13 23 33"), take(1, "44"), buy(0, 1, paid="green")]
    yield legal("take_token ignores the bag", takers, no_green)
    as_green = buy(0, 2, joker="green", ability_cell="44")
    yield legal("take_token on a joker", takers, [*taken, as_green])

    thief = table(card(ability="steal_token"), token_limit=1)
    pearl, gold = take(0, "10"), reserve(0, 92, cells="14")
    yield legal("steals a pearl", thief, [pearl, buy(1, 0, stolen="pearl"), take(0, "00")])
    yield legal("nothing but gold to steal", thief, [gold, buy(1, 0)])
    yield illegal("D20", "steals gold", thief, [gold, buy(1, 0, stolen="gold")])
    yield illegal("D20", "a steal is declined", thief, [pearl, buy(1, 0)])
    yield illegal("D20", "steals what is not held", thief, [pearl, buy(1, 0, stolen="red")])
    full = [take(0, "00"), take(1, "10")]
    over = buy(0, 0, stolen="pearl", returned="pearl")
    yield legal("a stolen token is discarded", thief, [*full, over])
    yield illegal("D23", "a steal escapes the limit", thief, [*full, buy(0, 0, stolen="pearl")])

    herald = table(card(ability="privilege"))
    spent = [buy(0, 0), take(1, "00"), take(0, "01", privileges="02")]
    yield legal("a card gives a privilege", herald, spent)
    yield illegal("D8", "a privilege is spent as it comes", herald, [buy(0, 0, privileges="02")])


def royals():
    crowns = table(card(crowns=3), card(crowns=3), card(crowns=3), card(crowns=2))
    first = [buy(0, 0, royal=THREE_POINTS), take(1, "00")]
    second = [*first, buy(0, 1, royal=THIEF, stolen="white"), take(1, "01")]
    yield legal("royal cards at three and six", crowns, [*second, buy(0, 2)], [5, 0])
    yield illegal("D21", "a royal card at nine", crowns, [*second, buy(0, 2, royal=PRIVILEGE)])
    yield illegal("D21", "a royal card at two", crowns, [buy(0, 3, royal=PRIVILEGE)])
    yield illegal("D21", "a royal card at five", crowns, [*first, buy(0, 3, royal=PRIVILEGE)])
    yield illegal("D21", "a royal card is declined", crowns, [buy(0, 0)])
    again = [first[0], buy(1, 1, royal=THREE_POINTS)]
    yield illegal("D21", "a royal card is taken twice", crowns, again)

    coup = card(crowns=6, ability="steal_token")
    both = [THIEF, THREE_POINTS]
    two, one = take(0, "02 03"), take(0, "02")
    robbed = [two, buy(1, 0, royal=both, stolen=["blue", "white"])]
    yield legal("two royal cards and two steals", table(coup), robbed, [0, 5])
    void = [one, buy(1, 0, royal=both, stolen="white")]
    yield legal("the second steal is void", table(coup), void, [0, 5])
    short = [two, buy(1, 0, royal=both, stolen="white")]
    yield illegal("D20", "one steal of two", table(coup), short)
    modest = [one, buy(1, 0, royal=THREE_POINTS, stolen="white")]
    yield illegal("D21", "one royal card of two", table(coup), modest)
    thieves = table(coup, royals=[royal("steal_token"), royal("steal_token")])
    looted = [take(0, "10 20 30"), buy(1, 0, royal=[1, 0], stolen=["blue", "pearl", "black"])]
    yield legal("three steals", thieves, looted, [0, 2])
    lone = table(card(crowns=6), card(crowns=3), royals=[royal("none")])
    yield legal("the royal cards run out", lone, [buy(0, 0, royal=0), buy(1, 1)], [1, 0])


def extra_turns():
    again = table(
        card(ability="extra_turn"),
        card("joker", ability="extra_turn"),
        card(crowns=3, ability="privilege"),
        card(crowns=3, ability="extra_turn"),
    )
    chain = [buy(0, 0), buy(0, 1, joker="white"), buy(0, 2, royal=EXTRA_TURN)]
    yield legal(
        "extra turns chain", again, [*chain, take(0, "00", privileges="01"), take(1, "02")], [2, 0]
    )
    yield illegal("D22", "an extra turn is skipped", again, [buy(0, 0), take(1, "00")])
    double = [buy(0, 3, royal=EXTRA_TURN), take(0, "00")]
    yield legal("two extra turns count as one", again, [*double, take(1, "01")], [2, 0])
    yield illegal("D7", "extra turns stack", again, [*double, take(0, "01")])

    tight = table(card(crowns=3, ability="take_token"), token_limit=1)
    late = [take(0, "10"), take(1, "11"), buy(0, 0, ability_cell="00", royal=EXTRA_TURN)]
    yield illegal("D23", "the limit waits for the extra turn", tight, late)
    brief = table(card(ability="extra_turn"), max_turns=1)
    yield illegal("D26", "an extra turn past the limit", brief, [buy(0, 0), take(0, "00")])


def victories():
    prizes = table(
        card("none", 20, ability="extra_turn"),
        card("red", 10),
        card("red", 9, count=2),
        card("joker", 1),
        card("none", 10),
    )
    yield legal("a win on points", prizes, [buy(0, 0)], [20, 0], "points", [0])
    yield illegal("D24", "an extra turn after a win", prizes, [buy(0, 0), take(0, "00")])
    yield illegal("D24", "a reply to a win", prizes, [buy(0, 1), buy(1, 0)])
    yield legal("a win on colour", prizes, [buy(0, 4), buy(1, 1)], [10, 10], "colour", [1])
    nine = [buy(0, 2), take(1, "00")]
    joined = [*nine, buy(0, 3, joker="red")]
    yield legal("a joker completes a colour", prizes, joined, [10, 0], "colour", [0])
    yield legal("bonus-less points have no colour", prizes, [*nine, buy(0, 4)], [19, 0])
    yield wrong_result(
        "D24", "a double bonus doubles points", prizes, nine[:1], [9, 0], "colour", [0]
    )
    crowned = table(card("red", 9, crowns=3))
    yield legal("royal points have no colour", crowned, [buy(0, 0, royal=THREE_POINTS)], [12, 0])

    nine_crowns = [buy(0, 0, royal=[THREE_POINTS, PRIVILEGE]), take(1, "00"), buy(0, 1)]
    for name, points, ending, mistaken in [
        ("crowns", 0, "crowns", "points"),
        ("crowns and colour", 10, "crowns", "colour"),
        ("all three", 15, "points", "crowns"),
    ]:
        race, score = table(card(crowns=9), card("red", points, crowns=1)), [points + 5, 0]
        yield legal(f"a win by {name}", race, nine_crowns, score, ending, [0])
        misnamed = f"a win by {name} is called {mistaken}"
        yield wrong_result("D24", misnamed, race, nine_crowns, score, mistaken, [0])

    small = card(points=2, crowns=2)
    for ending, rule in [
        ("points", "target_points"),
        ("crowns", "target_crowns"),
        ("colour", "target_colour_points"),
    ]:
        yield legal(f"a low {rule}", table(small, **{rule: 2}), [buy(0, 0)], [2, 0], ending, [0])
    one_turn, won = table(card("none", 20), max_turns=1), [buy(0, 0)]
    yield legal("a win on the last allowed turn", one_turn, won, [20, 0], "points", [0])
    yield wrong_result("D24", "a win is called unfinished", one_turn, won, [20, 0], "unfinished")


TOPICS = (privileges, lines, running_dry, jokers, abilities, royals, extra_turns, victories)
