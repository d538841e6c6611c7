"""Finds out whether foreign strategies still play the games that were stored for them.

A run knows a bot's code, but not the data that it reads, so we play some parts again. If the rows
differ, we play them a third time. A bot that then repeats itself has changed. One that does not
is random, and has changed if its stored games stand out from both of the new sets.
"""

import hashlib
import io
import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from splendor_sim.language.model import Strategy
from splendor_sim.players.loading import load_strategies
from splendor_sim.players.registry import any_foreign, kind_of
from splendor_sim.progress import progress_bar
from splendor_sim.runs.folder import StoredRun
from splendor_sim.runs.manifest import Chunk, Manifest
from splendor_sim.runs.parts import ACTIONS, Part, play_chunk
from splendor_sim.runs.settings import RunSettings
from splendor_sim.runs.workers import Machines, Workers
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant

MOST_TRIAL_DEALS = 256
_MEASURES = ("win_share", "points", "turns", "cards", "reserves")
_STANDARD_ERRORS = 3.5
"""A random bot that has not changed goes past this in under 1 check of 300."""


class Verdict(NamedTuple):
    """Labels of foreign strategies. Those in neither list played the same games again."""

    changed: list[str]
    random: list[str]
    """These never play the same games twice, but their play looks as it did."""


class _Sample(NamedTuple):
    """A stored part, and the labels of the strategies that it is to test."""

    manifest: Manifest
    chunk: Chunk
    content: bytes
    labels: Sequence[str]


class _Seats(NamedTuple):
    """The rows of one strategy."""

    measures: Numbers
    actions: list[list[str]]


def recheck_run(run: StoredRun, pool: Workers, progress: bool) -> Verdict:
    """Plays each foreign strategy's first and last part again.

    In a tournament, parts with the fewest other foreign strategies are taken, so that a random
    opponent does not hide a change.
    """
    settings, labels = run.settings, defaultdict(list)
    candidates: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, chunk in sorted(run.found.sound.items()):
        foreign = _foreign(each for lineup in chunk.lineups for each in settings.seated(lineup))
        for strategy in foreign:
            candidates[strategy.label][len(foreign)].append(index)
    for label, by_company in candidates.items():
        indices = by_company[min(by_company)]
        for index in {indices[0], indices[-1]}:
            labels[index].append(label)
    samples = [
        _Sample(run.manifest, run.found.sound[index], run.part(index).read_bytes(), labels[index])
        for index in sorted(labels)
    ]
    games = sum(each.chunk.deals for each in samples) * settings.seatings
    with progress_bar(games, "Checking stored games", progress and games > 0) as advance:
        return _verdict(samples, pool, advance)


class Trials:
    """A few games of each foreign strategy against `greedy`, for studies that store no games."""

    def __init__(self, variants: Iterable[Variant], seed: int, pool: Workers) -> None:
        self._pool = pool
        self._samples = [
            _trial(variant, strategy, seed)
            for variant in dict.fromkeys(variants)
            for strategy in _foreign(pool.strategies)
        ]

    def __len__(self) -> int:
        return len(self._samples)

    def play(self) -> list[bytes]:
        return list(self._pool.map(_play, self._samples))

    def recheck(self, played: Sequence[bytes]) -> Verdict:
        """Plays the trial games again, and compares them with an earlier result of `play`."""
        pairs = zip(self._samples, played, strict=True)
        samples = [sample._replace(content=content) for sample, content in pairs]
        return _verdict(samples, self._pool, lambda games: None)


def play_digests(settings: RunSettings, machines: Machines) -> list[str]:
    """Hashes some games of the foreign strategies, for naming saved results: one hash, or none.

    Settings hold a bot's code but not the data that it reads, so only its play shows whether
    results are still its own. A random bot gets a new hash each time, and so new results.
    """
    if not any_foreign(settings.strategies):
        return []
    with machines.workers(settings.strategies) as pool:
        played = Trials([settings.variant], settings.seed, pool).play()
    return [hashlib.sha256(b"".join(played)).hexdigest()[:16]]


def _foreign(strategies: Iterable[Strategy]) -> list[Strategy]:
    return [each for each in dict.fromkeys(strategies) if kind_of(each).runs_foreign_code]


def _trial(variant: Variant, strategy: Strategy, seed: int) -> _Sample:
    _, [greedy] = load_strategies(["greedy"], variant.game)
    opponent = replace(greedy, label=f"against {strategy.label}")
    lineup = (0, *[1] * (variant.players - 1))
    settings = RunSettings(variant, (strategy, opponent), (lineup,), seed)
    manifest = Manifest.for_new_run(settings, MOST_TRIAL_DEALS)
    return _Sample(manifest, manifest.layout.chunk(0, MOST_TRIAL_DEALS), b"", [strategy.label])


def _play(sample: _Sample) -> bytes:
    return bytes(play_chunk(sample.manifest, {}, sample.chunk)[1])


def _play_again(sample: _Sample) -> list[bytes]:
    """A worker's task: the stored part, and two new versions of it.

    One process plays both, so a bot that carries state from game to game shows as random.
    """
    again = _play(sample)
    return [sample.content, again, again if _same(sample.content, again) else _play(sample)]


def _verdict(samples: Sequence[_Sample], pool: Workers, advance: Callable[[int], None]) -> Verdict:
    tested = defaultdict(list)
    for sample, versions in zip(samples, pool.map(_play_again, samples), strict=True):
        advance(sample.chunk.deals * sample.manifest.settings.seatings)
        for label in sample.labels:
            tested[label].append((sample.manifest, versions))
    verdict = Verdict([], [])
    for label, parts in tested.items():
        if all(_same(stored, first) for _, (stored, first, _) in parts):
            continue
        repeats = all(first == second for _, (_, first, second) in parts)
        gaps = [_gaps(*(_seats(each, run, label) for each in versions)) for run, versions in parts]
        has_changed = repeats or _stand_out(np.concatenate(gaps))
        (verdict.changed if has_changed else verdict.random).append(label)
    return verdict


def _same(first: bytes, second: bytes) -> bool:
    """Whether two parts hold the same rows. Their bytes also depend on what wrote them."""
    return first == second or Part(io.BytesIO(first), {}).equals(Part(io.BytesIO(second), {}))


def _seats(content: bytes, manifest: Manifest, label: str) -> _Seats:
    labels = [label, *(each.label for each in manifest.settings.strategies)]
    part = Part(io.BytesIO(content), {"strategy": labels})
    rows = np.flatnonzero(part["strategy"] == 0)
    texts = part.texts(ACTIONS) if manifest.keeps_actions else [None] * part.rows
    measures = np.column_stack([part[name][rows] for name in _MEASURES])
    return _Seats(measures, [(texts[row] or "").split() for row in rows])


def _gaps(stored: _Seats, first: _Seats, second: _Seats) -> Numbers:
    """For each seat, how the stored game differs from the two new ones, in several ways.

    If the strategy has not changed, the three games are interchangeable, and each column has a
    mean of 0.
    """
    results = stored.measures - (first.measures + second.measures) / 2
    old_with_new = (_likeness(stored, first) + _likeness(stored, second)) / 2
    return np.hstack([results, _likeness(first, second) - old_with_new])


def _likeness(one: _Seats, other: _Seats) -> Numbers:
    """For each seat, how many results are equal, and the log of how long the actions agree."""
    pairs = zip(one.actions, other.actions, strict=True)
    agreed = [sum(takewhile(bool, map(operator.eq, *pair))) for pair in pairs]
    return np.column_stack([(one.measures == other.measures).sum(axis=1), np.log1p(agreed)])


def _stand_out(gaps: Numbers) -> bool:
    """Whether the mean of any column is too far from 0 to be chance."""
    return bool((abs(gaps.sum(axis=0)) > _STANDARD_ERRORS * np.sqrt((gaps**2).sum(axis=0))).any())
