"""The experiments that come with the project."""

import re
import tomllib
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.variant import make_variant

ROOT = Path(__file__).parents[3]
EXPERIMENTS, VARIANTS = ROOT / "experiments", ROOT / "strategies" / "experiments"


def test_quick_mode_answers_every_question(cli):
    arguments = ("--quick", "-j", "1", "--format", "markdown", "-o", "out/README.md")
    status, _, error = cli("run", EXPERIMENTS, *arguments)
    assert status == 0, error
    index = Path("out/README.md").read_text(encoding="utf-8")
    assert "Quick mode" in index
    for file in EXPERIMENTS.glob("*.toml"):
        page = Path("out", f"{file.stem}.md").read_text(encoding="utf-8")
        assert f"({file.stem}.md)" in index
        for study in tomllib.loads(file.read_text(encoding="utf-8"))["study"]:
            assert re.search(rf"### {re.escape(study['question'])}\n\n.*\d", index)
            assert f"--study {study['name']}\n" in page
        charts = re.findall(r"\]\((.*\.svg)\)", page)
        assert charts
        assert all(Path("out", name).is_file() for name in charts)


@pytest.mark.parametrize(
    ("game", "level", "spec"),
    [
        *(
            (game, level, f"{level}.toml")
            for game in ("splendor", "duel")
            for level in ("expert", "greedy")
        ),
        ("splendor", "greedy", "needs-greedy.toml:demand_weight=0,aim_weight=0"),
    ],
)
def test_a_variant_with_no_habit_plays_as_its_base(game, level, spec):
    games = [
        splendor_sim.simulate([f"a={each}", level], 400, game=game, jobs=1).results.collect()
        for each in (VARIANTS / game / spec, level)
    ]
    assert games[0].equals(games[1])


@pytest.mark.parametrize("level", ["expert", "greedy"])
@pytest.mark.parametrize(
    ("game", "habit", "measure", "sign"),
    [
        ("splendor", "reserving = 0", "reserves", -1),
        ("splendor", "claiming = 1", "reserves", 1),
        ("splendor", "noble_weight = 0", "nobles", -1),
        ("splendor", "nobles_chased = 2", "nobles", 1),
        ("splendor", "switch_turn = 20\nwithout.parameters.switch_turn = 5", "cards_level_1", 1),
        ("duel", "crown_weight = 60", "crowns", 1),
        ("duel", "colour_weight = 10", "won_by_colour", 1),
        ("duel", "opening = 1", "reserves", 1),
    ],
)
def test_a_habit_shows_in_the_games(study, level, game, habit, measure, sign):
    [row] = study(
        f"game = '{game}'\nstrategy = 'a={VARIANTS / game / level}.toml'\nagainst = '{level}'\n"
        f"games = 2000\nwith.parameters.{habit}\nmeasure = '{measure}'"
    )["rows"]
    assert row["significant"]
    assert row["value"] * sign > 0


def rows(game, kind, file=None):
    source = file and EXPERIMENTS / "components" / file
    return [dict(row) for row in make_variant(game, 2, None, {kind: source}).components(kind)]


def test_the_altered_components_are_what_the_experiments_say():
    def less_a_gem(card):
        dearest = max(COLOURS, key=card.get)
        return card | {dearest: card[dearest] - card["pearl"]}

    cards = rows("duel", "cards")
    assert rows("duel", "cards", "duel-no-pearls.csv") == [card | {"pearl": 0} for card in cards]
    assert rows("duel", "cards", "duel-fewer-gems.csv") == list(map(less_a_gem, cards))
    assert rows("duel", "royals", "royals-worthless.csv") == [
        royal | {"points": 0, "ability": "none"} for royal in rows("duel", "royals")
    ]
    assert rows("splendor", "nobles", "nobles-worthless.csv") == [
        noble | {"points": 0} for noble in rows("splendor", "nobles")
    ]


def test_the_manual_s_examples_run(cli):
    manual = (ROOT / "docs" / "experiments.md").read_text(encoding="utf-8")
    Path("my-deck.csv").write_bytes((EXPERIMENTS / "components/duel-no-pearls.csv").read_bytes())
    examples = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert examples
    for example in examples:
        Path("e.toml").write_text(example, encoding="utf-8")
        found = cli("run", "e.toml", "--quick", "-j", "1", "--format", "json").json()
        assert len(found["experiments"][0]["studies"]) == example.count("[[study]]")
