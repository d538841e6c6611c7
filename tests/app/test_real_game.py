"""A real game, followed by entering its moves and draws, and mended."""

import random
from collections import Counter
from pathlib import Path

import pytest

import splendor_sim
from splendor_sim import InputError
from splendor_sim.app.pages import game_data
from splendor_sim.app.real_game import CardDrawn, RealGame
from splendor_sim.app.starts import layout_of, record_of_layout
from splendor_sim.notation.checking import positions_of
from splendor_sim.notation.names import names_of
from splendor_sim.notation.position import cards_by_id
from tests.expanded import ALL_MODULES, burying
from tests.recorded import recorded

EXAMPLE = Path(__file__).parents[2] / "examples/records/splendor.txt"


def example():
    """Bob's first blind card has come to light, and his second has not."""
    return next(splendor_sim.records(EXAMPLE))


def cells(game):
    return [cell for row in game.position().board for cell in row]


def enter_at_random(game, chance):
    """Answers the question that is due, or makes a choice. Gives any card that it named."""
    if isinstance(asked := game.question, CardDrawn):
        try:
            game.name_draw(card := chance.choice(game.unseen(asked.deck)))
        except InputError as refusal:
            assert "known to lie elsewhere" in str(refusal)
            return []
        return [card]
    if asked:
        tokens = list(Counter(asked.bag).elements())
        chance.shuffle(tokens)
        empty = [cell for cell in game.notation.ruleset.spiral if not cells(game)[cell]]
        game.name_tokens(tokens)
        assert [cells(game)[cell] for cell in empty[: len(tokens)]] == tokens
    else:
        kind = chance.choice(sorted({choice.kind for choice in game.choices()}))
        game.choose(chance.choice([each for each in game.choices() if each.kind == kind]).actions)
    return []


@pytest.mark.parametrize(
    ("name", "rules", "components"),
    [
        ("splendor", {}, {}),
        ("duel", {}, {}),
        ("splendor", ALL_MODULES, {}),
        ("splendor", *burying(0)),
    ],
)
def test_the_record_has_the_cards_that_were_named_and_no_guess(name, rules, components):
    dealt = splendor_sim.new_game(name, rules=rules, **components).record()
    game, chance, named = RealGame(dealt, 0), random.Random(1), []
    while not game.is_over and (len(game.record()["turns"]) < 50 or game.is_mid_turn):
        named += enter_at_random(game, chance)
        assert (
            not {f"card:{card}" for card in game.unknown} & game_data(game)["box"]["faces"].keys()
        )
    (record,) = splendor_sim.records(game.record())
    blind = [turn for turn in record["turns"] if turn.get("blind")]
    assert {("card" in turn, turn["seat"]) for turn in blind} == {(True, 0), (False, 1)}
    seen = {card for table in positions_of(record) for row in table.market for card in row}
    seen -= {card for row in positions_of(record)[0].market for card in row}
    assert seen | {turn[key] for turn in blind for key in ("card", "buried") if key in turn} == set(
        named
    )
    layout = layout_of(game.position(), True, ())
    if not (game.position().buried or game.position().discarded):
        joined = RealGame(record_of_layout(layout, game.variant, game.names), 0).position()
        assert (joined.totals(1), joined.strongholds) == (
            game.position().totals(1),
            game.position().strongholds,
        )


def test_a_blind_card_is_named_when_it_is_bought():
    record = example()
    hidden = {**record["turns"][3], "card": None, "level": 1}
    game = RealGame({**record, "turns": [*record["turns"][:3], hidden, *record["turns"][4:7]]}, 0)
    card = record["turns"][7]["card"]
    assert not any(f"card:{card}" in choice.spots for choice in game.choices())
    with pytest.raises(InputError, match="seen already"):
        game.buy_blind(0, record["setup"]["market"][0][0])
    with pytest.raises(InputError, match="cannot be bought now"):
        game.buy_blind(0, game.unseen(0)[-1])
    game.buy_blind(0, card)
    assert positions_of(game.record()) == positions_of(record)[:9]


def test_a_slip_is_mended_and_the_later_moves_are_kept():
    record = example()
    game = RealGame(record, 0)
    game.mend(2)
    game.move("take white, blue, black")
    assert game.record()["turns"][1]["tokens"] == {"white": 1, "blue": 1, "black": 1}
    assert positions_of(game.record())[-1].market == positions_of(record)[-1].market

    game.mend(1)
    game.move("take 2 green")
    assert len(game.record()["turns"]) == 6 and "cannot afford" in game.trouble
    again = RealGame(game.record(), 0, game.waiting)
    again.mend(1)
    again.move("take 2 red")
    assert not again.waiting and len(again.record()["turns"]) == len(record["turns"])


def test_a_move_that_was_left_out_is_put_in_and_the_rest_change_seats():
    (whole,) = recorded("splendor", "random", "random", reserve_limit=0, gems=20, max_turns=4)
    first, second, *rest = whole["turns"]
    slipped = [first, *({**turn, "seat": 1 - turn["seat"]} for turn in rest)]
    game = RealGame({**whole, "turns": slipped, "result": None}, 0)
    game.mend(2, was_left_out=True)
    game.move("take " + ", ".join(f"{count} {kind}" for kind, count in second["tokens"].items()))
    assert game.record()["turns"] == whole["turns"]


def test_a_misnamed_card_is_put_right_wherever_it_came_in():
    game = RealGame(example(), 0)
    for wrong in (example()["turns"][6]["revealed"], example()["setup"]["market"][1][0]):
        right = game.unseen(cards_by_id(game.variant)[wrong]["level"] - 1)[0]
        game.correct_card(wrong, right)
        shown = {
            card for table in positions_of(game.record()) for row in table.market for card in row
        }
        assert right in shown and wrong not in shown


def test_a_game_is_joined_midway_with_a_blind_card_that_stays_unknown():
    played = RealGame(example(), 0)
    layout = layout_of(played.position(), True, played.unknown)
    game = RealGame(record_of_layout(layout, played.variant, played.names), 0)
    assert game.layout() == layout and game.unseen(1) == played.unseen(1)
    (guess,) = game.unknown
    game.move(f"reserve #{layout.market[1][0]}")
    game.name_draw(guess)
    assert guess in game.position().market[1] and guess not in game.unknown
    assert len(game.unknown) == 1

    layout.mover, layout.hands[0].tokens, layout.hands[1].tokens = 1, {}, {"black": 4, "gold": 1}
    game = RealGame(record_of_layout(layout, played.variant, played.names), 0)
    game.buy_blind(0, card := names_of(game.variant, "cards").read("red 2: 5 black", "", ()))
    assert game.record()["turns"][0]["card"] == card and not game.unknown

    layout.hands[0].tokens["red"] = 9
    with pytest.raises(InputError, match="too many red tokens"):
        record_of_layout(layout, played.variant, played.names)
