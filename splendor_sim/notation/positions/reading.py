"""Reads a position file. docs/positions.md describes it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from splendor_sim.arithmetic import divide_up
from splendor_sim.errors import InputError, unknown
from splendor_sim.files.entries import Entry, top_of
from splendor_sim.files.text import MAX_BYTES
from splendor_sim.files.toml import TomlFile, parse_toml
from splendor_sim.files.values import plain_words, shown, whole_number
from splendor_sim.games.ruleset import base_ruleset
from splendor_sim.notation import notation_of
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
from splendor_sim.notation.positions.sections import check_keys, player_keys, table_keys
from splendor_sim.variants import DEFAULT_GAME, GAME_NAMES
from splendor_sim.variants.catalogue import COLOURS, LEVELS
from splendor_sim.variants.components import located_sources
from splendor_sim.variants.variant import Variant, make_variant

FORMAT = 1
_LARGEST_NUMBER = 30_000
_BLIND = re.compile(r"\s*(?:blind|hidden)\b[\s,:]*", re.IGNORECASE)
_JOKER = re.compile(r"(.*\S)\s+as\s+(\w+)\s*", re.IGNORECASE)


def position_in(file: TomlFile, folder: Path) -> Position:
    """Files of custom components are looked for in `folder`."""
    return _Reader(file, folder).position().as_mover_sees_it()


def stored_position(text: object, variant: Variant) -> Position:
    """From a run or a record, which gives the variant. It may name blind cards, but no files."""
    if not isinstance(text, str) or len(text) > MAX_BYTES:
        raise InputError("the position must be the text of a position file")
    return _Reader(parse_toml(text, "the position"), variant).position()


class _Reader:
    def __init__(self, file: TomlFile, setting: Path | Variant) -> None:
        self.top = top = top_of(file, FORMAT, any_spelling=True)
        self.game = game = base_ruleset(_game_in(top["game"]))
        check_keys(top, game, table_keys(game))
        self.players = top["player"].tables()
        if not self.players:
            raise top["player"].error("give each player a [[player]] heading")
        for player in self.players:
            check_keys(player, game, player_keys(game))
        self.variant = setting if isinstance(setting, Variant) else self._variant(setting)
        if (self.variant.game, self.variant.players) != (game.name, len(self.players)):
            raise top["player"].error("this is another game, or another number of players")
        self.cards = Shelf("card", self.variant.components("cards"))
        self.prizes = Shelf(game.prize, self.variant.components(game.prizes))
        self.seat = self._mover()

    def _variant(self, folder: Path) -> Variant:
        top, name, seats = self.top, self.game.name, len(self.players)
        components = top["components"].value
        if isinstance(components, Mapping):
            components = {kind: located_sources(each, folder) for kind, each in components.items()}
        # Each is added in turn, so that a refusal names the right place.
        for key, given in (
            ("player", (None, None)),
            ("components", (None, components)),
            ("rules", (top["rules"].value, components)),
        ):
            with top[key].blamed():
                variant = make_variant(name, seats, *given)
        return variant

    def _mover(self) -> int:
        marks = [player["to_move"].flag() for player in self.players]
        if marks.count(True) != 1:
            raise self.top["player"].error("exactly one [[player]] must have to_move = true")
        return marks.index(True)

    def position(self) -> Position:
        top, kind, side = (
            self.top,
            self.game.prizes,
            notation_of(self.game.name).positions.board_side,
        )
        market = self._market()
        waiting = [self.prizes.take(name, top[kind].place)["id"] for name in _names(top[kind])]
        players = tuple(map(self._holding, range(len(self.players))))
        if kind not in notation_of(self.game.name).positions.table_keys:
            waiting = [
                each for each in prizes_by_id(self.variant) if each not in self.prizes.places
            ]
        tokens = self.game.tokens
        board = read_board(top["board"].value, side, tokens, top["board"].place) if side else ()
        passes = _number(top["passes"]) or 0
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
        return position

    def _refusal(self, fault: Fault) -> InputError:
        first, *rest = fault.keys
        place = self.top.file.place(*self.top[str(first)].keys, *rest)
        return InputError(f"{place}: {fault.reason}")

    def _market(self) -> tuple[tuple[int, ...], ...]:
        rows, keys = self.top["market"], [f"level_{level}" for level in LEVELS]
        if not rows:
            raise rows.error("the file needs a [market] with level_1 to level_3")
        check_keys(rows, self.game, keys)
        return tuple(
            tuple(self.cards.take(name, rows[key].place, level)["id"] for name in _names(rows[key]))
            for level, key in enumerate(keys, 1)
        )

    def _holding(self, seat: int) -> Holding:
        player, kind = self.players[seat], self.game.prizes
        prizes = [] if self._unnamed_prizes(player) is not None else _names(player[kind])
        cards = (self._owned(name, player["cards"].place) for name in _names(player["cards"]))
        return Holding(
            tidy_name(str(player["name"].value if player["name"] else "")) or f"Player {seat + 1}",
            tokens=_counts(player["tokens"], self.game.tokens) or {},
            cards=tuple(sorted(cards)),
            reserved=tuple(self._reserved(name, seat) for name in _names(player["reserved"])),
            prizes=tuple(self.prizes.take(name, player[kind].place)["id"] for name in prizes),
            privileges=_number(player["privileges"]) or 0,
        )

    def _unnamed_prizes(self, player: Entry) -> int | None:
        """A mere count will do only where the file lists those that are left."""
        kind = self.game.prizes
        if isinstance(player[kind].value, int | float):
            count = _number(player[kind])
            return (
                count
                if not count or kind in notation_of(self.game.name).positions.table_keys
                else None
            )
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
        place, blind = self.players[seat]["reserved"].place, _BLIND.match(str(name))
        name = str(name)[blind.end() :] if blind else name
        words = words_in(name, place) if isinstance(name, str) else []
        if len(words) != 2 or words[0] != "level":
            card = self.cards.take(name, place)
            return Reserved(card["level"], card["id"], bool(blind))
        if seat == self.seat:
            raise InputError(f"{place}: the player to move knows their own cards; name this one")
        level = whole_number(words[1], LEVELS[0], LEVELS[-1], f"{place}: the level")
        return Reserved(level, None, hidden=True)

    def _stated(self, player: Entry) -> Stated:
        return Stated(
            _number(player["points"]),
            _number(player["crowns"]),
            _counts(player["bonuses"], COLOURS),
            _counts(player["colour_points"], COLOURS),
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
                    f"{self.players[seat][key].place}: {position.players[seat].name}'s {key} come "
                    f"to {found}, not {given}; list every card, or give `bonuses` too"
                )

    def _with_turns(self, position: Position) -> Position:
        turn, notes = self.top["turn"].whole(1, _LARGEST_NUMBER), position.notes
        given = [_number(player["turns"]) for player in self.players]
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
        2 * len(player.cards) + len(player.reserved) + divide_up(sum(player.tokens.values()), 3)
        for player in position.players
    )
    likely = max(count + (seat >= position.seat) for seat, count in enumerate(turns))
    last: int = position.variant.rule("max_turns") // len(position.players)
    return max(min(likely, last), 1)


def _number(entry: Entry) -> int | None:
    return entry.whole(0, _LARGEST_NUMBER)


def _counts(entry: Entry, kinds: Sequence[str]) -> dict[str, int] | None:
    return read_counts(entry.value, kinds, entry.place) if entry else None


def _names(entry: Entry) -> list[Any]:
    """The cards or prizes that are listed. One alone needs no brackets."""
    if not entry or isinstance(entry.value, str):
        return [entry.value] if plain_words(entry.text()) not in ("", "none") else []
    if not isinstance(entry.value, list):
        raise entry.error(f"list the {entry.name} in [brackets], not {shown(entry.value)}")
    return entry.value


def _game_in(entry: Entry) -> str:
    typed = entry.text() if entry else DEFAULT_GAME
    for name in GAME_NAMES:
        if plain_words(typed) in (name, plain_words(base_ruleset(name).title)):
            return name
    raise unknown("game", typed, GAME_NAMES, entry.place)
