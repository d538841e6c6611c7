"""Each kind of first move, against the same games played another way."""

from pathlib import Path

import numpy as np
import pytest

import splendor_sim
from splendor_sim.experiments.model import Overrides
from splendor_sim.experiments.openings import KINDS, play_openings
from splendor_sim.experiments.reading import read_experiment

OPENINGS = 'kind = "openings"\nmeasure = ["win_rate", "chosen", "possible"]\n'
POSITION = """game = "splendor"
turn = 20
nobles = ["4 white, 4 blue", "3 green, 3 red, 3 black", "4 red, 4 black"]

[market]
level_3 = ["red 4: 7 green", "white 5: 3 white, 7 black", "black 4: 7 red", "blue 4: 7 white"]
level_2 = ["blue 2: 5 blue", "red 2: 5 black", "green 3: 6 green", "white 2: 5 red"]
level_1 = ["blue: 3 black", "green: 3 red", "black 1: 4 blue", "red: 3 white"]

[[player]]
tokens = "3 red, 2 white, 1 black"
bonuses = "2 green, 3 red, 2 black"
points = 14

[[player]]  # Of the two level 2 cards that it can buy, one wins.
to_move = true
tokens = "2 blue, 3 green, 1 gold"
bonuses = "1 white, 3 blue, 2 green, 1 black"
points = 12
"""


def by_case(found, measure):
    return {row["case"]: row for row in found["rows"] if row["measure"] == measure}


def first_seat_wins(strategies, deals, **options):
    rows = splendor_sim.simulate(strategies, deals, jobs=1, **options).results.collect()
    return rows.filter(seat=0, strategy=Path(strategies[0]).stem)["win_share"].to_numpy()


@pytest.mark.parametrize(
    ("game", "name"), [("splendor", "expert-1"), ("duel", "expert-1"), ("splendor", "master")]
)
def test_the_player_s_own_choice_is_the_game_of_a_run(study, game, name):
    found = study(f'{OPENINGS}game = "{game}"\nstrategy = "{name}"\ngames = 70')
    plain = first_seat_wins([name, name], 70, game=game).mean()
    assert by_case(found, "win_rate")["a level 2 reserve"]["without"] == pytest.approx(plain)
    assert sum(row["value"] for row in by_case(found, "chosen").values()) == pytest.approx(1)
    possible = {case: row["value"] for case, row in by_case(found, "possible").items()}
    assert not any("purchase" in case for case in possible)
    assert ("two of a colour" in possible) == (game == "splendor")
    assert (0 < possible.get("both pearls", 0) < 0.5) == (game == "duel")


def test_a_forced_move_gives_the_game_of_a_player_who_makes_one_of_that_kind():
    for level in (1, 2, 3):
        Path(f"blind{level}.toml").write_text(
            'extends = "expert-1"\n[[rule]]\ndo = "reserve_blind"\n'
            f'when = "turn == 1 and level == {level}"',
            encoding="utf-8",
        )
    Path("e.toml").write_text(f'[[study]]\n{OPENINGS}strategy = "expert-1"', encoding="utf-8")
    [run] = read_experiment(Path("e.toml"), Overrides()).studies[0].runs
    played = play_openings(run, range(200))
    forced = played.wins[KINDS.index("a blind reserve")] / 12
    ways = np.array([first_seat_wins([f"blind{n}.toml", "expert-1"], 400) for n in (1, 2, 3)])
    assert (ways == forced).any(axis=0).all()
    assert not (ways == played.own_wins / 12).any(axis=0).all()


def test_from_a_position_the_best_move_of_a_kind_is_played(study, monkeypatch):
    Path("p.toml").write_text(POSITION, encoding="utf-8")
    lines = f'{OPENINGS}strategy = "random"\nposition = "p.toml"\ngames = 100'
    found = study(lines)
    rows = by_case(found, "win_rate")
    best = rows.pop("a level 2 purchase")
    assert (best["with"], best["rank"]) == (1, 1)
    assert all(row["with"] < 0.9 for row in rows.values())
    monkeypatch.delattr("splendor_sim.experiments.openings.play_openings")
    assert study(lines) == found
    assert "from p.toml" in splendor_sim.run_experiment("e.toml").report(format="markdown")
