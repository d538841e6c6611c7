"""Each archetype's idea shows in its games, when all of them meet the same opponent."""

import functools
from collections import Counter

import numpy as np
import pytest

from splendor_sim.engine.seats import Ban
from splendor_sim.players.matches import play_match
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import make_variant
from tests import playing
from tests.language.test_builtins import RULE_LISTS
from tests.reference import records as reference

OPPONENT = "greedy"
# A ban that forbids nothing still tells greedy from its twin.
TOLD_APART = [Ban(), None]
REPLAYED_DEALS = 40


@functools.cache
def results(game, name):
    strategies = [playing.loaded(each, game) for each in (name, OPPONENT)]
    outcomes = play_match(make_variant(game, 2), strategies, 0, np.arange(1500), bans=TOLD_APART)
    columns = {key: outcomes.of(0, values) for key, values in outcomes.columns.items()}
    bonuses = np.array([columns[f"bonus_{colour}"] for colour in playing.COLOURS])
    columns["concentration"] = bonuses.max(axis=0) / bonuses.sum(axis=0).clip(1)
    return {key: values.clip(0).mean() for key, values in columns.items()}


def could_buy(player, card):
    lacking = sum(
        max(card.get(kind, 0) - player.bonuses.get(kind, 0) - held, 0)
        for kind, held in player.tokens.items()
    )
    return lacking <= player.tokens["gold"]


@functools.cache
def habits(game, name):
    """Means over a strategy's turns, counted by replaying its games under the reference rules."""
    games = playing.play(game, [name, OPPONENT], REPLAYED_DEALS, bans=TOLD_APART)
    counts = Counter()
    for record, seating in zip(
        games.records, games.log.outcomes.seatings * REPLAYED_DEALS, strict=True
    ):
        state, seat = reference.set_up(record), seating.index(0)
        player, other = state.players[seat], state.players[1 - seat]
        for index, turn in enumerate(record["turns"]):
            if turn["seat"] == seat:
                counts.update(turns=1, **_habits_in(turn, state, player, other))
            reference.play_turn(state, index, turn)
    return {key: count / counts["turns"] for key, count in counts.items()}


def _habits_in(turn, state, player, other):
    card = state.cards[turn["card"]] if turn.get("card") in state.face_up() else None
    line = [state.board.get(tuple(cell)) for cell in turn.get("cells") or ()]
    # After a replenish the line is on a board not seen here, and only that gift is counted.
    generous_line = line.count("pearl") == 2 or (len(line) == 3 and len(set(line)) == 1)
    return {
        "points_denied": card["points"] if card and could_buy(other, card) else 0,
        "pearls": player.tokens.get("pearl", 0),
        "gifts": bool(turn.get("replenished")) or generous_line,
    }


def ranked(measure, game, key):
    """The rule lists, from the one with the most of something to the one with the least."""
    return sorted(RULE_LISTS[game], key=lambda name: -measure(game, name)[key])


@pytest.mark.parametrize(
    ("game", "name", "key"),
    [
        ("splendor", "nobles", "nobles"),
        ("splendor", "reserver", "reserves"),
        ("splendor", "one-colour", "concentration"),
        ("duel", "crowns", "won_by_crowns"),
        ("duel", "one-colour", "won_by_colour"),
    ],
)
def test_an_archetype_has_the_most_of_what_it_seeks(game, name, key):
    assert ranked(results, game, key)[0] == name


@pytest.mark.parametrize("game", GAME_NAMES)
def test_points_owns_the_fewest_cards(game):
    assert ranked(results, game, "cards")[-1] == "points"


@pytest.mark.parametrize("game", GAME_NAMES)
def test_engine_buys_the_most_cheap_cards_of_those_that_ever_decline_one(game):
    choosy = [name for name in ranked(results, game, "cards_level_1") if name != "greedy"]
    assert choosy[0] == "engine"


@pytest.mark.parametrize("game", GAME_NAMES)
def test_blocker_takes_the_most_points_that_its_opponent_could_buy(game):
    assert ranked(habits, game, "points_denied")[0] == "blocker"


def test_privileges_holds_the_most_pearls_and_gives_the_fewest_privileges_away():
    # expert has learned both habits too.
    pearls, gifts = (
        [name for name in ranked(habits, "duel", key) if name != "expert"]
        for key in ("pearls", "gifts")
    )
    assert pearls[0] == gifts[-1] == "privileges"
