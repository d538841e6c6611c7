"""What is Duel's own in its written forms: the board, the bag, privileges, crowns and royals."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, compress
from typing import Any, TypeGuard

from splendor_sim.files.values import shown
from splendor_sim.games.duel.board import CELLS, LINES, SIDE, SPIRAL
from splendor_sim.games.duel.state import EMPTY, PRIVILEGES, ROYAL_CROWNS, TOKEN_NAMES, VICTORIES
from splendor_sim.games.state import TAKE
from splendor_sim.notation.game_notation import Notation
from splendor_sim.notation.lanes import TRUE, Lane
from splendor_sim.notation.names import items_in, read_board, read_cells
from splendor_sim.notation.position import Fault, Holding, Position, cards_by_id
from splendor_sim.notation.referee import Actions, Claims, Foul, Referee, index_among, require
from splendor_sim.notation.steps import Clause, Log, MainAction, Pick, StepNotation
from splendor_sim.notation.turns import Json, Turn
from splendor_sim.notation.wording import (
    LETTERS,
    Board,
    Cell,
    board_rows,
    cell_name,
    counted,
    listed,
    tokens_text,
)
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.variant import Variant

Cells = list[str | None]
"""The token in each cell of the board, row by row."""

_TOKEN_OF_CODE = {EMPTY: None, **dict(enumerate(TOKEN_NAMES, 1))}
_CODE_OF_TOKEN = {token: code for code, token in _TOKEN_OF_CODE.items()}
_LINE_NUMBERS = {tuple(sorted(line)): number for number, line in enumerate(LINES)}
_CELL = re.compile(r"(?<![^\W\d])([a-e])([1-5])(?!\d)", re.IGNORECASE)
_RANGE = re.compile(
    rf"{_CELL.pattern}\s*(?:[-\N{{EN DASH}}\N{{EM DASH}}]|to)\s*{_CELL.pattern}", re.IGNORECASE
)
_ENDING_TEXTS = {"points": "on points", "crowns": "on crowns", "colour": "on points in one colour"}


class _CellPick(Pick):
    """Picks a cell of the board, which a record gives as `[row, col]`."""

    def chosen(self, turn: Turn) -> Sequence[Any]:
        # A line that is taken shares its key with the gold of a reserve.
        is_line = self.key == "cells" and turn.action == "take"
        return () if is_line else super().chosen(turn)

    def value_of(self, logged: int) -> list[int]:
        return list(divmod(logged, SIDE))

    def index_of(self, game: Referee, value: Any) -> int:
        return _cell_number(value, self.rule)

    def parse(self, clause: Clause, keys: Json, game: Referee) -> list[Any]:
        return _typed_cells(clause, _board_so_far(keys, game), self.rule, in_line=False)

    def short_name(self, value: Any, variant: Variant) -> str:
        return cell_name(value)

    def long_name(self, value: Any, turn: Turn, position: Position) -> str:
        is_early = self.is_before_action
        board = position.board if is_early else self.notation.board_for_action(turn, position)
        return _token_at(value, board)

    def quoted(self, value: Any, turn: Claims) -> str:
        return turn.cells(value)


class _Replenish(StepNotation):
    """Refills the board from the bag (D9). A record lists the tokens as they were drawn."""

    draws_tokens = True

    def logged(self, log: Log) -> dict[str, list[Any]]:
        columns = [log[f"replenished_{nth + 1}"] for nth in range(CELLS)]
        drawn = [
            tuple([TOKEN_NAMES[column[row]] for column in columns[:count]]) if count else None
            for row, count in enumerate(log["replenished"])
        ]
        return {self.key: drawn}

    def play(self, game: Referee, turn: Claims) -> Actions:
        if self.key not in turn.left:
            return self.by_default(game, turn, "has no legal action, and does not replenish")
        (kinds, counts), bag = _kinds(turn.listed(self.key, self.rule), self.rule), game.get("bag")
        if counts != bag:
            drawn, held = turn.in_words(counts), turn.in_words(bag)
            raise Foul(f"replenishes with {drawn}, but the bag has {held}", self.rule)
        game.put("drawn", kinds)
        return [game.choose(TAKE, 0, "cannot replenish")]

    def refuse(self, game: Referee, turn: Claims, key: str) -> None:
        require(any(game.get("bag")), "replenishes from an empty bag", self.rule)
        raise Foul("it is too late in the turn to replenish", game.ruleset.sequence_rule)

    def read(self, clause: Clause, keys: Json, game: Referee) -> None:
        bag = game.get("bag")
        require(self.key not in keys, "the board is replenished once in a turn", self.rule)
        require(any(bag), "replenishes from an empty bag", self.rule)
        if game.is_live:  # Any order will do, since the move stops here.
            require(clause.is_bare, "the tokens are drawn for you; type only `replenish`")
            keys[self.key] = list(Counter(dict(zip(TOKEN_NAMES, bag, strict=True))).elements())
        else:
            keys[self.key] = self._drawn(clause, _board_so_far(keys, game), sum(bag))

    def _drawn(self, clause: Clause, board: Cells, count: int) -> Cells:
        """Reads the tokens along the spiral, or works them out from the whole new board."""
        unsaid = "say which tokens were drawn, along the spiral, or give the whole board"
        require(not clause.is_bare, unsaid, self.rule)
        if len(items_in(clause.text)) != SIDE:
            cells = read_cells(" ".join(items_in(clause.text)), TOKEN_NAMES, "replenish:")
            if len(cells) != CELLS or count == CELLS:
                return [token for token in cells if token]
        after, filled = _typed_board(clause.text, "replenish"), _empty_cells(board)[:count]
        for cell, (old, new) in enumerate(zip(board, after, strict=True)):
            if new is None if cell in filled else new != old:
                due = "a token from the bag" if cell in filled else old or "nothing"
                raise Foul(f"{_name(cell)} must hold {due}, but has {new or 'nothing'}", self.rule)
        return [after[cell] for cell in filled]

    def typed(self, turn: Turn, variant: Variant) -> list[str]:
        if turn.replenished is None:
            return []
        return [f"replenish {''.join(LETTERS[token] for token in turn.replenished)}".rstrip()]

    def describe(self, turn: Turn, position: Position) -> list[str]:
        return [] if turn.replenished is None else [self.words.option]


class _Action(MainAction):
    """Takes a line of tokens from the board (D11)."""

    refusals: Mapping[int, str] = {19: "{} is a joker, and the player has no bonus for it to join"}
    cannot_reserve = "reserves with no gold on the board"

    def play_take(self, game: Referee, turn: Claims) -> int:
        cells = turn.listed("cells", 11)
        line = _LINE_NUMBERS.get(tuple(sorted([_cell_number(cell, 11) for cell in cells])))
        if line is None:
            raise Foul(f"the cells {turn.cells(*cells)} are not a line", 11)
        if fault := game.fault(TAKE, line):
            raise Foul(f"the line {turn.cells(*cells)} has gold or a gap in it", fault)
        return game.choose(TAKE, line)

    def refuse(self, game: Referee, turn: Claims, key: str) -> None:
        is_more_gold = key == "cells" and turn.given.get("action") in ("reserve", None)
        require(not is_more_gold, "a reserve takes one gold, from one cell", 13)
        super().refuse(game, turn, key)

    def read_take(self, clause: Clause, keys: Json, game: Referee) -> None:
        keys["cells"] = _typed_cells(clause, _board_so_far(keys, game), 11, in_line=True)

    def typed_take(self, turn: Turn) -> str:
        return " ".join(map(cell_name, turn.choices["cells"]))

    def describe_take(self, turn: Turn, position: Position) -> str:
        board, cells = self.notation.board_for_action(turn, position), turn.choices["cells"]
        tokens = [board[row][column] for row, column in cells]
        gives = tokens.count(tokens[0]) == 3 or tokens.count("pearl") == 2  # D12
        taken = listed([_token_at(cell, board) for cell in cells])
        return taken + ", which earns the opponent a privilege" * gives


def _cell_number(written: object, rule: int) -> int:
    match written:
        case [row, column] if type(row) is type(column) is int:
            if 0 <= row < SIDE and 0 <= column < SIDE:
                return int(row * SIDE + column)
    raise Foul(f"{shown(written)} is not a cell: [row, col], each from 0 to {SIDE - 1}", rule)


def _name(cell: int) -> str:
    return cell_name(divmod(cell, SIDE))


def _token_at(cell: Cell, board: Board) -> str:
    return f"{board[cell[0]][cell[1]]} ({cell_name(cell)})"


def _rows(cells: Cells) -> list[Cells]:
    return [cells[start : start + SIDE] for start in range(0, CELLS, SIDE)]


def _board(cells: Iterable[str | None]) -> Board:
    return tuple(zip(*[iter(cells)] * SIDE, strict=True))


def _is_list_of(value: object, length: int) -> TypeGuard[list[Any]]:
    return isinstance(value, list) and len(value) == length


def _kinds(names: list[Any], rule: int) -> tuple[list[int], list[int]]:
    """Gives the kind of each named token, and how many there are of each kind."""
    counts = list(map(names.count, TOKEN_NAMES))
    for name in names if sum(counts) < len(names) else ():
        index_among(TOKEN_NAMES, name, rule)
    return list(map(TOKEN_NAMES.index, names)), counts


def _empty_cells(board: Cells) -> list[int]:
    """Lists the empty cells in the order in which a replenish fills them."""
    return [cell for cell in SPIRAL if board[cell] is None]


def _prepared(board: Cells, privileges: Sequence[Cell], drawn: Sequence[str]) -> Cells:
    """Changes a board by what comes before the main action: privileges, then a replenish."""
    for row, column in privileges:
        board[row * SIDE + column] = None
    for cell, token in zip(_empty_cells(board), drawn, strict=False):
        board[cell] = token
    return board


def _board_so_far(keys: Json, game: Referee) -> Cells:
    """Gives the board as the clauses that have been read of a typed move will leave it."""
    board = [_TOKEN_OF_CODE[code] for code in game.get("board")]
    return _prepared(board, keys.get("privileges", ()), keys.get("replenished", ()))


def _typed_board(text: str, place: str) -> Cells:
    rows = items_in(text.replace("-", ".").replace("*", "$"))
    if len(rows) == 1 and len(cells := read_cells(rows[0], TOKEN_NAMES, f"{place}:")) == CELLS:
        return cells
    return [cell for row in read_board(rows, SIDE, TOKEN_NAMES, place) for cell in row]


def _typed_cells(clause: Clause, board: Cells, rule: int, in_line: bool) -> list[list[int]]:
    """Reads cells by name, by the two ends of a line, or by tokens that no other cells have."""
    text = _RANGE.sub(_with_the_middle, clause.text)
    cells = [_typed_cell(*each) for each in _CELL.findall(text)]
    rest = re.sub(r"[()-]|\b(?:at|on|from)\b", " ", _CELL.sub(" ", text))
    tokens = Counter(Clause(clause.keyword, rest).counts(TOKEN_NAMES))
    require(cells or tokens, "say which cells, as in `c3`: columns are a to e, rows 1 to 5", rule)
    if not cells:
        cells = _only_cells_with(tokens, board, in_line, rule)
    elif tokens and tokens != Counter(board[cell] for cell in cells):
        held = ", ".join(f"{board[cell] or 'nothing'} at {_name(cell)}" for cell in cells)
        raise Foul(f"the board has {held}, not {tokens_text(tokens)}", rule)
    return [list(divmod(cell, SIDE)) for cell in cells]


def _only_cells_with(tokens: Counter[str], board: Cells, in_line: bool, rule: int) -> list[int]:
    candidates = [cell for cell in range(CELLS) if board[cell] in tokens]
    groups = LINES if in_line else combinations(candidates, min(tokens.total(), PRIVILEGES))
    found = [cells for cells in groups if Counter(board[cell] for cell in cells) == tokens]
    require(found, f"no {'line' if in_line else 'choice of cells'} has {tokens_text(tokens)}", rule)
    if found[1:]:
        ways = " or ".join(" ".join(map(_name, cells)) for cells in found[:4])
        raise Foul(f"{tokens_text(tokens)} may be {ways}{' or more' * (len(found) > 4)}; say which")
    return list(found[0])


def _with_the_middle(ends: re.Match[str]) -> str:
    """Spells out a range such as `a1-c3` as `a1 b2 c3`."""
    first, last = sorted([_typed_cell(ends[1], ends[2]), _typed_cell(ends[3], ends[4])])
    line = next((each for each in LINES if (each[0], each[-1]) == (first, last)), (first, last))
    return " ".join(map(_name, line))


def _typed_cell(column: str, row: str) -> int:
    return (int(row) - 1) * SIDE + ord(column.lower()) - ord("a")


class DuelNotation(Notation):
    rules: Mapping[str, int] = {
        "players": 5,
        "market": 5,
        "seat": 7,
        "reserve": 13,
        "buy": 15,
        "revealed": 18,
    } | {"extra_turn": 22, **dict.fromkeys((*VICTORIES, "winners"), 24), "unfinished": 26}
    step_classes: Mapping[str, type[StepNotation]] = {
        "action": _Action,
        "replenish": _Replenish,
        "cell": _CellPick,
    }
    heading = "board"
    examples: Mapping[str, str] = {
        "privilege c3": "Spends a privilege on the token in column c, row 3",
        "replenish": "Refills the board, before your action",
        "take a1 b2 c3": "Up to three in a line, or its ends: take a1-c3",
    }
    spare = spare_in_view = "bag"
    board_side = SIDE
    privileges = PRIVILEGES
    table_keys = ("board",)
    player_keys = ("royals", "privileges", "crowns", "colour_points")

    def logged_setup(self, row: Mapping[str, int], variant: Variant) -> list[Cells]:
        return _rows([_TOKEN_OF_CODE[row[f"board_{cell}"] + 1] for cell in range(CELLS)])

    def lay_out(self, game: Referee, setup: Json) -> None:
        value = setup.get(self.heading)
        if not _is_list_of(value, SIDE) or not all(_is_list_of(row, SIDE) for row in value):
            raise Foul(f"the board must be {SIDE} rows of {SIDE} token names", 2)
        names = [name for row in value for name in row]
        _, counts = _kinds([name for name in names if name is not None], 5)
        require(counts == game.get("supply"), "the board must hold each of the tokens once", 5)
        gaps, due = [name is None for name in names], [each == EMPTY for each in game.get("board")]
        require(gaps == due, "starting gems leave the last cells of the spiral empty", 5)
        game.put("board", [_CODE_OF_TOKEN[name] for name in names])

    def read_setup(self, text: str, variant: Variant) -> list[Cells]:
        return _rows(_typed_board(text, self.heading))

    def typed_setup(self, value: Any, variant: Variant) -> str:
        return " / ".join(row.replace(" ", "") for row in board_rows(value))

    def seen_board(self, view: Mapping[str, Numbers]) -> Board:
        return _board(_TOKEN_OF_CODE[kind + 1] for kind in view["board"])

    def board_for_action(self, turn: Turn, position: Position) -> Board:
        if not (turn.replenished or "privileges" in turn.choices):
            return position.board
        cells = [cell for row in position.board for cell in row]
        return _board(_prepared(cells, turn.choices.get("privileges", ()), turn.replenished or ()))

    def ending_text(self, ending: str, position: Position) -> str:
        return _ENDING_TEXTS[ending]

    def goals(self, variant: Variant) -> dict[str, int]:
        totals = ("points", "crowns", "colour_points")
        return {total: variant.rule(f"target_{total}") for total in totals}

    def read_table(self, lane: Lane, players: tuple[Holding, ...]) -> dict[str, Any]:
        return {
            "players": tuple([_up_to_date(lane, *each) for each in enumerate(players)]),
            "prizes": tuple(compress(lane.ids["royals"][1:], lane.get("royal_waiting"))),
            "board": _board(map(_TOKEN_OF_CODE.__getitem__, lane.get("board"))),
        }

    def write_table(self, lane: Lane, position: Position) -> None:
        cells = [cell for row in position.board for cell in row]
        lane.put("board", [_CODE_OF_TOKEN[cell] for cell in cells])
        lane.put("supply", [cells.count(kind) for kind in TOKEN_NAMES])
        lane.put("bag", list(position.spare.values()))
        lane.put("spare_privileges", PRIVILEGES - sum(each.privileges for each in position.players))
        lane.put("royal_waiting", [TRUE * (n in position.prizes) for n in lane.ids["royals"][1:]])
        for seat, player in enumerate(position.players):
            totals = position.totals(seat)
            lane.put(f"players.{seat}.privileges", player.privileges)
            lane.put(f"players.{seat}.crowns", totals.crowns)
            lane.put(f"players.{seat}.colour_points", list(totals.colour_points.values()))

    def faults(self, position: Position) -> Iterator[Fault]:
        held = sum(player.privileges for player in position.players)
        if held > PRIVILEGES:
            reason = f"the players hold {held} privileges, but there are only {PRIVILEGES} (D5)"
            most = max(0, 1, key=lambda seat: position.players[seat].privileges)
            yield Fault(("player", most, "privileges"), reason)
        for seat in range(len(position.players)):
            yield from _joker_faults(position, seat)
            yield from _royal_faults(position, seat)
            yield from self._victories(position, seat)

    def _victories(self, position: Position, seat: int) -> Iterator[Fault]:
        totals, name = position.totals(seat), position.players[seat].name
        colour = max(COLOURS, key=lambda colour: totals.colour_points[colour])
        reached = {
            "points": (totals.points, "point"),
            "crowns": (totals.crowns, "crown"),
            "colour_points": (totals.colour_points[colour], f"{colour} point"),
        }
        for goal, target in self.goals(position.variant).items():
            if reached[goal][0] >= target:
                reason = f"the game is over: {name} has won with {counted(*reached[goal])} (D24)"
                yield Fault(("player", seat, goal), reason)


def _up_to_date(lane: Lane, seat: int, player: Holding) -> Holding:
    """Reads a player's tokens and privileges, which even the opponent's turn may have changed."""
    tokens, privileges = lane.tokens(seat), lane.get("players.privileges")[seat]
    if (tokens, privileges) == (player.tokens, player.privileges):
        return player  # Sharing what has not changed saves time.
    return replace(player, tokens=tokens, privileges=privileges)


def _joker_faults(position: Position, seat: int) -> Iterator[Fault]:
    player, cards = position.players[seat], cards_by_id(position.variant)
    printed = {cards[owned.card]["bonus"] for owned in player.cards}
    for colour in (owned.colour for owned in player.cards):
        if colour not in printed:
            reason = f"{player.name} has a joker as {colour}, but no {colour} card for it (D19)"
            yield Fault(("player", seat, "cards"), reason)


def _royal_faults(position: Position, seat: int) -> Iterator[Fault]:
    player, crowns = position.players[seat], position.totals(seat).crowns
    earned, held = sum(crowns >= needed for needed in ROYAL_CROWNS), len(player.prizes)
    if held > earned or (held < earned and position.prizes):
        yield Fault(
            ("player", seat, "royals"),
            f"{player.name} has {counted(crowns, 'crown')}, and so {counted(earned, 'royal')}, "
            f"but `royals` lists {held} (D21)",
        )


NOTATION = DuelNotation
