"""Every shuffle and draw is uniform, and has a stream of its own."""

import functools

import numpy as np
import pytest

from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import make_variant
from tests.playing import assert_even, play, rule_list

DEALS = 30_000
BLIND = rule_list('[[rule]]\ndo = "reserve_blind"\nbest = "-level"')


@functools.cache
def openings(game, seed=0):
    """Seat 0 and then seat 1 reserve the top card of level 1."""
    return play(game, [BLIND] * 2, DEALS, rules={"max_turns": 2}, seed=seed).log


def counted(*columns):
    """How often each value, or each combination of values, occurs."""
    keys = functools.reduce(lambda key, column: key * 100 + column, columns, np.int64(0))
    return np.unique(keys, return_counts=True)[1]


def markets(log):
    return np.stack([log.setups[f"market_{slot}"] for slot in range(12)], axis=1)


@pytest.mark.parametrize("game", GAME_NAMES)
def test_each_card_is_as_likely_in_each_slot(game):
    cards = make_variant(game, 2).components("cards")
    levels = np.repeat([1, 2, 3], make_variant(game, 2).market)
    for level, dealt in zip(levels, markets(openings(game)).T, strict=True):
        assert set(dealt.tolist()) == {card["id"] for card in cards if card["level"] == level}
        assert_even(counted(dealt))


@pytest.mark.parametrize(("game", "size", "others"), [("splendor", 40, 20), ("duel", 30, 13)])
def test_draws_are_independent(game, size, others):
    log = openings(game)
    market, (first, second) = markets(log), log.turns["card"].reshape(-1, 2).T
    for pair in ((market[:, 0], market[:, 1]), (market[:, 3], first), (first, second)):
        assert len(counted(*pair)) == size * (size - 1)
        assert_even(counted(*pair))
    for pair, kinds in (((first, market[:, 11]), others), ((first[1:], first[:-1]), size)):
        assert len(counted(*pair)) == size * kinds
        assert_even(counted(*pair))


def test_each_order_of_nobles_is_as_likely():
    orders = counted(*(openings("splendor").setups[f"noble_{slot}"] for slot in range(3)))
    assert len(orders) == 10 * 9 * 8
    assert_even(orders)


def test_each_token_is_as_likely_in_each_cell():
    board = np.stack([openings("duel").setups[f"board_{cell}"] for cell in range(25)])
    for kind, count in enumerate((4, 4, 4, 4, 4, 2, 3)):
        assert ((board == kind).sum(axis=0) == count).all()
        assert_even((board == kind).sum(axis=1))
    pearls = np.nonzero(board.T == 5)[1].reshape(-1, 2)
    assert len(counted(*pearls.T)) == 25 * 24 // 2
    assert_even(counted(*pearls.T))


def test_each_order_of_the_bag_is_as_likely():
    turns = play("duel", ["random"] * 2, 2000).log.turns
    drawn = np.stack([turns[f"replenished_{nth}"] for nth in (1, 2, 3)], axis=1)
    drawn = drawn[turns["replenished"] == 3]
    drawn = drawn[(np.diff(np.sort(drawn)) > 0).all(axis=1)]
    orders = counted(*np.argsort(drawn).T)
    assert len(orders) == 6
    assert_even(orders)


@pytest.mark.parametrize("game", GAME_NAMES)
def test_no_deal_recurs_in_a_seed_or_in_the_next(game):
    both = np.concatenate([markets(openings(game, seed)) for seed in (0, 1)])
    assert len(np.unique(both, axis=0)) == 2 * DEALS


@pytest.mark.parametrize("game", GAME_NAMES)
def test_the_high_bits_of_seeds_and_deals_count(game):
    places = [(0, 0), (2**32, 0), (2**62, 0), (0, 2**32), (0, 2**40), (1, 0), (0, 1)]
    logs = [play(game, ["greedy"] * 2, [deal], seed=seed).log for seed, deal in places]
    assert len({tuple(markets(log)[0]) for log in logs}) == len(places)


def decks(played):
    """For each game, the cards of each level in the order in which they came out."""
    level_of = {card["id"]: card["level"] for card in played.variant.components("cards")}
    for record in played.records:
        drawn = [card for row in record["setup"]["market"] for card in row]
        drawn += [turn.get("card" if "blind" in turn else "revealed") for turn in record["turns"]]
        yield from ([card for card in drawn if level_of.get(card) == level] for level in (1, 2, 3))


@pytest.mark.parametrize("game", GAME_NAMES)
def test_neither_costs_nor_players_move_the_shuffles(game):
    printed = play(game, ["greedy"] * 2, 40)
    cheaper = [{**card, "white": 0} for card in printed.variant.components("cards")]
    for other in (
        play(game, ["greedy"] * 2, 40, components={"cards": cheaper}),
        play(game, ["random"] * 2, 40),
    ):
        assert [each["setup"] for each in other.records] == [
            each["setup"] for each in printed.records
        ]
        assert other.records[0]["turns"] != printed.records[0]["turns"]
        for one, another in zip(decks(printed), decks(other), strict=True):
            assert one[: len(another)] == another[: len(one)]
