"""`balance` finds planted cards, mends them, and says the same however it is run."""

import csv
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import splendor_sim
from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.language.model import WeightsFile
from splendor_sim.players.master.kind import weights_of
from splendor_sim.players.master.training.train import ready_to_train
from splendor_sim.studies.balance.judge import unprejudiced
from splendor_sim.studies.balance.peers import Yardstick, groups_of
from splendor_sim.studies.balance.trials import Worth
from splendor_sim.studies.bans import Component
from splendor_sim.studies.field import Opponents
from splendor_sim.studies.options import judge_of
from splendor_sim.variants.variant import make_variant
from tests.browser import browser, visit  # noqa: F401

NO_COST = dict.fromkeys(("white", "blue", "green", "red", "black"), 0)
NAME = '=Crown <b>"Jewel"</b> é'
BROKEN = {"id": 120, "name": NAME, "level": 3, "bonus": "red", "points": 5, **NO_COST, "blue": 3}
USELESS = BROKEN | {"id": 121, "name": "Ruin", "points": 3} | dict.fromkeys(NO_COST, 5)
QUICK = {"judge": "master", "num_games": 8, "jobs": 1}


def printed(kind="cards", game="splendor"):
    return [dict(row) for row in make_variant(game, 2).own_set(kind)]


def saved(rows, name="new.csv"):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return name


def verdicts(rows):
    return {row["id"]: row["verdict"] for row in rows if row["verdict"] != "fair"}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    fixed = tmp_path_factory.mktemp("balance") / "fixed.csv"
    options = QUICK | {"num_games": 1000}
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(fixed.parent)
        return splendor_sim.balance(
            cards=["printed", [BROKEN, USELESS]], fixed=fixed, **options
        ), fixed


def test_planted_cards_are_found_and_no_printed_one_is_accused(planted):
    found, _ = planted
    assert verdicts(found.cards) == {120: "strong", 121: "weak"}
    assert [row["id"] for row in found.cards] == [*range(70, 90), 120, 121]
    *peers, broken, useless = found.cards
    assert broken["low"] > broken["peers_high"] == max(row["effect"] for row in peers)
    assert broken["bought"] > 0.9 and broken["turn"] < 10 and useless["bought"] < 0.01
    assert np.median([row["games"] for row in peers]) < 500
    assert found.findings == [
        "Red has more than its share of level 3 cards: it has 6, and the other colours average 4.",
        f"{NAME} beats card 82, card 84 and Ruin in every way.",
        f"Ruin is beaten in every way by card 82 and {NAME}.",
    ]


def test_the_fixed_deck_has_the_suggestions_and_is_in_line(planted):
    found, fixed = planted
    *_, broken, useless = found.cards
    assert broken["suggestion"].get("blue", 4) > 3 and broken["suggestion"].get("points", 4) < 5
    assert useless["suggestion"] and broken["recheck"]["high"] < broken["low"]
    *deck, first, second = make_variant("splendor", 2, {}, {"cards": fixed}).own_set("cards")
    assert [dict(row) for row in deck] == [row | {"name": ""} for row in printed()]
    assert first.items() >= (BROKEN | broken["suggestion"]).items()
    assert second.items() >= (USELESS | useless["suggestion"]).items()
    assert fixed.read_bytes().startswith(b"\xef\xbb\xbfid,name,level,")
    assert "\"'=Crown" in fixed.read_text(encoding="utf-8")
    again = splendor_sim.balance(cards=fixed, seed=1, **QUICK | {"num_games": 600})
    assert not {"strong", "weak"} & set(verdicts(again.cards).values())


@pytest.mark.parametrize("width", [390, 1280])
def test_the_page_opens_with_the_verdict_and_marks_the_new_cards(planted, visit, width):  # noqa: F811
    page = visit(planted[0].report(format="html"), (width, 700))
    answer = page.locator(".answer").first
    assert answer.text_content().startswith("Of 2 new cards, 1 is too strong and 1 is too weak.")
    assert answer.bounding_box()["y"] < 500
    assert page.locator(".panel.strong h3").text_content().startswith(NAME)
    assert page.locator(".panel.weak .advice .card").count() == 1
    assert page.locator(".panel.strong .scale .peer").count() == 20
    assert page.locator(".gallery .card").count() == 22
    marked = page.locator(".gallery .new .card").evaluate_all("all => all.map((x) => x.dataset.id)")
    assert sorted(marked) == ["120", "121"]
    hidden = "all => all.map((each) => each.scrollWidth - each.clientWidth)"
    assert set(page.locator("html, .scroll").evaluate_all(hidden)) == {0}


def test_a_broken_royal_of_duel_is_found():
    royals = printed("royals", "duel")
    royals[3]["points"] = 14
    found = splendor_sim.balance(
        game="duel", royals=royals, fixed="f.csv", **QUICK | {"num_games": 200}
    )
    assert verdicts(found.others) == {3: "strong"} and found.cards == []
    assert Path("f.csv").read_text(encoding="utf-8").startswith("id,points,ability\n")
    assert {"games won by crowns", "royals taken in a game"} < {
        row["measure"] for row in found.game
    }


def test_whole_games_are_those_that_simulate_plays():
    rules = {"starting_points": [0, 5]}
    found = splendor_sim.balance(rules=rules, only="noble:3", **QUICK | {"num_games": 400})
    rows = {row["measure"]: row for row in found.game}
    for key, options in (("value", {"rules": rules}), ("printed", {})):
        games = splendor_sim.simulate(["master"] * 2, 200, jobs=1, **options).results.collect()
        first = games.filter(seat=0)
        assert rows["turns for each player"][key] == pytest.approx(first["turns"].mean())
        assert rows["wins of the first seat"][key] == pytest.approx(first["win_share"].mean())
    assert rows["wins of the second seat"]["changed"]
    assert [(row["kind"], row["id"]) for row in found.others] == [("nobles", 3)]


def test_what_is_new_does_not_depend_on_ids_and_copies_are_measured_once():
    deck = [row | {"id": 500 - row["id"]} for row in printed()]
    new = [deck[-1] | {"id": 600, "name": "Twin", "copies": 1}, USELESS | {"copies": 2}]
    found = splendor_sim.balance(cards=[deck, new], **QUICK)
    first, second, twin = (row for row in found.cards if row["new"])
    assert (first["name"], first["effect"]) == (second["name"], second["effect"])
    assert (
        twin["verdict"] == "fair" and "Twin is the same as the printed card 89." in found.findings
    )


def test_some_faults_need_no_games():
    deck = [row for row in printed() if (row["level"], row["bonus"]) != (1, "green")]
    new = [BROKEN | {"name": "Sun", "points": 15}, USELESS | {"green": 20}]
    findings = splendor_sim.balance(cards=[deck, new], **QUICK).findings
    assert "Green is short of level 1 cards: it has 0, and the other colours average 8." in findings
    assert "Sun has enough points to end the game by itself." in findings
    assert "Ruin asks for more than any player could ever have." in findings


def test_with_nothing_new_every_component_is_set_against_its_own_peers():
    found = splendor_sim.balance(players=3, **QUICK | {"num_games": 3})
    assert (len(found.cards), len(found.others)) == (90, 10)
    assert set(verdicts([*found.cards, *found.others]).values()) == {"unclear"}
    assert all(row["printed"] == row["value"] for row in found.game)


def test_a_recheck_reuses_the_judge_of_an_earlier_draft(cli):
    line = ("balance", "--cards", "printed", "--cards", "new.csv", "--seed", 2, "-j", 1)
    line += ("--rule", "max_turns=77", "--format", "json")
    saved([BROKEN, USELESS])
    first = cli(*line, "-n", 16).json()
    saved([BROKEN | {"blue": 7}, USELESS | {"points": 4}])
    again = cli(*line, "-n", 4, "--only", "ruin").json()
    assert again["training_games"] == first["training_games"] > 0
    assert [(row["id"], row["name"]) for row in again["cards"]] == [(121, "Ruin")]


def test_an_interruption_and_more_jobs_change_nothing(cli, monkeypatch):
    line = ("balance", "--cards", "printed", "--cards", saved([USELESS]), "--judge", "master")
    line += ("-n", 32, "--format", "json")
    undisturbed = cli(*line, "-j", 2).json()
    log, calls = Opponents.log, []

    def counted(*arguments):
        calls.append(arguments)
        if len(calls) == 20:
            raise KeyboardInterrupt
        return log(*arguments)

    monkeypatch.setattr(Opponents, "log", counted)
    assert cli(*line, "-j", 1).exit_code == 130
    before = len(calls)
    assert cli(*line, "-j", 1).json() == undisturbed
    first_deals = calls[0][-1]
    assert not any(
        each[0] == calls[0][0] and each[-1][0] == first_deals[0] for each in calls[before:]
    )
    assert list(Path("runs").iterdir()) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--only", "999"], "there is no card 999"),
        (["--only", "Riun"], "Ruin"),
        (["--fixed", "fixed.xlsx"], "end the name in .csv"),
        (["--fixed", "new.csv", "--force"], "would damage an input"),
        (["--fixed", "old.csv"], "add --force"),
        (["--fixed", "a.csv", "-o", "a.csv"], "cannot hold both"),
        (["--judge", "greedy"], "cannot judge"),
    ],
)
def test_bad_input_is_refused_before_any_game(cli, options, message):
    Path("old.csv").write_text("mine", encoding="utf-8")
    exit_code, _, stderr = cli(
        "balance", "--cards", "printed", "--cards", saved([USELESS]), *options
    )
    assert exit_code == 2 and message in stderr and "Playing" not in stderr
    assert sorted(path.name for path in Path().iterdir()) == ["new.csv", "old.csv"]


@pytest.mark.parametrize("is_printed", [True, False])
def test_luck_seldom_puts_a_peer_out_of_line_and_does_not_hide_an_outlier(is_printed):
    generator, error = np.random.default_rng(0), 0.005

    def measured(effect):
        value = generator.normal(effect, error)
        return Worth(
            Estimate(value, value - 3 * error, value + 3 * error), Estimate(0.5, 0.4, 0.6), 9, 1
        )

    def judged(effect):
        peers = Yardstick([measured(each) for each in np.linspace(0.01, 0.06, 20)], is_printed)
        return peers.verdict(measured(effect), False)

    assert {judged(effect) for effect in (0.01, 0.06) for _ in range(200)} <= {"fair", "unclear"}
    assert [judged(effect) for effect in (-0.09, 0.03, 0.16)] == ["weak", "fair", "strong"]


def test_a_suggestion_must_end_near_the_price_of_a_printed_peer():
    tiara = {"level": 1, "bonus": "red", "points": 1, "crowns": 3, "ability": "extra_turn"}
    tiara |= {"white": 3, "blue": 3, "green": 0, "red": 0, "black": 0, "pearl": 0}
    variant = make_variant("duel", 2, {}, {"cards": ["printed", [tiara]]})
    card = variant.components("cards")[-1]
    [group] = groups_of(variant, [Component("cards", card["id"])])
    assert group.is_cheap(card, variant)
    assert not group.is_cheap({**card, "white": 5, "blue": 5}, variant)


def test_the_judge_does_not_take_an_edited_card_for_the_old_one():
    draft, later = (
        make_variant("splendor", 2, {}, {"cards": ["printed", [card, USELESS]]})
        for card in (BROKEN, BROKEN | {"blue": 7})
    )
    master = judge_of(None, "splendor")
    weights = ready_to_train(weights_of(master, draft), draft)
    judge = replace(master, weights=WeightsFile.of(weights.to_bytes()))
    known = weights_of(unprejudiced(judge, later), later).variant.components("cards")
    assert [card["id"] for card in known] == [*range(90), 121]
    assert unprejudiced(judge, draft) is judge
