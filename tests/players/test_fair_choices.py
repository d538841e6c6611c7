"""`random` reaches every legal choice, and rule lists break ties without favour."""

import itertools
from collections import Counter

import numpy as np
import pytest

from splendor_sim.language.vocabulary import vocabulary_of
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import make_variant
from tests.playing import COLOURS, assert_even, play, rule_list
from tests.reference.duel import LINES


def counts(turns, prefix, kinds):
    return np.stack([turns[f"{prefix}_{kind}"] for kind in kinds], axis=1)


def distinct(rows):
    return set(map(tuple, rows.tolist()))


def test_random_opens_splendor_with_every_move_alike():
    played = play("splendor", ["random"] * 2, 3000, rules={"max_turns": 1})
    takes, reserves = Counter(), Counter()
    for record in played.records:
        (turn,), market = record["turns"], np.ravel(record["setup"]["market"]).tolist()
        if turn["action"] == "take":
            takes[str(turn["tokens"])] += 1
        elif "blind" in turn:
            reserves["deck", played.variant.components("cards")[turn["card"]]["level"]] += 1
        else:
            reserves[market.index(turn["card"])] += 1
    assert (len(takes), len(reserves)) == (10 + 5, 12 + 3)
    assert_even([*takes.values(), *reserves.values()])


@pytest.mark.parametrize("game", GAME_NAMES)
def test_random_reaches_every_return(game):
    turns = play(game, ["random"] * 2, 3000, rules={"token_limit": 7}).log.turns
    kinds = (*COLOURS, "pearl", "gold") if game == "duel" else (*COLOURS, "gold")
    returns = distinct(counts(turns, "returned", kinds))
    for size in (0, 1, 2):
        for tokens in itertools.combinations_with_replacement(kinds, size):
            assert tuple(map(tokens.count, kinds)) in returns
    assert sum(sum(each) == 3 for each in returns) > 45


@pytest.mark.parametrize("game", GAME_NAMES)
def test_random_reaches_every_payment(game):
    card = {"points": 0, **dict.fromkeys(COLOURS, 0), "white": 2, "blue": 1, "bonus": "red"}
    card |= {"ability": "none", "crowns": 0, "pearl": 0} if game == "duel" else {}
    cards = [{**card, "level": 1 + index % 3} for index in range(90)]
    turns = play(game, ["random"] * 2, 3000, components={"cards": cards}).log.turns
    kinds = ("white", "blue", "gold")
    paid, left = counts(turns, "paid", kinds), counts(turns, "held", kinds)
    had_the_gems = ((paid + left)[:, :2] >= (2, 1)).all(axis=1) & paid.any(axis=1)
    every = {(white, blue, 3 - white - blue) for white in range(3) for blue in range(2)}
    assert distinct(paid[had_the_gems]) == every


def test_random_takes_fewer_colours_where_that_is_allowed():
    turns = play("splendor", ["random"] * 2, 300, rules={"short_take": "free"}).log.turns
    assert len(distinct(counts(turns, "taken", COLOURS)[turns["move"] <= 3])) == 1 + 25 + 5


def test_random_reaches_every_kind_of_duel_move():
    turns = play("duel", ["random"] * 2, 1000).log.turns
    taken = counts(turns, "cell", "123")[turns["action"] == 3]
    assert {frozenset(divmod(c, 5) for c in line if c >= 0) for line in distinct(taken)} == LINES
    kinds = {"privilege_cell_1": 25, "privilege_cell_2": 25, "ability_cell": 25, "joker": 5}
    kinds |= {"stolen_1": 6, "royal_1": 4, "card": 67}
    assert {name: len(set(turns[name].tolist()) - {-1}) for name in kinds} == kinds
    assert set(turns["cell_1"][turns["action"] == 2].tolist()) == set(range(25))
    assert (turns["privilege_cell_3"] >= 0).any()
    spent, replenished = turns["privilege_cell_1"] >= 0, turns["replenished"] > 0
    steps = np.stack([spent, replenished, turns["action"] + 3 * turns["blind"]], axis=1)
    assert distinct(steps) >= set(itertools.product((0, 1), (0, 1), (1, 2, 3, 5)))


def turned(rows):
    """Each row in all five rotations of the colours, so that no colour is better than another."""
    for row, shift in itertools.product(rows, range(5)):
        renamed = dict(zip(COLOURS, COLOURS[shift:] + COLOURS[:shift], strict=True))
        yield {
            renamed.get(key, key): renamed.get(value, value)
            for key, value in row.items()
            if key != "id"
        }


@pytest.mark.parametrize("member", ["greedy", "engine", "indifferent"])
@pytest.mark.parametrize("game", GAME_NAMES)
def test_ties_favour_no_colour(game, member):
    printed = make_variant(game, 2)
    components = {"cards": list(turned(printed.components("cards")[::3]))}
    if game == "splendor":
        components["nobles"] = list(turned(printed.components("nobles")[::5]))
    if member == "indifferent":
        choices = [each.name for each in vocabulary_of(game).choices if each.scope == "token"]
        text = '[[rule]]\ndo = "buy"\n[[rule]]\ndo = "take"\n[choose]\n'
        member = rule_list(text + "".join(f'{name} = "0"\n' for name in choices))
    turns = play(
        game, [member] * 2, 4000, rules={"token_limit": 8}, components=components
    ).log.turns
    events = [counts(turns, prefix, COLOURS) for prefix in ("returned", "paid", "held")]
    events += [turns[name][:, None] == range(5) for name in ("joker", "stolen_1") if name in turns]
    chance = np.random.default_rng(0)
    for amounts in events:
        # One colour from the first such turn of each game, since only games are independent.
        rows = np.flatnonzero(amounts.any(axis=1))
        first = amounts[rows[np.unique(turns["game"][rows], return_index=True)[1]]]
        assert_even(np.bincount((first + chance.random(first.shape) / 2).argmax(axis=1), None, 5))
