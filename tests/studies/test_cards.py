from collections import Counter

import numpy as np
import pytest

import splendor_sim
from splendor_sim.analysis.stats.intervals import Estimate, holm
from splendor_sim.engine.seats import Ban
from splendor_sim.variants.variant import make_variant
from tests.studies.files import PYTHON, saved

GAMES = 400
PRIZES = {"splendor": "noble", "duel": "royal"}


@pytest.fixture(scope="module", params=PRIZES)
def found(request):
    return splendor_sim.card_values(
        "greedy", against="twin=greedy", game=request.param, num_games=GAMES, seed=3
    )


def printed(kind, game="splendor"):
    return [dict(row) for row in make_variant(game, 2).components(kind)]


def test_every_component_has_a_row_that_names_it(found):
    data, game = found.document().data, found.field.variant.game
    for kind in ("cards", f"{PRIZES[game]}s"):
        assert [row["id"] for row in data[kind]] == [row["id"] for row in printed(kind, game)]
        assert all(row["low"] < row["effect"] < row["high"] for row in data[kind])
    names = {"splendor": "white: 2 red, 1 black", "duel": "white: 1 blue, 1 green, 1 red, 1 black"}
    assert data["cards"][0]["text"] == names[game]
    assert (data["games_each"], data["baseline"]["rate"]) == (GAMES, pytest.approx(0.5, abs=0.01))
    assert np.mean([row["effect"] for row in data["cards"]]) > 0.003


def test_purchases_and_set_ups_are_those_of_the_recorded_games(found, tmp_path):
    game = found.field.variant.game
    run = splendor_sim.simulate(["greedy", "twin=greedy"], GAMES, game=game, seed=3, out=tmp_path)
    turns, shown = {"card": {}, "prize": {}}, {"card": Counter(), "prize": Counter()}
    for record in splendor_sim.records(run.path, f"0-{GAMES - 1}"):
        seat, setup = record["strategies"].index("greedy"), record["setup"]
        shown["card"].update(card for level in setup["market"] for card in level)
        shown["prize"].update(setup.get("nobles", ()))
        own = [turn for turn in record["turns"] if turn["seat"] == seat]
        for number, turn in enumerate(own, 1):
            if turn["action"] == "buy":
                turns["card"].setdefault(turn["card"], []).append(number)
            if turn.get(PRIZES[game]) is not None:
                turns["prize"].setdefault(turn[PRIZES[game]], []).append(number)
    assert (len(found.cards), len(found.prizes)) == {"splendor": (90, 10), "duel": (67, 4)}[game]
    for kind, worths in (("card", found.cards), ("prize", found.prizes)):
        for worth in worths:
            number = worth.component["id"]
            when = turns[kind].get(number, [])
            assert worth.taken.value == len(when) / GAMES
            assert worth.turn == (pytest.approx(np.mean(when)) if when else None)
            assert (2 * worth.face_up.deals if worth.face_up else 0) == shown[kind][number]


def test_groups_are_the_means_of_their_cards(found):
    for key, groups in (("bonus", found.colours), ("level", found.levels)):
        assert set(groups) == {worth.component[key] for worth in found.cards}
        for name, group in groups.items():
            members = [w.effect.estimate.value for w in found.cards if w.component[key] == name]
            assert group.estimate.value == pytest.approx(np.mean(members))


def test_one_correction_covers_every_claim(found):
    worths = [*found.cards, *found.prizes]
    effects = [each for worth in worths for each in (worth.effect, worth.face_up) if each]
    effects += [*found.colours.values(), *found.levels.values()]
    assert found.claims == len(effects)
    assert [each.p_holm for each in effects] == holm([each.estimate.p_value() for each in effects])


def test_an_intervention_that_changes_nothing_measures_exactly_zero(tmp_path):
    cards, nobles = printed("cards"), printed("nobles")
    cards[5] |= dict.fromkeys(("white", "blue", "green", "red", "black"), 15) | {"id": 500}
    nobles[9] |= {"points": 0}
    shuns = saved(
        tmp_path,
        'extends = "greedy"\n[[rule]]\nname = "reserve"\nwhen = "false"\n'
        '[[rule]]\nname = "collect"\nwhen = "cost < 20"\n',
    )
    found = splendor_sim.card_values(shuns, cards=cards, nobles=nobles, num_games=GAMES)
    card, noble = found.cards[-1], found.prizes[9]
    assert (card.component["id"], card.taken.value, card.turn) == (500, 0, None)
    assert noble.taken.value > 0.05
    for effect in (card.effect, card.face_up, noble.effect, noble.face_up):
        value, low, high = effect.estimate
        assert value == 0 and low < 0 < high and effect.p_holm == 1
    assert found.prizes[8].effect.estimate.value > 0


def test_a_card_that_decides_games_is_found_with_its_true_worth():
    cards = printed("cards")
    cards[0] |= {"points": 15, "red": 0, "black": 0}
    found = splendor_sim.card_values("greedy", cards=cards, num_games=2000)
    best = found.cards[0]
    # Face up, it wins for whoever starts. Forbidden it, a player loses from both seats.
    assert best.face_up.estimate.value == 0.5
    assert best.effect.p_holm < 1e-6 and best.effect.estimate.value > 0.2
    assert "The highest is that of card 0 (white 15: free)" in " ".join(found.report().split())


def test_jobs_and_pieces_do_not_change_the_result(cli, monkeypatch):
    command = ("cards", "greedy", "--players", 3, "--against", "random", "-n", 60)
    whole = cli(*command, "--format", "json", "-j", 1).json()
    monkeypatch.setattr("splendor_sim.studies.field.Field.deals_per_task", lambda *_: 7)
    assert cli(*command, "--format", "json", "-j", 3).json() == whole
    assert Estimate(*whole["baseline"].values()).low > 0.7


def test_a_python_strategy_on_one_deal(cli, tmp_path):
    mine = saved(tmp_path, PYTHON, "mine.py")
    finished = cli("cards", mine, "-n", 1, "-j", 1, "--rule", "target_points=1", "--format", "csv")
    assert finished.stdout.startswith("id,text,level,bonus,points,effect,low,high,")
    assert len(finished.stdout.splitlines()) == 91


def test_markdown_has_its_charts_beside_it(cli, tmp_path):
    few = tmp_path / "cards.csv"
    rows = printed("cards")[::5]
    lines = [",".join(rows[0]), *(",".join(map(str, row.values())) for row in rows)]
    few.write_text("\n".join(lines), encoding="utf-8")
    out = tmp_path / "worth.md"
    cli("cards", "greedy", "-n", 20, "--cards", few, "--format", "markdown", "-o", out)
    charts = sorted(path.name for path in tmp_path.glob("*.svg"))
    assert len(charts) == 6 and all(name in out.read_text(encoding="utf-8") for name in charts)


def test_only_gives_the_figures_of_a_whole_study_and_of_replaying_every_deal(found):
    game, prize = found.field.variant.game, found.prizes[1]
    options = {"against": "twin=greedy", "game": game, "num_games": GAMES, "seed": 3}
    some = splendor_sim.card_values("greedy", only=["40,7", f"{PRIZES[game]}:1"], **options)
    assert [each.effect.estimate for each in (*some.cards, *some.prizes)] == [
        each.effect.estimate for each in (found.cards[7], found.cards[40], prize)
    ]
    field, deals = found.field, range(found.deals)
    for worth, ban in ((found.cards[40], Ban(card=40)), (prize, Ban(prize=1))):
        losses = field.scores(found.strategy, deals) - field.scores(found.strategy, deals, ban)
        assert worth.effect.estimate.value == pytest.approx(losses.mean() / field.whole)
    assert "about the habits of the rule list greedy" in some.document().notes[0]


def test_master_is_the_default_and_names_are_kept(cli, tmp_path):
    new = saved(
        tmp_path,
        "name,level,bonus,points,white,blue,green,red,black\nGem,1,red,1,0,4,0,0,0",
        "n.csv",
    )
    line = ("cards", "--cards", "printed", "--cards", new, "--only", "gem", "-n", 20)
    data = cli(*line, "--format", "json").json()
    assert (data["strategy"], data["nobles"], data["levels"]) == ("master", [], [])
    assert [(row["id"], row["name"]) for row in data["cards"]] == [(120, "Gem")]


def test_the_components_of_modules_are_measured_as_by_replaying_every_deal():
    rules = {"modules": ["cities", "trading_posts", "orient", "strongholds"]}
    only = [1, 45, 105, "city:5", "post:0"]
    found = splendor_sim.card_values("greedy", rules=rules, only=only, num_games=GAMES)
    bans = [Ban(card=1), Ban(card=45), Ban(card=105), Ban(city=5), Ban(post=0)]
    field, deals = found.field, range(found.deals)
    for worth, ban in zip([*found.cards, *found.prizes], bans, strict=True):
        losses = field.scores(found.strategy, deals) - field.scores(found.strategy, deals, ban)
        assert losses.any() and worth.taken.value > 0
        assert worth.effect.estimate.value == pytest.approx(losses.mean() / field.whole)
    data = found.document().data
    assert data["cities"][0]["face_up"] is not None and data["posts"][0]["face_up"] is None
