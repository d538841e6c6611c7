"""Reads one move in the short notation, such as `buy red 2: 5 black; new blue: 3 red`.

A line is cut into clauses at its keywords, which the steps of all the games declare. Each clause is
then read by its step, against the table as it stands.
"""

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, pairwise

import numpy as np

from splendor_sim.engine.stepping import StackedGames, SteppedGames
from splendor_sim.errors import InputError, unknown
from splendor_sim.notation import base_notation
from splendor_sim.notation.game_notation import Notation
from splendor_sim.notation.names import as_it_looks, names_of
from splendor_sim.notation.referee import Claims, Foul, Incomplete, Referee, require
from splendor_sim.notation.steps import ACTIONS, TAKE_AGAIN, Clause, StepNotation, TilePick
from splendor_sim.notation.turns import Json
from splendor_sim.notation.wording import Cell, cell_name
from splendor_sim.variants import GAME_NAMES

LONGEST_MOVE = 1000

_SPELLINGS = {
    "take": r"takes?|took",
    "buy": r"buys?|bought|purchases?",
    "reserve": r"reserve[sd]?|res",
    "pass": r"pass(?:es|ed)?",
    "resign": r"resign(?:s|ed)?",
    "new": r"new(?:\s+card)?|reveal(?:s|ed|ing)?|turn(?:s|ed)?\s+up",
}
_ARROW = r"-+>|=>|\N{RIGHTWARDS ARROW}|[\N{EN DASH}\N{EM DASH}]>"
_CELL = r"[a-z][1-9]"
_GOLD = rf"(?:(?:takes?|took|with)\s+)?(?:(?:an?|1|the)\s+)?gold|with(?=\s+{_CELL}\b)"
"""`gold` is a keyword only after a reserve. Anywhere else it is a token."""
_BEFORE_ONE_TOKEN = (
    r"(?=[\s:]+(?:(?:1|an?|the|token|gem)\s+)*(?!(?:an?|the|tokens?|gems?)\b)"
    r"[a-z]+\d?\b(?!\s*[:\d]))"
)
_BEFORE_A_CELL = rf"(?=\s*{_CELL}\b)"
_FROM_THE_RESERVE = re.compile(
    r"\bfrom\s+(?:\w+\s+)?(?:reserve|hand)\b|(?:(?<=buy\s)|(?<=buys\s))reserved\b", re.IGNORECASE
)
_LOOSE_ENDS = re.compile(r"^[\s,;:=]+|(?:[\s,;:+]|\b(?:and|then|with)\b)+$", re.IGNORECASE)
_MISSPELT = 0.7
"""A word that is this like a keyword is taken for a misspelling of it. No colour is."""


@cache
def steps_by_keyword(notation: Notation | None = None) -> Mapping[str, StepNotation]:
    """Gives the steps of every printed game, since a line may be split before its game is known.

    Those that only a known notation has come first.
    """
    known = {
        word: step for game in GAME_NAMES for word, step in base_notation(game).by_keyword.items()
    }
    own = notation.by_keyword if notation else {}
    return {word: step for word, step in own.items() if word not in known} | known | own


@cache
def opening_keywords() -> tuple[str, ...]:
    """Lists the keywords that can start a move, in the order in which they must come."""
    return (*(word for word, step in steps_by_keyword().items() if step.is_before_action), *ACTIONS)


def split_line(line: str, notation: Notation | None = None) -> tuple[str, list[Clause]]:
    """Cuts a line into what stands before its first keyword, and its clauses."""
    if len(line) > LONGEST_MOVE:
        raise InputError(f"a move has at most {LONGEST_MOVE:,} characters")
    line = _FROM_THE_RESERVE.sub("", " ".join(line.split()))
    keywords: list[str] = []
    texts, start, steps = [], 0, steps_by_keyword(notation)
    while True:
        last = keywords[-1] if keywords else ""
        is_in_name = last in ("buy", "reserve", "new") or isinstance(steps.get(last), TilePick)
        pattern = _keyword_pattern(is_in_name, is_in_name and "reserve" in keywords, notation)
        found = pattern.search(line, start)
        texts.append(_LOOSE_ENDS.sub("", line[start : found.start() if found else None]))
        if not found:
            return texts[0], list(map(Clause, keywords, texts[1:]))
        keyword, start = str(found.lastgroup), found.end()
        if keyword == "take" and "buy" in keywords:
            keyword = TAKE_AGAIN
        keywords.append("new" if keyword == "arrow" else keyword)


@cache
def _keyword_pattern(
    is_in_name: bool, has_reserved: bool, notation: Notation | None
) -> re.Pattern[str]:
    """Makes the pattern that finds any keyword, as a group of that name.

    In a card's name, `steal` or `take` may be its ability. There such a word is a keyword only if
    a token or a cell follows.
    """
    spellings, followed_by = {"gold": _GOLD} if has_reserved else {}, {"take": _BEFORE_ONE_TOKEN}
    for word, step in steps_by_keyword(notation).items():
        if word not in (*_SPELLINGS, "gold", TAKE_AGAIN):
            spellings[word] = step.words.spellings or word
        if step.words.ability or step.step.picks == "cell":
            followed_by[word] = _BEFORE_ONE_TOKEN if step.words.ability else _BEFORE_A_CELL
    followed_by.pop("gold", None)
    spellings |= _SPELLINGS
    own = notation.spellings if notation else {}
    spellings |= {word: own[word] for word in own.keys() & spellings.keys()}
    groups = (
        rf"(?P<{word}>\b(?:{spelling})(?![^\W\d]){followed_by.get(word, '') * is_in_name})"
        for word, spelling in spellings.items()
    )
    return re.compile("|".join([f"(?P<arrow>{_ARROW})", *groups]), re.IGNORECASE)


@dataclass(frozen=True)
class TypedMove:
    """A move that has been split into clauses. What they mean depends on the table."""

    clauses: list[Clause]
    players: Sequence[str] = ()
    seat: int | None = None
    """Whose name it was typed after, if anybody's."""
    is_last: bool = False
    """Whether it ends the file. At a real table, no card is turned up after the last move."""

    def claims(self, game: Referee) -> Claims:
        """Reads the clauses as the keys of a record's turn."""
        keys: Json = {"seat": game.mover if self.seat is None else self.seat}
        if keys["seat"] == game.mover:
            _check_order(self.clauses, game.ruleset.sequence_rule)
            for clause in _with_tiles_named(self.clauses):
                self._read(clause, keys, game)
        return _TypedClaims(keys, game, self)

    def _read(self, clause: Clause, keys: Json, game: Referee) -> None:
        if step := game.notation.by_keyword.get(clause.keyword):
            game.notation.read_clause(step, clause, keys, game)
        elif clause.keyword == "gold":
            rule = game.notation.rules["reserve"]
            require(clause.is_bare, "a reserve's gold comes from the bank", rule)
        else:
            word = clause.keyword.split()[0]
            raise Foul(f"`{word}` has no place in this move", game.ruleset.sequence_rule)


class _TypedClaims(Claims):
    """The claims of a typed move. Its refusals speak of keywords and names, not keys and ids."""

    omits_the_obvious = True

    def __init__(self, keys: Json, game: Referee, move: TypedMove) -> None:
        super().__init__(keys, game.ruleset)
        self.omits_the_draw, self._game, self._move = game.is_live or move.is_last, game, move
        if keys.get("paid") == {}:
            self.left["paid"] = {}  # `pay nothing` is a claim, unlike an empty key in JSON.

    def _example(self, key: str) -> str:
        steps = self._game.notation.steps
        own = (step for step in steps if step.key == key)
        return next(chain(own, (step for step in steps if key in step.keys))).example

    def lacks(self, key: str, reason: str) -> str:
        return f"{reason}; say which, as in `{self._example(key)}`"

    def out_of_turn(self, due: int, again: str) -> str:
        return f"{self._move.players[due]} is to play{again}, not {self._move.players[self.seat]}"

    def quoted(self, key: str) -> str:
        keyword = self.given["action"] if key == "action" else self._example(key).split()[0]
        return f"the move has `{keyword}`"

    def named(self, noun: str, component: int) -> str:
        return names_of(self._game.variant, f"{noun}s").quoted(component)

    def cells(self, *cells: Cell) -> str:
        return " ".join(map(cell_name, cells))


def _check_order(clauses: Sequence[Clause], rule: int) -> None:
    order = opening_keywords()
    for first, second in pairwise(each.keyword for each in clauses if each.keyword in order):
        if first in ACTIONS and second in ACTIONS:
            raise Foul(f"a move has one action, not both `{first}` and `{second}`", rule)
        if order.index(first) > order.index(second):
            raise Foul(f"`{second}` must come before `{first}`", rule)


def _with_tiles_named(clauses: Sequence[Clause]) -> list[Clause]:
    """Lets one word both name a tile and start the next clause, as in `royal steal red`."""
    steps, named = steps_by_keyword(), list(clauses)
    for index, (clause, following) in enumerate(pairwise(clauses)):
        is_unnamed = not clause.text and isinstance(steps.get(clause.keyword), TilePick)
        if is_unnamed and (step := steps.get(following.keyword)) and step.words.ability:
            named[index] = Clause(clause.keyword, step.typed_word)
    return named


def typed_actions(games: SteppedGames, game: int, text: str) -> list[int]:
    """Finds the actions of a move that is typed in a live game, without changing that game.

    The move starts at the decision that is due, and its first keyword may be left out. It may stop
    short of the end of the turn, and the rest can then be typed in the same way. Choices that have
    only one legal answer are made. An illegal move raises an InputError that names the rule.
    """
    if games.over[game]:
        raise InputError("the game is over")
    table = StackedGames(games.variant, 1)
    table.start(games.snapshot(np.array([game])))
    referee, actions = Referee(table, 0, is_live=True), []
    referee.begin_turn()
    try:
        turn = TypedMove(_live_clauses(as_it_looks(text), referee)).claims(referee)
        try:
            for action in referee.notation.play_turn(referee, turn):
                table.step(table.lanes, np.array([action]))
                referee.look()
                actions.append(action)
        except Incomplete:
            if turn.left or not actions:
                raise
    except Foul as foul:
        raise InputError(referee.notation.cited(foul)) from None
    return actions


def _live_clauses(text: str, game: Referee) -> list[Clause]:
    """Splits the answer to a prompt, and gives it the prompt's keyword if it has none."""
    step, steps = game.notation.decisions[str(game.step)], steps_by_keyword()
    is_opening = step.is_before_action or step is game.notation.action
    if isinstance(step, TilePick) and not text.lstrip().casefold().startswith(step.keyword):
        text = f"{step.keyword} {text}"  # A tile's name may look like a keyword.
    lead, clauses = split_line(text, game.notation)
    if lead:
        word = lead.split()[0].casefold()
        if difflib.get_close_matches(word, opening_keywords(), cutoff=_MISSPELT):
            raise unknown("move", word, opening_keywords())
        clauses.insert(0, Clause("take" if is_opening else step.keyword, lead))
    require(clauses, "type a move, such as take, buy or reserve")
    if step.is_picked and not is_opening and clauses[0].keyword == "take":
        clauses[0] = Clause(step.keyword, clauses[0].text)
    for word in (clause.keyword for clause in clauses[:-1]):
        if word in steps and steps[word].draws_tokens:
            raise Foul(f"stop at `{word}`, and go on once you have seen the board")
    return clauses
