"""Whole moves: trying them out on copies of a position, and finding those worth weighing.

A move is a series of choices within one turn. Playouts and advice both start from these.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from splendor_sim.engine.batch import Batch, Decision
from splendor_sim.engine.compiled import blocks_for, compiled_variant
from splendor_sim.engine.menus import menu_for
from splendor_sim.engine.seats import CompiledPlayer, SeatConfig
from splendor_sim.games.state import IDLE
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant

StepOption = tuple[int, int]
"""A step, and an option at it."""
ROOT = 0
TURN_OVER = 0
"""The step at which a lane waits between turns, or after its game."""


class Lookahead:
    """Copies of one position in the lanes of a batch, in which moves are tried.

    Every lane waits at every decision. Lane `ROOT` holds what the mover knows, and no more.
    """

    def __init__(self, variant: Variant, proposer: CompiledPlayer) -> None:
        seat = SeatConfig(proposer, compiled_variant(variant).decisions | {TURN_OVER})
        self.batch = Batch(variant, [seat] * variant.players)
        self._used = self._seed = self.seat = 0
        self._hide_memory = proposer.hide_memory

    def load(self, source: Batch, lane: int, seed: int) -> None:
        """Takes up a game that waits at a decision. `seed` seeds the cards drawn after it."""
        self._seed = seed
        self._keep(0)
        root = self._fork(source, np.array([lane]), np.zeros(1))
        self.seat = int(self.batch.read("progress.seat", root)[0])
        self.batch.conceal(root)
        if self._hide_memory:
            self._hide_memory(self.batch, root, self.seat)

    def copy(self, lanes: Numbers, samples: Numbers | None = None) -> Numbers:
        """Copies some lanes to new ones. Each sample has its own hidden cards and its own luck."""
        old, needed = self.batch, self._used + len(lanes)
        if needed > len(old.blocks) * WIDTH:
            self.batch = Batch(old.engine.variant, old.seats, blocks_for(needed))
            self.batch.blocks[: len(old.blocks)] = old.blocks
        return self._fork(old, lanes, np.zeros(len(lanes)) if samples is None else samples)

    def step(self, lanes: Numbers, choices: Numbers) -> None:
        """Makes a choice in each lane, and takes it to its next decision or the end of the turn."""
        self._decide(lanes, choices)
        self.batch.advance()

    def follow(
        self, scripts: Sequence[Sequence[StepOption]], which: Numbers, samples: Numbers
    ) -> Numbers:
        """Drops all copies, and gives lanes that are about to apply the last choice of a script."""
        self._keep(1)
        lanes = self.copy(np.full(len(which), ROOT), samples)
        lengths = np.array([len(script) for script in scripts])
        longest = lengths.max()
        padded = [[*[(0, 0)] * (longest - len(script)), *script] for script in scripts]
        choices, starts = np.array(padded)[which], (longest - lengths)[which]
        for nth in range(starts.min(), longest - 1):
            self.step(lanes[starts <= nth], choices[starts <= nth, nth])
        self._decide(lanes, choices[:, -1])
        return lanes

    def played(self, scripts: Sequence[Sequence[StepOption]]) -> Numbers:
        """As `follow`, with a lane for each script, and its last choice applied."""
        lanes = self.follow(scripts, np.arange(len(scripts)), np.zeros(len(scripts)))
        self.batch.advance()
        return lanes

    def decisions(self, lanes: Numbers) -> Iterator[tuple[Decision, Numbers]]:
        """These lanes by the step that they wait at, each time with their places in `lanes`."""
        yield from self._by_step(lanes, self.batch.read("progress.step", lanes))

    def _by_step(self, lanes: Numbers, steps: Numbers) -> Iterator[tuple[Decision, Numbers]]:
        for step in np.flatnonzero(np.bincount(steps)):
            places = np.flatnonzero(steps == step)
            yield Decision(self.seat, int(step), lanes[places]), places

    def _decide(self, lanes: Numbers, choices: Numbers) -> None:
        for decision, places in self._by_step(lanes, choices[:, 0]):
            self.batch.decide(decision, choices[places, 1])

    def _fork(self, source: Batch, lanes: Numbers, samples: Numbers) -> Numbers:
        # Idle lanes are filled in order, and a copy of a waiting lane goes on waiting.
        self.batch.fork(source, lanes, self._seed, samples)
        self.batch.advance()
        self._used += len(lanes)
        return np.arange(self._used - len(lanes), self._used)

    def _keep(self, lanes: int) -> None:
        self.batch.write("progress.status", np.arange(lanes, self._used), IDLE)
        self._used = lanes


_BITS_PER_KIND = 2


class Effect(NamedTuple):
    """What a choice amounts to. Choices with the same effect differ only in their cells."""

    step: int
    kind: str
    what: int
    """Its tokens, as a count of each kind in two bits; or if it has none, below 0."""

    def one_token_fewer(self) -> Iterator["Effect"]:
        for shift in range(0, max(self.what, 0).bit_length(), _BITS_PER_KIND):
            if self.what >> shift & 3:
                yield Effect(self.step, self.kind, self.what - (1 << shift))


class Move(NamedTuple):
    choices: tuple[StepOption, ...] = ()
    effects: tuple[Effect, ...] = ()
    """Of its choices, apart from those that decline something before or after the action."""
    proposed: bool = True
    """Every choice is the one that the proposer would make."""
    opening: int = 0
    """Among completions, the number of the opening that it continues."""


Branches = Callable[[Move, Sequence[Effect]], Iterator[tuple[Effect, bool]]]
"""Of the effects open after a move, the proposer's first: those to try, and if each ends it."""


class Explorer:
    """Finds moves for the position of a lookahead."""

    def __init__(self, lookahead: Lookahead) -> None:
        self._lookahead, self._variant = lookahead, lookahead.batch.engine.variant
        self._action = lookahead.batch.engine.ruleset.step("action")
        self._gambles = lookahead.batch.engine.ruleset.gambles
        self._stops = lookahead.batch.engine.ruleset.stops_after_reserve

    def openings(self, breadth: int) -> list[Move]:
        """Moves up to the action or a gamble, or else one later choice. The proposal is first.

        Up to `breadth` optional choices are tried before every action. More are tried only before
        purchases that need them, and one more before whatever the proposer would do next.
        """

        def branches(move: Move, effects: Sequence[Effect]) -> Iterator[tuple[Effect, bool]]:
            spent = len(move.effects)
            for nth, effect in enumerate(effects):
                ends = effect.step >= self._action or effect.kind in self._gambles
                own = nth == 0 and (move.proposed or spent == breadth + 1)
                if not ends or spent <= breadth or own or effect.kind == "buy":
                    yield effect, ends

        moves = self._grow([Move()], self._lookahead.copy(np.array([ROOT])), branches)
        return _proposed_first(_without_waste(moves, breadth))

    def completions(self, openings: Sequence[Move], most: Sequence[int]) -> list[list[Move]]:
        """For each opening, up to so many ways to finish the turn, the proposer's first.

        A gamble is left as it is, and so is a reserve whose new cards bear on what follows.
        """
        ways = [[each] if each.effects[-1].kind in self._gambles else [] for each in openings]
        spare = [iter(range(count - 1)) for count in most]
        unfinished = [
            opening._replace(proposed=True, opening=number)
            for number, opening in enumerate(openings)
            if not ways[number]
        ]

        def branches(move: Move, effects: Sequence[Effect]) -> Iterator[tuple[Effect, bool]]:
            others = (effect for effect, _ in zip(effects[1:], spare[move.opening], strict=False))
            return ((effect, False) for effect in (effects[0], *others))

        if unfinished:
            lanes = self._lookahead.played([move.choices for move in unfinished])
            for move in _proposed_first(self._grow(unfinished, lanes, branches)):
                ways[move.opening].append(move)
        return ways

    def _grow(self, moves: list[Move], lanes: Numbers, branches: Branches) -> list[Move]:
        """Extends moves, each in its own lane, by a decision at a time until they end."""
        finished: list[Move] = []
        while True:
            children: dict[object, tuple[Move, int]] = {}
            for decision, places in self._lookahead.decisions(lanes):
                if decision.step == TURN_OVER:
                    finished += [moves[place] for place in places]
                    continue
                may_stop = menu_for(self._variant, decision.step).name in self._stops
                for place, options in zip(places, self._options(decision), strict=True):
                    move, effects = moves[place], list(options)
                    if may_stop and any(each.kind.startswith("reserve") for each in move.effects):
                        finished.append(move)
                        continue
                    for effect, ends in branches(move, effects):
                        child = self._after(move, effect, options[effect], effect is effects[0])
                        # The order of privileges, or of returned tokens, makes no difference.
                        key = move.opening, effect.step, effect.kind, *sorted(child.effects)
                        if ends:
                            finished.append(child)
                        elif key not in children or child.proposed:
                            children[key] = child, lanes[place]
            if not children:
                return finished
            moves = [move for move, _ in children.values()]
            lanes = self._lookahead.copy(np.array([lane for _, lane in children.values()]))
            self._lookahead.step(lanes, np.array([move.choices[-1] for move in moves]))

    def _after(self, move: Move, effect: Effect, option: int, proposed: bool) -> Move:
        declines = effect.kind == "pass" and effect.step != self._action
        return Move(
            (*move.choices, (effect.step, option)),
            move.effects if declines else (*move.effects, effect),
            move.proposed and proposed,
            move.opening,
        )

    def _options(self, decision: Decision) -> Iterator[dict[Effect, int]]:
        """For each lane, a legal option for each distinct effect, the proposed one first."""
        batch, menu = self._lookahead.batch, menu_for(self._variant, decision.step)
        weights = np.tile(
            1 << _BITS_PER_KIND * np.arange(menu.token_kinds), (len(decision.lanes), 1)
        )
        tokens = menu.total(batch, decision.lanes, weights)
        whats = np.where(tokens > 0, tokens, -1 - np.arange(tokens.shape[1]))
        legal, proposals = batch.faults(decision) == 0, batch.proposed(decision).tolist()
        for what, allowed, proposal in zip(whats.tolist(), legal, proposals, strict=True):
            distinct: dict[int, int] = {}
            # In a lane that has been used before, a player may propose from a stale plan.
            first = [proposal] if allowed[proposal] else []
            for option in (*first, *np.flatnonzero(allowed).tolist()):
                distinct.setdefault(what[option], option)
            yield {
                Effect(decision.step, menu.meanings[option].kind, each): option
                for each, option in distinct.items()
            }


def _proposed_first(moves: Iterable[Move]) -> list[Move]:
    return sorted(moves, key=lambda move: not move.proposed)


def _without_waste(moves: list[Move], breadth: int) -> Iterator[Move]:
    """Leaves out purchases that could be made with one optional choice fewer."""
    found = {tuple(sorted(move.effects)) for move in moves}
    for move in moves:
        effects = sorted(move.effects)
        fewer = ((*effects[:nth], *effects[nth + 1 :]) for nth in range(len(effects) - 1))
        may_waste = len(effects) > breadth + 1 and effects[-1].kind == "buy" and not move.proposed
        if not (may_waste and any(each in found for each in fewer)):
            yield move


def without_short_takes(moves: list[Move]) -> list[Move]:
    """Leaves out plain takes whose tokens are all in a larger take, unless proposed."""
    takes = (move.effects[0] for move in moves if [e.kind for e in move.effects] == ["take"])
    shorter = {(fewer,) for take in takes for fewer in take.one_token_fewer()}
    return [move for move in moves if move.proposed or move.effects not in shorter]
