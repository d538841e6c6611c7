"""Game records, written from a turn log. docs/records.md describes the format."""

import functools
import itertools
from collections.abc import Mapping, Sequence
from typing import Any

from splendor_sim.engine.turn_log import TurnLog
from splendor_sim.games import game_named
from splendor_sim.games.common import ACTION_NAMES
from splendor_sim.games.contract import Game
from splendor_sim.games.mechanics import Numbers
from splendor_sim.games.state import NO_RULE
from splendor_sim.language.model import Strategy
from splendor_sim.language.rule_lists import rule_list
from splendor_sim.notation.records.claims import TURN_KEYS, Json, Logged, token_counts
from splendor_sim.variants.variant import Variant

Record = Mapping[str, Any]
RECORD_FORMAT = 1
_KEY_ORDER = (*TURN_KEYS, "rule")


def record_of(variant: Variant, strategies: Sequence[Strategy], log: TurnLog, nth: int) -> Json:
    """One game of a log. `strategies` are those that `log_table` was given."""
    game, outcomes = game_named(variant.game), log.outcomes
    place = divmod(nth, len(outcomes.seatings))
    seated = [strategies[member] for member in outcomes.seatings[place[1]]]
    reasons = [rules_in_words(strategy, variant.game) for strategy in seated]
    (setup,) = _rows(log.setups, nth, nth + 1)
    turns = _rows(log.turns, log.starts[nth], log.starts[nth + 1])
    return {
        "format": RECORD_FORMAT,
        "game": variant.game,
        "number": int(log.numbers[place]),
        "strategies": [strategy.label for strategy in seated],
        "rules": variant.house_rules,
        **({"components": variant.custom} if variant.changed_components else {}),
        "setup": {"market": _market(game, setup), **game.notation.write_setup(setup, variant)},
        "turns": [turn_of(game, row, reasons[row["seat"]]) for row in turns],
        "result": {
            "ending": game.endings[outcomes.ending[place][0]],
            "points": outcomes.columns["points"][place].tolist(),
            "winners": outcomes.twelfths[place].nonzero()[0].tolist(),
        },
    }


@functools.lru_cache(maxsize=256)
def rules_in_words(strategy: Strategy, game: str) -> Mapping[int, str]:
    """What to say for each value of the log's `rule` column. Only rule lists have reasons."""
    if strategy.kind != "rules":
        return {}
    listed = rule_list(strategy, game)
    words = [
        f"rule {number}{f' ({rule.name})' if rule.name else ''}: {rule.text}"
        for number, rule in enumerate(listed.rules, 1)
    ]
    words += [f"fallback: {rule.text}" for rule in listed.fallback]
    return {NO_RULE: "fallback", **dict(enumerate(words))}


def _rows(columns: Mapping[str, Numbers], start: int, stop: int) -> list[Logged]:
    rows = zip(*(values[start:stop].tolist() for values in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _market(game: Game, setup: Logged) -> list[list[int]]:
    cards = (setup[f"market_{slot}"] for slot in itertools.count())
    return [
        [card for card in itertools.islice(cards, slots) if card >= 0]
        for slots in game.mechanics.market
    ]


def turn_of(game: Game, row: Logged, reasons: Mapping[int, str]) -> Json:
    keys = {
        "seat": row["seat"],
        "action": ACTION_NAMES[row["action"]],
        "blind": row["blind"] or None,
        "rule": reasons.get(row["rule"]),
        **{key: row[key] for key in ("card", "revealed") if row[key] >= 0},
        **{key: token_counts(row, key, game.mechanics.tokens) for key in ("paid", "returned")},
        **game.notation.write_turn(row),
    }
    return {key: value for key in _KEY_ORDER if (value := keys.get(key)) or value == 0}
