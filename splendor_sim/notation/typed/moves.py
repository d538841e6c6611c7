"""Reads one typed move, such as `buy red 2: 5 black; new blue: 3 red`, at the table."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from splendor_sim.engine.stepping import StackedGames, SteppedGames
from splendor_sim.errors import InputError, unknown
from splendor_sim.files.values import shown
from splendor_sim.games.state import LEVEL_COUNT
from splendor_sim.notation import notation_of
from splendor_sim.notation.positions.model import cards_by_id
from splendor_sim.notation.records.checking import Spoken
from splendor_sim.notation.records.claims import Claims, Foul, Json, Unsaid, require
from splendor_sim.notation.records.referee import Referee
from splendor_sim.notation.typed.clauses import ACTIONS, OPENING, Clause, counts_of, split_line
from splendor_sim.notation.typed.names import names_of
from splendor_sim.notation.wording import cell_name

_EXAMPLES = {
    "action": "take, buy or reserve",
    "paid": "pay 2 red, 1 gold",
    "revealed": "new red 2: 5 black",
    "returned": "return 1 red",
    "noble": "noble 4 white, 4 blue",
    "cells": "gold c3",
    "joker": "as red",
    "ability_cell": "take c3",
    "stolen": "steal red",
    "royal": "royal 3 points",
}
"""How each key of a record's turn is typed."""
_KEYWORD_OF_STEP = {"joker": "as", "take_token": "ability", "action": "take"}
_A_SLIP = 0.7
"""A word that is so like a keyword is a misspelling of it. No colour is."""
_BLIND = re.compile(r"\b(?:blind(?:ly)?|face[ -]?down)\b", re.IGNORECASE)
_DECK = re.compile(
    r"(?:(?:an?|the|top|card|of|from|deck|level|lvl|tier|row|l)\W*)*(\d)(?:\W*(?:card|deck))*\W*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class TypedMove(Spoken):
    clauses: list[Clause]
    players: Sequence[str] = ()
    seat: int | None = None
    """Whose name it was typed after."""
    is_live: bool = False
    """The engine is making the draws."""
    is_last: bool = False

    @property
    def names_the_draw(self) -> bool:
        """At a table, nobody turns up a card once the game is over."""
        has_new = any(clause.keyword == "new" for clause in self.clauses)
        return not self.is_live and (has_new or not self.is_last)

    def claims(self, game: Referee) -> Claims:
        turn: Json = {"seat": game.mover if self.seat is None else self.seat}
        if turn["seat"] == game.mover:
            _check_order(self.clauses, game.ruleset.sequence_rule)
            for clause in _with_royal_named(self.clauses):
                _read_clause(clause, turn, game, self.is_live)
        return _TypedClaims(turn, game, self)


class _TypedClaims(Claims):
    omits_the_obvious = True

    def __init__(self, turn: Json, game: Referee, move: TypedMove) -> None:
        super().__init__(turn, game.ruleset.tokens)
        self.names_the_draw, self._variant, self._move = move.names_the_draw, game.variant, move
        if turn.get("paid") == {}:
            self.left["paid"] = {}

    def lacks(self, key: str, reason: str) -> str:
        return f"{reason}; say which, as in `{_EXAMPLES[key]}`"

    def out_of_turn(self, due: int, again: str) -> str:
        return f"{self._move.players[due]} is to play{again}, not {self._move.players[self.seat]}"

    def quoted(self, key: str) -> str:
        keyword = self.given["action"] if key == "action" else _EXAMPLES[key].split()[0]
        return f"the move has `{keyword}`"

    def named(self, noun: str, component: int) -> str:
        return names_of(self._variant, f"{noun}s").quoted(component)

    def cells(self, *cells: Sequence[int]) -> str:
        return " ".join(map(cell_name, cells))


def _check_order(clauses: Sequence[Clause], rule: int) -> None:
    opening = [clause.keyword for clause in clauses if clause.keyword in OPENING]
    if len(actions := [each for each in opening if each in ACTIONS]) > 1:
        raise Foul(f"a move has one action, not both `{actions[0]}` and `{actions[1]}`", rule)
    in_order = opening == sorted(opening, key=OPENING.index)
    require(in_order, "privileges come first, then replenishing, then the action", rule)


def _with_royal_named(clauses: Sequence[Clause]) -> list[Clause]:
    """In `royal steal red`, the one word names the royal and starts the next clause."""
    following = [clause.keyword for clause in clauses[1:]] + [""]
    return [
        Clause("royal", "steal") if (*clause, after) == ("royal", "", "steal") else clause
        for clause, after in zip(clauses, following, strict=True)
    ]


def _read_clause(clause: Clause, turn: Json, game: Referee, is_live: bool) -> None:
    keyword, shorthand = clause.keyword, notation_of(game.ruleset.name).shorthand
    if keyword in ACTIONS:
        turn["action"] = keyword
    if keyword in shorthand.keywords:
        shorthand.read_clause(clause, turn, game, is_live)
    elif keyword == "pass":
        require(not clause.text.strip("."), f"nothing follows `pass`, not {shown(clause.text)}")
    elif keyword in ("buy", "reserve"):
        turn |= _card_keys(clause, game, is_live)
    elif keyword in ("pay", "return"):
        counts = turn.setdefault("paid" if keyword == "pay" else "returned", {})
        for kind, count in counts_of(clause, game.ruleset.tokens).items():
            counts[kind] = counts.get(kind, 0) + count
    elif keyword == "new" and not is_live:
        require("revealed" not in turn, "a move turns up only one `new` card")
        level = cards_by_id(game.variant).get(turn.get("card", -1), {"level": 1})["level"]
        unseen = [game.ids["cards"][card] for card in game.unseen(level - 1)]
        turn["revealed"] = names_of(game.variant, "cards").read(clause.text, "new", unseen)["id"]
    else:
        keyword = "take" if keyword == "ability" else keyword
        raise Foul(f"`{keyword}` has no place in this move", game.ruleset.sequence_rule)


def _card_keys(clause: Clause, game: Referee, is_live: bool) -> Json:
    names, ids = names_of(game.variant, "cards"), game.ids["cards"]
    name, is_blind = _BLIND.subn("", clause.text)
    if clause.keyword == "reserve" and (deck := _DECK.fullmatch(name.strip())):
        return {"level": int(deck[1]), "blind": True}
    if clause.keyword == "reserve" and is_blind:
        # Whether a named card is still in its deck would give away another's blind reserve.
        require(not is_live, "say only the level, as in `reserve level 2`")
        unseen = [ids[card] for level in range(LEVEL_COUNT) for card in game.unseen(level)]
        return {"card": names.read(name, clause.keyword, unseen)["id"], "blind": True}
    own = game.of_mover("reserve.number") if clause.keyword == "buy" else []
    offered = [ids[card] for card in game.market() + own if card not in game.stand_ins]
    return {"card": names.read_offered(name, clause.keyword, offered)["id"]}


def typed_actions(games: SteppedGames, game: int, text: str) -> list[int]:
    """The actions of a typed move in one of some games, which is left as it is.

    The move starts at the decision that is due, and may stop short of the end of the turn: the
    rest can then be typed in the same way. Its first keyword may be left out. Choices that have
    only one legal answer are made. Raises an InputError that names the rule.
    """
    if games.over[game]:
        raise InputError("the game is over")
    table = StackedGames(games.variant, 1)
    table.start(games.snapshot(np.array([game])))
    referee, actions = Referee(table, 0), []
    referee.begin_turn()
    try:
        turn = TypedMove(_live_clauses(text, referee), is_live=True).claims(referee)
        keys = notation_of(games.variant.game).records
        try:
            for action in keys.play_turn(referee, turn):
                table.step(table.lanes, np.array([action]))
                referee.look()
                actions.append(action)
        except Unsaid:
            if turn.left or not actions:
                raise
        turn.refuse_the_rest(keys.rules)
    except Foul as foul:
        cited = f" (rule {referee.ruleset.cite(foul.rule)})" if foul.rule else ""
        raise InputError(f"{foul}{cited}") from None
    return actions


def _live_clauses(text: str, game: Referee) -> list[Clause]:
    step = str(game.step)
    if step == "royal" and not text.lstrip().casefold().startswith("royal"):
        text = f"royal {text}"
    lead, clauses = split_line(text)
    if lead:
        word = lead.split()[0].casefold()
        if difflib.get_close_matches(word, OPENING, cutoff=_A_SLIP):
            raise unknown("move", word, OPENING)
        keyword = "take" if step in OPENING else _KEYWORD_OF_STEP.get(step, step)
        clauses.insert(0, Clause(keyword, lead))
    require(clauses, "type a move, such as take, buy or reserve")
    if step in ("gold", "take_token") and clauses[0].keyword == "take":
        clauses[0] = Clause(_KEYWORD_OF_STEP.get(step, step), clauses[0].text)
    is_last = all(clause.keyword != "replenish" for clause in clauses[:-1])
    require(is_last, "stop at `replenish`, and go on once you have seen the board")
    return clauses
