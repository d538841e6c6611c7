"""The game in progress that `play` shows, driven as another front would drive it."""

import json
import random

import pytest

import splendor_sim
from splendor_sim import InputError
from splendor_sim.app.hints import adviser
from splendor_sim.app.live_game import LiveGame
from splendor_sim.app.pages import game_data
from splendor_sim.app.record_saver import RecordSaver
from splendor_sim.notation.checking import positions_of
from splendor_sim.notation.position_files import position_text
from splendor_sim.notation.records import new_record
from splendor_sim.players.external.hosting import current_host
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.variant import make_variant
from splendor_sim.viewer.story import story_of
from tests.expanded import ALL_MODULES
from tests.notation.test_checking import with_levels_only, without_result
from tests.notation.test_expansions import table
from tests.playing import loaded, play


def dealt(game, **rules):
    return LiveGame.dealt(
        make_variant(game, 2, rules), [loaded("random", game), None], "Me", current_host(), 3
    )


def play_on(live, seed=0):
    chance = random.Random(seed)
    while not live.is_over:
        view, table = live.view(), live.position()
        assert sum(table.players[live.seat].tokens.values()) == view["tokens"][0].sum()
        assert table.totals(live.seat).points == view["points"][0]
        assert all(each.card is None for each in table.players[0].reserved if each.hidden)
        live.choose(chance.choice(live.choices()).actions)


@pytest.mark.parametrize("game", GAME_NAMES)
def test_what_it_keeps_is_what_a_replay_finds(game, tmp_path):
    live = dealt(game, max_turns=50)
    live.begin(RecordSaver(tmp_path / "game.txt", "notation"))
    play_on(live)
    assert live.story() == story_of(live.record())
    assert (tmp_path / "game.txt").read_text() == splendor_sim.replay(
        live.record(), format="notation"
    )


def test_what_is_refused_changes_nothing_and_even_the_end_can_be_undone():
    live = dealt("splendor", max_turns=2)
    live.begin()
    before = live.record()
    for act in (live.undo, lambda: live.choose([0]), lambda: live.move("take 3 red")):
        with pytest.raises(InputError):
            act()
    for finish in (live.resign, lambda: play_on(live)):
        assert live.record() == before
        finish()
        assert "result" in live.record() and not live.choices()
        live.undo()
    assert (live.record(), live.is_over) == (before, False)


@pytest.mark.parametrize("game", GAME_NAMES)
def test_a_game_goes_on_from_a_record(game):
    (whole,) = play(game, ["random"] * 2, 1, rules={"max_turns": 40}, seatings=[0]).records
    begun, seats = with_levels_only(without_result(whole, 21)), [loaded("greedy", game), None]
    assert any("level" in turn for turn in begun["turns"])
    ends = []
    for seed in (0, 0, 1):
        live = LiveGame.resumed(begun, seats, "Me", current_host(), seed)
        live.begin()
        play_on(live)
        ends.append(live.record())
        assert positions_of(ends[-1])[21].market == positions_of(begun)[-1].market
    assert ends[0] == ends[1] != ends[2]
    while len(live.record()["turns"]) > 10:  # To before it was resumed.
        live.undo()
    assert live.position().market == positions_of(begun)[len(live.record()["turns"])].market
    with pytest.raises(InputError, match="the game is over"):
        LiveGame.resumed(whole, seats, "Me", current_host(), 0)


def test_a_buried_card_that_the_record_does_not_know_is_drawn_at_random(tmp_path):
    position = table(tmp_path, '"orient 3"', '"#119"')
    setup = {"position": position_text(position, stored=True)}
    begun = new_record(position.variant, 0, ["Ann", "Bob"], setup, ())

    def buried(seed):
        seats = [None, loaded("random", "splendor")]
        lane = LiveGame.resumed(begun, seats, "Me", current_host(), seed)._game.lane
        return lane.ids["cards"][lane.buried()["number"].item()]

    drawn = [buried(seed) for seed in range(12)]
    assert len(set(drawn)) > 5 and set(drawn) <= set(position.unseen(2)) and drawn[0] == buried(0)


@pytest.mark.parametrize("is_numbered", [False, True])
def test_games_that_chose_one_file_before_either_saved_get_a_file_each(tmp_path, is_numbered):
    savers = [RecordSaver(tmp_path / "new" / "game.json", "json", is_numbered) for _ in range(3)]
    for move in range(2):
        for number, saver in enumerate(savers):
            saver.save(json.dumps([number, move]))
    assert [json.loads(saver.path.read_text()) for saver in savers] == [[0, 1], [1, 1], [2, 1]]
    assert len(list(tmp_path.glob("new/*"))) == 3


@pytest.mark.parametrize(("game", "rules"), [("duel", {}), ("splendor", ALL_MODULES)])
def test_hints_can_be_played_at_the_start_of_a_turn_and_within_it(game, rules):
    live, kinds = dealt(game, max_turns=24, **rules), set()
    live.begin()
    while not live.is_over:
        moves = len(live.record()["turns"])
        hint = adviser(live, loaded("master", game), 1)(1000).moves[0]
        kinds.add(bool(hint.typed))
        if hint.typed and moves % 4 == 1:
            live.move(hint.typed)
            assert live.is_mid_turn or live.story().moves[moves].text.startswith(hint.text[:12])
        else:  # A card often leaves a choice within the turn.
            reserves = (each.actions for each in live.choices() if each.kind in ("buy", "reserve"))
            live.choose(hint.actions or next(reserves, live.choices()[0].actions))
        assert len(game_data(live)["choices"]) == len(live.choices())
    assert kinds == {True, False}
