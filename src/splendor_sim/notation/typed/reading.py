"""Reads games in the short notation, as records. docs/records.md describes it."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from splendor_sim.errors import InputError
from splendor_sim.files.values import check_format, plain_words, shown, whole_number
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.notation import notation_of
from splendor_sim.notation.records.claims import Foul, Json
from splendor_sim.notation.records.following import Follower, Logger, follow
from splendor_sim.notation.records.writing import RECORD_FORMAT, RESIGNED, rows_of, turn_of
from splendor_sim.notation.typed.clauses import ACTIONS, Clause, counts_of, split_line
from splendor_sim.notation.typed.moves import LONGEST_LINE, OPENING, TypedMove
from splendor_sim.notation.typed.names import items_in, names_of
from splendor_sim.notation.wording import counted
from splendor_sim.variants import DEFAULT_GAME, GAME_NAMES
from splendor_sim.variants.catalogue import COLOURS, LEVELS
from splendor_sim.variants.house_rules import parse_rules
from splendor_sim.variants.variant import Variant, make_variant

HEADING = re.compile(
    r"(?:(?P<level>level|lvl|tier|row|l)[ _]?(?P<which>[1-3])(?!\d)|(?P<word>game|format|number"
    r"|players|(?:house[ _])?rules?|components|position|gems|nobles|board)\b)\s*[:=]?\s*",
    re.IGNORECASE,
)
_ABILITY = re.compile(r"\b(?:take[ _]token|privilege)\s*[:,]", re.IGNORECASE)
_STARTS_A_GAME = ("game", "format", "number", "players")
_COMMENT = re.compile(r"^\s*#.*|#(?!\d).*")
_MOVE_NUMBER = re.compile(r"(?:[-*\N{BULLET}]|\d{1,5}\s*[.):]*)\s*")
_PLAYER = re.compile(r'\s*("(?:[^"\\]|\\.)*"|.+?)\s*(?:$|[,;/]|\s(?:and|vs?\.?|against|&)\s)')
_RULE = re.compile(r"([^\W\d][\w -]*?)\s*(?:[=:]\s*|\s(?=\d))(\d+(?:\s*,\s*\d+)*|\w+)[\s,;]*")


class Misread(InputError):
    def __init__(self, line: int, reason: object) -> None:
        super().__init__(f"line {line}: {reason}")


@contextmanager
def _on_line(line: int) -> Iterator[None]:
    try:
        yield
    except (Foul, InputError) as fault:
        raise Misread(line, fault) from None


@dataclass
class TypedGame:
    """The lines of one game, sorted but not yet understood."""

    line: int
    number: int
    headings: dict[str, list[tuple[int, str]]] = field(default_factory=dict)
    moves: list[tuple[int, str]] = field(default_factory=list)
    """Each line with its number."""

    def first_line(self, *names: str) -> int:
        """Of the first of these headings that the game has, or else of the game."""
        return next((self.headings[n][0][0] for n in names if n in self.headings), self.line)

    @contextmanager
    def heading(self, name: str) -> Iterator[str]:
        """Its text, with errors put down to its first line."""
        with _on_line(self.first_line(name)):
            yield "\n".join(text for _, text in self.headings.get(name, ())).strip()


def is_typed(text: str) -> bool:
    """Whether a file is in the short notation, and not JSON."""
    if re.match(r"\s*[\[{]", text):
        return False
    return any(HEADING.match(line.strip()) for line in text[:100_000].splitlines())


def typed_games(text: str) -> Iterator[TypedGame]:
    """A game without a `number` gets its place in the file, from 0."""
    games: list[TypedGame] = []
    name = ""
    for line, content in enumerate(text.split("\n"), 1):
        if not (content := _COMMENT.sub("", content.replace("\ufeff", "")).strip()):
            continue
        found, moves = HEADING.match(content), games[-1].moves if games else []
        word = found and (f"level {found['which']}" if found["level"] else found["word"].casefold())
        if word and (not games or (moves and word in _STARTS_A_GAME)):
            games.append(TypedGame(line, len(games)))
        elif not games:
            raise Misread(line, f"{shown(content)} is no part of a set-up; start a comment with #")
        game = games[-1]
        if word == "game" and word in game.headings:
            games.append(game := TypedGame(line, len(games)))
        if found and word and not game.moves:
            name, content = "rules" if "rule" in word else word, content[found.end() :]
        elif game.moves or _opens_a_move(content):
            game.moves.append((line, content))
            continue
        game.headings.setdefault(name, []).append((line, content))
    for game in games:
        with game.heading("number") as number:
            game.number = whole_number(number or game.number, 0, 2**63 - 1, "the game's number")
        yield game


def _opens_a_move(line: str) -> bool:
    """Unlike a line that carries on a list of cards, whose abilities may look like keywords."""
    _, clauses = split_line(_ABILITY.sub("", line[:LONGEST_LINE]))
    return any(each.keyword in (*OPENING, "resign") for each in clauses)


def records_of(games: Sequence[TypedGame]) -> list[Json | Misread]:
    """The record of each game, or else its first fault."""
    read: list[Any] = []
    for game in games:
        try:
            read.append(_Reading(game))
        except Misread as fault:
            read.append(fault)
    # The first time through, the engine fills in what was left out. The second checks the outcome.
    for kind, step in ((Logger, _Reading.fill_in), (Follower, _Reading.complete)):
        going = [place for place, each in enumerate(read) if isinstance(each, _Reading)]
        for place, followed in zip(
            going, follow([read[n].record for n in going], kind), strict=True
        ):
            if illegal := followed.fault:
                read[place] = Misread(read[place].line_of(illegal.place), illegal.reason)
            else:
                step(read[place], followed)
    return [each.record if isinstance(each, _Reading) else each for each in read]


class _Reading:
    def __init__(self, game: TypedGame) -> None:
        self._game, self._lines = game, list[int]()
        self._resigned: dict[int | None, int] = {}
        """The line of each seat that resigns. None is whoever is to play."""
        with game.heading("format") as text:
            check_format(whole_number(text or RECORD_FORMAT, 0, 999, "the format"), RECORD_FORMAT)
        with game.heading("players") as text:
            self._players = _players(text)
        variant, rules = self._variant()
        self.record: Json = {
            "format": RECORD_FORMAT,
            "game": variant.game,
            "number": game.number,
            "strategies": self._players,
            "rules": rules,
            **({"components": variant.custom} if variant.changed_components else {}),
            "setup": self._setup(variant),
            "turns": self._moves(),
        }

    def _variant(self) -> tuple[Variant, dict[str, Any]]:
        game, players = self._game, len(self._players)
        with game.heading("game") as text:
            own = (name for key, name in _games_by_heading().items() if key in game.headings)
            named = [each for each in GAME_NAMES if each in plain_words(text).split("_")]
            name = named[-1] if named else text or next(own, DEFAULT_GAME)
            make_variant(name, 2)
        with game.heading("players"):
            make_variant(name, players)
        with game.heading("components") as text:
            given = {"game": name, "players": players, "components": _json(text or "{}")}
            Variant.from_json(given)
        with game.heading("rules") as text:
            if _RULE.sub("", text).strip():
                raise InputError(f"write house rules as in target_points=21, not {shown(text)}")
            rules = parse_rules(f"{key}={value}" for key, value in _RULE.findall(text))
            variant = Variant.from_json(given | {"rules": rules})
        limited = any(plain_words(key) == "max_turns" for key in rules)
        return variant, {
            k: v for k, v in variant.house_rules.items() if limited or k != "max_turns"
        }

    def _setup(self, variant: Variant) -> Json:
        game, shorthand = self._game, notation_of(variant.game).shorthand
        if "position" in game.headings:
            with game.heading("position") as text:
                return {"position": _json(text)}
        for heading in _games_by_heading().keys() & game.headings.keys() - {shorthand.heading}:
            title = ruleset_of(variant.game).title
            raise Misread(game.first_line(heading), f"{title} has no `{heading}`")
        setup: Json = {"market": [self._row(variant, level) for level in LEVELS]}
        with game.heading(shorthand.heading) as text:
            setup[shorthand.heading] = shorthand.read_setup(text, variant)
        with game.heading("gems") as text:
            if text:
                setup["gems"] = [
                    counts_of(Clause("gems", each), COLOURS) for each in items_in(text)
                ]
        return setup

    def _row(self, variant: Variant, level: int) -> list[int]:
        ruleset, names, place = (
            ruleset_of(variant.game),
            names_of(variant, "cards"),
            f"level {level}",
        )
        deck = [card["id"] for card in variant.components("cards") if card["level"] == level]
        rule = f"(rule {ruleset.rule_letter}{notation_of(variant.game).records.rules['market']})"
        row, due = [], min(len(deck), ruleset.market[level - 1])
        for line, text in self._game.headings.get(place, ()):
            with _on_line(line):
                for card in (names.read(item, place, deck) for item in items_in(text)):
                    if card["id"] not in deck:
                        wrong = "there twice" if card["id"] in row else f"of level {card['level']}"
                        raise InputError(f"{names.quoted(card['id'])} is {wrong} {rule}")
                    deck.remove(card["id"])
                    row.append(card["id"])
        if len(row) != due:
            reason = f"`{place}:` must list {counted(due, 'card')}, not {len(row)} {rule}"
            raise Misread(self._game.first_line(place), reason)
        return row

    def _moves(self) -> list[TypedMove]:
        moves: list[tuple[list[Clause], int | None]] = []
        for line, text in self._game.moves:
            with _on_line(line):
                last = moves[-1][0] if moves else []
                if last and last[-1].keyword == "replenish" and not split_line(text)[1]:
                    last[-1] = Clause("replenish", f"{last[-1].text}/{text}")
                    continue
                seat, clauses = self._spoken_by(text)
            if clauses[0].keyword == "resign":
                self._resigned[seat] = line
            elif self._resigned:
                raise Misread(line, f"the game was resigned on line {max(self._resigned.values())}")
            elif moves and _carries_on(last, clauses[0]) and seat in (None, moves[-1][1]):
                last += clauses
            else:
                moves.append((clauses, seat))
                self._lines.append(line)
        return [TypedMove(clauses, self._players, seat) for clauses, seat in moves]

    def _spoken_by(self, text: str) -> tuple[int | None, list[Clause]]:
        """A line may start with a number, which is not checked, and with the player's name."""
        if len(text) > LONGEST_LINE:
            raise InputError(f"a move has at most {LONGEST_LINE:,} characters")
        unnumbered = text[found.end() :] if (found := _MOVE_NUMBER.match(text)) else text
        for line in (unnumbered, text):
            for seat, name in enumerate(self._players):
                if self._players.count(name) == 1 and line.casefold().startswith(name.casefold()):
                    lead, clauses = split_line(line[len(name) :])
                    if name and clauses and not plain_words(lead) and line[len(name)] in " \t:,":
                        return seat, clauses
        lead, clauses = split_line(unnumbered)
        if not clauses:
            raise InputError(f"{shown(text)} is not a move, such as take, buy or reserve")
        if not (name := plain_words(lead)):
            return None, clauses
        seats = [
            seat
            for seat, player in enumerate(self._players)
            if plain_words(player).startswith(name) or name == f"seat_{seat}"
        ]
        if len(seats) != 1:
            raise InputError(f"{shown(lead)} is neither a keyword nor one of the `players:`")
        return seats[0], clauses

    def line_of(self, place: str | int) -> int:
        if isinstance(place, int):
            return self._lines[place]
        if place == "result" and self._resigned:
            return max(self._resigned.values())
        own = notation_of(self.record["game"]).shorthand.heading
        return self._game.first_line("position", own)

    def fill_in(self, followed: Any) -> None:
        game = followed.game
        turns = [
            turn_of(game.ruleset, row, {}) for row in rows_of(followed.log, 0, len(self._lines))
        ]
        for card, index in game.stand_ins.items():
            turns[index]["level"] = game.levels[card] + 1
        self.record |= {"rules": followed.variant.house_rules, "turns": turns}
        if self._resigned:
            gone = {game.get("progress.seat") if seat is None else seat for seat in self._resigned}
            others = [seat for seat in range(len(self._players)) if seat not in gone]
            self.record["result"] = {"ending": RESIGNED, "winners": others}

    def complete(self, followed: Follower) -> None:
        self.record = dict(followed.record)


def _games_by_heading() -> dict[str, str]:
    return {notation_of(name).shorthand.heading: name for name in GAME_NAMES}


def _carries_on(move: Sequence[Clause], first: Clause) -> bool:
    return first.keyword not in OPENING or not any(each.keyword in ACTIONS for each in move)


def _players(text: str) -> list[str]:
    if not text or re.fullmatch(r"\d", text):
        return [f"seat {seat}" for seat in range(int(text or 2))]
    if len(text) > 100 * LONGEST_LINE:
        raise InputError("the players' names are too long")
    names = _PLAYER.findall(text.replace("\n", ",").replace(", and ", ","))
    return [str(_json(name)) if re.fullmatch(r'".*"', name) else name for name in names]


def _json(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    raise InputError(f"{shown(text)} is not JSON")
