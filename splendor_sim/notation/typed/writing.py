"""Writes records in the short notation, without the choices that need no saying."""

import json
import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.games.state import PASS
from splendor_sim.notation import notation_of
from splendor_sim.notation.positions.names import counts_text
from splendor_sim.notation.records.following import Follower, follow_legal
from splendor_sim.notation.records.writing import RESIGNED, Record
from splendor_sim.notation.typed.clauses import Clause, split_line
from splendor_sim.notation.typed.lines import HEADING
from splendor_sim.notation.typed.names import names_of
from splendor_sim.notation.wording import Turn
from splendor_sim.variants.catalogue import LEVELS
from splendor_sim.variants.variant import Variant

_STEP_OF_CHOICE = {
    "gold": "gold",
    "pay": "keep",
    "as": "joker",
    "ability": "take_token",
    "royal": "royal",
    "steal": "steal",
    "return": "return",
    "noble": "noble",
}
_ORDER = ("privilege", "replenish", "take", "buy", "reserve", "pass", *_STEP_OF_CHOICE, "new")


def written_move(turn: Turn, variant: Variant, chosen_at: Collection[str] | None = None) -> str:
    """A turn of a record. `chosen_at` names the steps at which the player had a real choice.

    Without it, every choice is written, but for a payment that has no gold in it.
    """
    if chosen_at is None:
        chosen_at = set(_STEP_OF_CHOICE.values()) - {"keep" * ("gold" not in turn.get("paid", ()))}
    own = notation_of(variant.game).shorthand.write_clauses(turn, variant)
    clauses = sorted([*_clauses(turn, variant), *own], key=lambda each: _ORDER.index(each.keyword))
    return "; ".join(
        f"{'take' if keyword == 'ability' else keyword} {text}".rstrip()
        for keyword, text in clauses
        if keyword not in _STEP_OF_CHOICE or _STEP_OF_CHOICE[keyword] in chosen_at
    )


def _clauses(turn: Turn, variant: Variant) -> Iterator[Clause]:
    names, action = names_of(variant, "cards"), turn.get("action")
    if action == "pass":
        yield Clause(action, "")
    elif action == "reserve" and turn.get("card") is None:
        yield Clause(action, f"level {turn['level']}")
    elif action in ("buy", "reserve"):
        yield Clause(action, "blind " * bool(turn.get("blind")) + names.written(turn["card"]))
    for keyword, key in (("pay", "paid"), ("return", "returned")):
        if turn.get(key):
            yield Clause(keyword, counts_text(turn[key]))
    if turn.get("revealed") is not None:
        yield Clause("new", names.written(turn["revealed"]))


class _ChoiceKeeper(Follower):
    def between_turns(self, played: Any) -> None:
        if played is None:
            self.chosen_at: list[set[str]] = []
        self.chosen_at.append(set())

    def before_action(self, action: int) -> None:
        game = self.game
        usual_payment = game.step == "keep" and action == game.action(PASS, 0)
        if game.step in _STEP_OF_CHOICE.values() and not usual_payment and len(game.legal()) > 1:
            self.chosen_at[-1].add(str(game.step))


def written_games(records: Iterable[Record]) -> Iterator[str]:
    """The text of each. It leaves out the notes of a turn, such as its `rule`."""
    for kept in follow_legal(records, _ChoiceKeeper):
        record, players = kept.record, kept.record["strategies"]
        are_named = all(map(_is_plain, players)) and len({*map(str.casefold, players)}) == len(
            players
        )
        lines = [*_headings(record, kept.variant), ""]
        for number, (turn, steps) in enumerate(
            zip(record["turns"], kept.chosen_at, strict=False), 1
        ):
            mover = f"{players[turn['seat']]}: " * are_named
            lines.append(f"{number}. {mover}{written_move(turn, kept.variant, steps)}")
        if record.get("result", {}).get("ending") == RESIGNED:
            losers = [
                seat for seat in range(len(players)) if seat not in record["result"]["winners"]
            ]
            lines += (
                f"{players[seat] if are_named else f'seat {seat}'} resigns" for seat in losers
            )
        yield "\n".join(lines) + "\n"


def _headings(record: Record, variant: Variant) -> Iterator[str]:
    setup, shorthand = record["setup"], notation_of(variant.game).shorthand
    yield f"game: {variant.game}"
    if record.get("number") is not None:
        yield f"number: {record['number']}"
    players = (name if _is_plain(name) else _json(name) for name in record["strategies"])
    yield f"players: {', '.join(players)}"
    rules = dict(variant.changed_rules)
    if record.get("result", {}).get("ending") == ruleset_of(variant).endings[-1]:
        rules["max_turns"] = variant.rule("max_turns")
    if rules:
        yield f"rules: {'; '.join(f'{name}={value}' for name, value in rules.items())}"
    if variant.changed_components:
        yield f"components: {_json(variant.custom)}"
    if setup.get("position") is not None:
        yield f"position: {_json(setup['position'])}"
        return
    if any(variant.rule("starting_gems")):
        yield f"gems: {' / '.join(counts_text(each or {}) or 'none' for each in setup['gems'])}"
    yield f"{shorthand.heading}: {shorthand.write_setup(setup, variant)}".rstrip()
    names = names_of(variant, "cards")
    for level in reversed(LEVELS):
        cards = (names.written(card) for card in setup["market"][level - 1] if card is not None)
        yield f"level {level}: {' / '.join(cards)}".rstrip()


def _is_plain(name: str) -> bool:
    """It reads back as itself in the list of players, and before a move."""
    is_simple = re.fullmatch(r"[^\W\d_](?:[ -]?\w){0,30}", name) and not HEADING.match(name)
    is_joined = re.search(r" (?:and|vs?|against) ", name)
    return bool(is_simple and not is_joined and not split_line(name)[1])


def _json(value: object) -> str:
    """On one line, and with nothing that would start a comment or that a terminal would obey."""
    text = json.dumps(value, ensure_ascii=False).replace("#", "\\u0023")
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in text)
