import numpy as np
import pytest

from splendor_sim.players.matches import Ban
from splendor_sim.variants import GAME_NAMES
from tests.playing import busy, play


def mine(played):
    """Which turns are those of the first strategy."""
    log = played.log
    seatings = np.array(log.outcomes.seatings)
    return seatings[log.turns["game"] % len(seatings), log.turns["seat"]] == 0


@pytest.mark.parametrize("member", ["random", "greedy", "expert", "busy"])
@pytest.mark.parametrize("game", GAME_NAMES)
def test_a_banned_card_is_never_bought_or_knowingly_reserved(game, member):
    members = [busy(game) if member == "busy" else member] * 2
    played = play(game, members, 400, bans=[Ban(card=7), None])
    turns = played.log.turns
    chosen = (turns["card"] == 7) & ~turns["blind"]
    assert not chosen[mine(played)].any()
    assert chosen[~mine(played)].sum() > 20


@pytest.mark.parametrize("game", GAME_NAMES)
def test_a_ban_changes_nothing_until_the_card_appears(game):
    free = play(game, ["greedy", "random"], 60).records
    banned = play(game, ["greedy", "random"], 60, bans=[Ban(card=45), None]).records
    unseen = [
        index
        for index, record in enumerate(free)
        if 45 not in record["setup"]["market"][1]
        and all(turn.get("revealed") != 45 for turn in record["turns"])
    ]
    assert len(unseen) > 20
    assert [free[index] for index in unseen] == [banned[index] for index in unseen]
    assert free != banned


@pytest.mark.parametrize(
    ("game", "kind", "column"), [("splendor", "nobles", "noble"), ("duel", "royals", "royal_1")]
)
@pytest.mark.parametrize("prize", range(4))
def test_a_void_prize_gives_nothing(game, kind, column, prize):
    played = play(game, ["random"] * 2, 300, bans=[Ban(prize=prize), None])
    turns, banped = played.log.turns, mine(played)
    card_points = np.array([*(card["points"] for card in played.variant.components("cards")), 0])
    by_player = np.lexsort((turns["move"], turns["seat"], turns["game"]))
    gained = np.empty(len(by_player), int)
    gained[by_player] = np.diff(turns["points"][by_player], prepend=0)
    gained -= card_points[np.where(turns["action"] == 1, turns["card"], -1)]
    came, row = turns[column] == prize, played.variant.components(kind)[prize]
    assert set(gained[came & banped].tolist()) == {0}
    assert set(gained[came & ~banped].tolist()) == {row["points"]}
    plays_on = (np.roll(turns["seat"], -1) == turns["seat"]) & (np.roll(turns["move"], -1) > 1)
    used = {"extra_turn": plays_on, "steal_token": turns.get("stolen_1", turns["card"]) >= 0}
    if row.get("ability") in used:
        assert not used[row["ability"]][came & banped].any()
        assert used[row["ability"]][came & ~banped].any()
