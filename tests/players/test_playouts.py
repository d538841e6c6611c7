"""The `search` strategy, with few rollouts."""

import numpy as np
import pytest

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.players.contract import GamesInPlay
from splendor_sim.players.matches import Ban
from splendor_sim.players.playouts.kind import Searcher
from splendor_sim.players.playouts.playouts import Outlook, Playouts
from splendor_sim.variants.variant import make_variant
from tests.midgame import seated
from tests.playing import TABLES, assert_as_reference, loaded, play, rule_list

GAMES = ("splendor", "duel")
QUICK = "search:rollouts=48"
BLIND = rule_list('[[rule]]\ndo = "reserve_blind"\nwhen = "turn < 3"\nbest = "level"', "blind")


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_its_games_are_legal(game, players):
    members = [QUICK, *["random"] * (players - 1)]
    (record,) = assert_as_reference(play(game, members, 1, seatings=[players - 1]))
    assert [record["strategies"][seat] for seat in record["result"]["winners"]] == [QUICK]


@pytest.mark.parametrize("game", GAMES)
def test_odd_house_rules_and_the_fewest_rollouts(game):
    rules = {"token_limit": 3, "reserve_limit": 8, "target_points": 3, "max_turns": 30}
    assert_as_reference(play(game, ["search:rollouts=16"] * 2, 2, rules=rules))


@pytest.mark.parametrize("game", GAMES)
def test_a_game_does_not_depend_on_its_neighbours(game):
    options = {"rules": {"max_turns": 16}, "seatings": [1]}
    together = play(game, [QUICK, BLIND], 3, **options).records
    assert play(game, [QUICK, BLIND], [2], **options).records == together[2:]


@pytest.mark.parametrize("game", GAMES)
def test_it_beats_the_rule_list_of_its_playouts(game):
    outcomes = play(game, ["search:rollouts=300", "expert-1"], 6).log.outcomes
    assert outcomes.twelfths[:, np.array(outcomes.seatings) == 0].mean() / 12 > 0.5


def test_it_and_its_playouts_respect_bans():
    batch, decision = paused("splendor", 1, Ban(card=5, prize=2))
    (positions, _), *_ = shown_to_evaluator(batch, decision)[1]
    assert positions["house"]["banned_card"][0].tolist() == [6, 0, 0, 0]
    assert positions["house"]["void_prize"][0].tolist() == [3, 0, 0, 0]
    options = {"rules": {"max_turns": 20}, "seatings": [0]}

    def cards_taken(ban):
        turns = play("splendor", [QUICK, "greedy"], 1, bans=[ban, None], **options).log.turns
        return turns["card"][(turns["seat"] == 0) & (turns["card"] >= 0) & ~turns["blind"]]

    favourite = int(cards_taken(None)[0])
    assert favourite not in cards_taken(Ban(card=favourite))


def paused(game, turn, ban=None):
    """A game in which seat 0 is at its first decision of a turn, against blind reserves."""
    variant = make_variant(game, 2)
    first = seated(loaded("greedy", game), variant, compiled_variant(variant).decisions, ban)
    batch = Batch(variant, [first, seated(BLIND, variant)])
    batch.deal(3, np.arange(1))
    while True:
        batch.advance()
        (decision,) = batch.decisions()
        if batch.read("players.0.turns", decision.lanes)[0] == turn:
            return batch, decision
        batch.decide(decision)


def shown_to_evaluator(batch, decision, judge=None):
    """Search's choice, and for each evaluation the positions and the outlook."""
    shown, variant = [], batch.engine.variant

    class Watched(Playouts):
        def evaluate(self, positions, lanes, *arguments):
            outlook = (
                judge(positions, lanes) if judge else super().evaluate(positions, lanes, *arguments)
            )
            shown.append((positions.blocks.copy(), np.array(outlook)))
            return outlook

    searcher = Searcher(
        variant, seated(loaded("expert-1", variant.game), variant).player, 400, Watched
    )
    in_play = GamesInPlay(batch, 0, np.arange(1), np.arange(1), lambda: None)
    return searcher.choose(in_play, decision)[0], shown


@pytest.mark.parametrize("game", GAMES)
def test_hidden_cards_and_the_games_own_luck_cannot_change_a_decision(game):
    def everything_seen(batch, decision):
        choice, shown = shown_to_evaluator(batch, decision)
        return choice, [outlook.tolist() for _, outlook in shown]

    batch, decision = paused(game, 9)
    before = everything_seen(batch, decision)
    table = batch.blocks[0]
    secrets, house, card = table["secrets"][0], table["house"], table["players"]["reserve"][1, :1]
    assert card["hidden"][0, 0] and card["level"][0, 0] == 3
    for start, size in zip(house["deck_starts"], secrets["sizes"], strict=True):
        np.random.default_rng(0).shuffle(secrets["cards"][start : start + size])
    top = house["deck_starts"][2]
    other, secrets["cards"][top] = secrets["cards"][top], card["number"][0, 0]
    rows = card.view(np.uint8).reshape(-1, 64)
    rows[:, 0], card["hidden"][0, 0] = house["printed"]["rows"][other, : len(rows)], -1
    secrets["key"] += 1
    table["draw_key"] += 1
    assert card["number"][0, 0] == other
    assert everything_seen(batch, decision) == before
    card["hidden"][0, 0] = 0
    assert everything_seen(batch, decision) != before


def test_the_evaluator_can_be_replaced():
    batch, decision = paused("splendor", 1)
    kind, index, _ = batch.engine.options[decision.step][20]

    def likes_one_move(positions, lanes):
        kinds, indices = (positions.read(f"progress.{name}", lanes) for name in ("kind", "index"))
        return Outlook(0.9 * ((kinds == kind) & (indices == index)), 0 * lanes, 0 * lanes)

    assert shown_to_evaluator(batch, decision, likes_one_move)[0] == 20


def test_it_can_be_stopped_in_the_middle_of_a_move():
    ticks = [None] * 5
    with pytest.raises(IndexError, match="pop from empty list"):
        play("splendor", ["search:rollouts=1000000", "greedy"], 1, tick=ticks.pop)
