"""The experiments that come with the project."""

import re
import tomllib
from pathlib import Path

from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.variant import make_variant

ROOT = Path(__file__).parents[2]
EXPERIMENTS = ROOT / "experiments"


def test_quick_mode_answers_every_question(cli, monkeypatch):
    # Drawing eighty charts takes as long as all the rest, and test_index.py draws real ones.
    monkeypatch.setattr("splendor_sim.rendering.drawing.to_svg", lambda chart: "<svg/>")
    arguments = ("--quick", "-j", "1", "--format", "markdown", "-o", "out/README.md")
    status, _, error = cli("run", EXPERIMENTS, *arguments)
    assert status == 0, error
    index = Path("out/README.md").read_text(encoding="utf-8")
    assert "Quick mode" in index
    assert len(index.split()) < 2000
    assert 3 <= index.count(".svg)") <= 6
    for file in EXPERIMENTS.glob("*.toml"):
        page = Path("out", f"{file.stem}.md").read_text(encoding="utf-8")
        assert f"({file.stem}.md)" in index
        for study in tomllib.loads(file.read_text(encoding="utf-8"))["study"]:
            assert f"--study {study['name']}\n" in page
            if study.get("index", True):
                assert re.search(rf"### {re.escape(study['question'])}\n\n\*\*.*\d", index)
                asks_yes_or_no = re.match(r"(Is|Are|Does|Can|Should) ", study["question"])
                assert not asks_yes_or_no or re.match(r"Yes|No|Neither", study["answer"])
        charts = re.findall(r"\]\((.*\.svg)\)", page)
        assert charts
        assert all(Path("out", name).is_file() for name in charts)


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
