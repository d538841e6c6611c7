"""Measures what a variant does to the game as a whole, beside the printed game."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from splendor_sim.analysis.stats.intervals import (
    ALPHA,
    Estimate,
    RatioSums,
    holm,
    ratio,
    ratio_share,
)
from splendor_sim.engine.recording import Outcomes
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.language.model import Strategy
from splendor_sim.notation.wording import ordinal
from splendor_sim.players.matches import play_match
from splendor_sim.runs.workers import tick
from splendor_sim.simd.layout import Numbers
from splendor_sim.studies.balance.trials import Advance
from splendor_sim.studies.bans import CARDS, NOUNS, in_play
from splendor_sim.studies.field import numbered, pieces
from splendor_sim.studies.journal import Arrays, Journal
from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.variant import Variant

_GAMES_PER_TASK = 1024
_NOTABLE_COUNT, _NOTABLE_SHARE = 0.03, 0.02
"""The least change worth a mention: as a part of the printed count, and of all games."""
_ENDINGS = {"stalemate": "games that stall", "unfinished": "games left unfinished"}


class _Figure(NamedTuple):
    """A measure, as a numerator and a denominator for each game."""

    name: str
    topic: str
    is_share: bool
    top: Numbers
    bottom: Numbers


@dataclass(frozen=True)
class GameMeasure:
    """One figure about whole games, in the variant and in the printed game."""

    measure: str
    topic: str
    """`length`, `seat`, `ending`, `prize`, `winner` or `colour`."""
    is_share: bool
    estimate: Estimate
    printed: Estimate
    is_changed: bool
    """Whether the two differ clearly, after Holm's correction, and by enough to matter."""


def _figures(variant: Variant, games: Outcomes) -> Iterator[_Figure]:
    """Lists the figures of games in which one player held every seat."""
    ruleset = ruleset_of(variant)
    columns = {name: values[:, 0] for name, values in games.columns.items()}
    wins, endings = games.twelfths[:, 0].astype(np.int64), games.ending[:, 0, 0]
    each, won = np.ones(len(wins), np.int64), wins.sum(axis=1)

    def of_winner(values: Numbers) -> Numbers:
        weighted: Numbers = (wins * values).sum(axis=1)
        return weighted

    yield _Figure("turns for each player", "length", False, columns["turns"][:, 0], each)
    for seat in range(variant.players):
        yield _Figure(
            f"wins of the {ordinal(seat + 1)} seat", "seat", True, wins[:, seat], each * WHOLE_WIN
        )
    for number, ending in enumerate(ruleset.endings):
        name = _ENDINGS.get(ending, f"games won by {ending}")
        yield _Figure(name, "ending", True, endings == number, each)
    for kind in dict.fromkeys(each.kind for each in in_play(variant) if each.kind != CARDS):
        if NOUNS[kind] not in ruleset.endings:
            counts = columns[kind]
            yield _Figure(f"{kind} taken in a game", "prize", False, counts.sum(axis=1), each)
            yield _Figure(
                f"winners with a {NOUNS[kind]}", "prize", True, of_winner(counts > 0), won
            )
    yield _Figure("cards that the winner owns", "winner", False, of_winner(columns["cards"]), won)
    levels = of_winner(columns["cards_level_3"] > 0)
    yield _Figure("winners with a level 3 card", "winner", True, levels, won)
    bonuses = np.stack([columns[f"bonus_{colour}"] for colour in COLOURS])
    is_main = bonuses == bonuses.max(axis=0)
    for colour, part in zip(COLOURS, is_main / is_main.sum(axis=0), strict=True):
        yield _Figure(
            f"winners whose main colour is {colour}", "colour", True, of_winner(part), won
        )


def _play(seed: int, task: tuple[Variant, Strategy, range]) -> Arrays:
    variant, player, deals = task
    games = play_match(variant, [player] * variant.players, seed, numbered(deals), tick=tick)
    figures = list(_figures(variant, games))
    labels = np.array([(each.name, each.topic, "%" * each.is_share) for each in figures])
    return [labels, np.array([(each.top, each.bottom) for each in figures], np.float64)]


def _estimates(parts: Sequence[Arrays]) -> dict[tuple[str, str, bool], Estimate]:
    """Estimates each figure that any game had, by its name, its topic and whether it is a share."""
    values = np.concatenate([part[1] for part in parts], axis=-1)
    return {
        (name, topic, bool(unit)): (ratio_share if unit else ratio)(RatioSums.of(top, bottom))
        for (name, topic, unit), (top, bottom) in zip(parts[0][0].tolist(), values, strict=True)
        if bottom.any()
    }


def measure_game(
    tables: dict[Variant, Strategy], seed: int, games: int, kept: Journal, advance: Advance
) -> list[GameMeasure]:
    """Plays so many games of each variant: the designer's, and last the printed one."""
    tasks = [
        (*table, deals)
        for table in tables.items()
        for deals in pieces(range(games), _GAMES_PER_TASK)
    ]
    parts: dict[Variant, list[Arrays]] = {variant: [] for variant in tables}
    for result, (variant, _, deals) in zip(
        kept.map(partial(_play, seed), tasks), tasks, strict=True
    ):
        parts[variant].append(result)
        advance(len(deals))
    found = [_estimates(each) for each in parts.values()]
    own, printed = found[0], found[-1]
    # What the printed game lacks, such as trading posts, happens there 0 times.
    pairs = {key: (each, printed.get(key, Estimate(0.0, 0.0, 0.0))) for key, each in own.items()}
    p_values = holm([_gap(*pair).p_value() for pair in pairs.values()])
    measures = []
    for ((name, topic, is_share), (now, before)), p in zip(pairs.items(), p_values, strict=True):
        notable = _NOTABLE_SHARE if is_share else _NOTABLE_COUNT * max(before.value, 1)
        is_changed = p < ALPHA and abs(now.value - before.value) >= notable
        measures.append(GameMeasure(name, topic, is_share, now, before, is_changed))
    return measures


def _gap(one: Estimate, other: Estimate) -> Estimate:
    """Estimates the difference of two figures from separate games."""
    value = one.value - other.value
    below = float(np.hypot(one.value - one.low, other.high - other.value))
    above = float(np.hypot(one.high - one.value, other.value - other.low))
    return Estimate(value, value - below, value + above)
