"""Reads and writes whole games in the short notation. docs/records.md describes it."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

from splendor_sim.errors import InputError
from splendor_sim.files.values import check_format, plain_words, shown, whole_number
from splendor_sim.games.ruleset import base_ruleset, ruleset_of
from splendor_sim.notation import base_notation, notation_of
from splendor_sim.notation.checking import Follower, Logger, follow, follow_legal
from splendor_sim.notation.game_notation import Notation
from splendor_sim.notation.names import as_it_looks, items_in, names_of
from splendor_sim.notation.position import cards_by_id, deck_number, from_the_top, whole_deck
from splendor_sim.notation.records import RECORD_FORMAT, RESIGNED, Record, market_keys, new_record
from splendor_sim.notation.referee import Claims, Foul
from splendor_sim.notation.steps import ACTIONS, Clause
from splendor_sim.notation.turns import Json, Turn
from splendor_sim.notation.typed_moves import (
    LONGEST_MOVE,
    TypedMove,
    opening_keywords,
    split_line,
    steps_by_keyword,
)
from splendor_sim.notation.wording import counted, counts_text, deck_name
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants import DEFAULT_GAME, GAME_NAMES
from splendor_sim.variants.catalogue import COLOURS, LEVELS
from splendor_sim.variants.house_rules import parse_rules
from splendor_sim.variants.variant import Variant, make_variant

_HEADING = re.compile(
    r"(?:(?:(?P<orient>orient)(?:[ _]+level)?|level|lvl|tier|row|l)[ _]*(?P<level>[1-3])(?!\d)"
    r"|(?:house[ _]+)?(?P<word>game|format|number|players|rules?|components|position|gems|nobles"
    r"|cities|board)\b)\s*[:=]?\s*",
    re.IGNORECASE,
)
_STARTS_A_GAME = ("game", "format", "number", "players")
_IN_ANY_GAME = ("", *_STARTS_A_GAME, "rules", "components", "position", "gems")
_IN_JSON = ("components", "position")
_LONGEST_HEADING = 5000
_ABILITY = re.compile(r"\b(?:take[ _]+token|privilege)\s*[:,]", re.IGNORECASE)
_COMMENT = re.compile(r"^\s*#.*|#(?!\d).*")
_PLAYER = re.compile(r'\s*("(?:[^"\\]|\\.)*"|.+?)\s*(?:$|[,;/]|\s(?:and|vs?\.?|against|&)\s)')
_RULE = re.compile(
    r"([^\W\d][\w -]*?)\s*(?:[=:]\s*|\s(?=\d))"
    r"(\d+(?:\s*,\s*\d+)*|\w+(?:\s*,\s*\w+(?= *(?:[,;\n]|$)))*)[\s,;]*"
)
_MOVE_NUMBER = re.compile(r"(?:[-*\N{BULLET}]|\d{1,5}\s*[.):]*)\s*")


class LineError(InputError):
    """A fault in a typed file, with its line."""

    def __init__(self, line: int, reason: object) -> None:
        super().__init__(f"line {line}: {reason}")


@contextmanager
def _on_line(line: int) -> Iterator[None]:
    """Turns any refusal into a `LineError` of this line."""
    try:
        yield
    except (Foul, InputError) as fault:
        raise LineError(line, fault) from None


@dataclass
class TypedGame:
    """The lines of one game, each with its number in the file."""

    line: int
    number: int
    headings: dict[str, list[tuple[int, str]]] = field(default_factory=dict)
    moves: list[tuple[int, str]] = field(default_factory=list)

    def first_line(self, *names: str) -> int:
        """Finds the line of the first of these headings that the game has, or else its own."""
        return next((self.headings[n][0][0] for n in names if n in self.headings), self.line)

    @contextmanager
    def heading(self, name: str) -> Iterator[str]:
        """Gives the text of a heading, and blames its first line for any refusal."""
        text = "\n".join(text for _, text in self.headings.get(name, ())).strip()
        with _on_line(self.first_line(name)):
            if len(text) > _LONGEST_HEADING and name not in _IN_JSON:
                raise InputError(f"`{name}` is longer than {_LONGEST_HEADING:,} characters")
            yield text


def is_typed(text: str) -> bool:
    """Says whether a file is in the short notation, and not JSON."""
    start = as_it_looks(text[:100_000])
    if re.match(r"\s*[\[{]", start):
        return False
    lines = map(str.strip, start.splitlines())
    return any(_HEADING.match(line) or _opens_a_move(line) for line in lines)


def typed_games(text: str) -> list[TypedGame]:
    """Sorts the lines of a file into games. One without a `number` gets its place, from 0."""
    games: list[TypedGame] = []
    heading = ""
    for line, written in enumerate(as_it_looks(text).split("\n"), 1):
        if not (content := _COMMENT.sub("", written).strip()):
            continue
        if content == "[[player]]":
            raise LineError(
                line, "this is a position file, for `advise`; its name must end in .toml"
            )
        name, rest = _heading_in(content)
        if name and (not games or _starts_the_next(games[-1], name)):
            games.append(TypedGame(line, len(games)))
        if not games:
            start = "a game starts with its set-up, such as `players:`, and a comment with #"
            raise LineError(line, f"{start}, not {shown(content)}")
        game = games[-1]
        if game.moves or (not name and _opens_a_move(content)):
            game.moves.append((line, content))
        else:
            heading = name or heading
            game.headings.setdefault(heading, []).append((line, rest))
    for game in games:
        with game.heading("number") as number:
            game.number = whole_number(number or game.number, 0, 2**63 - 1, "the game's number")
    return games


def _heading_in(line: str) -> tuple[str, str]:
    """Splits a line into the usual name of its heading, which may be empty, and the rest."""
    if not (found := _HEADING.match(line)):
        return "", line
    deck = "orient" if found["orient"] else "level"
    name = f"{deck} {found['level']}" if found["level"] else found["word"].lower()
    return "rules" if name == "rule" else name, line[found.end() :]


def _starts_the_next(game: TypedGame, heading: str) -> bool:
    if game.moves:
        return heading in _STARTS_A_GAME
    return heading == "game" and heading in game.headings


def _opens_a_move(line: str) -> bool:
    """Tells a move from a line that carries on a list of cards, whose abilities look alike."""
    _, clauses = split_line(_ABILITY.sub("", line[:LONGEST_MOVE]))
    return any(each.keyword in (*opening_keywords(), "resign") for each in clauses)


def records_of(games: Sequence[TypedGame]) -> list[Json | LineError]:
    """Plays typed games through the engine. Each gives its record, or else its first fault."""
    parsed = list(map(_ParsedGame, games))
    sound = [game for game in parsed if not game.fault]
    followers = follow([game.record for game in sound], TypedFollower)
    for game, followed in zip(sound, followers, strict=True):
        game.record = dict(followed.record)
        if fault := followed.fault:
            game.fault = LineError(game.line_of(fault.place), fault.reason)
    return [game.fault or game.record for game in parsed]


class TypedFollower(Logger):
    """Plays typed moves, and replaces them with the turns that the engine made of them."""

    def claims(self, entry: Any) -> Claims:
        return entry.claims(self.game) if isinstance(entry, TypedMove) else super().claims(entry)

    def claimed_result(self) -> Mapping[str, Any] | None:
        if not (result := super().claimed_result()) or "resigners" not in result:
            return result
        mover, seats = self.game.get("progress.seat"), range(self.variant.players)
        gone = {mover if seat is None else seat for seat in result["resigners"]}
        return {"ending": RESIGNED, "winners": [seat for seat in seats if seat not in gone]}

    def keep_log(self, log: dict[str, Numbers]) -> None:
        super().keep_log(log)
        game, turns = self.game, self.game.notation.logged_turns(log)
        for index, drawn in game.unseen_draws.items():
            turns[index] = turns[index].with_card_hidden(game.deck_of[drawn[0]] + 1)
        written = [turn.to_json() for turn in turns]
        self.record = {**self.record, "rules": self.variant.house_rules, "turns": written}


class _ParsedGame:
    """One typed game as a record, whose turns are `TypedMove`s until it has been followed."""

    def __init__(self, game: TypedGame) -> None:
        self._game, self._lines = game, list[int]()
        self._resigned: dict[int | None, int] = {}
        """The line on which each seat resigns. None stands for whoever is to play."""
        self.fault: LineError | None = None
        try:
            self.record, self._notation = _read_headings(game)
            self.record["turns"] = self._moves(self.record["strategies"])
            if self._resigned:
                self.record["result"] = {"ending": RESIGNED, "resigners": list(self._resigned)}
        except LineError as fault:
            self.fault = fault

    def _moves(self, players: list[str]) -> list[TypedMove]:
        moves: list[TypedMove] = []
        for line, text in self._game.moves:
            last = moves[-1] if moves else TypedMove([])
            with _on_line(line):
                if _carries_on_the_board(last.clauses, text):
                    keyword, rows = last.clauses[-1]
                    last.clauses[-1] = Clause(keyword, f"{rows}/{text}")
                    continue
                seat, clauses = _split_move(text, players, self._notation)
            if clauses[0].keyword == "resign":
                self._resigned[seat] = line
            elif self._resigned:
                raise LineError(
                    line, f"the game was resigned on line {max(self._resigned.values())}"
                )
            elif moves and _carries_on(last.clauses, clauses[0]) and seat in (None, last.seat):
                last.clauses.extend(clauses)
            else:
                moves.append(TypedMove(clauses, players, seat))
                self._lines.append(line)
        return moves[:-1] + [replace(last, is_last=True) for last in moves[-1:]]

    def line_of(self, place: str | int) -> int:
        """Finds the line for the `place` of an `IllegalRecord`."""
        if isinstance(place, int):
            return self._lines[place]
        if place == "result" and self._resigned:
            return max(self._resigned.values())
        return self._game.first_line("position", self._notation.heading)


def _split_move(
    text: str, players: Sequence[str], notation: Notation
) -> tuple[int | None, list[Clause]]:
    """Splits a move into the seat that it names, if any, and its clauses. A number is ignored."""
    unnumbered = text[found.end() :] if (found := _MOVE_NUMBER.match(text)) else text
    for line in (unnumbered, text):
        for seat, name in enumerate(players):
            start, rest = line[: len(name)], line[len(name) :]
            if start.lower() == name.lower() and players.count(name) == 1 and rest[:1] in " :,":
                lead, clauses = split_line(rest, notation)
                if name and clauses and not plain_words(lead):
                    return seat, clauses
    lead, clauses = split_line(unnumbered, notation)
    if not clauses:
        raise InputError(f"{shown(text)} is not a move, such as take, buy or reserve")
    if not (name := plain_words(lead)):
        return None, clauses
    seats = [
        seat
        for seat, player in enumerate(players)
        if plain_words(player).startswith(name) or name == f"seat_{seat}"
    ]
    if len(seats) != 1:
        raise InputError(f"{shown(lead)} is neither a keyword nor one of the `players:`")
    return seats[0], clauses


def _carries_on(move: Sequence[Clause], first: Clause) -> bool:
    """Says whether a line that starts with this clause is more of the move before it."""
    has_acted = any(each.keyword in ACTIONS for each in move)
    return first.keyword not in opening_keywords() or not has_acted


def _carries_on_the_board(move: Sequence[Clause], line: str) -> bool:
    """Says whether a line is another row of the tokens that the move before it drew."""
    step = steps_by_keyword().get(move[-1].keyword) if move else None
    return bool(step and step.draws_tokens) and not split_line(line)[1]


def _read_headings(game: TypedGame) -> tuple[Json, Notation]:
    """Reads all that a record has before its turns: who plays what, and how it was dealt."""
    with game.heading("format") as text:
        check_format(whole_number(text or RECORD_FORMAT, 0, 999, "the format"), RECORD_FORMAT)
    name = _game_name(game)
    with game.heading("players") as text:
        players = _players(text)
        make_variant(name, len(players))
    with game.heading("components") as text:
        given = {"game": name, "players": len(players), "components": _json(text or "{}")}
    with game.heading("rules") as text:
        if _RULE.sub("", text).strip():
            raise InputError(f"write house rules as in target_points=21, not {shown(text)}")
        rules = parse_rules(f"{key}={value}" for key, value in _RULE.findall(text))
    try:
        variant = Variant.from_json(given | {"rules": rules})
    except InputError as error:
        heading = "components" if _refusal(given) == str(error) else "rules"
        raise LineError(game.first_line(heading), error) from None
    record = new_record(variant, game.number, players, _setup(game, variant), ())
    # Only the rules that were typed, since a game without `max_turns` may be of any length.
    record["rules"] = {plain_words(key): value for key, value in rules.items()}
    return record, notation_of(variant)


def _refusal(settings: Json) -> str | None:
    try:
        Variant.from_json(settings)
    except InputError as error:
        return str(error)
    return None


def _game_name(game: TypedGame) -> str:
    """Reads `game:`. Without it, a heading that only one of the games has says which it is."""
    shown_by = [each for each in GAME_NAMES if base_notation(each).heading in game.headings]
    with game.heading("game") as text:
        named = [each for each in GAME_NAMES if each in plain_words(text).split("_")]
        name = named[-1] if named else text or next(iter(shown_by), DEFAULT_GAME)
        make_variant(name, 2)
    for heading in (base_notation(each).heading for each in shown_by if each != name):
        raise LineError(game.first_line(heading), f"{base_ruleset(name).title} has no `{heading}`")
    return name


def _players(text: str) -> list[str]:
    if not text or re.fullmatch("[0-9]", text):
        return [f"seat {seat}" for seat in range(int(text or 2))]
    names = _PLAYER.findall(text.replace("\n", ",").replace(", and ", ","))
    return [str(_json(name)) if re.fullmatch(r'".*"', name) else name for name in names]


def _setup(game: TypedGame, variant: Variant) -> Json:
    if "position" in game.headings:
        with game.heading("position") as text:
            return {"position": str(_json(text))}
    notation, decks = notation_of(variant), range(1, len(variant.market) + 1)
    known, last = (*_IN_ANY_GAME, notation.heading, *map(deck_name, decks)), ""
    for name in game.headings:
        if name in known:
            last = name
        elif last != "game" or variant.is_expanded:  # Under `game:`, any other line is a note.
            hint = "its modules are given as in `rules: modules=orient`"
            raise LineError(game.first_line(name), f"this game has no `{name}`; {hint}")
    setup = market_keys([_row(game, variant, deck) for deck in decks])
    with game.heading(notation.heading) as text:
        setup[notation.heading] = notation.read_setup(text, variant)
    with game.heading("gems") as text:
        if text:
            setup["gems"] = [Clause("gems", each).counts(COLOURS) for each in items_in(text)]
    return setup


def _row(game: TypedGame, variant: Variant, number: int) -> list[int]:
    """Reads the face-up cards of one deck."""
    notation, cards, place = notation_of(variant), cards_by_id(variant), deck_name(number)
    names, deck = names_of(variant, "cards"), list(whole_deck(variant, number))
    rule = notation.ruleset.cite(notation.rules["market" if number in LEVELS else "orient"])
    row, due = list[int](), min(len(deck), variant.market[number - 1])
    for line, text in game.headings.get(place, ()):
        with _on_line(line):
            for card in (names.read(item, place, deck) for item in items_in(text)):
                if card not in deck:
                    own = deck_name(deck_number(cards[card]))
                    wrong = "there twice" if card in row else f"of {own}"
                    raise InputError(f"{names.quoted(card)} is {wrong} (rule {rule})")
                deck.remove(card)
                row.append(card)
    if len(row) != due:
        reason = f"`{place}:` must list {counted(due, 'card')}, not {len(row)} (rule {rule})"
        raise LineError(game.first_line(place), reason)
    return row


def _json(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    raise InputError(f"{shown(text)} is not JSON")


class ChoiceKeeper(Follower):
    """Keeps, for each turn, the names of the steps at which the choice needs saying."""

    def at_start(self) -> None:
        super().at_start()
        self.chosen_at: list[set[str]] = [set()]

    def after_turn(self, entry: Any) -> None:
        super().after_turn(entry)
        self.chosen_at.append(set())

    def before_action(self, action: int) -> None:
        if self.game.needs_saying(action):
            self.chosen_at[-1].add(str(self.game.step))


def written_games(records: Iterable[Record]) -> Iterator[str]:
    """Writes each record in the short notation, without notes such as a turn's `rule`."""
    for kept in follow_legal(records, ChoiceKeeper):
        yield written_game(kept.record, kept.variant, kept.chosen_at)


def written_game(record: Record, variant: Variant, chosen_at: Sequence[Collection[str]]) -> str:
    """Writes a legal record. For each turn, `chosen_at` names the steps that need saying."""
    notation, players = notation_of(variant), record["strategies"]
    are_distinct = len({name.casefold() for name in players}) == len(players)
    are_named = are_distinct and all(_is_plain(name, notation) for name in players)
    lines = [*_written_headings(record, variant), ""]
    for number, (keys, steps) in enumerate(zip(record["turns"], chosen_at, strict=False), 1):
        move = notation.typed_move(Turn.from_json(variant, keys), variant, steps)
        lines.append(f"{number}. " + f"{players[keys['seat']]}: " * are_named + move)
    if record.get("result", {}).get("ending") == RESIGNED:
        for seat, name in enumerate(players):
            if seat not in record["result"]["winners"]:
                lines.append(f"{name if are_named else f'seat {seat}'} resigns")
    return "\n".join(lines) + "\n"


def _written_headings(record: Record, variant: Variant) -> Iterator[str]:
    setup, notation = record["setup"], notation_of(variant)
    yield f"game: {variant.game}"
    if record.get("number") is not None:
        yield f"number: {record['number']}"
    players = (
        name if _is_plain(name, notation) else _as_json(name) for name in record["strategies"]
    )
    yield f"players: {', '.join(players)}"
    rules = dict(variant.changed_rules)
    if record.get("result", {}).get("ending") == ruleset_of(variant).endings[-1]:
        rules["max_turns"] = variant.rule("max_turns")
    if rules:
        yield f"rules: {'; '.join(f'{name}={value}' for name, value in rules.items())}"
    if variant.changed_components:
        yield f"components: {_as_json(variant.custom)}"
    if setup.get("position") is not None:
        yield f"position: {_as_json(setup['position'])}"
        return
    if any(variant.rule("starting_gems")):
        yield f"gems: {' / '.join(counts_text(each or {}) or 'none' for each in setup['gems'])}"
    own = notation.typed_setup(setup.get(notation.heading), variant)
    yield f"{notation.heading}: {own}".rstrip()
    names = names_of(variant, "cards")
    rows = [*setup["market"], *(setup["orient"] if "orient" in variant.modules else ())]
    for deck in from_the_top(variant):
        cards = (names.written(card) for card in rows[deck - 1] if card is not None)
        yield f"{deck_name(deck)}: {' / '.join(cards)}".rstrip()


def _is_plain(name: str, notation: Notation) -> bool:
    """Says whether a name reads back as itself, in the list of players and before a move."""
    is_simple = re.fullmatch(r"[^\W\d_](?:[ -]?\w){0,30}", name) and not _HEADING.match(name)
    is_joined = re.search(r" (?:and|vs?|against) ", name)
    return bool(
        is_simple
        and not is_joined
        and as_it_looks(name) == name
        and not split_line(name, notation)[1]
    )


def _as_json(value: object) -> str:
    """Writes JSON on one line, escaping what would not read back or a terminal would obey."""
    text = json.dumps(value, ensure_ascii=False).replace("#", "\\u0023")
    return "".join(
        each if each.isprintable() and as_it_looks(each) == each else json.dumps(each)[1:-1]
        for each in text
    )
