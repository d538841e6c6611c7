"""Opening studies: what each kind of first move is worth, beside the player's own choice.

Each deal is played once with the player's own first move, and again for every other kind of move
that it allows. Only the main action is forced; the rest of the turn is the player's own.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np

from splendor_sim.engine.batch import Batch, Decision
from splendor_sim.engine.compiled import blocks_for, compiled_variant
from splendor_sim.errors import unknown
from splendor_sim.experiments.estimates import Cell, Figure, Moments, StudyResult, estimated
from splendor_sim.experiments.measures import Measure
from splendor_sim.experiments.model import Level
from splendor_sim.experiments.saved import kept, results_path
from splendor_sim.games.state import OVER, WHOLE_WIN
from splendor_sim.games.views import Meaning
from splendor_sim.language.model import Strategy
from splendor_sim.notation.lanes import batch_holding
from splendor_sim.players.contract import GamesInPlay
from splendor_sim.players.master.kind import MASTER, searcher_for
from splendor_sim.players.registry import player_for
from splendor_sim.runs.settings import RunSettings
from splendor_sim.runs.workers import Machines, tick
from splendor_sim.simd.layout import Numbers
from splendor_sim.studies.field import Field, numbered, pieces
from splendor_sim.studies.journal import journal
from splendor_sim.variants.variant import Variant

KINDS = (
    *("three mixed gems", "two of a colour", "three of a colour", "fewer gems"),
    *("a line with a pearl", "both pearls", "a blind reserve"),
    *(f"a level {level} {move}" for move in ("reserve", "purchase") for level in (1, 2, 3)),
)
NO_KIND = -1
CHANGE = "forcing the first move"
NOUNS = {
    "win_rate": "the mover's win rate",
    "chosen": "the share of deals in which the player opens so by itself",
    "possible": "the share of deals that allow it",
}
_ARMS = {"win_rate": 2, "chosen": 1, "possible": 1}
"""How many ratios each measure has for a kind. `win_rate` is paired: forced, then free."""
MOST_DEALS_PER_TASK = 1024


def opening_measure_named(key: str, variant: Variant, subject: str) -> Measure:
    """The measure of an opening study with this key. Its words need neither other argument."""
    if key not in NOUNS:
        raise unknown("measure", key, NOUNS)
    return Measure(key, NOUNS[key], f"{NOUNS[key]} is", "", "share", of_wins=key == "win_rate")


def add_openings(result: StudyResult, level: Level, machines: Machines) -> None:
    """Adds the figures of one level, from their saved file if they were measured before."""
    [run], deals = level.runs, level.games
    path = results_path("openings", run, deals, machines)
    saved = kept(path, lambda: _measured(run, deals, machines))
    result.deals[level.name] = deals
    result.games += saved["games"]
    sums = {key: Moments.from_json(saved[key]) for key in NOUNS}
    for measure in result.study.measures:
        arms = _ARMS[measure.key]
        cells = [
            Cell(
                Figure(level.name, measure, kind, f"with {kind}", deals, (run, measure.key, kind)),
                [{arms * n + arm: 1} for arm in range(arms)],
            )
            for n, kind in enumerate(KINDS)
            if sums["possible"].value(n)
        ]
        seek = result.study.seek if measure is result.study.measures[0] else ""
        result.figures += estimated(cells, [sums[measure.key]], seek)


def _measured(run: RunSettings, deals: int, machines: Machines) -> dict[str, Any]:
    """Plays the study, and returns the sums of every measure in a form that JSON can hold."""
    subject, *opponents = run.strategies
    field, games = Field.of([run.variant], opponents, run.seed, machines), deals
    tasks = pieces(range(deals), min(field.deals_per_task([subject]), MOST_DEALS_PER_TASK))
    sums = {key: Moments.empty("share", len(KINDS) * _ARMS[key]) for key in NOUNS}
    with (
        field.workers([subject], deals, "Deals") as (pool, advance),
        journal("openings", field, run.to_json(), pool) as resumed,
    ):
        for played in map(Openings._make, resumed.map(partial(play_openings, run), tasks)):
            chosen = played.own_kind == np.arange(len(KINDS))[:, None]
            whole, own = WHOLE_WIN * played.possible, played.own_wins * played.possible
            sums["win_rate"].add(_interleaved(played.wins, whole, own, whole))
            sums["chosen"].add(_interleaved(chosen, np.ones_like(chosen)))
            sums["possible"].add(_interleaved(played.possible, np.ones_like(chosen)))
            games += int(np.count_nonzero(played.possible & ~chosen))
            advance(len(played.own_kind))
    return {"games": games, **{key: moments.to_json() for key, moments in sums.items()}}


def _interleaved(*arrays: Numbers) -> Numbers:
    """The first row of each, then the second of each, and so on."""
    return np.stack(arrays, axis=1).reshape(-1, arrays[0].shape[-1])


class Openings(NamedTuple):
    """How some deals ended. Each array's last axis is the deal, and wins are in twelfths."""

    own_kind: Numbers
    """The place in KINDS of the move that the mover chose by itself."""
    own_wins: Numbers
    """The mover's wins after that move."""
    possible: Numbers
    """For each of KINDS, whether the deal allows such a move."""
    wins: Numbers
    """For each of KINDS, the mover's wins after such a move."""


def play_openings(run: RunSettings, deals: range) -> Openings:
    """Plays these deals from the mover's own first move, and from the best of each other kind."""
    table, numbers = _Table(run), numbered(deals)
    in_play, decision = table.at_first_action(numbers)
    own, kinds = table.own_choice(in_play, decision), _kinds(in_play.batch, decision)
    own_kind = kinds[decision.lanes, own]
    values = _values(run, in_play.batch, decision, (kinds != NO_KIND) & (own_kind != kinds.T).T)
    own_wins = table.played_out(in_play, decision, own)
    possible = np.array([(kinds == kind).any(axis=1) for kind in range(len(KINDS))])
    wins = possible * own_wins
    for kind in range(len(KINDS)):
        if (forced := possible[kind] & (own_kind != kind)).any():
            best = np.where(kinds == kind, values, -1)[forced].argmax(axis=1)
            wins[kind, forced] = table.played_out(*table.at_first_action(numbers[forced]), best)
    return Openings(own_kind, own_wins, possible, wins)


class _Table:
    """A run's players, seated so that the strategy under study moves first."""

    def __init__(self, run: RunSettings) -> None:
        self._run, self._mover = run, run.position.seat if run.position else 0
        seated = [run.strategies[seat - self._mover] for seat in range(run.variant.players)]
        self._players = [player_for(strategy, run.variant) for strategy in seated]
        self._seats = [player.seat() for player in self._players]

    def at_first_action(self, deals: Numbers) -> tuple[GamesInPlay, Decision]:
        """Starts the deals, and plays any steps that come before the mover's main action."""
        run, engine, lanes = self._run, compiled_variant(self._run.variant), np.arange(len(deals))
        pausing = [replace(seat, pauses=engine.decisions) for seat in self._seats]
        batch = Batch(run.variant, pausing, blocks_for(len(deals)))
        if run.position:
            batch.fork(batch_holding(run.position, pausing), np.zeros_like(deals), run.seed, deals)
        else:
            batch.deal(run.seed, deals)
        batch.advance()
        batch.write("tickets", lanes, lanes)
        in_play, action = (
            GamesInPlay(batch, run.seed, deals, deals, tick),
            engine.ruleset.step("action"),
        )
        while earlier := [each for each in batch.decisions() if each.step != action]:
            for decision in earlier:
                batch.decide(decision, self.own_choice(in_play, decision))
            batch.advance()
        return in_play, Decision(self._mover, action, lanes)

    def own_choice(self, in_play: GamesInPlay, decision: Decision) -> Numbers:
        return self._players[decision.seat].choose(in_play, decision)

    def played_out(self, in_play: GamesInPlay, first: Decision, options: Numbers) -> Numbers:
        """Makes these first moves, finishes the games, and returns the mover's wins."""
        batch = in_play.batch
        batch.decide(first, options)
        batch.seat(self._seats)
        while (batch.read("progress.status", first.lanes) != OVER).any():
            tick()
            batch.advance()
            for decision in batch.decisions():
                batch.decide(decision, self.own_choice(in_play, decision))
        return batch.read(f"players.{self._mover}.twelfths", first.lanes).astype(np.int8)


def _values(run: RunSettings, batch: Batch, decision: Decision, wanted: Numbers) -> Numbers:
    """The mover's chance of winning after each wanted option, by game, as master judges it.

    A rule list cannot be its own judge, because it picks one move and does not rank the rest.
    """
    subject, first = run.strategies[0], batch.engine.first_actions[decision.step]
    judge = searcher_for(Strategy(subject.label, MASTER.name, weights=subject.weights), run.variant)
    questions = [(lane, [first + option]) for lane, option in np.argwhere(wanted).tolist()]
    values = np.zeros(wanted.shape)
    values[wanted] = [each.shares[decision.seat] for each in judge.analyse(batch, questions)]
    return values


def _kinds(batch: Batch, decision: Decision) -> Numbers:
    """For each game and option, its place in KINDS. An illegal option or a pass has none."""
    ruleset, view = batch.engine.ruleset, batch.observe(decision.lanes)
    seen = {
        name: ruleset.seen[name](view) for name in ("card_levels", "board") if name in ruleset.seen
    }

    def in_each_game(meaning: Meaning) -> Iterator[int]:
        for game in decision.lanes.tolist():
            if meaning.scope == "card":
                move = "purchase" if meaning.kind == "buy" else "reserve"
                name = f"a level {seen['card_levels'][game, meaning.row]} {move}"
            elif meaning.kind == "take":
                tokens = meaning.tokens or [seen["board"][game, cell] for cell in meaning.cells]
                name = _kind_of_take(tuple(ruleset.tokens[n] for n in tokens), bool(meaning.cells))
            else:
                name = "a blind reserve" if meaning.scope == "deck" else ""
            yield KINDS.index(name) if name in KINDS else NO_KIND

    legal = batch.faults(decision) == 0
    kinds = np.full(legal.shape, NO_KIND, np.int8)
    for number in np.flatnonzero(legal.any(axis=0)):
        meaning = ruleset.meaning("action", batch.engine.options[decision.step][number])
        kinds[:, number] = np.where(legal[:, number], list(in_each_game(meaning)), NO_KIND)
    return kinds


@cache
def _kind_of_take(tokens: tuple[str, ...], is_line: bool) -> str:
    """Which of KINDS a take of these tokens is. Duel's takes are lines on its board."""
    if pearls := tokens.count("pearl"):
        return "both pearls" if pearls > 1 else "a line with a pearl"
    if len(tokens) == 3:
        return "three mixed gems" if len(set(tokens)) > 1 else "three of a colour"
    is_pair = len(tokens) == 2 and tokens[0] == tokens[1] and not is_line
    return "two of a colour" if is_pair else "fewer gems"
