"""Sorts the lines of a typed file into games, each with its headings and its moves."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from splendor_sim.errors import InputError
from splendor_sim.files.values import shown, whole_number
from splendor_sim.notation.records.claims import Foul
from splendor_sim.notation.typed.clauses import LONGEST_MOVE, OPENING, split_line

HEADING = re.compile(
    r"(?:(?:level|lvl|tier|row|l)[ _]?(?P<level>[1-3])(?!\d)|(?:house[ _])?(?P<word>game|format"
    r"|number|players|rules?|components|position|gems|nobles|board)\b)\s*[:=]?\s*",
    re.IGNORECASE,
)
_STARTS_A_GAME = ("game", "format", "number", "players")
_IN_JSON = ("components", "position")
_LONGEST_HEADING = 5000
_ABILITY = re.compile(r"\b(?:take[ _]token|privilege)\s*[:,]", re.IGNORECASE)
_COMMENT = re.compile(r"^\s*#.*|#(?!\d).*")


class Misread(InputError):
    def __init__(self, line: int, reason: object) -> None:
        super().__init__(f"line {line}: {reason}")


@contextmanager
def on_line(line: int) -> Iterator[None]:
    try:
        yield
    except (Foul, InputError) as fault:
        raise Misread(line, fault) from None


@dataclass
class TypedGame:
    """The lines of one game, each with its number in the file."""

    line: int
    number: int
    headings: dict[str, list[tuple[int, str]]] = field(default_factory=dict)
    moves: list[tuple[int, str]] = field(default_factory=list)

    def first_line(self, *names: str) -> int:
        """Of the first of these headings that the game has, or else of the game."""
        return next((self.headings[n][0][0] for n in names if n in self.headings), self.line)

    @contextmanager
    def heading(self, name: str) -> Iterator[str]:
        """Its text, with errors put down to its first line."""
        text = "\n".join(text for _, text in self.headings.get(name, ())).strip()
        with on_line(self.first_line(name)):
            if len(text) > _LONGEST_HEADING and name not in _IN_JSON:
                raise InputError(f"`{name}` is longer than {_LONGEST_HEADING:,} characters")
            yield text


def is_typed(text: str) -> bool:
    """Whether a file is in the short notation, and not JSON."""
    if re.match(r"\s*[\[{]", text):
        return False
    lines = map(str.strip, text[:100_000].splitlines())
    return any(HEADING.match(line) or _opens_a_move(line) for line in lines)


def typed_games(text: str) -> list[TypedGame]:
    """A game without a `number` gets its place in the file, from 0."""
    games: list[TypedGame] = []
    heading = ""
    for line, written in enumerate(text.split("\n"), 1):
        if not (content := _COMMENT.sub("", written.replace("\ufeff", "")).strip()):
            continue
        if content == "[[player]]":
            raise Misread(line, "this is a position file, for `advise`; its name must end in .toml")
        name, rest = _heading_in(content)
        if name and (not games or _starts_the_next(games[-1], name)):
            games.append(TypedGame(line, len(games)))
        if not games:
            start = "a game starts with its set-up, such as `players:`, and a comment with #"
            raise Misread(line, f"{start}, not {shown(content)}")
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
    """Its usual name, or nothing, and the rest of the line."""
    if not (found := HEADING.match(line)):
        return "", line
    name = f"level {found['level']}" if found["level"] else found["word"].lower()
    return "rules" if name == "rule" else name, line[found.end() :]


def _starts_the_next(game: TypedGame, heading: str) -> bool:
    if game.moves:
        return heading in _STARTS_A_GAME
    return heading == "game" and heading in game.headings


def _opens_a_move(line: str) -> bool:
    """Unlike a line that carries on a list of cards, whose abilities may look like keywords."""
    _, clauses = split_line(_ABILITY.sub("", line[:LONGEST_MOVE]))
    return any(each.keyword in (*OPENING, "resign") for each in clauses)
