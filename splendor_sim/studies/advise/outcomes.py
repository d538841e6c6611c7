"""What a move leads to: the table just after it, and what each seat gets in the games from there.

The engine is asked for every fact, so all of them hold under any rules. Only cards that the mover
had seen before the move are counted.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from splendor_sim.engine.batch import Batch, Decision
from splendor_sim.engine.compiled import blocks_for
from splendor_sim.engine.menus import menu_for
from splendor_sim.engine.moves import ROOT, TURN_OVER, Lookahead, StepOption
from splendor_sim.engine.seats import CompiledPlayer, SeatConfig
from splendor_sim.games.columns import ACTION_NAMES, choice_columns, ids_of, lookup
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.notation import notation_of
from splendor_sim.notation.position import Position, components_by_id
from splendor_sim.notation.records import planned_turns
from splendor_sim.notation.turns import Turn
from splendor_sim.notation.wording import card_text, prize_text
from splendor_sim.runs.workers import tick
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant

_FARTHEST = 8
"""A card that is more tokens away than this is out of reach."""


class Piece(NamedTuple):
    """A card or tile. Its `kind` is `card`, `noble`, `royal` and so on."""

    kind: str
    id: int

    def text(self, variant: Variant) -> str:
        row = components_by_id(variant, f"{self.kind}s")[self.id]
        return card_text(row) if self.kind == "card" else prize_text(row, self.kind)


@dataclass(frozen=True)
class Goal:
    """One row of a plan: a card or tile, and the share of games in which the mover gets it."""

    kind: str
    id: int
    text: str
    share: float


class Standing(NamedTuple):
    """How one seat stands between two turns."""

    points: int
    tokens: int
    privileges: int
    prizes: frozenset[int]
    has_won: bool
    away: Mapping[int, int]
    """For each card within reach, the fewest tokens that the seat lacks to buy it."""


class Threat(NamedTuple):
    """A purchase that a rival could make if it were their turn, and what it would bring them."""

    seat: int
    card: int
    points: int
    """Their score with it."""
    wins: bool


@dataclass(frozen=True)
class Outcome:
    """What follows from one move."""

    turn: Turn
    is_whole: bool
    """False if the move stops where luck comes in, as at a replenish."""
    plays_again: bool
    seats: Sequence[Standing]
    threats: Sequence[Threat]
    games: int
    gains: Counter[tuple[int, Piece]]
    """In how many of the games each seat gets each piece, from this move on."""

    def share(self, seat: int, piece: Piece) -> float:
        return self.gains[seat, piece] / self.games


class Outcomes:
    """Tries moves in one position, for one thread. `player` plays on in every seat."""

    def __init__(
        self, position: Position, source: Batch, lane: int, player: CompiledPlayer, seed: int
    ) -> None:
        """The lane of `source` waits at a decision of the turn that begins at `position`."""
        self.position, self._variant, self._player = position, position.variant, player
        self._lookahead = Lookahead(self._variant, player)
        self._lookahead.load(source, lane, seed)
        self._ruleset = source.engine.ruleset
        self._action = self._ruleset.step("action")
        self._menu = menu_for(self._variant, self._action)
        seen = position.as_mover_sees_it()
        reserved = (each.card for player in seen.players for each in player.reserved)
        self._known = {card for row in seen.market for card in row} | set(reserved) - {None}
        self.before = self._standings(ROOT)

    def after(self, script: Sequence[StepOption], games: int) -> Outcome:
        """Makes a move, and plays so many games on from it. Every move gets the same luck."""
        seat, gains = self.position.seat, self._gains(script, games)
        lanes = self._lookahead.played([script])
        (turn,) = planned_turns(self._lookahead.batch, Decision(seat, 0, lanes))
        lane = int(lanes[0])
        is_whole = self._read("progress.step", lane) == TURN_OVER
        goes_on = is_whole and not self._read("progress.ending", lane)
        plays_again = goes_on and self._read("progress.seat", lane) == seat
        seats = self._standings(lane)
        threats = list(self._threats(lane, seats)) if goes_on and not plays_again else []
        return Outcome(turn, is_whole, plays_again, seats, threats, games, gains)

    def plan(self, outcome: Outcome) -> list[Goal]:
        """Lists the cards and tiles that the mover ends up with, the likeliest first."""
        return [
            Goal(*piece, piece.text(self._variant), count / outcome.games)
            for (seat, piece), count in sorted(outcome.gains.items(), key=lambda e: (-e[1], e[0]))
            if seat == self.position.seat
        ]

    def _read(self, field: str, lane: int) -> int:
        return int(self._lookahead.batch.read(field, np.array(lane)))

    def _standings(self, lane: int) -> list[Standing]:
        batch, found = self._lookahead.batch, []
        has_privileges = bool(notation_of(self._variant).privileges)
        for seat in range(self._variant.players):
            own = f"players.{seat}"
            prizes = batch.read(f"{own}.prize_ids", np.array(lane))
            standing = Standing(
                self._read(f"{own}.points", lane),
                int(batch.read(f"{own}.tokens", np.array(lane)).sum()),
                self._read(f"{own}.privileges", lane) if has_privileges else 0,
                frozenset(prizes[: self._read(f"{own}.prizes", lane)].tolist()),
                self._read(f"{own}.twelfths", lane) == WHOLE_WIN,
                {card: away for card, (_, away) in self._purchases(lane, seat).items()},
            )
            found.append(standing)
        return found

    def _purchases(self, lane: int, seat: int) -> dict[int, tuple[int, int]]:
        """Gives, for each card within reach, the option that buys it and the tokens lacking.

        Those are found by handing the seat more and more gold, until the purchase is legal.
        """
        if self._read("progress.ending", lane):
            return {}
        gifts, gold = np.arange(_FARTHEST + 1), self._ruleset.tokens.index("gold")
        lanes = self._lookahead.copy(np.full(len(gifts), lane))
        batch, field = self._lookahead.batch, f"players.{seat}.tokens.{gold}"
        batch.write(field, lanes, batch.read(field, lanes) + gifts)
        legal = batch.faults(Decision(seat, self._action, lanes)) == 0
        cards = lookup(ids_of(self._variant, "cards"))(batch.read("cards.*.number", lanes[0]))
        return {
            card: (option, int(legal[:, option].argmax()))
            for option in np.flatnonzero((self._menu.kinds == "buy") & legal.any(axis=0)).tolist()
            if (card := int(cards[self._menu.rows[option]])) in self._known
        }

    def _threats(self, lane: int, seats: Sequence[Standing]) -> Iterator[Threat]:
        """Plays each purchase that a rival can afford, as if it were their turn."""
        next_seat = self._read("progress.seat", lane)
        for seat in (each for each in range(len(seats)) if each != self.position.seat):
            for card, (option, away) in self._purchases(lane, seat).items():
                if not away:
                    end = self._bought(lane, seat, option)
                    points = self._read(f"players.{seat}.points", end)
                    has_won = self._read(f"players.{seat}.twelfths", end) == WHOLE_WIN
                    yield Threat(seat, card, points, has_won and seat == next_seat)

    def _bought(self, lane: int, seat: int, option: int) -> int:
        """Gives a copy of a lane in which the seat has spent its turn on one purchase."""
        lanes = self._lookahead.copy(np.array([lane]))
        batch, step = self._lookahead.batch, TURN_OVER
        batch.write("progress.seat", lanes, seat)
        while True:
            chosen = None
            if step == self._action:
                chosen = np.array([option])
            elif TURN_OVER < step < self._action:
                chosen = np.flatnonzero(menu_for(self._variant, step).kinds == "pass")
            batch.decide(Decision(seat, step, lanes), chosen)
            batch.advance()
            if (step := self._read("progress.step", lanes[0])) == TURN_OVER:
                return int(lanes[0])

    def _gains(self, script: Sequence[StepOption], games: int) -> Counter[tuple[int, Piece]]:
        variant, gains = self._variant, Counter[tuple[int, Piece]]()
        lanes = self._lookahead.follow([script], np.zeros(games, int), np.arange(games))
        batch = Batch(variant, [SeatConfig(self._player)] * variant.players, blocks_for(games))
        batch.start_logging(games)
        batch.fork(self._lookahead.batch, lanes)
        while not batch.done:
            tick()
            batch.advance()
            log = batch.drain_log()
            for kind, ids in self._gained(log):
                got = zip(log["seat"][ids >= 0].tolist(), ids[ids >= 0].tolist(), strict=True)
                for (seat, id), count in Counter(got).items():
                    if kind != "card" or id in self._known:
                        gains[seat, Piece(kind, id)] += count
        return gains

    def _gained(self, log: Mapping[str, Numbers]) -> Iterator[tuple[str, Numbers]]:
        """Yields a kind of piece, and for each logged turn the id of one that it gained, or -1."""
        ruleset = self._ruleset
        yield "card", np.where(log["action"] == ACTION_NAMES.index("buy"), log["card"], -1)
        prize_steps = [step for step in ruleset.steps if step.picks == ruleset.prize]
        for column in choice_columns(prize_steps, self._variant, ruleset.tokens):
            yield ruleset.prize, log[column.name]
