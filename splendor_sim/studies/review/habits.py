"""Sets each player's habits beside the judge's, and adds up the win chance that each one loses.

The judge's figures come from games that it plays against itself, from the same set-ups.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.language.model import Strategy
from splendor_sim.notation import notation_of
from splendor_sim.notation.checking import PositionKeeper, follow_legal
from splendor_sim.notation.position import Position, cards_by_id, components_by_id
from splendor_sim.notation.records import RESIGNED, Record
from splendor_sim.notation.turns import Turn
from splendor_sim.players.master.kind import without_think
from splendor_sim.players.matches import log_match, match_record
from splendor_sim.runs.workers import tick
from splendor_sim.simd.layout import Numbers
from splendor_sim.studies.review.rating import ReviewedMove
from splendor_sim.variants.catalogue import COLOURS, Row

_JUDGES_GAMES = 32
"""The judge plays so many games in all, but at least one for each that is reviewed."""
_WITHIN_REACH = 3
"""A purchase chases a noble if it brings one nearer, and leaves at most so many cards to go."""
CHEAP = "cheap cards bought"


@dataclass(frozen=True)
class Habit:
    """How often a strategy does something, beside the judge, and what the difference costs."""

    strategy: str
    habit: str
    value: float
    judge_value: float
    """With `value`, how often in a mean game."""
    loss: float
    """The win chance lost by it, averaged over all of the strategy's moves."""
    share: float
    """The same as a share of all that the strategy loses. A move can count for several habits."""


def counts_of(turn: Turn, before: Position) -> dict[str, int]:
    """Counts what one turn adds to each habit. Free cards and conquests count as bought."""
    variant, printed = before.variant, cards_by_id(before.variant)
    gains = [
        (p, printed[p.card]) for p in turn.parts if p.card is not None and p.card in turn.gained
    ]
    scoring = sum(bool(card["points"] or card.get("crowns")) for _, card in gains)
    goals = ruleset_of(variant).awards(variant)[0].kind
    counts = {
        "cards bought": len(gains),
        CHEAP: len(gains) - scoring,
        "scoring cards bought": scoring,
        "reserves": int(turn.action == "reserve"),
        "tokens wasted": sum(turn.returned.values()),
        f"{goals} chased": sum(_chases(goals, part, card, before) for part, card in gains),
    }
    if notation_of(variant).privileges:
        counts["privileges spent"] = len(turn.choices.get("privileges", ()))
        counts["replenishes"] = int(turn.replenished is not None)
    return counts


def _chases(goals: str, turn: Turn, card: Row, before: Position) -> bool:
    """Says whether a card works towards one of the nobles, royals or cities on the table."""
    colour = notation_of(before.variant).colour_given(turn) or card["bonus"]
    owned = Counter(each.colour for each in before.players[before.seat].cards)
    for goal in before.cities or before.prizes:
        row = components_by_id(before.variant, goals)[goal]
        lacking = Counter({each: row.get(each, 0) for each in COLOURS}) - owned
        if card.get("crowns") or (lacking[colour] and lacking.total() - 1 <= _WITHIN_REACH):
            return True
    return False


def habits_of(
    games: Sequence[tuple[Record, Sequence[ReviewedMove]]], judge: Strategy, seed: int
) -> list[Habit]:
    """Lists the habits of every strategy, the costliest first. Each game has its rated moves."""
    by_strategy = partial(defaultdict[str, dict[str, float]], lambda: defaultdict(float))
    own, judges, too_much, too_little = by_strategy(), by_strategy(), by_strategy(), by_strategy()
    seats, moves, lost = Counter[str](), Counter[str](), defaultdict[str, float](float)
    each = max(_JUDGES_GAMES // len(games), 1)
    followed = follow_legal((record for record, _ in games), PositionKeeper)
    for nth, (game, (_, rated)) in enumerate(zip(followed, games, strict=True)):
        labels = game.record["strategies"]
        seats.update(labels if game.turns else ())
        for seat, habit, count in _counted(game):
            own[labels[seat]][habit] += count
        result = game.record.get("result")
        # A game that stopped early is set beside as many of the judge's moves.
        length = None if result and result["ending"] != RESIGNED else len(game.turns)
        for model in _judges_games(game.positions[0], judge, seed, nth * each + np.arange(each)):
            for seat, habit, count in _counted(model, length):
                judges[labels[seat]][habit] += count / each
        for move in rated:
            before = game.positions[move.move - 1]
            played = counts_of(game.turns[move.move - 1], before)
            better = counts_of(Turn.from_json(game.variant, move.best_move), before)
            moves[move.strategy] += 1
            lost[move.strategy] += move.loss
            for habit in played:
                too_much[move.strategy][habit] += move.loss * (played[habit] > better[habit])
                too_little[move.strategy][habit] += move.loss * (played[habit] < better[habit])
    rows = []
    for label in moves:
        for habit, total in own[label].items():
            value, judge_value = total / seats[label], judges[label][habit] / seats[label]
            loss = (too_much if value > judge_value else too_little)[label][habit]
            share = loss / (lost[label] or 1)
            rows.append(Habit(label, habit, value, judge_value, loss / moves[label], share))
    return sorted(rows, key=lambda row: -row.loss)


def _counted(game: PositionKeeper, length: int | None = None) -> Iterator[tuple[int, str, int]]:
    """Yields a seat, a habit and a count, for each of the first so many turns."""
    for turn, before in zip(game.turns[:length], game.positions, strict=False):
        yield from ((turn.seat, *each) for each in counts_of(turn, before).items())


def _judges_games(
    start: Position, judge: Strategy, seed: int, deals: Numbers
) -> Iterator[PositionKeeper]:
    variant = start.variant
    players = [without_think(judge)] * variant.players
    log = log_match(variant, players, seed, deals, position=start, tick=tick)
    records = (match_record(variant, players, log, nth, start) for nth in range(len(deals)))
    return follow_legal(records, PositionKeeper)
