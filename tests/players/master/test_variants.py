"""`master` off the printed game: its general nets, and the training that it does by itself."""

import numpy as np
import pytest

from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.games.splendor.state import NO_COLOUR
from splendor_sim.notation.lanes import batch_at
from splendor_sim.notation.position_files import read_position
from splendor_sim.players.master import defaults
from splendor_sim.players.master.net.features import FACE_DOWN
from splendor_sim.players.master.net.transfer import PackedNet
from splendor_sim.players.master.net.weights import parse_weights, random_weights
from splendor_sim.players.master.player import Searcher
from splendor_sim.players.master.training import train
from splendor_sim.players.master.training.mixture import covers, draw_variant
from splendor_sim.players.master.training.train import Trainer
from splendor_sim.variants.variant import make_variant
from tests.expanded import ALL_MODULES
from tests.players.master.nets import playing, shipped_weights
from tests.playing import play

UNCOVERED = {"target_points": 4}


def win_rate(played):
    outcomes = played.log.outcomes
    return outcomes.of(0, outcomes.twelfths).mean() / 12


def cards_of(game):
    return [dict(card) for card in make_variant(game, 2).components("cards")]


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("splendor", {"target_points": 10}),
        ("splendor", {"target_points": 40}),
        ("splendor", {"gems": 6, "token_limit": 12, "reserve_limit": 1}),
        ("splendor", {"face_up": [6, 6, 6]}),
        ("splendor", ALL_MODULES),
        ("duel", {"target_points": 30}),
        ("duel", {"token_limit": 12}),
    ],
)
def test_the_general_nets_beat_expert(game, rules):
    assert covers(make_variant(game, 2, rules))
    assert win_rate(play(game, ["master", "expert"], 100, rules=rules)) > 0.62


CONQUEST = """
nobles = ["4 white, 4 blue", "3 green, 3 red, 3 black", "4 blue, 4 green"]
rules.modules = ["orient", "strongholds"]

[market]
level_3 = ["red 4: 7 green", "white 4: 7 black", "black 4: 7 red", "blue 4: 7 white"]
level_2 = ["red 2: 5 black", "green 3: 6 green", "blue 2: 5 blue", "white 2: 5 red"]
level_1 = ["blue: 3 black", "green: 3 red", "black 1: 4 blue", "red: 3 white"]
orient_3 = [110, 111]
orient_2 = [100, 105]
orient_1 = [90, 95]

[[player]]
to_move = true
tokens = "4 black, 3 red"
bonuses = "3 green"
strongholds = [105, 105, 105]

[[player]]
bonuses = "3 black"
"""


def test_a_search_may_take_a_face_down_card_free(tmp_path):
    """A reserve is refilled at once, and a conquest in that turn may grant the new card."""
    (tmp_path / "table.toml").write_text(CONQUEST, encoding="utf-8")
    position = read_position(tmp_path / "table.toml")
    variant = position.variant
    searcher = Searcher(variant, PackedNet.of(random_weights(variant, 0), variant), think=1)
    batch = batch_at(position, [SeatConfig(None, compiled_variant(variant).decisions)] * 2)
    batch.advance()
    searcher.analyse(batch, [(0, ())])
    stand_ins = searcher.arrays["simulator"]["owned"][0, FACE_DOWN - 1 :]
    was_taken = stand_ins["owner"] > 0
    assert len(stand_ins) == 3 and set(stand_ins["colour"][was_taken]) == {NO_COLOUR}


def test_a_handicap_is_played_with_the_weights_of_the_game_without_it():
    gem = {"starting_gems": [0, 1]}
    printed, longer = (
        defaults.default_weights(make_variant("splendor", 2, gem | rules))
        for rules in ({}, {"target_points": 21})
    )
    assert printed == defaults.shipped("splendor", 2)
    assert longer == defaults.shipped("splendor", 2, True)


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_a_card_is_known_by_what_it_is_and_not_by_its_id(game):
    weights, cards = shipped_weights(game, is_general=True), cards_of(game)
    renumbered = [{**card, "id": 200 - card["id"]} for card in cards]
    edited = [{**cards[0], "points": cards[0]["points"] + 1}, *cards[1:]]
    usual, backwards, richer = (
        PackedNet.of(weights, make_variant(game, 2, None, {"cards": each}))
        .embeddings["units"][0, -20 * len(cards) :]
        .reshape(len(cards), -1)
        for each in (cards, renumbered, edited)
    )
    assert np.array_equal(usual, backwards[::-1])
    assert (usual != richer).any(axis=1).tolist() == [True] + [False] * (len(cards) - 1)


@pytest.mark.parametrize("game", ["splendor", "duel"])
def test_the_mixture_has_what_it_is_said_to_cover(game):
    drawn = [draw_variant(game, 2, seed) for seed in range(60)]
    assert drawn[7] == draw_variant(game, 2, 7) and np.mean(list(map(covers, drawn))) > 0.8
    assert {"target_points", "token_limit"} <= {name for each in drawn for name in each.house_rules}
    assert 15 < sum("cards" in each.custom for each in drawn) < 45


@pytest.mark.parametrize(
    ("rules", "change"),
    [
        ({"target_points": 50}, None),
        ({"token_limit": 15}, None),
        ({"face_up": [4, 1, 4]}, None),
        ({}, lambda cards: cards[::2]),
        ({}, lambda cards: [{**card, "points": card["points"] + 3} for card in cards]),
        ({}, lambda cards: [{**cards[0], "points": 15}, *cards[1:]]),
    ],
)
def test_it_does_not_cover_what_is_far_from_the_printed_game(rules, change):
    cards = change and change(cards_of("splendor"))
    assert not covers(make_variant("splendor", 2, rules, {"cards": cards}))


@pytest.fixture
def cold_cache(tmp_path, monkeypatch):
    """Gives a function that forgets all but the files in the cache, as a new process would."""
    monkeypatch.setattr(defaults, "cache_folder", lambda: tmp_path)
    defaults._trained_for.cache_clear()
    yield defaults._trained_for.cache_clear
    defaults._trained_for.cache_clear()


def test_it_trains_once_for_an_uncovered_variant_whatever_the_cache_and_cores(
    cold_cache, tmp_path, monkeypatch, capsys
):
    variant = make_variant("splendor", 2, UNCOVERED)
    first = defaults.default_weights(variant)
    weights, (kept,) = parse_weights(first.content, "master"), tmp_path.glob("weights/*.npz")
    assert (weights.variant, weights.training["games"]) == (variant, 64)
    assert "Training master for this variant, once" in capsys.readouterr().err
    cold_cache()
    longer = make_variant("splendor", 2, UNCOVERED | {"max_turns": 999})
    assert defaults.default_weights(longer) == first and not capsys.readouterr().err
    cold_cache()
    kept.write_bytes(kept.read_bytes()[:1000])
    monkeypatch.setattr("os.cpu_count", lambda: 5)
    assert defaults.default_weights(variant) == first


def test_an_interrupted_training_carries_on_to_the_same_weights(cold_cache, tmp_path, monkeypatch):
    for name in ("_ROUNDS_PER_EPOCH", "_TASKS_PER_ROUND"):
        monkeypatch.setattr(f"splendor_sim.players.master.training.train.{name}", 1)
    monkeypatch.setenv(defaults.GAMES_VARIABLE, "192")
    variant, epoch, epochs = make_variant("splendor", 2, UNCOVERED), Trainer.epoch, []
    whole = defaults.default_weights(variant)
    next(tmp_path.glob("weights/*.npz")).unlink()
    cold_cache()

    def counted(*given):
        epochs.append(given[1].training["games"])
        if len(epochs) == 2:
            raise KeyboardInterrupt
        return epoch(*given)

    monkeypatch.setattr(Trainer, "epoch", counted)
    with pytest.raises(KeyboardInterrupt):
        defaults.default_weights(variant)
    assert defaults.default_weights(variant) == whole and epochs == [0, 64, 64, 128]


def test_its_own_training_makes_it_stronger(cold_cache, monkeypatch):
    monkeypatch.setenv(defaults.GAMES_VARIABLE, "6000")
    general, rules = playing(shipped_weights("splendor", is_general=True)), {"target_points": 2}
    assert win_rate(play("splendor", ["master", general], 400, rules=rules)) > 0.55


def test_only_weights_that_the_user_names_get_a_note(cli, tmp_path):
    def report(name, rule):
        out = tmp_path / f"run-{len(list(tmp_path.iterdir()))}"
        return cli("simulate", name, "greedy", "-n", 2, "--rule", rule, "-o", out).stdout

    printed, general = (defaults.SHIPPED / f"splendor-2{end}.npz" for end in ("", "-general"))
    for name, rule in [
        *(("master", rule) for rule in ("gold=3", "target_points=4")),
        (printed, "max_turns=90"),
        (general, "gold=3"),
    ]:
        assert "greedy" in report(name, rule) and "not trained" not in report(name, rule)
    assert "splendor-2 was not trained for gold=3" in report(printed, "gold=3")
    assert "not trained for target_points=4" in report(general, "target_points=4")


def test_a_full_buffer_still_holds_the_ends_of_some_games(monkeypatch):
    net, variant = shipped_weights("splendor"), make_variant("splendor", 2)
    whole = train.self_play(net, variant, 0, range(256))
    monkeypatch.setattr(train, "_FEATURES_PER_TASK", len(whole.features) * 2 // 3)
    thinned = train.self_play(net, variant, 0, range(256))
    first_game = [(each.samples["game"] == 0).sum() for each in (whole, thinned)]
    assert len(thinned.samples) < len(whole.samples) and first_game[0] == first_game[1]
