"""Duel's part of a game record."""

from collections.abc import Mapping
from typing import Any, TypeGuard

from splendor_sim.files.values import shown
from splendor_sim.games.duel import state
from splendor_sim.games.duel.board import CELLS, LINES, SIDE
from splendor_sim.games.duel.state import TOKEN_NAMES
from splendor_sim.games.state import PASS, TAKE
from splendor_sim.notation.records import claims as records
from splendor_sim.notation.records.claims import (
    Claims,
    Foul,
    Json,
    Logged,
    RecordKeys,
    Referee,
    place_among,
    require,
)
from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.variant import Variant

_RULES = {
    "players": 5,
    "market": 5,
    "seat": 7,
    "action": 7,
    "card": 7,
    "cells": 7,
    "reserve": 13,
    "blind": 13,
    "buy": 15,
    "paid": 17,
    "revealed": 18,
    "joker": 19,
    "ability_cell": 20,
    "stolen": 20,
    "royal": 21,
    "extra_turn": 22,
    "returned": 23,
    **dict.fromkeys((*state.VICTORIES, "winners"), 24),
    "unfinished": 26,
}
_LINE_NUMBERS = {tuple(sorted(line)): number for number, line in enumerate(LINES)}


def _write_setup(row: Logged, variant: Variant) -> Json:
    kinds = (row[f"board_{cell}"] for cell in range(CELLS))
    names = [TOKEN_NAMES[kind] if kind >= 0 else None for kind in kinds]
    return {"board": [names[start : start + SIDE] for start in range(0, CELLS, SIDE)]}


def _write_turn(row: Logged) -> Json:
    def logged(name: str, most: int) -> list[int]:
        return [value for nth in range(most) if (value := row[f"{name}_{nth + 1}"]) >= 0]

    stolen = [TOKEN_NAMES[kind] for kind in logged("stolen", state.MOST_STEALS)]
    royals = logged("royal", state.ROYALS_EACH)
    return {
        "privileges": [_written(cell) for cell in logged("privilege_cell", state.PRIVILEGES)],
        "replenished": [TOKEN_NAMES[kind] for kind in logged("replenished", row["replenished"])],
        "cells": [_written(cell) for cell in logged("cell", state.LONGEST_LINE)],
        "joker": COLOURS[row["joker"]] if row["joker"] >= 0 else None,
        "ability_cell": _written(row["ability_cell"]) if row["ability_cell"] >= 0 else None,
        "stolen": stolen[0] if len(stolen) == 1 else stolen,
        "royal": royals[0] if len(royals) == 1 else royals,
    }


def _written(cell: int) -> list[int]:
    return list(divmod(cell, SIDE))


def _cell(written: object, rule: int) -> int:
    if not _is_list_of(written, 2) or any(
        type(each) is not int or not 0 <= each < SIDE for each in written
    ):
        raise Foul(f"{shown(written)} is not a cell: [row, col], each from 0 to {SIDE - 1}", rule)
    row, column = written
    return int(row * SIDE + column)


def _is_list_of(value: object, length: int) -> TypeGuard[list[Any]]:
    return isinstance(value, list) and len(value) == length


def _kinds(names: list[Any], rule: int) -> tuple[list[int], list[int]]:
    """The kind of each named token, and how many there are of each kind."""
    kinds = [place_among(TOKEN_NAMES, name, rule) for name in names]
    return kinds, [kinds.count(kind) for kind in range(state.TOKENS)]


def _lay_out(game: Referee, setup: Mapping[str, Any]) -> None:
    board = setup.get("board")
    if not _is_list_of(board, SIDE) or not all(_is_list_of(row, SIDE) for row in board):
        raise Foul(f"the board must be {SIDE} rows of {SIDE} token names", 2)
    names = [name for row in board for name in row]
    _, counts = _kinds([name for name in names if name is not None], 5)
    require(counts == game.get("supply"), "the board must hold each of the tokens once", 5)
    gaps = [name is None for name in names]
    due = [cell == state.EMPTY for cell in game.get("board")]
    require(gaps == due, "starting gems leave the last cells of the spiral empty", 5)
    game.put("board", [TOKEN_NAMES.index(name) + 1 if name else state.EMPTY for name in names])


def _play_turn(game: Referee, turn: Claims) -> None:
    _spend_privileges(game, turn)
    _replenish(game, turn)
    action = records.action_of(turn, _RULES)
    if action == "take":
        _take_line(game, turn)
    elif action == "reserve":
        _reserve(game, turn)
    elif action == "buy":
        records.buy(game, turn, _RULES, "is a joker, and the player has no bonus for it to join")
    else:
        game.choose(PASS, 0, "passes although an action is legal")
    records.draw(game, turn, _RULES["revealed"])
    _settle_purchase(game, turn)
    records.return_tokens(game, turn, _RULES["returned"])


def _spend_privileges(game: Referee, turn: Claims) -> None:
    for cell in turn.listed("privileges"):
        require(game.at("privilege"), "has no privilege left, or no token to spend it on", 8)
        game.choose(TAKE, _cell(cell, 8), f"spends a privilege on {cell}, which has no plain token")
    if game.at("privilege"):
        game.choose(PASS, 0, "must spend a privilege")


def _replenish(game: Referee, turn: Claims) -> None:
    kinds, counts = _kinds(turn.listed("replenished"), 9)
    if kinds:
        bag = game.get("bag")
        refusal = f"replenishes with {turn.in_words(counts)}, but the bag has {turn.in_words(bag)}"
        require(counts == bag, refusal, 9)
        game.put("drawn", kinds)
        game.choose(TAKE, 0, refusal)
    elif game.at("replenish"):
        game.choose(PASS, 0, "has no legal action, and does not replenish")


def _take_line(game: Referee, turn: Claims) -> None:
    cells = turn.listed("cells")
    line = tuple(sorted(_cell(cell, 11) for cell in cells))
    require(line in _LINE_NUMBERS, f"the cells {shown(cells)} are not a line", 11)
    game.choose(TAKE, _LINE_NUMBERS[line], f"the line {cells} has gold or a gap in it")


def _reserve(game: Referee, turn: Claims) -> None:
    records.reserve(game, turn, _RULES, "reserves with a full reserve, or no gold on the board")
    cells = turn.listed("cells")
    require(len(cells) == 1, "a reserve takes one gold, whose cell must be in 'cells'", 13)
    game.choose(TAKE, _cell(cells[0], 13), f"there is no gold at {cells[0]}")


def _settle_purchase(game: Referee, turn: Claims) -> None:
    if game.at("joker"):
        colour = turn.needed("joker", "a joker must be given a colour", 19)
        refusal = f"the joker is made {colour}, in which the player has no bonus"
        game.choose(TAKE, place_among(COLOURS, colour, 19), refusal)
    if game.at("take_token"):
        cell = turn.needed("ability_cell", "the card takes a gem from the board", 20)
        game.choose(TAKE, _cell(cell, 20), f"there is no gem of the card's colour at {cell}")
    while game.at("steal") or game.at("royal"):
        if game.at("steal"):
            token = turn.next_of("stolen", "a token must be stolen", 20)
            refusal = f"steals {token}, which is not a plain token that the opponent holds"
            game.choose(TAKE, place_among(TOKEN_NAMES, token, 20), refusal)
        else:
            royal = turn.next_of("royal", "a royal card has been earned", 21)
            number = game.number_of("royals", royal, 21)
            game.choose(TAKE, number - 1, f"royal card {royal} has already been taken")


RECORD_KEYS = RecordKeys(_RULES, _write_setup, _write_turn, _lay_out, _play_turn)
