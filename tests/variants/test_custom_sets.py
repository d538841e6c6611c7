"""Sets that are joined, named or copied, and columns that cannot be played."""

import json
import shlex
from dataclasses import replace
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim import InputError
from splendor_sim.runs.folder import open_run
from splendor_sim.variants import ComponentOptions
from splendor_sim.variants.catalogue import Attribute, catalogue_of, component_kinds
from splendor_sim.variants.components import export_components
from splendor_sim.variants.splendor import catalogue
from splendor_sim.variants.variant import Variant, make_variant

COSTS = "white,blue,green,red,black"
NEW = f"Name,level,bonus,points,{COSTS},copies\nSpire,1,red,2,1,0,0,0,0,2\n,3,blue,5,0,0,0,0,6,\n"
PRINTED = make_variant("splendor", 2)
NOBLE = {"points": 4, "white": 5, "blue": 0, "green": 0, "red": 0, "black": 0}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("new.csv", NEW)


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def load(source, kind="cards", game="splendor"):
    return make_variant(game, 2, None, {kind: source}).components(kind)


def with_column(heading, usual, eighth, kind="cards", game="splendor"):
    """The printed set with one more column, whose cell in row 9 differs."""
    header, *rows = export_components(kind, game=game).splitlines()
    rows = [f"{row},{eighth if n == 7 else usual}" for n, row in enumerate(rows)]
    return write("deck.csv", "\n".join([f"{header},{heading}", *rows]))


@pytest.mark.parametrize(
    ("heading", "usual", "cell"),
    [
        ("crowns", "", "1"),
        ("Pearl cost", "0", "1"),
        ("purple", "0", "2"),
        ("costYellow", "", "2"),
        ("Amethysts", "0", "2"),
        ("cost.mana", "0", "2"),
        ("count", "1", "2"),
    ],
)
def test_a_column_that_cannot_be_played_is_refused_unless_it_says_nothing(heading, usual, cell):
    with pytest.raises(InputError, match=rf"deck\.csv: .*'{heading}' \(row 9 has '{cell}'\)"):
        load(with_column(heading, usual, cell))
    assert load(with_column(heading, usual, usual)) == PRINTED.components("cards")


@pytest.mark.parametrize(
    ("heading", "cell"), [("Total cost", "7"), ("power", "2.5"), ("artist", "Al"), ("rose", "red")]
)
def test_other_unknown_columns_get_a_note(capsys, heading, cell):
    assert load(with_column(heading, cell, cell)) == PRINTED.components("cards")
    assert f"not used: '{heading}'" in capsys.readouterr().err


def test_nobles_and_duel_cards_are_held_to_the_same():
    with pytest.raises(InputError, match="nobles cannot be played with 'ability'"):
        load(with_column("ability", "", "steal", "nobles"), "nobles")
    with pytest.raises(InputError, match="cards cannot be played with 'purple'"):
        load(with_column("purple", "", "1", game="duel"), game="duel")


def test_joined_rows_and_further_copies_are_numbered_on():
    cards = load(["printed", "new.csv", Path("new.csv")])
    assert [card["id"] for card in cards] == [*range(90), *range(120, 126)]
    assert [card["name"] for card in cards[89:]] == ["", "Spire", "Spire", "", "Spire", "Spire", ""]
    nobles = load(["printed", NOBLE, [NOBLE | {"id": 13, "copies": 2}]], "nobles")
    assert [noble["id"] for noble in nobles] == [*range(10), 12, 13, 14]
    alone = load([NOBLE | {"copies": 2}, NOBLE | {"copies": 0}, NOBLE], "nobles")
    assert [noble["id"] for noble in alone] == [0, 1, 12]
    assert make_variant("splendor", 2, None, {"cards": "printed"}) == PRINTED


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (["printed", "printed"], "id 0 is already used in the printed nobles"),
        (["printed", NOBLE | {"id": 3}], "row 1: id 3 is already used in the printed nobles"),
        (["printed", NOBLE | {"copies": 54}], "more than 63 nobles"),
        (["printed", NOBLE | {"copies": 52}], "no id left from 12 to 62"),
        ([NOBLE | {"copies": "many"}], "row 1: copies must be a whole number"),
        ([NOBLE | {"copies": 0}], "every row has 0 copies"),
    ],
)
def test_what_cannot_be_joined(source, message):
    with pytest.raises(InputError, match=message):
        load(source, "nobles")


def test_stored_settings_never_open_a_file():
    for cards in (["printed", "new.csv"], "new.csv"):
        with pytest.raises(InputError, match="lists of rows"):
            Variant.from_json({"game": "splendor", "players": 2, "components": {"cards": cards}})


def test_a_run_keeps_its_joined_and_named_cards(cli):
    joined = ["--cards", "printed", "--cards", "new.csv"]
    said = cli("simulate", "greedy", "greedy", *joined, "-n", 20, "-o", "run", "-j", 1)
    assert "custom cards" in said.stdout
    assert cli("report", "run", "--format", "json").json()["custom"] == ["cards"]
    advice = cli("advise", "run", "--number", 0, "--move", 3, "--assume", "greedy", "-n", 1000)
    assert "custom cards" in advice.stdout
    assert shlex.join(joined) in open_run(Path("run")).command
    Path("new.csv").unlink()
    assert cli("replay", "run", "0-19", "-o", "games.jsonl").exit_code == 0
    for source in ("run", "games.jsonl"):
        assert "Spire, the level 1 red card" in cli("replay", source, "0-19").stdout


def test_names_do_not_change_which_run_it_is():
    def play(name, games):
        cards = with_column("name", "", name)
        return splendor_sim.simulate(["greedy", "greedy"], games, cards=cards, jobs=1).path

    plain = splendor_sim.simulate(["greedy", "greedy"], 2, jobs=1).path
    assert play("Old", 4) == play("New", 6) == plain
    [record] = splendor_sim.records(plain, 0)
    assert record["components"]["cards"][7]["name"] == "New"


def test_a_name_is_the_same_however_its_accents_are_stored():
    cards = with_column("name", "", "Cafe\u0301")
    assert (
        make_variant("splendor", 2, {}, {"cards": cards}).components("cards")[7]["name"] == "Café"
    )


def test_an_experiment_joins_files():
    study = 'strategy = "greedy"\ncards = ["printed", "new.csv"]\ngames = 2'
    splendor_sim.run_experiment([write("e.toml", f"[[study]]\n{study}")], jobs=1)
    [manifest] = Path().rglob("manifest.json")
    assert len(json.loads(manifest.read_text("utf-8"))["components"]["cards"]) == 93


def test_a_column_with_a_default_is_stored_only_when_it_is_used(monkeypatch):
    before = make_variant("splendor", 2, None, {"nobles": [NOBLE]}).to_json()
    kinds = catalogue_of("splendor").kinds
    column = Attribute("sworn_to", words=("none", "old_king"), default="none")
    kinds["nobles"] = replace(kinds["nobles"], columns=(*kinds["nobles"].columns, column))
    changed = replace(catalogue.CATALOGUE, components=tuple(kinds.values()))
    monkeypatch.setattr(catalogue, "CATALOGUE", changed)
    after = make_variant("splendor", 2, None, {"nobles": [NOBLE]})
    assert (after.to_json(), after.components("nobles")[0]["sworn_to"]) == (before, "none")
    used = make_variant("splendor", 2, None, {"nobles": [NOBLE | {"Sworn to": "Old King"}]})
    assert used.to_json()["components"]["nobles"][0]["sworn_to"] == "old_king"


def test_type_checkers_know_every_kind():
    assert set(ComponentOptions.__annotations__) == set(component_kinds())
