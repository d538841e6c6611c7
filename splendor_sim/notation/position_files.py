"""Reads and writes position files. docs/positions.md describes them."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from splendor_sim.arithmetic import divide_up
from splendor_sim.errors import InputError, unknown
from splendor_sim.files.schema import Table, read_as
from splendor_sim.files.text import MAX_BYTES
from splendor_sim.files.toml import Place, TomlFile, parse_toml, read_toml
from splendor_sim.files.values import plain_words, shown, whole_number
from splendor_sim.games.columns import DECK_NAMES
from splendor_sim.games.ruleset import base_ruleset, ruleset_of
from splendor_sim.notation import base_notation, notation_of
from splendor_sim.notation.guessed_cards import GivenTotals, completed
from splendor_sim.notation.names import as_it_looks, names_of, read_board, read_counts, words_in
from splendor_sim.notation.position import (
    GIVEN_A_COLOUR,
    Buried,
    Fault,
    Holding,
    Owned,
    Position,
    Reserved,
    cards_by_id,
    deck_at,
    deck_number,
    from_the_top,
    prizes_by_id,
    tidy_name,
)
from splendor_sim.notation.position_checks import faults
from splendor_sim.notation.wording import board_rows, counts_text, deck_name
from splendor_sim.variants import DEFAULT_GAME, GAME_NAMES
from splendor_sim.variants.catalogue import COLOURS, LEVELS, Row
from splendor_sim.variants.components import located_sources
from splendor_sim.variants.variant import Variant, variant_in_file

FORMAT = 1
_LARGEST_NUMBER = 30_000
_LONGEST_LINE = 90
_BLIND = re.compile(r"\s*(?:blind|hidden)\b[\s,:]*", re.IGNORECASE)
_JOKER = re.compile(r"(.*\S)\s+as\s+(double\s+)?(\w+)\s*", re.IGNORECASE)
_BURIED_BY = re.compile(r"(.*?[^\s,])[\s,]+(?:buried\s+)?by\s+seat\s+(\d)\s*", re.IGNORECASE)
_MODULE_OF_KEY = {
    **dict.fromkeys(DECK_NAMES[len(LEVELS) :], "orient"),
    **dict.fromkeys(("posts", "buried"), "trading_posts"),
    "cities": "cities",
    "strongholds": "strongholds",
}

Count = Annotated[int, Meta(ge=0, le=_LARGEST_NUMBER)]


class _Section(Table):
    """A table of the file, with the keys of every game. `_Reader` checks those of type Any."""

    any_spelling: ClassVar[bool] = True

    @classmethod
    def misplaced(cls, key: str) -> str | None:
        if key in _File.__struct_fields__:
            return f"put {key} at the top of the file, above any [heading]"
        if key in _Player.__struct_fields__:
            return f"{key} is said of one player; put it under their [[player]]"
        if key in (base_notation(game).spare for game in GAME_NAMES):
            return f"leave out the {key}, which follows from the rest"
        return None


class _Market(_Section):
    level_1: Any = None
    level_2: Any = None
    level_3: Any = None
    orient_1: Any = None
    orient_2: Any = None
    orient_3: Any = None


class _Player(_Section):
    name: Any = ""
    to_move: bool = False
    turns: Count | None = None
    tokens: Any = None
    reserved: Any = None
    cards: Any = None
    bonuses: Any = None
    points: Count | None = None
    nobles: Any = None
    royals: Any = None
    privileges: Count | None = None
    crowns: Count | None = None
    colour_points: Any = None
    posts: Any = None
    strongholds: Any = None


class _File(_Section):
    format: Annotated[int, Meta(ge=1, le=FORMAT)] = FORMAT
    game: str = DEFAULT_GAME
    turn: Annotated[int, Meta(ge=1, le=_LARGEST_NUMBER)] | None = None
    rules: Any = None
    components: Any = None
    nobles: Any = None
    cities: Any = None
    discarded: Any = None
    buried: Any = None
    passes: Count | None = None
    board: Any = None
    market: _Market | None = None
    player: tuple[_Player, ...] = ()


def read_position(path: str | PathLike[str]) -> Position:
    """Reads the table that a position file describes, as the player to move sees it."""
    return _Reader(read_toml(path), Path(path).parent).position().as_mover_sees_it()


def stored_position(text: object, variant: Variant) -> Position:
    """Reads a position that a run or record holds. It may name blind cards, but no files."""
    if not isinstance(text, str) or len(text) > MAX_BYTES:
        raise InputError("the position must be the text of a position file")
    return _Reader(parse_toml(text, "the position"), variant).position()


class _Reader:
    """Turns a file into a position. Every refusal names the line that is to blame."""

    def __init__(self, file: TomlFile, setting: Path | Variant) -> None:
        """`setting` is the variant, or else the folder in which to find files of components."""
        self.file, self.top = read_as(_File, file, FORMAT), file.top
        self.game = base_ruleset(_game_in(self.file.game, self.top["game"]))
        self.notation, self.players = base_notation(self.game.name), self.file.player
        self._refuse_keys_of_other_games()
        if not self.players:
            raise self.top["player"].error("give each player a [[player]] heading")
        self.variant = setting if isinstance(setting, Variant) else self._variant(setting)
        if (self.variant.game, self.variant.players) != (self.game.name, len(self.players)):
            raise self.top["player"].error("this is another game, or another number of players")
        self._refuse_keys_of_other_modules()
        movers = [seat for seat, player in enumerate(self.players) if player.to_move]
        if len(movers) != 1:
            raise self.top["player"].error("exactly one [[player]] must have to_move = true")
        self.seat = movers[0]
        self.lists_prizes = self.game.prizes in self.notation.table_keys
        self._named_at: dict[tuple[str, int], Place] = {}

    def _tables(self) -> list[tuple[_Section | None, Place]]:
        players = ((each, self.top["player"][seat]) for seat, each in enumerate(self.players))
        return [(self.file, self.top), (self.file.market, self.top["market"]), *players]

    def _refuse_keys_of_other_modules(self) -> None:
        for table, place in self._tables():
            for key, module in _MODULE_OF_KEY.items():
                if getattr(table, key, None) and module not in self.variant.modules:
                    raise place[key].error(f'{key} needs modules = ["{module}"] under [rules]')
        if self.file.discarded and not self.variant.is_expanded:
            raise self.top["discarded"].error("no card can be discarded in this game")

    def _refuse_keys_of_other_games(self) -> None:
        own = {*self.notation.table_keys, *self.notation.player_keys}
        for table, place in self._tables():
            for other in map(base_notation, GAME_NAMES):
                for key in sorted({*other.table_keys, *other.player_keys} - own):
                    if getattr(table, key, None) is not None:
                        game = other.ruleset
                        raise place[key].error(
                            f'{key} belongs to {game.title} (game = "{game.name}")'
                        )

    def _variant(self, folder: Path) -> Variant:
        components = self.file.components
        if isinstance(components, Mapping):
            components = {kind: located_sources(each, folder) for kind, each in components.items()}
        stages = [
            (self.top["player"], None, None),
            (self.top["components"], None, components),
            (self.top["rules"], self.file.rules, components),
        ]
        return variant_in_file(self.game.name, len(self.players), stages)

    def position(self) -> Position:
        file, kind, side = self.file, self.game.prizes, self.notation.board_side
        market = self._market()
        waiting = self._take_all(kind, getattr(file, kind, None), self.top[kind])
        players = tuple(map(self._holding, range(len(self.players))))
        if not self.lists_prizes:
            waiting = tuple(
                n for n in prizes_by_id(self.variant) if (kind, n) not in self._named_at
            )
        board = (
            read_board(file.board, side, self.game.tokens, str(self.top["board"])) if side else ()
        )
        stated = list(map(self._stated, range(len(self.players))))
        listed = Position(
            self.variant,
            self.seat,
            market,
            waiting,
            players,
            board,
            file.passes or 0,
            self._take_all("cities", file.cities, self.top["cities"]),
            self._strongholds(market),
            tuple(sorted(self._take_all("cards", file.discarded, self.top["discarded"]))),
            tuple(map(self._buried, _names(file.buried, self.top["buried"]))),
        )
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
        return Place(self.top.file, fault.keys).error(fault.reason)

    def _take(self, kind: str, name: object, place: Place, deck: int | None = None) -> Row:
        """Finds a component that has not been named yet. `deck` settles a name that fits two."""
        names = names_of(self.variant, kind)
        found = names.matching(name, str(place))
        found = [row for row in found if deck and deck_number(row) == deck] or found
        names.check_alike(found, name, str(place))
        for row in found:
            if (kind, row["id"]) not in self._named_at:
                self._named_at[kind, row["id"]] = place
                return row
        first = str(self._named_at[kind, found[0]["id"]]).rpartition(", line ")[2]
        also = f", also on line {first}" if first.isdecimal() else ""
        raise place.error(f"the {names.noun} {shown(name)} is there twice{also}")

    def _take_all(
        self, kind: str, value: object, place: Place, deck: int | None = None
    ) -> tuple[int, ...]:
        return tuple(self._take(kind, name, place, deck)["id"] for name in _names(value, place))

    def _market(self) -> tuple[tuple[int, ...], ...]:
        rows, place = self.file.market, self.top["market"]
        if rows is None:
            raise place.error("the file needs a [market] with level_1 to level_3")
        keys = enumerate(DECK_NAMES[: len(self.variant.market)], 1)
        return tuple(self._take_all("cards", getattr(rows, key), place[key], n) for n, key in keys)

    def _holding(self, seat: int) -> Holding:
        player, at, kind = self.players[seat], self.top["player"][seat], self.game.prizes
        prizes = getattr(player, kind) if self._unnamed_prizes(seat) is None else None
        cards = (self._owned(name, at["cards"]) for name in _names(player.cards, at["cards"]))
        reserved = (self._reserved(name, seat) for name in _names(player.reserved, at["reserved"]))
        return Holding(
            tidy_name(str(player.name)) or f"Player {seat + 1}",
            tokens=_counts(player.tokens, self.game.tokens, at["tokens"]) or {},
            cards=tuple(sorted(cards)),
            reserved=tuple(reserved),
            prizes=self._take_all(kind, prizes, at[kind]),
            privileges=player.privileges or 0,
            posts=self._posts(seat),
        )

    def _posts(self, seat: int) -> tuple[int, ...]:
        place = self.top["player"][seat]["posts"]
        posts = self._take_all("posts", self.players[seat].posts, place)
        for post in posts:  # T1: every player has a tile of each.
            del self._named_at["posts", post]
        return posts

    def _strongholds(self, market: Sequence[Sequence[int]]) -> dict[int, tuple[int, int]]:
        found, face_up = dict[int, tuple[int, int]](), [card for row in market for card in row]
        for seat, player in enumerate(self.players):
            place = self.top["player"][seat]["strongholds"]
            for name in _names(player.strongholds, place):
                card = names_of(self.variant, "cards").read_offered(str(name), str(place), face_up)
                holder, count = found.get(card, (seat, 0))
                if card not in face_up or holder != seat:
                    wrong = (
                        "has another player's stronghold" if holder != seat else "is not face up"
                    )
                    raise place.error(f"the card {shown(name)} {wrong} (H1)")
                found[card] = seat, count + 1
        return found

    def _unnamed_prizes(self, seat: int) -> int | None:
        """Reads a player's prizes as a mere count, which will do if those left are listed."""
        kind = self.game.prizes
        if not isinstance(value := getattr(self.players[seat], kind), int | float):
            return None
        count = whole_number(value, 0, _LARGEST_NUMBER, f"{self.top['player'][seat][kind]}: {kind}")
        return count if self.lists_prizes or not count else None

    def _owned(self, name: object, place: Place) -> Owned:
        joker = _JOKER.fullmatch(name) if isinstance(name, str) else None
        card = self._take("cards", joker[1] if joker else name, place)
        if card["bonus"] not in GIVEN_A_COLOUR and not joker:
            return Owned(card["id"], card["bonus"])
        if card["bonus"] not in GIVEN_A_COLOUR:
            noun = "copy card" if self.variant.is_expanded else "joker"
            raise place.error(f"{shown(name)} is no {noun}, and keeps its own colour")
        colours = list(read_counts(joker[3], COLOURS, str(place))) if joker else []
        if not (joker and colours):
            raise place.error(f'end {shown(name)} with its colour, such as "as red"')
        return Owned(card["id"], colours[0], bool(joker[2]) and card["bonus"] == "copy")

    def _reserved(self, name: object, seat: int) -> Reserved:
        place, blind = self.top["player"][seat]["reserved"], _BLIND.match(str(name))
        deck, card, burier = self._face_down(str(name)[blind.end() :] if blind else name, place)
        if card is None and seat == self.seat:
            raise place.error("the player to move knows their own cards; name this one")
        is_hidden = bool(blind) or card is None or burier is not None
        return Reserved(deck, card, is_hidden, None if burier == seat else burier)

    def _buried(self, name: object) -> Buried:
        deck, card, burier = self._face_down(name, self.top["buried"])
        if burier is None:
            raise self.top["buried"].error(f'end {shown(name)} with who buried it: "by seat 0"')
        return Buried(deck, burier, card)

    def _face_down(self, name: object, place: Place) -> tuple[int, int | None, int | None]:
        """Reads a card that may be given by its deck alone: the deck, the card, and any burier."""
        burier = None
        if "trading_posts" in self.variant.modules and (found := _BURIED_BY.fullmatch(str(name))):
            last_seat = len(self.players) - 1
            name, burier = found[1], whole_number(found[2], 0, last_seat, f"{place}: the seat")
        words = words_in(name, str(place)) if isinstance(name, str) else []
        if not words[1:] or " ".join(words[:-1]) not in ("level", "orient", "orient level"):
            card = self._take("cards", name, place)
            return deck_number(card), card["id"], burier
        if words[0] == "orient" and "orient" not in self.variant.modules:
            raise place.error("this game has no Orient decks")
        level = whole_number(words[-1], LEVELS[0], LEVELS[-1], f"{place}: the level")
        return deck_at(level, words[0] == "orient"), None, burier

    def _stated(self, seat: int) -> GivenTotals:
        player, at = self.players[seat], self.top["player"][seat]
        return GivenTotals(
            player.points,
            player.crowns,
            _counts(player.bonuses, COLOURS, at["bonuses"]),
            _counts(player.colour_points, COLOURS, at["colour_points"]),
            self._unnamed_prizes(seat) or 0,
        )

    def _check_totals(self, position: Position, seat: int, stated: GivenTotals) -> None:
        for key, total in position.totals(seat)._asdict().items():
            found, given = (
                counts_text(each) or "none" if isinstance(each, Mapping) else each
                for each in (total, getattr(stated, key, None))
            )
            if given not in (None, found):
                raise self.top["player"][seat][key].error(
                    f"{position.players[seat].name}'s {key} come to {found}, not {given}; "
                    "list every card, or give `bonuses` too"
                )

    def _with_turns(self, position: Position) -> Position:
        """Fills in how many turns each player has had, estimating it if the file is silent."""
        turn, notes, given = self.file.turn, position.notes, [each.turns for each in self.players]
        if turn is None:
            own = given[self.seat]
            turn = likely_turn(position) if own is None else own + 1
            if own is None:
                notes += (f"It is taken to be turn {turn}; `turn` would say so exactly.",)
        players = (
            replace(player, turns=_usual_turns(seat, self.seat, turn) if own is None else own)
            for seat, (player, own) in enumerate(zip(position.players, given, strict=True))
        )
        return replace(position, players=tuple(players), notes=notes)


def _usual_turns(seat: int, mover: int, turn: int) -> int:
    """Counts the turns that a seat has played before the mover's, if nobody had an extra one."""
    return turn - (seat >= mover)


def likely_turn(position: Position) -> int:
    """Estimates the turn: a card takes about two, and each brings up to three tokens."""
    turns = (
        2 * len(player.cards) + len(player.reserved) + divide_up(sum(player.tokens.values()), 3)
        for player in position.players
    )
    likely = max(count + (seat >= position.seat) for seat, count in enumerate(turns))
    last: int = position.variant.rule("max_turns") // len(position.players)
    return max(min(likely, last), 1)


def _counts(value: object, kinds: Sequence[str], place: Place) -> dict[str, int] | None:
    return None if value is None else read_counts(value, kinds, str(place))


def _names(value: object, place: Place) -> list[object]:
    """Lists the cards or prizes that a key names. One alone needs no brackets."""
    if value is None or isinstance(value, str):
        value = [value] if plain_words(value or "") not in ("", "none") else []
    if not isinstance(value, list):
        raise place.error(f"list the {place.key} in [brackets], not {shown(value)}")
    return [as_it_looks(name) if isinstance(name, str) else name for name in value]


def _game_in(typed: str, place: Place) -> str:
    for name in GAME_NAMES:
        if plain_words(as_it_looks(typed)) in (name, plain_words(base_ruleset(name).title)):
            return name
    raise unknown("game", typed, GAME_NAMES, str(place))


def position_text(position: Position, stored: bool = False) -> str:
    """Writes a position file.

    A `stored` one leaves the house rules and components to the run or record that holds it.
    """
    variant, game = position.variant, ruleset_of(position.variant)
    card_name, prize_name = (names_of(variant, kind).written for kind in ("cards", game.prizes))
    turn = position.players[position.seat].turns + 1
    top = {"format": FORMAT, "game": game.name, "turn": turn, "passes": position.passes}
    if game.prizes in notation_of(variant).table_keys:
        top[game.prizes] = [prize_name(prize) for prize in position.prizes]
    top["cities"] = [names_of(variant, "cities").written(city) for city in position.cities]
    top["discarded"] = list(map(card_name, position.discarded))
    top["buried"] = [
        f"{deck_name(deck) if card is None else card_name(card)}, by seat {seat}"
        for deck, seat, card in position.buried
    ]
    market = {
        DECK_NAMES[deck - 1]: list(map(card_name, position.market[deck - 1]))
        for deck in from_the_top(variant)
    }
    blocks = [_block("", {**top, "board": board_rows(position.board)})]
    if variant.changed_rules and not stored:
        blocks.append(_block("[rules]", dict(variant.changed_rules), keep_empty=True))
    blocks.append(_block("[market]", market, keep_empty=True))
    for seat, player in enumerate(position.players):
        totals = position.totals(seat)
        owned = [
            card_name(card)
            + f" as {'double ' * double}{colour}" * (cards_by_id(variant)[card]["bonus"] != colour)
            for card, colour, double in player.cards
        ]
        entries = {
            "name": player.name,
            "to_move": seat == position.seat,
            "tokens": counts_text(player.tokens),
            "privileges": player.privileges,
            "reserved": [_reserved_name(card, variant) for card in player.reserved],
            game.prizes: [prize_name(prize) for prize in player.prizes],
            "posts": [names_of(variant, "posts").written(post) for post in player.posts],
            "strongholds": [
                card_name(card)
                for card, (holder, count) in position.strongholds.items()
                for _ in range(count * (holder == seat))
            ],
            "cards": owned,
        }
        block = _block("[[player]]", entries)
        if player.turns != _usual_turns(seat, position.seat, turn):
            block += f"\nturns = {player.turns}"
        if owned:
            block += f"\n# Points: {totals.points}. Bonuses: {counts_text(totals.bonuses)}."
        blocks.append(block)
    if variant.custom and not stored:
        blocks.append(_block("[components]", variant.custom))
    return "\n\n".join(blocks) + "\n"


def _reserved_name(card: Reserved, variant: Variant) -> str:
    burier = "" if card.known_by is None else f", buried by seat {card.known_by}"
    if card.card is None:
        return deck_name(card.deck) + burier
    return "blind " * card.hidden + names_of(variant, "cards").written(card.card) + burier


def _block(heading: str, entries: Mapping[str, Any], keep_empty: bool = False) -> str:
    lines = (_entry(key, value) for key, value in entries.items() if value or keep_empty)
    return "\n".join(filter(None, [heading, *lines]))


def _entry(key: str, value: Any) -> str:
    if not isinstance(value, list):
        return f"{key} = {_value(value)}"
    items = [_value(item) for item in value]
    line = f"{key} = [{', '.join(items)}]"
    if len(line) <= _LONGEST_LINE and key != "board":
        return line
    return "\n".join([f"{key} = [", *(f"  {item}," for item in items), "]"])


def _value(value: Any) -> str:
    """Writes a value in TOML, which spells numbers, truth and printable text as JSON does."""
    if isinstance(value, Mapping):
        return f"{{ {', '.join(f'{key} = {_value(cell)}' for key, cell in value.items())} }}"
    return json.dumps(value, ensure_ascii=False)
