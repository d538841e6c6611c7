import pytest

from splendor_sim.errors import InputError
from splendor_sim.notation.names import names_of, read_board, read_counts
from splendor_sim.notation.wording import LETTERS, printed_name
from splendor_sim.variants.variant import make_variant

TOKENS = list(LETTERS)


def find(name, game="splendor", kind="cards"):
    names = names_of(make_variant(game, 2), kind)
    found = names.matching(name, "here")
    names.check_alike(found, name, "here")
    return found[0]


@pytest.mark.parametrize(
    ("game", "kind"),
    [("splendor", "cards"), ("splendor", "nobles"), ("duel", "cards"), ("duel", "royals")],
)
def test_every_printed_name_finds_its_own_component(game, kind):
    rows = make_variant(game, 2).components(kind)
    assert [find(printed_name(row), game, kind) for row in rows] == list(rows)


@pytest.mark.parametrize(
    "typed",
    [
        "RED 2 : 5 BLACK",
        "2 red: black 5",
        "ruby, 2 points: 5 onyx",
        "red 2pts costs 5x black",
        "red 2 5 black",
        "red 2 black 5",
        "red 5 black",
        "red 2 black black black black black",
        "red 2, 5 black",
        "red: 5black",
        "5 black",
        "level 2 red card (2 points; costs 5 black)",
    ],
)
def test_one_card_in_many_spellings(typed):
    assert printed_name(find(typed)) == "red 2: 5 black"


@pytest.mark.parametrize(
    ("kind", "typed", "expected"),
    [
        ("cards", 52, 52),
        ("cards", "52", 52),
        ("cards", "#52", 52),
        ("cards", "wild 2: 1 pearl and 6 emeralds", 52),
        ("cards", "joker, 2 crowns: 6 green, pearl", 50),
        ("cards", "joker: 6 green, pearl", 50),
        ("cards", "grey 6: 8 white", 66),
        ("cards", "blue again: 2 green 2 red 1 pearl", 7),
        ("royals", "3", 3),
        ("royals", "Steal", 2),
        ("royals", "2 extra turn", 0),
        ("royals", "#1", 1),
    ],
)
def test_duel_names(kind, typed, expected):
    assert find(typed, "duel", kind)["id"] == expected


@pytest.mark.parametrize(
    ("game", "kind", "typed", "message"),
    [
        ("splendor", "cards", "red 3: 5 black", 'no card is .* mean "red 2: 5 black" or'),
        ("splendor", "cards", "red 2: 5 blak", "unknown colour 'blak'; did you mean 'black'"),
        ("splendor", "cards", "rde 2: 5 black", "unknown word 'rde'; did you mean 'red'"),
        ("splendor", "cards", "red blue: 5 black", "bonus is given twice"),
        ("splendor", "cards", "2 red 5 black", "no card is"),
        ("splendor", "cards", 90, "no card has the id 90"),
        ("splendor", "cards", 1.5, "name a card as in"),
        ("splendor", "cards", "red " * 60, "longer than 200"),
        ("splendor", "nobles", "4 white, 3 blue", 'mean "4 white, 4 blue"'),
        ("duel", "cards", "2 green 2 red 1 pearl 2 black 7", "no card is"),
        ("duel", "royals", "2", "fits 3 royals"),
    ],
)
def test_unclear_names_are_refused(game, kind, typed, message):
    with pytest.raises(InputError, match=message):
        find(typed, game, kind)


@pytest.mark.parametrize(
    "typed",
    [
        "2 red, 1 gold",
        "gold 1 red 2",
        "2 rubies and a gold",
        "red red yellow",
        "red: 2; gold: 1",
        "2 Red, gold, 0 blue",
        ["2 red", "gold"],
        {"Red": 2, "gold": 1},
    ],
)
def test_counts_in_many_spellings(typed):
    assert read_counts(typed, TOKENS, "") == {"red": 2, "gold": 1}


@pytest.mark.parametrize(
    "typed", ["red 2 blue", "2 red 3", "2 3 red", "-1 red", "1.5 red", "2b", 3, {"red": -1}, [1, 2]]
)
def test_counts_that_could_be_misread_are_refused(typed):
    with pytest.raises(InputError, match=r"^here"):
        read_counts(typed, TOKENS, "here")


@pytest.mark.parametrize(
    "typed", [["B$", ".K"], "b y\n- k\n", ["blue gold", ". onyx"], [["U", "*"], ["_", "black"]]]
)
def test_boards_in_many_spellings(typed):
    assert read_board(typed, 2, TOKENS, "") == (("blue", "gold"), (None, "black"))
