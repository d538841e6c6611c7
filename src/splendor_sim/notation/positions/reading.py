"""Reads a position file. docs/positions.md describes it."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from splendor_sim.errors import InputError, unknown
from splendor_sim.files.toml import TomlFile
from splendor_sim.files.values import check_format, plain_words, shown, whole_number
from splendor_sim.games import game_named
from splendor_sim.notation.positions.assuming import Stated, completed
from splendor_sim.notation.positions.boards import read_board
from splendor_sim.notation.positions.checks import faults
from splendor_sim.notation.positions.contract import Fault
from splendor_sim.notation.positions.model import (
    Holding,
    Owned,
    Position,
    Reserved,
    prizes_by_id,
    tidy_name,
)
from splendor_sim.notation.positions.names import Shelf, counts_text, read_counts, words_in
from splendor_sim.notation.positions.sections import Section, player_keys, table_keys
from splendor_sim.variants import DEFAULT_GAME, GAME_NAMES
from splendor_sim.variants.catalogue import COLOURS, LEVELS
from splendor_sim.variants.variant import Variant, make_variant

FORMAT = 1
_BLIND = re.compile(r"\s*(?:blind|hidden)\b[\s,:]*", re.IGNORECASE)
_JOKER = re.compile(r"(.*\S)\s+as\s+(\w+)\s*", re.IGNORECASE)


def position_in(file: TomlFile, folder: Path) -> Position:
    """Files of custom components are looked for in `folder`."""
    return _Reader(file, folder).position()


class _Reader:
    def __init__(self, file: TomlFile, folder: Path) -> None:
        self.file = file
        key = _top_key(file, "format")
        check_format(file.data.get(key), FORMAT, file.place(key))
        self.game = game = game_named(_game_in(file))
        self.top = top = Section(game, file, (), file.data, table_keys(game))
        players = top.get("player")
        if not isinstance(players, list):
            raise InputError(f"{top.place('player')}: give each player a [[player]] heading")
        self.players = [
            Section(game, file, (*top.path("player"), seat), player, player_keys(game))
            for seat, player in enumerate(players)
        ]
        self.variant = self._variant(folder)
        self.cards = Shelf("card", self.variant.components("cards"))
        self.prizes = Shelf(game.prize, self.variant.components(game.mechanics.prizes))
        self.seat = self._mover()

    def _variant(self, folder: Path) -> Variant:
        top, name, seats = self.top, self.game.name, len(self.players)
        components = top.get("components")
        if isinstance(components, Mapping):
            components = {
                kind: folder / source if isinstance(source, str) else source
                for kind, source in components.items()
            }
        # Each is added in turn, so that a refusal names the right place.
        for key, given in (
            ("player", (None, None)),
            ("components", (None, components)),
            ("rules", (top.get("rules"), components)),
        ):
            try:
                variant = make_variant(name, seats, *given)
            except InputError as error:
                raise InputError(f"{top.place(key)}: {error}") from None
        return variant

    def _mover(self) -> int:
        marks = [player.get("to_move", False) for player in self.players]
        for player, mark in zip(self.players, marks, strict=True):
            if not isinstance(mark, bool):
                place = player.place("to_move")
                raise InputError(f"{place}: to_move must be true or false, not {shown(mark)}")
        if marks.count(True) != 1:
            place = self.top.place("player")
            raise InputError(f"{place}: exactly one [[player]] must have to_move = true")
        return marks.index(True)

    def position(self) -> Position:
        top, kind, side = self.top, self.game.mechanics.prizes, self.game.positions.board_side
        market = self._market()
        waiting = [self.prizes.take(name, top.place(kind))["id"] for name in top.names(kind)]
        players = tuple(map(self._holding, range(len(self.players))))
        if kind not in self.game.positions.table_keys:
            waiting = [
                each for each in prizes_by_id(self.variant) if each not in self.prizes.places
            ]
        tokens = self.game.mechanics.tokens
        board = read_board(top.get("board"), side, tokens, top.place("board")) if side else ()
        passes = top.number("passes") or 0
        stated = list(map(self._stated, self.players))
        listed = Position(self.variant, self.seat, market, tuple(waiting), players, board, passes)
        position = completed(listed, stated)
        if isinstance(position, Fault):
            raise self._refusal(position)
        for seat, totals in enumerate(stated):
            self._check_totals(position, seat, totals)
        position = self._with_turns(position)
        for fault in faults(position):
            raise self._refusal(fault)
        return position.as_mover_sees_it()

    def _refusal(self, fault: Fault) -> InputError:
        first, *rest = fault.keys
        return InputError(f"{self.file.place(*self.top.path(str(first)), *rest)}: {fault.reason}")

    def _market(self) -> tuple[tuple[int, ...], ...]:
        if self.top.get("market") is None:
            raise InputError(f"{self.file.name}: the file needs a [market] with level_1 to level_3")
        keys = [f"level_{level}" for level in LEVELS]
        rows = Section(self.game, self.file, self.top.path("market"), self.top.get("market"), keys)
        return tuple(
            tuple(self.cards.take(name, rows.place(key), level)["id"] for name in rows.names(key))
            for level, key in enumerate(keys, 1)
        )

    def _holding(self, seat: int) -> Holding:
        player, kind = self.players[seat], self.game.mechanics.prizes
        prizes = [] if self._unnamed_prizes(player) is not None else player.names(kind)
        cards = (self._owned(name, player.place("cards")) for name in player.names("cards"))
        return Holding(
            tidy_name(str(player.get("name", ""))) or f"Player {seat + 1}",
            tokens=player.counts("tokens", self.game.mechanics.tokens) or {},
            cards=tuple(sorted(cards)),
            reserved=tuple(self._reserved(name, seat) for name in player.names("reserved")),
            prizes=tuple(self.prizes.take(name, player.place(kind))["id"] for name in prizes),
            privileges=player.number("privileges") or 0,
        )

    def _unnamed_prizes(self, player: Section) -> int | None:
        """A mere count will do only where the file lists those that are left."""
        kind = self.game.mechanics.prizes
        if isinstance(player.get(kind), int | float):
            count = player.number(kind)
            return count if not count or kind in self.game.positions.table_keys else None
        return None

    def _owned(self, name: object, place: str) -> Owned:
        joker = _JOKER.fullmatch(name) if isinstance(name, str) else None
        card = self.cards.take(joker[1] if joker else name, place)
        if card["bonus"] != "joker" and not joker:
            return Owned(card["id"], card["bonus"])
        if card["bonus"] != "joker":
            raise InputError(f"{place}: {shown(name)} is no joker, and keeps its own colour")
        colours = list(read_counts(joker[2], COLOURS, place)) if joker else []
        if not colours:
            raise InputError(f'{place}: end {shown(name)} with its colour, such as "as red"')
        return Owned(card["id"], colours[0])

    def _reserved(self, name: object, seat: int) -> Reserved:
        place, blind = self.players[seat].place("reserved"), _BLIND.match(str(name))
        name = str(name)[blind.end() :] if blind else name
        words = words_in(name, place) if isinstance(name, str) else []
        if len(words) != 2 or words[0] != "level":
            card = self.cards.take(name, place)
            return Reserved(card["level"], card["id"], bool(blind))
        if seat == self.seat:
            raise InputError(f"{place}: the player to move knows their own cards; name this one")
        level = whole_number(words[1], LEVELS[0], LEVELS[-1], f"{place}: the level")
        return Reserved(level, None, hidden=True)

    def _stated(self, player: Section) -> Stated:
        return Stated(
            player.number("points"),
            player.number("crowns"),
            player.counts("bonuses", COLOURS),
            player.counts("colour_points", COLOURS),
            self._unnamed_prizes(player) or 0,
        )

    def _check_totals(self, position: Position, seat: int, stated: Stated) -> None:
        for key, total in position.totals(seat)._asdict().items():
            given = getattr(stated, key)
            found, given = (
                counts_text(each) or "none" if isinstance(each, Mapping) else each
                for each in (total, given)
            )
            if given not in (None, found):
                raise InputError(
                    f"{self.players[seat].place(key)}: {position.players[seat].name}'s {key} come "
                    f"to {found}, not {given}; list every card, or give `bonuses` too"
                )

    def _with_turns(self, position: Position) -> Position:
        turn, notes = self.top.number("turn", low=1), position.notes
        given = [player.number("turns") for player in self.players]
        if turn is None:
            own = given[self.seat]
            turn = _likely_turn(position) if own is None else own + 1
            if own is None:
                notes += (f"It is taken to be turn {turn}; `turn` would say so exactly.",)
        players = (
            replace(player, turns=usual_turns(seat, self.seat, turn) if own is None else own)
            for seat, (player, own) in enumerate(zip(position.players, given, strict=True))
        )
        return replace(position, players=tuple(players), notes=notes)


def usual_turns(seat: int, mover: int, turn: int) -> int:
    """How many turns a seat has played before the mover's, if nobody had an extra one."""
    return turn - (seat >= mover)


def _likely_turn(position: Position) -> int:
    """A card takes about two turns, and a turn brings up to three tokens."""
    turns = (
        2 * len(player.cards) + len(player.reserved) - (-sum(player.tokens.values()) // 3)
        for player in position.players
    )
    likely = max(count + (seat >= position.seat) for seat, count in enumerate(turns))
    last: int = position.variant.rule("max_turns") // len(position.players)
    return max(min(likely, last), 1)


def _top_key(file: TomlFile, key: str) -> str:
    """As the file spells it."""
    return next((typed for typed in file.data if plain_words(typed) == key), key)


def _game_in(file: TomlFile) -> str:
    key = _top_key(file, "game")
    typed = str(file.data.get(key, DEFAULT_GAME))
    for name in GAME_NAMES:
        if plain_words(typed) in (name, plain_words(game_named(name).title)):
            return name
    raise unknown("game", typed, GAME_NAMES, file.place(key))
