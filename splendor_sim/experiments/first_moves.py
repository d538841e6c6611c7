"""Plays each deal once for every kind of first move. Only the action itself is forced."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from splendor_sim.engine.batch import Batch, Decision
from splendor_sim.engine.compiled import blocks_for, compiled_variant
from splendor_sim.games.state import OVER
from splendor_sim.games.views import Meaning
from splendor_sim.language.model import Strategy
from splendor_sim.notation.positions.blocks import batch_holding
from splendor_sim.players.contract import GamesInPlay
from splendor_sim.players.master.kind import MASTER, searcher_for
from splendor_sim.players.registry import player_for
from splendor_sim.runs.settings import RunSettings
from splendor_sim.runs.workers import tick
from splendor_sim.simd.layout import Numbers
from splendor_sim.studies.field import numbered

KINDS = (
    *("three mixed gems", "two of a colour", "three of a colour", "fewer gems"),
    *("a line with a pearl", "both pearls", "a blind reserve"),
    *(f"a level {level} {move}" for move in ("reserve", "purchase") for level in (1, 2, 3)),
)
NO_KIND = -1


class Openings(NamedTuple):
    """The last axis of each array is the deal, and wins are the mover's, in twelfths."""

    own_kind: Numbers
    own_wins: Numbers
    possible: Numbers
    wins: Numbers
    """These two have a row for each of KINDS."""


def play_openings(run: RunSettings, deals: range) -> Openings:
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
    """The strategy under study moves first, and the others follow in their order."""

    def __init__(self, run: RunSettings) -> None:
        self._run, self._mover = run, run.position.seat if run.position else 0
        seated = [run.strategies[seat - self._mover] for seat in range(run.variant.players)]
        self._players = [player_for(strategy, run.variant) for strategy in seated]
        self._seats = [player.seat() for player in self._players]

    def at_first_action(self, deals: Numbers) -> tuple[GamesInPlay, Decision]:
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
    """The mover's chance after some options. Rule lists rank no moves, so master is the judge."""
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
    if pearls := tokens.count("pearl"):
        return "both pearls" if pearls > 1 else "a line with a pearl"
    if len(tokens) == 3:
        return "three mixed gems" if len(set(tokens)) > 1 else "three of a colour"
    is_pair = len(tokens) == 2 and tokens[0] == tokens[1] and not is_line
    return "two of a colour" if is_pair else "fewer gems"
