"""`Run.turns`, with its states held against the reference rules."""

from pathlib import Path

import polars as pl
import pytest

import splendor_sim
from splendor_sim import InputError
from splendor_sim.runs import replaying
from tests.reference.duel import CELLS
from tests.reference.records import play_turn, set_up

WIDEST = {"reserve_limit": 8, "max_turns": 120}
RUNS = {
    "splendor": (["nobles", "reserver", "random", "random"], {"rules": WIDEST | {"nobles": 10}}),
    "duel": (["crowns", "random"], {"game": "duel", "rules": WIDEST}),
}


@pytest.fixture(scope="module", params=RUNS)
def run(request, tmp_path_factory):
    strategies, options = RUNS[request.param]
    # With more games than lanes, later games start where earlier ones ended.
    return splendor_sim.simulate(
        strategies, 840, out=tmp_path_factory.mktemp("run"), jobs=1, **options
    )


def numbered(row, prefix):
    """Takes the columns `prefix_0`, `prefix_1`, ... out of the row."""
    return [row.pop(key) for key in list(row) if key.removeprefix(f"{prefix}_").isdigit()]


def ids(values):
    return sorted(value for value in values if value is not None)


def named(prefix, counts):
    return {f"{prefix}_{key}": count for key, count in counts.items()}


def check_state(row, game):
    assert ids(numbered(row, "market")) == sorted(game.face_up())
    expected = named("deck_level", {level: len(deck) for level, deck in game.decks.items()})
    if hasattr(game, "bank"):
        assert ids(numbered(row, "waiting_noble")) == sorted(game.nobles_waiting)
        expected |= named("bank", game.bank)
    else:
        board = [game.board.get(cell) for cell in CELLS]
        assert numbered(row, "board") == board
        assert ids(numbered(row, "waiting_royal")) == sorted(game.royals_waiting)
        expected |= named("bank", {kind: board.count(kind) for kind in game.TOKENS})
        expected |= named("bag", game.bag)
    for nth in range(len(game.players)):
        player = game.players[(game.seat + nth) % len(game.players)]
        prefix = f"opponent_{nth}" if nth else "own"
        assert ids(numbered(row, f"{prefix}_reserve")) == sorted(player.reserved)
        has = {"points": player.points, "cards": len(player.owned)}
        has |= named("held", player.tokens) | named("bonus", player.bonuses)
        if hasattr(player, "nobles"):
            has["nobles"] = len(player.nobles)
        else:
            has |= {"crowns": player.crowns, "privileges": player.privileges}
            has |= {"royals": len(player.royals), **named("points", player.colour_points)}
        expected |= named(prefix, has)
    assert row == expected


def test_the_state_is_that_of_the_reference_before_each_move(run):
    plain, with_state = run.turns(), run.turns(state=True)
    assert with_state.select(plain.columns).equals(plain)
    for record in splendor_sim.records(run, [0, 1, 65, 419, 838, 839]):
        rows = with_state.filter(game=record["number"]).drop(plain.columns).to_dicts()
        game = set_up(record)
        for index, (row, turn) in enumerate(zip(rows, record["turns"], strict=True)):
            check_state(row, game)
            play_turn(game, index, turn)


def test_it_is_the_table_of_replay_in_any_batches(run, tmp_path, monkeypatch):
    whole = run.turns(range(40), state=True)
    monkeypatch.setattr(replaying, "MOST_TURNS_AT_ONCE", 1500)
    splendor_sim.replay(run, "3-30", out=tmp_path / "turns.parquet")
    assert run.turns("3-30").equals(pl.read_parquet(tmp_path / "turns.parquet"))
    assert run.turns("3-30", state=True).equals(whole.filter(pl.col("game").is_between(3, 30)))


def test_the_last_columns_are_the_deal_the_result_and_the_card(run):
    turns = run.turns(range(60), state=True)
    assert turns.columns[-5:] == ["deal", "win_share", "card_level", "card_colour", "card_points"]
    keys = ("game", "seat", "deal", "win_share")
    results = run.results.filter(pl.col("game") < 60).select(keys).collect()
    assert set(turns.select(keys).rows()) == set(results.rows())
    game = next(splendor_sim.records(run, 0))["game"]
    printed = pl.read_csv(Path(splendor_sim.__file__).parent / f"variants/{game}/data/cards.csv")
    cards = {row[0]: row[1:] for row in printed.select("id", "level", "bonus", "points").rows()}
    for card, *details in turns.select("card", "card_level", "card_colour", "card_points").rows():
        assert tuple(details) == cards.get(card, (None, None, None))


def test_replay_writes_the_state_with_progress(cli, run, tmp_path, monkeypatch):
    monkeypatch.setattr(replaying, "FEWEST_GAMES_FOR_PROGRESS", 20)
    done = cli("replay", run.path, "0-19", "--state", "-o", tmp_path / "turns.parquet")
    assert "20/20" in done.stderr
    assert pl.read_parquet(tmp_path / "turns.parquet").equals(run.turns("0-19", state=True))
    assert "needs csv or parquet" in cli("replay", run.path, 0, "--state").stderr


def test_records_give_the_same_state_but_for_cards_that_they_do_not_name(run, tmp_path):
    def table(records):
        splendor_sim.replay(records, state=True, out=tmp_path / "turns.parquet")
        return pl.read_parquet(tmp_path / "turns.parquet")

    records = list(splendor_sim.records(run, "0-5"))
    same = run.turns("0-5", state=True).drop("^.*aim_rule$", "deal")
    assert table(records).select(same.columns).equals(same)
    blind = same.filter("blind").row(0, named=True)
    record = records[blind["game"]]
    turns = record["turns"][: blind["move"] + 1]
    del record["result"]
    named = table(record | {"turns": turns}).select("^opponent_._reserve_.$").row(-1)
    turns[-2] = {"seat": blind["seat"], "action": "reserve", "level": blind["card_level"]} | {
        key: value for key, value in turns[-2].items() if key != "card"
    }
    unnamed = table(record | {"turns": turns}).select("^opponent_._reserve_.$").row(-1)
    assert blind["card"] in named
    assert unnamed == tuple(None if card == blind["card"] else card for card in named)


def test_a_run_is_still_found_from_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = splendor_sim.simulate(["greedy", "random"], 2, out="run")
    monkeypatch.chdir("run")
    assert run.turns(1)["game"].unique().to_list() == [1]


def test_bad_requests(run, monkeypatch):
    monkeypatch.setattr("splendor_sim.studies.run.MOST_GAMES_UNASKED", 839)
    for arguments, words in [
        ({}, "say which you want"),
        ({"games": 840}, "has no game 840"),
        ({"games": 1.5}, "games must be"),
        ({"games": 1, "state": "yes"}, "state must be True or False"),
    ]:
        with pytest.raises(InputError, match=words):
            run.turns(**arguments)
