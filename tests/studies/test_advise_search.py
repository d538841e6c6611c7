"""Advice by master's search. All of this holds for any weights that play sensibly."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import splendor_sim
from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.engine.menus import menu_for
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.engine.stepping import NO_DEAL, SteppedGames
from splendor_sim.notation.checking import position_at
from splendor_sim.notation.lanes import batch_at
from splendor_sim.notation.wording import card_texts
from splendor_sim.players.master.defaults import SHIPPED
from splendor_sim.studies.advise.candidates import Candidates
from tests.playing import TABLES
from tests.recorded import recorded
from tests.studies.test_advise import after, table_before

ONE_MOVE_WINS = Path(__file__).parent / "positions" / "one-move-wins.toml"


def advice_at(record, move, **options):
    return splendor_sim.advise(record, move=move, **{"num_games": 1000, "jobs": 1} | options)


def test_the_one_move_that_wins_stands_alone(cli):
    found = cli("advise", ONE_MOVE_WINS, "-n", "10k", "-j", 1, "--format", "json").json()
    best, *others = found["moves"]
    assert best["text"].startswith("Reserve the level 1 white card")
    assert (best["proven"], best["rate"], best["low"]) == ("win", 1, 1)
    assert all(each["proven"] != "win" and each["rate"] < 0.95 for each in others)
    assert (found["assumed"], found["method"]) == ("master", "search")


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_every_move_is_a_legal_turn_and_the_line_tells_no_secret(game, players):
    (record,) = recorded(game, *["random"] * players)
    for number in (1, 31, 48):
        position, advice = position_at(record, number), advice_at(record, number, num_games=4000)
        moves, table = advice.moves, table_before(record, number)
        assert len({each.text for each in moves}) == len(moves)
        assert [each.rate for each in moves] == sorted((m.rate for m in moves), reverse=True)
        for each in moves:
            assert 0 <= each.low <= each.rate <= each.high <= 1
            assert each.proven or each.low < each.high
            if not each.move.get("replenished"):
                after(table, each.move)
        names = card_texts(position.variant)
        unseen = [names[card] for level in (1, 2, 3) for card in position.unseen(level)]
        line = " ".join(turn.text for turn in advice.line)
        assert not any(name in line for name in unseen)
        assert not re.search("replenish the board.", line)
        assert not (moves[0].move.get("replenished") and line)


def test_the_line_runs_to_the_end_of_the_game(tmp_path):
    text = ONE_MOVE_WINS.read_text(encoding="utf-8").replace('"2 green"', '"3 green"')
    (tmp_path / "table.toml").write_text(text, encoding="utf-8")
    advice = splendor_sim.advise(tmp_path / "table.toml", num_games=2000, jobs=1)
    assert advice.moves[0].text.startswith("Buy the level 1 white card") and advice.line == []
    line = splendor_sim.advise(ONE_MOVE_WINS, num_games=10_000, jobs=1).document().data["line"]
    # Every reply loses, so the searches need not agree on one.
    assert [turn["seat"] for turn in line] in ([], [0, 1])
    assert all(turn["text"].startswith("Buy the level 1 white card") for turn in line[1:])


def test_the_seed_decides_and_the_jobs_do_not():
    (record,) = recorded("duel", "greedy", "greedy")
    answers = [
        advice_at(record, 40, num_games=5000, seed=seed, jobs=jobs).document().data
        for seed, jobs in ((0, 1), (0, 3), (1, 1))
    ]
    assert answers[0] == answers[1] != answers[2]


def test_it_says_when_a_named_judge_was_not_trained_for_the_rules():
    (record, *_), judge = (
        recorded("splendor", "greedy", "greedy", target_points=9),
        SHIPPED / "splendor-2.npz",
    )
    assert "not trained for" in " ".join(advice_at(record, 5, judge=judge).document().data["notes"])
    assert "not trained for" not in " ".join(advice_at(record, 5).document().data["notes"])


@pytest.mark.parametrize(
    ("opponent", "proven"),
    [
        ('tokens = "3 red"', "win"),
        # The refill could be the card that gives a point for 4 red, and the win is then shared.
        ('tokens = "4 red"', None),
        # These tokens buy a point at level 2, where no card is turned up.
        ('tokens = "2 white, 3 blue, 2 black"', "win"),
        ('tokens = "2 white, 3 blue, 2 black"\nreserved = ["level 2"]', None),
        ('tokens = "2 white, 3 blue, 2 black"\nreserved = ["level 3"]', "win"),
    ],
)
def test_a_win_is_not_proven_if_an_unseen_card_could_undo_it(tmp_path, opponent, proven):
    table = ONE_MOVE_WINS.read_text(encoding="utf-8").partition("[[player]]")[0]
    table += '[[player]]\nto_move = true\ntokens = "4 green"\n[[player]]\n'
    table += f"{opponent}\n[rules]\nstarting_points = [14, 14]\n"
    (tmp_path / "table.toml").write_text(table, encoding="utf-8")
    moves = splendor_sim.advise(tmp_path / "table.toml", num_games=1000, jobs=1).moves
    (buy,) = (each for each in moves if each.text.startswith("Buy the level 1 white"))
    assert buy.proven == proven


def can_force(games, hero, is_good, last_move):
    """For each game, by trying every action through the engine. It sees the cards to come."""
    good = games.over & is_good(games.win_shares())
    goes_on = ~games.over & (games.read("progress.moves") <= last_move)
    legal, is_heros = (games.faults == 0) & goes_on[:, None], games.read("progress.seat") == hero
    legal &= ~(is_heros[:, None] & needless(games, legal))
    (parents, actions), wins = legal.nonzero(), np.zeros(len(legal))
    for start in range(0, len(parents), 1024):
        children = games.select(parents[start : start + 1024])
        children.step(children.lanes, actions[start : start + 1024])
        forced = can_force(children, hero, is_good, last_move)
        wins += np.bincount(parents[start : start + 1024], forced, len(legal))
    return good | (wins > 0) & (is_heros | (wins == legal.sum(axis=1)))


def needless(games, legal):
    """Actions that the hero does without, to save time. That can only make its task harder."""
    steps = range(len(games.batch.engine.options))
    kinds = np.concatenate([menu_for(games.variant, step).kinds for step in steps])
    idle = legal & np.isin(kinds, ("take", "reserve", "reserve_blind", "return", "gold"))
    found = idle & (idle.cumsum(axis=1) > 1) | (kinds == "replenish")
    if "privilege" in kinds:
        board = games.read("board")
        found[:, kinds == "privilege"] = np.tril(board[:, :, None] == board[:, None], -1).any(2)
    return found


@pytest.mark.parametrize(
    ("game", "members", "deals", "rules"),
    [
        ("splendor", ("expert-1", "reserver"), 4, {}),
        # Any card with a point ends this game, so the unseen ones often matter.
        ("splendor", ("random", "random"), 5, {"target_points": 1}),
        ("splendor", ("expert-1", "reserver", "expert-1"), 4, {}),
        ("duel", ("expert-1", "greedy"), 2, {}),
    ],
)
def test_every_proof_stands_up_to_brute_force(monkeypatch, game, members, deals, rules):
    scripts, describe = {}, Candidates.described

    def noting_scripts(self, moves, verdicts):
        described = describe(self, moves, verdicts)
        scripts.update({d.text: self.script(m) for d, m in zip(described, moves, strict=True)})
        return described

    monkeypatch.setattr(Candidates, "described", noting_scripts)
    checked, players = Counter(), len(members)
    for record in recorded(game, *members, deals=deals, **rules):
        last = len(record["turns"])
        for number in range(last - 2, last + 1):
            seat = record["turns"][number - 1]["seat"]
            # What a proof covers: the next turn in Duel, and in Splendor the rest of a round.
            turns = 1 if game == "duel" else players - number % players
            if turns > 2:
                continue
            proven = [each for each in advice_at(record, number).moves if each.proven]
            before = luck_samples(record, number, 48 if (game, turns) == ("splendor", 1) else 3)
            for move in proven[:2] + proven[2:][-1:]:
                games = before.select(before.lanes)
                for action in scripts[move.text]:
                    games.step(games.lanes, np.full(len(games.lanes), action))
                assert holds(move.proven, games, seat, number + turns).all(), move.text
                checked[move.proven, bool(games.over.all())] += 1
    assert checked["loss", False] and checked["win", game == "duel"]


def luck_samples(record, number, count):
    position = position_at(record, number)
    seat = SeatConfig(None, compiled_variant(position.variant).decisions)
    batch = batch_at(position, [seat] * position.variant.players)
    batch.advance()
    games = SteppedGames(position.variant, 0, np.full(count, NO_DEAL))
    games.take_up(batch, np.zeros(count, int)).determinise(number)
    return games


def holds(proven, games, seat, last_move):
    if proven == "win":
        return can_force(games, seat, lambda shares: shares[:, seat] == 1, last_move)

    def has_lost(shares):
        return (shares[:, seat] == 0) & shares.any(axis=1)

    rivals = set(range(games.variant.players)) - {seat}
    return np.any([can_force(games, rival, has_lost, last_move) for rival in rivals], axis=0)
