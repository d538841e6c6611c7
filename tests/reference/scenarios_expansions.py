"""Short games of Splendor that reach each rule of the expansions and of the cards' powers.

Cards cost nothing unless a cost is given. Base cards are numbered from 0, Orient cards from 100,
and posts and cities from 0. The bank and the token limit are large unless a table sets them.
"""

from tests.reference import scenarios_splendor
from tests.reference.components import LEVELS
from tests.reference.scenarios_splendor import EMPTY_BANK, THREE, noble, take
from tests.reference.scripting import (
    FILLER_COST,
    amounts,
    buy,
    illegal,
    legal,
    numbered,
    reserve,
    skip,
    written,
    wrong_result,
)

WAIT = take(1, THREE)
SCARCE = {"gems": 1, "reserve_limit": 0}  # After EMPTY_BANK, a player buys or passes.


def card(bonus="white", points=0, cost="", level=1, **powers):
    plain = {"bonus_count": 0 if bonus == "none" else 1, "discard_two": "none", "ability": "none"}
    return scenarios_splendor.card(bonus, points, cost, level) | plain | powers


def dear(bonus="white", level=1):
    return card(bonus, cost=FILLER_COST, level=level)


def double(bonus="white", **columns):
    return card(bonus, bonus_count=2, **columns)


def gold_card(**columns):
    return card("none", ability="two_gold", **columns)


def grants(free_level, bonus="white", **columns):
    return card(bonus, ability=f"free_level_{free_level}", **{"level": free_level + 1} | columns)


def discards(colour, bonus="red", points=0, level=3):
    return card(bonus, points, level=level, discard_two=colour)


def post(power, required="white"):
    return {**amounts(required), "power": power}


def city(points=0, required="", other=0):
    return {"points": points, **amounts(required), "other": other}


def with_every_level(cards, first_id, filler_id):
    rows = [{"id": first_id + number, **row} for number, row in enumerate(cards)]
    missing = [level for level in LEVELS if all(row["level"] != level for row in rows)]
    return rows + [{"id": filler_id + level, **dear(level=level)} for level in missing]


def table(*cards, orient=(), posts=(), cities=(), strongholds=False, **rules):
    """A record without turns, with the modules whose components are given.

    A level without cards gets one that nobody can afford: 91 to 93, or in Orient 191 to 193.
    Cities are made up to three with ones that need a black card which nobody can afford.
    """
    played = {"cities": cities, "trading_posts": posts, "orient": orient}
    modules = [name for name, on in (played | {"strongholds": strongholds}).items() if on]
    rules = {"gems": 20, "token_limit": 60, **({"modules": modules} if modules else {}), **rules}
    rows = with_every_level([*cards, dear("black", 3)] if cities else cards, 0, 90)
    record = scenarios_splendor.table(*rows, **rules)
    components, setup = record["components"], record["setup"]
    if orient:
        rows = components["orient"] = with_every_level(orient, 100, 190)
        decks = [[row["id"] for row in rows if row["level"] == level] for level in LEVELS]
        setup["orient"] = [deck[:2] for deck in decks]
    if posts:
        components["posts"] = numbered(posts)
    if cities:
        faces = numbered([*cities, *[city(0, "black")] * (3 - len(cities))])
        components["cities"] = [face | {"tile": face["id"], "name": "Town"} for face in faces]
        record["setup"] = {key: setup[key] for key in setup if key != "nobles"}
        record["setup"]["cities"] = [0, 1, 2]
    return record


def dealt(record, **setup):
    return record | {"setup": record["setup"] | setup}


def wrong_setup(rule, name, record):
    return legal(name, record, [take(0, THREE)])._replace(rule=rule)


def alone(*turns):
    """These turns of seat 0, while seat 1 only takes gems."""
    return [each for turn in turns for each in (WAIT, turn)][1:]


def gained(card, **keys):
    """A conquest or a free card."""
    return written(card=card, **keys)


def place(card):
    return {"place": card}


def shift(old, new):
    return {"from": old, "to": new}


def setting_up():
    twelve = dealt(table(extra_nobles=True), nobles=[0, 10, 11])
    yield legal("the extra nobles", twelve, [take(0, THREE)])
    yield wrong_setup("S4", "an extra noble without the option", dealt(table(), nobles=[0, 1, 11]))

    towns = table(cities=[city(0, "white")])
    yield wrong_setup("C2", "nobles beside cities", dealt(towns, nobles=[0, 1, 2]))
    yield wrong_setup("C2", "two cities", dealt(towns, cities=[0, 1]))
    yield wrong_setup("C2", "one city twice", dealt(towns, cities=[0, 1, 1]))
    faces = towns["components"]["cities"]
    backed = towns | {
        "components": towns["components"] | {"cities": [*faces, faces[0] | {"id": 3}]}
    }
    yield legal("the back of a tile", dealt(backed, cities=[3, 1, 2]), [take(0, THREE)])
    yield wrong_setup("C2", "both faces of a tile", dealt(backed, cities=[0, 1, 3]))

    east = table(card(), orient=[card(), card(), card()])
    for name, row in [
        ("one Orient card of two", [100]),
        ("three Orient cards", [100, 101, 102]),
        ("a base card among Orient's", [100, 0]),
    ]:
        yield wrong_setup("O2", name, dealt(east, orient=[row, [192], [193]]))

    everything = table(
        *[double(points=1), card("copy")],
        orient=[grants(1, "red", points=1)],
        posts=[post("point_per_post", "red red")],
        cities=[city(3, "red red")],
        strongholds=True,
    )
    first = buy(0, 100, free=[gained(1, copy="red")], stronghold=place(0), post=0)
    turns = [*alone(first, buy(0, 0, stronghold=place(191))), WAIT]
    yield legal("all four modules", everything, turns, [3, 0], "city", [0])


def double_cards():
    shop = table(double(), card("red", cost="white white white"))
    saved = [buy(0, 0), take(0, THREE)]
    yield legal("a double takes two off", shop, alone(*saved, buy(0, 1, paid="white")))
    yield illegal("S13", "a double takes three off", shop, alone(*saved, buy(0, 1)))

    court = table(double(), card(), custom_nobles=[noble("white white")])
    yield legal("a noble counts cards", court, alone(buy(0, 0), buy(0, 1, noble=0)), [3, 0])
    yield illegal("S16", "a noble counts bonuses", court, [buy(0, 0, noble=0)])
    route = table(double(), card(), posts=[post("third_gem", "white white")])
    yield illegal("T2", "a post counts bonuses", route, [buy(0, 0, post=0)])
    towns = table(double(), card(), cities=[city(0, "white white")])
    yield wrong_result("C4", "a city counts bonuses", towns, [buy(0, 0), WAIT], [0, 0], "city", [0])


def gold_cards():
    def shop(cost, **rules):
        return table(gold_card(), gold_card(), card(points=1, cost=cost), **rules)

    one, two = [buy(0, 0)], [buy(0, 0), buy(0, 1)]
    spend, spend_both = buy(0, 2, gold_cards=[0]), buy(0, 2, gold_cards=[1, 0])
    yield legal("a gold card for two colours", shop("red blue"), alone(*one, spend), [1, 0])
    yield legal("a gold card with no gold", shop("red red", gold=0), alone(*one, spend), [1, 0])
    yield legal("half a gold card", shop("red"), alone(*one, spend), [1, 0])
    yield legal("one and a half gold cards", shop("red " * 3), alone(*two, spend_both), [1, 0])
    held = [*one, take(0, "red red")]
    yield legal("a gold card for held gems", shop("red red"), alone(*held, spend), [1, 0])
    yield illegal("O5", "a gold card for three", shop("red " * 3), alone(*one, spend))
    yield illegal("O5", "two half gold cards", shop("red red"), alone(*two, spend_both))
    yield illegal("O5", "a gold card for nothing", shop(""), alone(*one, spend))
    yield illegal("O5", "a gold card not owned", shop("red"), [spend])
    twice = buy(0, 2, gold_cards=[0, 0])
    yield illegal("O5", "a gold card named twice", shop("red " * 4), alone(*two, twice))

    with_token = [*one, reserve(0, 92), buy(0, 2, paid="gold", gold_cards=[0])]
    yield legal("a gold card and a gold token", shop("red " * 3), alone(*with_token), [1, 0])
    yield illegal("O5", "a token beside half a gold card", shop("red red"), alone(*with_token))
    pair = table(gold_card(), card(cost="red"), card(cost="red"))
    again = alone(*one, buy(0, 1, gold_cards=[0]), spend)
    yield illegal("O5", "the lost half of a gold card", pair, again)
    own = table(gold_card(cost="red"))
    yield illegal("O5", "a gold card buys itself", own, [buy(0, 0, gold_cards=[0])])
    scoring = table(gold_card(points=2), gold_card(), card(points=1, cost="red"))
    yield legal("a gold card takes its points along", scoring, alone(*two, spend), [1, 0])
    kept = alone(*two, buy(0, 2, gold_cards=[1]))
    yield legal("the other gold card is spent", scoring, kept, [3, 0])
    full = alone(take(0, THREE), *one)
    yield legal("a gold card is no token", table(gold_card(), token_limit=3), full)


def copy_cards():
    cards = [card("copy", 1), card("red", 2), card("copy"), card(cost="red red red")]
    shop, red = table(*cards), buy(0, 1)
    copied = [red, buy(0, 0, copy="red"), buy(0, 2, copy="red"), buy(0, 3)]
    yield legal("copies lower a price and keep their points", shop, alone(*copied), [3, 0])
    yield illegal("O6", "a copy as the first card", shop, [buy(0, 0, copy="red")])
    yield illegal("O6", "a copy without a colour", shop, alone(red, buy(0, 0)))
    yield illegal("O6", "a copy of no owned colour", shop, alone(red, buy(0, 0, copy="blue")))
    yield illegal("O6", "a copy of a reserved card", shop, alone(reserve(0, 1), copied[1]))
    yield illegal("O6", "a plain card is given a colour", shop, [buy(0, 1, copy="red")])
    yield illegal("O6", "a copy of a gold card", table(cards[0], gold_card()), alone(*copied[:2]))
    early = alone(reserve(0, 0), *copied[:2])
    yield legal("a copy is reserved too early to buy", shop, early, [3, 0])
    court = table(*cards, custom_nobles=[noble("red red")])
    visited = alone(red, buy(0, 0, copy="red", noble=0))
    yield legal("a copy counts for a noble", court, visited, [6, 0])
    giver = table(card("copy"), card(), grants(1, "red"), card("blue"))
    turns = alone(buy(0, 2, free=[gained(1)]), buy(0, 0, copy="red", free=[gained(3)]))
    yield illegal("O8", "a copy takes over an ability", giver, turns)

    cards = [card("copy"), double("red"), card("red"), card(cost="red " * 4)]
    one, two = table(*cards), table(*cards, copy_of_double="two")
    single, doubled = buy(0, 0, copy="red"), buy(0, 0, copy="red", copy_double=True)
    yield illegal("S13", "a copy of a double gives two", one, alone(red, single, buy(0, 3)))
    yield illegal("O6", "a double copy without the option", one, alone(red, doubled))
    yield legal("a double copy", two, alone(red, doubled, buy(0, 3)))
    yield legal("a single copy beside a double", two, alone(red, buy(0, 2), single, buy(0, 3)))
    yield illegal("O6", "a single copy of only doubles", two, alone(red, single))
    yield illegal("O6", "a double copy of a single", two, alone(buy(0, 2), doubled))


def free_cards():
    shop = table(card(points=1, cost="red"), dear(), grants(1))
    yield legal("a free card", shop, [buy(0, 2, free=[gained(0)])], [1, 0])
    yield illegal("O8", "a free card is declined", shop, [buy(0, 2)])
    yield illegal("O8", "two free cards", shop, [buy(0, 2, free=[gained(0), gained(1)])])
    yield illegal("O8", "a free card of another level", shop, [buy(0, 2, free=[gained(93)])])
    from_hand = alone(reserve(0, 0), buy(0, 2, free=[gained(0)]))
    yield illegal("O8", "a free card from the reserve", shop, from_hand)
    later = alone(reserve(0, 2), buy(0, 2, free=[gained(0)]))
    yield legal("a reserved card grants when it is bought", shop, later, [1, 0])
    yield illegal("O8", "a reserved card grants at once", shop, [reserve(0, 2, free=[gained(0)])])
    yield legal("no card is left to be free", table(grants(1)), alone(reserve(0, 91), buy(0, 0)))

    deep = table(dear(), dear(), grants(1), face_up=[1, 1, 1])
    yield legal("a free card's slot is refilled", deep, [buy(0, 2, free=[gained(0, revealed=1)])])
    yield illegal("S14", "a free card's slot stays empty", deep, [buy(0, 2, free=[gained(0)])])
    yield illegal("O8", "a free card from the deck", deep, [buy(0, 2, free=[gained(1)])])

    chain = table(card("copy", 1), orient=[grants(2, "red"), grants(1, "copy", points=1)])
    three = [gained(101, copy="red"), gained(0, copy="red")]
    yield legal("three cards in one purchase", chain, [buy(0, 100, free=three)], [2, 0])
    yield illegal("O8", "a free card grants nothing", chain, [buy(0, 100, free=three[:1])])

    row = table(*[grants(1, level=1, points=1)] * 5)
    swept = buy(0, 0, revealed=4, free=[gained(1), gained(2), gained(3)])
    yield legal("free cards sweep their own row", row, [swept], [4, 0])
    too_far = swept | {"free": [*swept["free"], gained(4)]}
    yield illegal("O8", "a card is free as it is revealed", row, [too_far])
    late = buy(0, 0, free=[gained(1, revealed=4), gained(2), gained(3)])
    yield illegal("E7", "the later gap is filled first", row, [late])

    colourless = table(card("copy"), grants(1, "none"))
    yield legal("no free copy without a colour", colourless, [buy(0, 1)])
    nothing_to_copy = [buy(0, 1, free=[gained(0, copy="red")])]
    yield illegal("O8", "a free copy of nothing", colourless, nothing_to_copy)
    low = table(discards("blue", points=3, level=1), grants(1))
    yield legal("a free discard card costs nothing", low, [buy(0, 1, free=[gained(0)])], [3, 0])


def discard_cards():
    cards = [card(points=1), double(), card(), card("blue"), discards("white", points=3)]
    shop = table(*cards, card(cost="white white", level=2))
    owned, swap = [buy(0, 0), buy(0, 1), buy(0, 2)], buy(0, 4, discarded=[1, 0])
    yield legal("discards take their points along", shop, alone(*owned, swap), [3, 0])
    spared = [*owned, buy(0, 4, discarded=[0, 2]), buy(0, 5)]
    yield legal("the double is kept", shop, alone(*spared), [3, 0])
    yield illegal("S13", "a discarded double lowers a price", shop, alone(*owned, swap, buy(0, 5)))
    for name, keys in [
        ("no discard", {}),
        ("a double as both discards", {"discarded": [1]}),
        ("one card discarded twice", {"discarded": [1, 1]}),
        ("three discards", {"discarded": [0, 1, 2]}),
        ("a discard of another colour", {"discarded": [0, 3]}),
        ("a gem for a discard", {"discarded": [0], "paid": "white"}),
        ("a gem beside the discards", {"discarded": [0, 1], "paid": "white"}),
    ]:
        yield illegal("O9", name, shop, alone(*owned, buy(0, 3), take(0, THREE), buy(0, 4, **keys)))
    needless = alone(*owned, buy(0, 3, discarded=[0, 1]))
    yield illegal("O9", "discards for a plain card", shop, needless)

    copies = table(card(), card(), card("copy"), card("copy"), discards("white"))
    one = [buy(0, 0), buy(0, 1), buy(0, 2, copy="white")]
    two = [*one, buy(0, 3, copy="white")]
    yield legal("a copy goes first", copies, alone(*one, buy(0, 4, discarded=[2, 1])))
    yield legal("two copies go first", copies, alone(*two, buy(0, 4, discarded=[2, 3])))
    yield illegal("O9", "a copy is spared", copies, alone(*one, buy(0, 4, discarded=[0, 1])))
    yield illegal(
        "O9", "one copy of two is spared", copies, alone(*two, buy(0, 4, discarded=[0, 2]))
    )
    left = [*one, buy(0, 4, discarded=[0, 2])]
    gone = alone(*one[:2], buy(0, 4, discarded=[0, 1]), one[2])
    yield legal("a copy of what is left", copies, alone(*left, two[3]))
    yield illegal("O6", "a copy of a discarded colour", copies, gone)

    prizes = {"custom_nobles": [noble("white white")], "posts": [post("third_gem", "white white")]}
    honoured = table(card(), card(), discards("white"), **prizes)
    turns = [buy(0, 0), buy(0, 1, noble=0, post=0), buy(0, 2, discarded=[0, 1])]
    turns = alone(*turns, take(0, "red red", gem="blue"))
    yield legal("nobles and posts outlast their cards", honoured, turns, [3, 0])


def orient_decks():
    east = table(*[card()] * 5, orient=[card(points=1)] * 3)
    bought = buy(0, 100, revealed=102)
    yield legal(
        "each slot has its deck", east, [bought, buy(1, 0, revealed=4), buy(0, 102)], [2, 0]
    )
    yield illegal("O4", "a base card in an Orient slot", east, [buy(0, 100, revealed=4)])
    yield illegal("O4", "an Orient card in a base slot", east, [buy(0, 0, revealed=102)])
    yield illegal("O4", "an Orient slot is not refilled", east, [buy(0, 100)])
    spent = [bought, buy(1, 101, revealed=4)]
    yield illegal("O4", "the base deck helps an empty Orient deck", east, spent)
    blind = alone(reserve(0, 102, blind=True), buy(0, 102))
    yield legal("a blind reserve from Orient", east, blind, [1, 0])
    four = alone(blind[0], reserve(0, 100), reserve(0, 92), reserve(0, 101))
    yield illegal("S9", "Orient has a reserve of its own", east, four)
    unseen = reserve(0, None, level=1, orient=True)
    yield legal("an unseen Orient card is bought", east, alone(unseen, buy(0, 102)), [1, 0])
    yield illegal("S11", "an unseen card changes its deck", east, alone(unseen, buy(0, 4)))


def cities():
    def town(face, *cards, **rules):
        return table(*cards, cities=[face], **rules)

    pair = town(city(3, "white red"), card(points=2), card("red", 1), card("red"), card("blue", 15))
    met = [*alone(buy(0, 0), buy(0, 1)), WAIT]
    yield legal("a city ends the round", pair, met, [3, 0], "city", [0])
    yield wrong_result("C4", "a city ends the game at once", pair, met[:-1], [3, 0], "city", [0])
    yield wrong_result("C4", "a city is called points", pair, met, [3, 0], "points", [0])
    yield illegal("C4", "a city is declined", pair, [*met, take(0, THREE)])
    for name, turns, points in [
        ("a point short of a city", [buy(0, 0), buy(0, 2)], 2),
        ("a reserved card meets no city", [buy(0, 3), buy(0, 0), reserve(0, 1)], 17),
        ("fifteen points end nothing", [buy(0, 3)], 15),
    ]:
        yield legal(name, pair, [*alone(*turns), WAIT, take(0, THREE)], [points, 0])
    richer = [buy(0, 0), buy(1, 3), buy(0, 1), WAIT]
    yield legal("only a city can win", pair, richer, [3, 15], "city", [0])
    yield wrong_result("C5", "points beat a city", pair, richer, [3, 15], "city", [1])

    cards = [card(), card(), card(), card("red"), card("red", level=2), card("blue", level=2)]
    other = town(city(0, "white", other=2), *cards)
    for name, bought in [
        ("the named colour as the other", (0, 1, 2)),
        ("a mixed other", (0, 3, 5)),
    ]:
        turns = [*alone(*(buy(0, each) for each in bought)), WAIT]
        yield wrong_result("C4", name, other, turns, [0, 0], "city", [0])
    turns = [*alone(buy(0, 0), buy(0, 3), buy(0, 4)), WAIT]
    yield legal("one other colour", other, turns, [0, 0], "city", [0])

    race = town(city(1, "white"), card(points=1), card(points=2), card(points=1), card("red"))
    overtaken, tied = [buy(0, 0), buy(1, 1)], [buy(0, 0), buy(1, 2)]
    yield legal("two meet the same city", race, overtaken, [1, 2], "city", [1])
    yield wrong_result("C5", "the first at a city wins", race, overtaken, [1, 2], "city", [0])
    yield legal("a city is shared", race, tied, [1, 1], "city", [0, 1])
    yield legal("fewest cards at a city", race, [buy(0, 3), WAIT, *tied], [1, 1], "city", [1])
    twins = table(card(points=1), card("red", 1), cities=[city(1, "white"), city(1)])
    yield legal("two cities are as good as one", twins, overtaken, [1, 1], "city", [0, 1])

    halt = [*EMPTY_BANK, buy(0, 0), skip(1), skip(0)]
    for way, winners in [("score", [0]), ("draw", [])]:
        stuck = town(city(0, "black"), card(points=1), stalemate=way, **SCARCE)
        yield legal(f"a stalemate with cities, {way}", stuck, halt, [1, 0], "stalemate", winners)

    cards = [*[card(points=20)] * 4, card(points=1, level=2), card("red", 1, level=2)]
    endless = town(city(0, "red"), *cards, max_turns=50)
    eighty = [buy(0, each) for each in range(4)]
    yield legal("past eighty points with no city", endless, alone(*eighty, buy(0, 4)), [81, 0])
    just = [*alone(*eighty, buy(0, 5)), WAIT]
    yield legal("past eighty points at a city", endless, just, [81, 0], "city", [0])


def gaining_posts():
    posts = [post("third_gem"), post("point_per_post"), post("draw_two", "red")]
    route = table(card(), card(), card("red"), posts=posts)
    first = buy(0, 0, post=0)
    yield legal("the delayed post", route, alone(first, take(0, THREE, post=1)), [2, 0])
    yield legal("rivals gain the same post", route, [first, buy(1, 1, post=0)])
    yield illegal("T2", "a post is refused", route, [buy(0, 0)])
    yield illegal("T2", "a post not earned", route, [buy(0, 0, post=2)])
    yield illegal("T2", "the delayed post stays away", route, alone(first, take(0, THREE)))
    yield illegal("T2", "a post comes twice", route, alone(first, buy(0, 1, post=0)))
    powers_only = table(card(), card(bonus_count=2))
    yield illegal("T2", "a post without the module", powers_only, [first])
    yield legal("a note called post in the printed game", table(card()), [first])
    court = table(card(), posts=posts, custom_nobles=[noble("white")])
    yield legal("a noble and a post together", court, [buy(0, 0, noble=0, post=0)], [3, 0])

    scoring = [buy(0, 0, post=1), take(0, THREE, post=0), buy(0, 2, post=2)]
    yield legal("a point for its own post", route, scoring[:1], [1, 0])
    yield legal("a point for each later post", route, alone(*scoring), [3, 0])
    brief = table(card(), posts=posts, target_points=1)
    yield legal("a post's point ends the game", brief, [scoring[0], WAIT], [1, 0], "points", [0])

    stuck = table(card(), posts=posts, **SCARCE)
    halt = [*EMPTY_BANK, first, skip(1), skip(0, post=1), skip(1)]
    yield legal("a post delays a stalemate", stuck, [*halt, skip(0)], [2, 0], "stalemate", [0])
    yield wrong_result("S20", "a post's pass is counted", stuck, halt, [2, 0], "stalemate", [0])


EARN = buy(0, 0, post=0)  # At a table whose first post needs one white card.


def extra_gems():
    def shop(**rules):
        cards = [card(), card(), card(cost="blue"), grants(1)]
        return table(*cards, posts=[post("gem_after_purchase")], **rules)

    paid_with = alone(EARN, buy(0, 1, gem="blue"), buy(0, 2, paid="blue", gem="red"))
    yield legal("a gem after each purchase", shop(), paid_with)
    yield illegal("T4", "a gem with the post itself", shop(), [buy(0, 0, post=0, gem="red")])
    yield illegal("T4", "the gem is declined", shop(), alone(EARN, buy(0, 1)))
    yield illegal("T4", "gold after a purchase", shop(), alone(EARN, buy(0, 1, gem="gold")))
    yield illegal("T4", "a gem after a reserve", shop(), alone(EARN, reserve(0, 1, gem="red")))
    twice = buy(0, 3, gem="red", free=[gained(1, gem="red")])
    yield illegal("T4", "a gem for a free card", shop(), alone(EARN, twice))
    dry = [*EMPTY_BANK, EARN, reserve(1, 93)]
    yield legal("no gem in an empty bank", shop(gems=1), [*dry, buy(0, 1)])
    yield legal("the gem just paid", shop(gems=1), [*dry, buy(0, 2, paid="blue", gem="blue")])
    yield illegal("T4", "the gem just paid is left", shop(gems=1), [*dry, buy(0, 2, paid="blue")])
    over = alone(EARN, take(0, THREE), buy(0, 1, gem="red", returned="red"))
    over[3] = reserve(1, 93, returned="gold")
    yield legal("a purchase passes the token limit", shop(token_limit=3), over)

    route = table(card(), posts=[post("third_gem")])
    yield legal("a third gem", route, alone(EARN, take(0, "red red", gem="blue")))
    for name, turn in [
        ("the third gem is declined", take(0, "red red")),
        ("three of a colour", take(0, "red red", gem="red")),
        ("gold as the third gem", take(0, "red red", gem="gold")),
        ("a fourth gem", take(0, THREE, gem="red")),
    ]:
        yield illegal("T5", name, route, alone(EARN, turn))
    yield illegal("T5", "a rival's third gem", route, [EARN, take(1, "red red", gem="blue")])
    short = table(card(), posts=[post("third_gem")], gems=1)
    two_colours = alone(EARN, take(0, "red black", gem="red"))
    yield illegal("T5", "two colours as a pair", short, two_colours)
    low = table(card(), posts=[post("third_gem")], gems=4, short_take="free")
    drained = [EARN, *(take(seat, THREE) for seat in (1, 0, 1, 0)), take(1, "black black")]
    drained += [take(0, "black"), take(1, "black")]
    yield legal("no other colour for a third gem", low, [*drained, take(0, "red red")])
    three_left = [*drained[:6], take(0, "red"), take(1, "black"), take(0, "red red", gem="black")]
    yield illegal("S8", "a third gem eases the pair", low, three_left)


def double_gold():
    def paying(cost, *turns, **keys):
        cards = [card(), card(points=1, cost=cost), gold_card()]
        shop = table(*cards, posts=[post("double_gold")], starting_gold=[2, 0])
        return shop, alone(EARN, *turns, buy(0, 1, **keys))

    yield legal("a gold for two gems", *paying("red red", paid="gold"), [1, 0])
    yield legal("half a double gold", *paying("red", paid="gold"), [1, 0])
    yield legal("a gold for each colour", *paying("red red blue", paid="gold gold"), [1, 0])
    held = take(0, "red red")
    yield legal("a gem beside half a gold", *paying("red red", held, paid="red gold"), [1, 0])
    yield illegal("T6", "a gold is split", *paying("red blue", paid="gold"))
    yield illegal("T6", "a gold is not doubled", *paying("red red", paid="gold gold"))
    yield illegal("T6", "a gold for three gems", *paying("red red red", paid="gold"))
    owned = buy(0, 2)
    four = paying("red red blue blue", owned, gold_cards=[2])
    yield legal("a gold card for four gems", *four, [1, 0])
    three_colours = paying("red blue green", owned, gold_cards=[2])
    yield illegal("O5", "a gold card for three colours", *three_colours)


def drawing_two():
    # Card 0 shows, and 1 to 4 are the deck.
    route = table(*[card()] * 5, posts=[post("draw_two")], face_up=[1, 1, 1], reserve_limit=8)
    earn = buy(0, 0, post=0, revealed=1)

    def draw(kept, buried=None):
        return reserve(0, kept, blind=True, buried=buried)

    first = [earn, draw(2, 3)]
    dealt_last = [*first, buy(0, 1, revealed=4), buy(0, 4, revealed=3)]
    yield legal("a buried card is dealt last", route, alone(*dealt_last))
    early = alone(*first, buy(0, 1, revealed=3))
    yield illegal("T7", "a buried card is dealt early", route, early)
    yield legal("a buried card is kept later", route, alone(*first, draw(3, 4), draw(4)))
    yield legal("a card is buried again", route, alone(*first, draw(4, 3), draw(3)))
    yield illegal("T7", "only one card is drawn", route, alone(earn, draw(2)))
    yield illegal("T7", "the kept card is buried", route, alone(earn, draw(2, 2)))
    yield illegal("T7", "a card of another deck is buried", route, alone(earn, draw(2, 92)))
    yield illegal("T7", "two are drawn without the post", route, [draw(2, 3)])
    from_market = alone(earn, reserve(0, 1, revealed=2, buried=3))
    yield illegal("T7", "a market reserve buries", route, from_market)
    rival = [*alone(*first), reserve(1, 4, blind=True), take(0, THREE), reserve(1, 3, blind=True)]
    yield legal("a rival draws the buried card", route, rival)
    yield illegal("T7", "a rival draws from the bottom", route, [*rival[:3], rival[-1]])

    deep = table(*[card()] * 6, posts=[post("draw_two")], face_up=[1, 1, 1])
    both = [*first, draw(4, 5)]
    yield legal("buried cards keep their order", deep, alone(*both, buy(0, 1, revealed=3)))
    yield illegal("T7", "the later burial is on top", deep, alone(*both, buy(0, 1, revealed=5)))
    unseen = [earn, reserve(0, None, level=1), draw(4, 5)]
    learned = alone(*unseen, buy(0, 1, revealed=3), buy(0, 2))
    yield legal("an unseen reserve buries a card", deep, learned)
    jumped = alone(*unseen, buy(0, 1, revealed=5))
    yield illegal("T7", "an unseen burial is forgotten", deep, jumped)
    east = table(card(), orient=[card()] * 4, posts=[post("draw_two")])
    yield legal("two are drawn from Orient", east, alone(EARN, draw(102, 103)))


def fort(*cards, **rules):
    """A table with strongholds, on which six cards of level 1 show."""
    return table(*cards, strongholds=True, **{"face_up": [6, 4, 4]} | rules)


def besiege(target, seat=0):
    """Three purchases, of cards 0 to 2, that each put a stronghold on the target."""
    return [buy(seat, each, stronghold=place(target)) for each in range(3)]


def strongholds():
    field = fort(*[card()] * 6)
    one, two, three = besiege(5)
    yield illegal("H3", "no stronghold moves", field, [buy(0, 0)])
    powers_only = table(card(), card(bonus_count=2))
    yield illegal("H3", "a stronghold without the module", powers_only, [one])
    yield illegal("H3", "a stronghold after a reserve", field, [reserve(0, 0, stronghold=place(5))])
    yield illegal("H3", "a stronghold on the card bought", field, [buy(0, 5, stronghold=place(5))])
    yield illegal("H3", "a stronghold on a reserved card", field, alone(reserve(0, 5), one))
    yield legal("a reserved card earns a move", field, alone(reserve(0, 0), one))
    fourth = alone(one, two, three, buy(0, 3, stronghold=place(4)))
    yield illegal("H1", "a fourth stronghold", field, fourth)
    moved = [*alone(one, buy(0, 1, stronghold=shift(5, 4))), buy(1, 5, stronghold=place(3))]
    yield legal("a shift frees a card", field, moved)
    yield illegal("H3", "a shift in place", field, alone(one, buy(0, 1, stronghold=shift(5, 5))))

    yield illegal("H2", "buys under a rival", field, [one, buy(1, 5, stronghold=place(4))])
    yield illegal("H2", "reserves under a rival", field, [one, reserve(1, 5)])
    yield illegal("H3", "places beside a rival", field, [one, buy(1, 1, stronghold=place(5))])
    yield illegal("H3", "shifts a rival's", field, [one, buy(1, 1, stronghold=shift(5, 4))])
    removal = buy(1, 3, stronghold={"remove": 5})
    yield legal("a removal leaves the card open", field, [one, removal, reserve(0, 5)])
    yield illegal("H3", "removes one of two", field, [*alone(one, two), removal])
    yield illegal("H3", "removes its own", field, alone(one, removal | {"seat": 0}))
    spread = alone(one, *besiege(92)[1:])
    back = [*spread, removal, buy(0, 4, stronghold=place(93))]
    yield legal("a removed stronghold is placed again", field, back)

    home = alone(one, two, three, buy(0, 5, stronghold=place(4)))
    yield legal("strongholds go home before the move", field, home)
    home = alone(one, two, three, reserve(0, 5), buy(0, 3, stronghold=place(4)))
    yield legal("a reserve sends strongholds home", field, home)
    held = alone(one, reserve(0, 1), reserve(0, 2), reserve(0, 3))
    yield legal("a held card is not in the reserve", field, held)

    deep = fort(card(), card(), face_up=[1, 1, 1])
    too_soon = [buy(0, 0, revealed=1, stronghold=place(1))]
    yield illegal("H3", "a stronghold on the card revealed", deep, too_soon)
    bare = [reserve(0, 92), reserve(1, 93), buy(0, 0)]
    yield legal("no card is left for a stronghold", fort(card()), bare)

    gifts = fort(card(), card(points=1), card(), grants(1))
    guard = buy(0, 0, stronghold=place(1))
    taken = alone(guard, buy(0, 3, free=[gained(1)], stronghold=place(2)))
    yield legal("a free card under one's own stronghold", gifts, taken, [1, 0])
    stolen = buy(1, 3, free=[gained(1)], stronghold={"remove": 1})
    yield illegal("H2", "a removal in time for a free card", gifts, [guard, stolen])
    lost = [guard, reserve(1, 2), take(0, THREE), buy(1, 3, stronghold={"remove": 1})]
    yield legal("the only free card is a rival's", gifts, lost)
    twice = buy(0, 3, free=[gained(1, stronghold=place(2))], stronghold=place(2))
    yield illegal("H3", "a move for a free card", gifts, [twice])


def conquests():
    def field(target, **rules):
        return fort(card(), card(), card(), card(), card("red"), target, **rules)

    one, two, three = siege = besiege(5)
    conquer = {"conquest": gained(5, stronghold=place(4))}
    cheap = field(card(points=1))
    yield legal(
        "a conquest with the third stronghold", cheap, alone(one, two, three | conquer), [1, 0]
    )
    yield illegal("H6", "a conquest with two", cheap, alone(one, two | conquer))
    declined = alone(*siege, take(0, THREE), reserve(0, 92, **conquer))
    yield legal("a conquest is put off", cheap, declined, [1, 0])
    elsewhere = three | {"conquest": gained(3, stronghold=place(4))}
    yield illegal("H6", "a conquest of another card", cheap, alone(one, two, elsewhere))
    yield illegal("H6", "a rival's conquest", cheap, [*alone(*siege), WAIT | conquer])
    idle = three | {"conquest": gained(5)}
    yield illegal("H3", "no move after a conquest", cheap, alone(one, two, idle))
    again = three | {"conquest": conquer["conquest"] | {"conquest": gained(4)}}
    yield illegal("H6", "a second conquest", cheap, alone(one, two, again))
    broken = buy(0, 3, stronghold=shift(5, 4))
    yield legal("a purchase breaks up the three", cheap, alone(*siege, broken))
    yield illegal("H6", "a conquest after the break", cheap, alone(*siege, broken | conquer))
    yield illegal(
        "H3", "no move for the sake of a conquest", cheap, alone(*siege, buy(0, 3, **conquer))
    )
    spared = buy(0, 4, stronghold={"remove": 92}, conquest=gained(5, stronghold=place(92)))
    turns = [*alone(*siege), buy(1, 3, stronghold=place(92)), spared]
    yield legal("a removal spares the three", cheap, turns, [1, 0])
    cornered = fort(*[card()] * 4, card(level=2), card(points=1, level=3))
    turns = alone(*siege, reserve(0, 3), buy(0, 4, conquest=gained(5)))
    yield legal("no card to shift to spares the three", cornered, turns, [1, 0])

    priced = field(card(points=1, cost="red red"), token_limit=1)
    paid = gained(5, paid="red red", stronghold=place(4))
    waits = [take(1, THREE, returned="white blue"), *[take(1, THREE, returned=THREE)] * 2]
    tight = [turn for pair in zip(siege, waits, strict=True) for turn in pair]
    spent = take(0, "red red", conquest=paid)
    yield legal("tokens over the limit pay for a conquest", priced, [*tight, spent], [1, 0])
    returned = [*tight, take(0, "red red", conquest=paid, returned="red")]
    yield illegal("S15", "tokens are returned before a conquest", priced, returned)
    unpaid = [*tight, take(0, THREE, **conquer)]
    yield illegal("S13", "a conquest is not paid for", priced, unpaid)
    turns = alone(one, two, three | conquer)
    discounted = field(card(points=1, cost="white white white"))
    yield legal("a new bonus pays for a conquest", discounted, turns, [1, 0])
    golden = fort(card(), card(), gold_card(), card(), card(), card(points=1, cost="red red"))
    turns = alone(one, two, three | {"conquest": conquer["conquest"] | {"gold_cards": [2]}})
    yield legal("a new gold card pays for a conquest", golden, turns, [1, 0])

    deep = fort(*[card()] * 8)
    refilled = [one | {"revealed": 6}, two | {"revealed": 7}, three]
    yield legal("a conquest from an empty deck", deep, alone(*refilled[:2], three | conquer))
    deeper = fort(*[card()] * 10)
    onto_new = {"conquest": gained(5, stronghold=place(8), revealed=9), "revealed": 8}
    turns = alone(*refilled[:2], three | onto_new)
    yield illegal("H3", "a purchase is refilled before the conquest", deeper, turns)
    after_reserve = reserve(0, 3, revealed=9, conquest=gained(5, stronghold=place(9)))
    turns = alone(*refilled[:2], three | {"revealed": 8}, after_reserve)
    yield legal("a reserve is refilled before the conquest", deeper, turns)
    one_left = fort(*[card()] * 9)
    turns = alone(*refilled[:2], three | conquer | {"revealed": 8})
    yield legal("the last card fills the first gap", one_left, turns)
    turns = alone(*refilled[:2], three | {"conquest": gained(5, stronghold=place(4), revealed=8)})
    yield illegal("E7", "the last card fills the conquest's gap", one_left, turns)


def whole_turns():
    one, two, three = besiege(5)
    cards = [*[card(points=1)] * 5, grants(2), grants(2), grants(1), grants(1)]
    first = buy(0, 6, free=[gained(7), gained(3)], stronghold=place(5))
    second = gained(5, free=[gained(8), gained(4)], stronghold=place(2))
    six = alone(one, two, first | {"conquest": second})
    yield legal("six cards in a turn", fort(*cards), six, [4, 0])

    posts = [post("gem_after_purchase")]
    cards = [*[card()] * 5, card(points=1, cost="red")]
    siege = [one | {"post": 0}, two | {"gem": "blue"}]
    funded = three | {
        "gem": "red",
        "conquest": gained(5, paid="red", gem="red", stronghold=place(4)),
    }
    route = fort(*cards, posts=posts)
    yield legal("the first gem pays for the conquest", route, alone(*siege, funded), [1, 0])

    crowded = fort(*[card()] * 6, posts=posts, token_limit=10)
    turns = [*siege, three | {"gem": "blue"}, *[take(0, "red red")] * 4]
    last = take(0, THREE, conquest=gained(5, gem="black", stronghold=place(4)))
    turns = alone(*turns, last | written(returned="red red red red"))
    turns[7::2] = [take(1, THREE, returned="white blue"), *[take(1, THREE, returned=THREE)] * 3]
    yield legal("fourteen tokens before the limit", crowded, turns)

    nobles = [noble("white white white"), noble("red")]
    both = fort(*[card()] * 5, card("red"), custom_nobles=nobles)
    turns = alone(one, two, three | {"conquest": gained(5, stronghold=place(4)), "noble": 1})
    yield legal("one noble for two purchases", both, turns, [3, 0])

    # The third white card brings 15 points, and goes for the conquest in the same turn.
    cards = [card(), card(), card(points=15), dear(), dear(), discards("white")]
    brief = three | {"conquest": gained(5, discarded=[1, 2], stronghold=place(4))}
    prizes = {"custom_nobles": nobles[:1], "posts": [post("point_per_post", "white white white")]}
    turns = [*alone(one, two, brief), WAIT, take(0, THREE)]
    yield legal("a brief count or score earns nothing", fort(*cards, **prizes), turns)
    yield legal("a brief count meets no city", fort(*cards, cities=[city(0, "white " * 3)]), turns)


def tie_breaks():
    def race(*cards, **rules):
        return table(card(points=15), card(points=15), *cards, face_up=[6, 4, 4], **rules)

    both, tie = [buy(0, 0), buy(1, 1)], ([15, 15], "points")
    hoarded = [buy(0, 2), WAIT, *both]
    yield legal("a gold card breaks a tie", race(gold_card()), hoarded, *tie, [1])
    yield wrong_result(
        "S19", "a gold card is not counted", race(gold_card()), hoarded, *tie, [0, 1]
    )
    level = [buy(0, 2), buy(1, 3), *both]
    yield legal("a double is one card in a tie", race(double(), card()), level, *tie, [0, 1])
    gifted = [buy(0, 2, free=[gained(0)]), buy(1, 1)]
    yield legal("a free card breaks a tie", race(grants(1)), gifted, *tie, [1])
    cards = [card(), card(), card(), discards("white")]
    shed = [buy(0, 2), buy(1, 4), *alone(buy(0, 3), buy(0, 5, discarded=[2, 3])), WAIT, *both]
    yield legal("discarded cards break no tie", race(*cards), shed, *tie, [0, 1])
    posted = [buy(0, 0, post=0), buy(1, 1)]
    route = table(card(points=15), card("red", 15), posts=[post("third_gem")])
    yield legal("a post breaks no tie", route, posted, *tie, [0, 1])


def passing():
    def stuck(*cards, **rules):
        return table(*cards, **SCARCE | rules)

    idle = [*EMPTY_BANK, skip(0), skip(1)]
    stalemate = ([0, 0], "stalemate", [0, 1])
    plain = card(cost="white blue green red black")  # A deck needs a card that can come first.
    yield legal("a pass with nothing to copy", stuck(card("copy"), plain), idle, *stalemate)
    yield legal("a pass with nothing to discard", stuck(discards("white"), plain), idle, *stalemate)
    owned = [*EMPTY_BANK, buy(0, 0), skip(1), skip(0)]
    golden = stuck(gold_card(), card(cost="white white white"))
    yield illegal("S17", "a pass with a gold card to spend", golden, owned)
    cards = [card(), card(cost="blue blue blue")]
    route = stuck(*cards, posts=[post("double_gold")], starting_gold=[1, 0])
    yield illegal("S17", "a pass with gold to double", route, [*EMPTY_BANK, EARN, *owned[3:]])
    cards = [card(cost="white"), card(cost="blue"), discards("white")]
    turns = [*EMPTY_BANK, buy(0, 0, paid="white"), take(1, "white"), buy(0, 1, paid="blue")]
    turns += [take(1, "blue"), skip(0)]
    yield illegal("S17", "a pass with cards to discard", stuck(*cards), turns)

    guarded = [*EMPTY_BANK, buy(0, 0, stronghold=place(1)), skip(1)]
    yield legal("a pass before a rival's card", stuck(card(), card(), strongholds=True), guarded)
    last = fort(card(), dear(), gems=1)
    turns = [*EMPTY_BANK, reserve(0, 92), reserve(1, 93), *guarded[2:]]
    yield legal("a pass with only a rival's card to reserve", last, turns)
    # Seat 0 alone can buy the copy cards.
    cards = [card(), card("copy"), card("copy"), card("copy")]
    one, two, three = besiege(3)
    turns = [*EMPTY_BANK, one, skip(1), two | {"copy": "white"}, skip(1), three | {"copy": "white"}]
    turns += [skip(1), skip(0, conquest=gained(3, copy="white", stronghold=place(92)))]
    yield illegal("S17", "a conquest after a pass", stuck(*cards, strongholds=True), turns)


TOPICS = (
    *(setting_up, double_cards, gold_cards, copy_cards, free_cards, discard_cards, orient_decks),
    *(cities, gaining_posts, extra_gems, double_gold, drawing_two, strongholds, conquests),
    *(whole_turns, tie_breaks, passing),
)
