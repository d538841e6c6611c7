from pathlib import Path

import pytest

from splendor_sim.notation import notation_of
from splendor_sim.notation.position_files import read_position
from splendor_sim.notation.turns import Turn

EXAMPLES = Path(__file__).parents[2] / "examples" / "positions"


def words(game, turn):
    position = read_position(EXAMPLES / f"{game}.toml")
    turn = Turn.from_json(position.variant, {"seat": 0, **turn})
    return notation_of(position.variant).move_text(turn, position)


@pytest.mark.parametrize(
    ("turn", "text"),
    [
        (
            {"action": "take", "tokens": {"red": 1, "white": 1}, "returned": {"gold": 1}},
            "Take 1 white and 1 red; put back 1 gold",
        ),
        (
            {"action": "reserve", "blind": True, "level": 2},
            "Reserve the top card of deck 2, with 1 gold",
        ),
        (
            {"action": "buy", "card": 0, "paid": {"red": 1, "gold": 1}, "noble": 0},
            "Buy the level 1 white card (costs 2 red, 1 black), paying 1 red and 1 gold; "
            "receive the noble (4 white, 4 blue)",
        ),
        ({"action": "pass", "noble": None, "card": None}, "Pass, with no legal move"),
    ],
)
def test_splendor_moves(turn, text):
    assert words("splendor", turn) == text


@pytest.mark.parametrize(
    ("turn", "text"),
    [
        (
            {"privileges": [[2, 3]], "replenished": True},
            "Spend 1 privilege on pearl (d3); replenish the board",
        ),
        (
            {"replenished": ["red", "red", "blue"], "action": "take", "cells": [[3, 1], [3, 2]]},
            "Replenish the board; take red (b4) and red (c4)",
        ),
        (
            {
                "privileges": [[3, 3]],
                "replenished": ["red", "red", "blue"],
                "action": "take",
                "cells": [[3, 1], [3, 2], [3, 3]],
            },
            "Spend 1 privilege on green (d4); replenish the board; take red (b4), red (c4) and "
            "red (d4), which earns the opponent a privilege",
        ),
        (
            {"action": "reserve", "card": 66, "cells": [[4, 0]]},
            "Reserve the level 3 colourless card (6 points; costs 8 white), with gold (a5)",
        ),
        (
            {"action": "buy", "card": 64, "joker": "red", "royal": 2, "stolen": "pearl"},
            "Buy the level 3 joker (3 crowns; costs 8 black), for free; make it red; "
            "choose the royal (2 points, steal token); steal 1 pearl",
        ),
    ],
)
def test_duel_moves(turn, text):
    assert words("duel", turn) == text
