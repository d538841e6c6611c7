"""Encodes the results of games as the bytes of one Parquet part."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splendor_sim.engine.outcomes import Outcomes
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.players.registry import keeps_actions
from splendor_sim.runs.store import stamps
from splendor_sim.runs.store.parquet import columns
from splendor_sim.runs.store.parquet.file import parquet_file
from splendor_sim.runs.store.partitioning import Chunk
from splendor_sim.runs.store.settings import RunSettings

KEPT_ACTIONS = "actions"
"""The last column of a run that has a plain bot or a program, and of no other."""


def deals_of(settings: RunSettings, chunk: Chunk) -> NDArray[np.int64]:
    """The chunk's deals, with the shape (laps, line-ups)."""
    laps = np.arange(chunk.laps.start, chunk.laps.stop, dtype=np.int64)
    return laps[:, None] * len(settings.lineups) + np.array(chunk.lineups, np.int64)


def encode_part(
    settings: RunSettings,
    fingerprint: str,
    names: Sequence[str],
    chunk: Chunk,
    outcomes: Sequence[Outcomes],
) -> bytearray:
    """`outcomes` has an item for each line-up of the chunk, and `names` picks from its columns."""
    endings = ruleset_of(settings.variant.game).endings
    part = {
        **_who_sat_where(settings, chunk, outcomes),
        "win_share": columns.fractions(_rows([each.twelfths for each in outcomes]), WHOLE_WIN),
        "ending": columns.words(_rows([each.ending for each in outcomes]), endings),
    }
    for name in names:
        encode = columns.numbers_or_nulls if name in outcomes[0].nullable else columns.numbers
        part[name] = encode(_rows([each.columns[name] for each in outcomes]))
    if keeps_actions(settings.strategies):
        part[KEPT_ACTIONS] = _kept_actions(outcomes)
    rows = chunk.deals * settings.seatings * settings.variant.players
    stamp = stamps.Stamp(fingerprint, chunk.index, len(chunk.laps))
    content = parquet_file(part, rows, {stamps.KEY: stamp.blank()})
    stamps.seal(content)
    return content


def _who_sat_where(
    settings: RunSettings, chunk: Chunk, outcomes: Sequence[Outcomes]
) -> dict[str, columns.EncodedColumn]:
    laps, seatings, seats = len(chunk.laps), settings.seatings, settings.variant.players
    deals = deals_of(settings, chunk).ravel()
    games = (deals * seatings).repeat(seatings) + np.tile(np.arange(seatings), len(deals))
    lineups = np.array(chunk.lineups, np.int16).repeat(seatings * seats)
    labels = list(dict.fromkeys(strategy.label for strategy in settings.strategies))
    codes = np.array([labels.index(strategy.label) for strategy in settings.strategies], np.int16)
    seated = [
        codes[np.array(settings.lineups[lineup])[np.array(played.seatings)]]
        for lineup, played in zip(chunk.lineups, outcomes, strict=True)
    ]
    return {
        "game": columns.rising(games.repeat(seats)),
        "deal": columns.rising(deals.repeat(seatings * seats)),
        "table": columns.numbers(np.tile(lineups, laps)),
        "seat": columns.numbers(np.tile(np.arange(seats, dtype=np.int16), len(games))),
        "strategy": columns.words(np.tile(np.ravel(seated), laps), labels),
    }


def _kept_actions(outcomes: Sequence[Outcomes]) -> columns.EncodedColumn:
    """Each foreign seat's actions as text, such as `31 40 2`, and null for the other seats."""
    nothing = np.full(outcomes[0].twelfths.shape, None)
    rows = _rows([nothing if each.kept_actions is None else each.kept_actions for each in outcomes])
    is_kept = np.array([actions is not None for actions in rows])
    texts = [" ".join(map(str, actions)) for actions in rows[is_kept]]
    codes = np.where(is_kept, is_kept.cumsum() - 1, -1)
    return columns.numbers_or_nulls(codes, partial(columns.words, choices=texts))


def _rows(by_lineup: Sequence[NDArray[Any]]) -> NDArray[Any]:
    """One column in the order of the games, in which the line-ups take turns."""
    return (by_lineup[0] if len(by_lineup) == 1 else np.stack(by_lineup, axis=1)).ravel()
