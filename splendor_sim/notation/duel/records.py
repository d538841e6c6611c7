"""Duel's part of a game record."""

from collections.abc import Mapping
from typing import Any, TypeGuard

from splendor_sim.files.values import shown
from splendor_sim.games.duel import state
from splendor_sim.games.duel.board import CELLS, LINES, SIDE
from splendor_sim.games.duel.state import TOKEN_NAMES
from splendor_sim.games.state import PASS, TAKE
from splendor_sim.notation.records import playing
from splendor_sim.notation.records.claims import Claims, Foul, Json, place_among, require
from splendor_sim.notation.records.contract import Logged, RecordKeys, values_in
from splendor_sim.notation.records.playing import Choice
from splendor_sim.notation.records.referee import Actions, Referee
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
        return [value for value in values_in(row, name, range(1, most + 1)) if value >= 0]

    keys: Json = {}
    if row["privilege_cell_1"] >= 0:
        keys["privileges"] = list(map(_written, logged("privilege_cell", state.PRIVILEGES)))
    if row["replenished"]:
        keys["replenished"] = [TOKEN_NAMES[kind] for kind in logged("replenished", CELLS)]
    if row["cell_1"] >= 0:
        keys["cells"] = list(map(_written, logged("cell", state.LONGEST_LINE)))
    if row["joker"] >= 0:
        keys["joker"] = COLOURS[row["joker"]]
    if row["ability_cell"] >= 0:
        keys["ability_cell"] = _written(row["ability_cell"])
    if row["stolen_1"] >= 0:
        stolen = [TOKEN_NAMES[kind] for kind in logged("stolen", state.MOST_STEALS)]
        keys["stolen"] = stolen if stolen[1:] else stolen[0]
    if row["royal_1"] >= 0:
        royals = logged("royal", state.ROYALS_EACH)
        keys["royal"] = royals if royals[1:] else royals[0]
    return keys


def _written(cell: int) -> list[int]:
    return list(divmod(cell, SIDE))


def _cell(written: object, rule: int) -> int:
    match written:
        case [row, column] if type(row) is type(column) is int:
            if 0 <= row < SIDE and 0 <= column < SIDE:
                return int(row * SIDE + column)
    raise Foul(f"{shown(written)} is not a cell: [row, col], each from 0 to {SIDE - 1}", rule)


def _is_list_of(value: object, length: int) -> TypeGuard[list[Any]]:
    return isinstance(value, list) and len(value) == length


def _kinds(names: list[Any], rule: int) -> tuple[list[int], list[int]]:
    """The kind of each named token, and how many there are of each kind."""
    counts = list(map(names.count, TOKEN_NAMES))
    for name in names if sum(counts) < len(names) else ():
        place_among(TOKEN_NAMES, name, rule)
    return list(map(TOKEN_NAMES.index, names)), counts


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


def _play_turn(game: Referee, turn: Claims) -> Actions:
    for cell in turn.listed("privileges"):
        yield _spend_privilege(game, turn, cell)
    playing.expect_action(turn, _RULES)
    if game.step == "privilege":
        yield game.choose(PASS, 0, lambda: "must spend a privilege")
    if "replenished" in turn.left:
        yield _replenish(game, turn)
    elif game.step == "replenish":
        yield game.choose(PASS, 0, lambda: "has no legal action, and does not replenish")
    yield from playing.act(game, turn, _RULES, _take_line)
    if game.step or turn.left:
        yield from playing.settle(game, turn, _CHOICES)
        yield from playing.return_tokens(game, turn, _RULES["returned"])


def _spend_privilege(game: Referee, turn: Claims, cell: Any) -> int:
    require(game.step == "privilege", "has no privilege to spend now, or no token for it", 8)
    return game.choose(
        TAKE,
        _cell(cell, 8),
        lambda: f"spends a privilege on {turn.cells(cell)}, which has no plain token",
    )


def _replenish(game: Referee, turn: Claims) -> int:
    (kinds, counts), bag = _kinds(turn.listed("replenished"), 9), game.get("bag")
    if counts != bag:
        drawn, held = turn.in_words(counts), turn.in_words(bag)
        raise Foul(f"replenishes with {drawn}, but the bag has {held}", 9)
    require(game.step == "replenish", "it is too late in the turn to replenish", 7)
    game.put("drawn", kinds)
    return game.choose(TAKE, 0, lambda: "cannot replenish")


def _take_line(game: Referee, turn: Claims) -> int:
    cells = turn.listed("cells")
    line = _LINE_NUMBERS.get(tuple(sorted([_cell(cell, 11) for cell in cells])))
    if line is None:
        raise Foul(f"the cells {turn.cells(*cells)} are not a line", 11)
    return game.choose(TAKE, line, lambda: f"the line {turn.cells(*cells)} has gold or a gap in it")


def _gold_cell(game: Referee, cells: object, rule: int) -> int:
    if not _is_list_of(cells, 1):
        raise Foul("a reserve takes one gold, from one cell", rule)
    return _cell(cells[0], rule)


_CHOICES: dict[str | None, Choice] = {
    "gold": Choice(
        "cells",
        13,
        "a reserve takes one gold",
        _gold_cell,
        lambda turn, cells: f"there is no gold at {turn.cells(*cells)}",
    ),
    "joker": Choice(
        "joker",
        19,
        "a joker must be given a colour",
        lambda game, colour, rule: place_among(COLOURS, colour, rule),
        lambda turn, colour: f"the joker is made {colour}, in which the player has no bonus",
    ),
    "take_token": Choice(
        "ability_cell",
        20,
        "the card takes a gem from the board",
        lambda game, cell, rule: _cell(cell, rule),
        lambda turn, cell: f"there is no gem of the card's colour at {turn.cells(cell)}",
    ),
    "steal": Choice(
        "stolen",
        20,
        "a token must be stolen",
        lambda game, token, rule: place_among(TOKEN_NAMES, token, rule),
        lambda turn, token: f"steals {token}, which is not a plain token that the opponent holds",
        may_be_several=True,
    ),
    "royal": Choice(
        "royal",
        21,
        "a royal card has been earned",
        lambda game, royal, rule: game.number_of("royals", royal, rule) - 1,
        lambda turn, royal: f"{turn.named('royal', royal)} has already been taken",
        may_be_several=True,
    ),
}

RECORD_KEYS = RecordKeys(_RULES, _write_setup, _write_turn, _lay_out, _play_turn)
