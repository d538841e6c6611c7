"""What a move leads to: the table just after it, and what each seat gets in the games from there.

The engine is asked for every fact, so all of them hold under any rules. Only cards that the mover
had seen before the move are counted.
"""

import re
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
from splendor_sim.games.columns import ACTION_NAMES, ids_of, lookup
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.notation import notation_of
from splendor_sim.notation.position import Position, components_by_id
from splendor_sim.notation.records import planned_turns
from splendor_sim.notation.turns import Turn
from splendor_sim.notation.wording import card_text, prize_text
from splendor_sim.runs.workers import tick
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.catalogue import Row
from splendor_sim.variants.variant import Variant

_FARTHEST = 8
"""A card that is more tokens away than this is out of reach."""
_FURTHER_CARD = re.compile(r"conquest|(conquest_)?free_\d+")
"""The columns of a turn log for the cards that come besides the action's."""


class Piece(NamedTuple):
    """A card or tile. Its `kind` is `card`, `noble`, `royal` and so on."""

    kind: str
    id: int

    def row(self, variant: Variant) -> Row:
        kinds = ruleset_of(variant).other_awards.get(self.kind, f"{self.kind}s")
        return components_by_id(variant, kinds)[self.id]

    def text(self, variant: Variant) -> str:
        row = self.row(variant)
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


class Purchase(NamedTuple):
    """What a card that a seat can afford would bring it, if it were its turn."""

    points: int
    """The seat's score with it."""
    prizes: frozenset[int]
    """The new ones."""
    wins: bool
    """It ends the game in the very next turn, with the seat as the only winner."""


@dataclass(frozen=True)
class Outcome:
    """What follows from one move."""

    turn: Turn
    is_whole: bool
    """False if the move stops where luck comes in, as at a replenish."""
    plays_again: bool
    seats: Sequence[Standing]
    purchases: Mapping[tuple[int, int], Purchase]
    """By seat and card."""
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
        self._ids = lookup(ids_of(self._variant, "cards"))
        seen = position.as_mover_sees_it()
        reserved = [each.card for player in seen.players for each in player.reserved]
        self._known = [card for row in (*seen.market, reserved) for card in row if card is not None]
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
        purchases = dict(self._purchases(lane) if goes_on else ())
        return Outcome(turn, is_whole, plays_again, self._standings(lane), purchases, games, gains)

    def plan(self, outcome: Outcome) -> list[Goal]:
        """Lists the cards and tiles that the mover ends up with, the likeliest first."""
        return [
            Goal(*piece, piece.text(self._variant), count / outcome.games)
            for (seat, piece), count in sorted(outcome.gains.items(), key=lambda e: (-e[1], e[0]))
            if seat == self.position.seat
        ]

    def _read(self, field: str, lane: int) -> int:
        return int(self._lookahead.batch.read(field, np.array(lane)))

    def _prizes(self, lane: int, seat: int) -> frozenset[int]:
        ids = self._lookahead.batch.read(f"players.{seat}.prize_ids", np.array(lane))
        return frozenset(ids[: self._read(f"players.{seat}.prizes", lane)].tolist())

    def _standings(self, lane: int) -> list[Standing]:
        has_privileges = bool(notation_of(self._variant).privileges)
        return [
            Standing(
                self._read(f"players.{seat}.points", lane),
                int(self._lookahead.batch.read(f"players.{seat}.tokens", np.array(lane)).sum()),
                self._read(f"players.{seat}.privileges", lane) if has_privileges else 0,
                self._prizes(lane, seat),
                self._read(f"players.{seat}.twelfths", lane) == WHOLE_WIN,
                {card: away for card, (_, away) in self._within_reach(lane, seat).items()},
            )
            for seat in range(self._variant.players)
        ]

    def _within_reach(self, lane: int, seat: int) -> dict[int, tuple[int, int]]:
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
        cards = self._ids(batch.read("cards.*.number", lanes[0]))
        return {
            card: (option, int(legal[:, option].argmax()))
            for option in np.flatnonzero((self._menu.kinds == "buy") & legal.any(axis=0)).tolist()
            if (card := int(cards[self._menu.rows[option]])) in self._known
        }

    def _purchases(self, lane: int) -> Iterator[tuple[tuple[int, int], Purchase]]:
        """Plays each purchase that any seat can afford."""
        next_seat = self._read("progress.seat", lane)
        for seat in range(self._variant.players):
            for card, (option, away) in self._within_reach(lane, seat).items():
                if not away:
                    end = self._bought(lane, seat, option)
                    points = self._read(f"players.{seat}.points", end)
                    prizes = self._prizes(end, seat) - self._prizes(lane, seat)
                    has_won = self._read(f"players.{seat}.twelfths", end) == WHOLE_WIN
                    yield (seat, card), Purchase(points, prizes, has_won and seat == next_seat)

    def _bought(self, lane: int, seat: int, option: int) -> int:
        """Gives a copy of a lane in which the seat has spent its turn on one purchase."""
        lanes = self._lookahead.copy(np.array([lane]))
        batch, step = self._lookahead.batch, TURN_OVER
        batch.write("progress.seat", lanes, seat)
        # A card that has only just been turned up must not be taken free.
        is_known = np.isin(self._ids(batch.read("cards.*.number", lanes)), self._known)
        batch.write("cards.*.level", lanes, batch.read("cards.*.level", lanes) * is_known)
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
            bought = np.where(log["action"] == ACTION_NAMES.index("buy"), log["card"], -1)
            for cards in (bought, *(log[name] for name in log if _FURTHER_CARD.fullmatch(name))):
                is_known = np.isin(cards, self._known)
                got = zip(log["seat"][is_known].tolist(), cards[is_known].tolist(), strict=True)
                gains.update((seat, Piece("card", card)) for seat, card in got)
        for seat in range(variant.players):
            earlier = set(self._tiles(self._lookahead.batch, np.array([ROOT]), seat))
            tiles = self._tiles(batch, np.arange(games), seat)
            gains.update((seat, tile) for tile in tiles if tile not in earlier)
        return gains

    def _tiles(self, batch: Batch, lanes: Numbers, seat: int) -> Iterator[Piece]:
        """Yields the prizes, cities and posts that a seat has, in one game after another."""

        def held(values: str, count: str) -> Numbers:
            rows, counts = (batch.read(f"players.{seat}.{each}", lanes) for each in (values, count))
            found: Numbers = rows[np.arange(rows.shape[1]) < counts[:, None]]
            return found

        yield from (Piece(self._ruleset.prize, n) for n in held("prize_ids", "prizes").tolist())
        for name, kind in self._ruleset.other_awards.items():
            ids = ids_of(self._variant, kind)
            yield from (Piece(name, ids[n]) for n in held(f"{kind}.numbers", f"{kind}.count"))
