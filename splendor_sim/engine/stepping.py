"""Games that wait at every decision, and refuse whatever the rules do not allow."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.compiled import Snapshots, blocks_for, compiled_variant
from splendor_sim.engine.seats import CompiledPlayer, SeatConfig
from splendor_sim.games.state import DECIDED, IDLE, OVER, WHOLE_WIN
from splendor_sim.games.views import SeatView
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant

_FIRST_ROOM = 128


class Redraw(NamedTuple):
    """Says that a game was determinised after so many actions, and with which luck."""

    after: int
    seed: int
    sample: int


@dataclass
class History:
    """What is needed to play some stepped games again: each one's deal, actions and redraws."""

    deals: Numbers
    """-1 for a game that was taken up in the middle, and so has no record."""
    lengths: Numbers
    actions: Numbers
    redraws: list[tuple[Redraw, ...]]
    is_secret: bool = False
    """A bot holds these games, so their records must not give away their deals' numbers."""

    @classmethod
    def of(cls, deals: Numbers) -> "History":
        count = len(deals)
        actions = np.zeros((count, _FIRST_ROOM), np.int16)
        return cls(np.array(deals, np.int64), np.zeros(count, np.int64), actions, [()] * count)

    def select(self, games: Numbers) -> "History":
        redraws = [self.redraws[game] for game in games.tolist()]
        deals, lengths = self.deals[games], self.lengths[games]
        return History(deals, lengths, self.actions[games], redraws, self.is_secret)

    def add(self, games: Numbers, actions: Numbers) -> None:
        lengths = self.lengths[games]
        if lengths.max(initial=0) == self.actions.shape[1]:
            self.actions = np.hstack([self.actions, np.zeros_like(self.actions)])
        self.actions[games, lengths] = actions
        self.lengths[games] = lengths + 1

    def redraw(self, seed: int) -> None:
        for game, length in enumerate(self.lengths.tolist()):
            self.redraws[game] += (Redraw(length, seed, game),)

    def restart(self, games: Numbers, deals: Numbers) -> None:
        self.deals[games], self.lengths[games] = deals, 0
        for game in games.tolist():
            self.redraws[game] = ()


NO_DEAL = -1


class IllegalAction(Exception):
    """An action that breaks the rule numbered `rule`, or that does not exist if that is None."""

    def __init__(self, game: int, action: int, rule: int | None) -> None:
        super().__init__(game, action, rule)
        self.game, self.action, self.rule = game, action, rule


class SteppedGames:
    """Games that are played one action at a time. Game n is in lane n.

    An action is a step of the turn and an option at it, as one number.
    """

    def __init__(
        self,
        variant: Variant,
        seed: int,
        deals: Numbers,
        proposers: Sequence[CompiledPlayer | None] = (),
    ) -> None:
        """Call `deal`, `take_up` or `resume` next. A proposer chooses first: `Batch.proposed`."""
        self.variant, self.seed, self.history = variant, seed, History.of(deals)
        self._proposers = proposers or [None] * variant.players
        decisions = compiled_variant(variant).decisions
        seats = [SeatConfig(player, decisions) for player in self._proposers]
        self.batch = Batch(variant, seats, blocks_for(len(deals)))
        self.lanes = np.arange(len(deals))
        self._places = np.divmod(self.lanes, WIDTH)
        self._choices = np.concatenate(self.batch.engine.option_rows)
        self.faults = np.empty((len(deals), len(self._choices)), np.uint8)
        """For each game and action, the number of the rule that it would break, or 0."""
        self.over = np.zeros(len(deals), bool)

    def deal(self) -> "SteppedGames":
        self.batch.deal(self.seed, self.history.deals)
        return self._started()

    def take_up(self, source: Batch, lanes: Numbers) -> "SteppedGames":
        """Starts from exact copies of games that wait at a decision, or are over."""
        self.batch.fork(source, lanes)
        return self._started()

    def snapshot(self, games: Numbers) -> Snapshots:
        """Copies some games for `resume`, without whatever a proposer remembers."""
        return self.batch.engine.snapshot(self.batch.blocks, games, self.batch.engine.state_rows)

    def resume(self, snapshots: Snapshots) -> "SteppedGames":
        self.batch.resume(snapshots)
        return self._started()

    def restart(self, games: Numbers, deals: Numbers) -> None:
        """Deals new games in the place of these, which must be in order and distinct."""
        self.history.restart(games, deals)
        self.batch.write("progress.status", games, IDLE)
        self.batch.deal(self.seed, deals)
        self._started()

    def select(self, games: Numbers) -> "SteppedGames":
        """Makes independent copies of some games."""
        copies = SteppedGames(self.variant, self.seed, games, self._proposers)
        copies.history = self.history.select(games)
        return copies.take_up(self.batch, games)

    def determinise(self, seed: int) -> None:
        """Draws afresh all that each mover cannot see, which leaves their legal actions alone."""
        self.history.redraw(seed)
        going = self.lanes[~self.over]
        self.batch.determinise(going, seed, going)

    def read(self, field: str) -> Numbers:
        values: Numbers = self.batch.field(field)[self._places[0], ..., self._places[1]]
        return values

    def view(self) -> SeatView:
        return self.batch.observe(self.lanes)

    def view_from(self, seat: int) -> SeatView:
        """What a seat would see of each game if it were the mover."""
        movers = self.read("progress.seat")
        try:
            self.batch.write("progress.seat", self.lanes, seat)
            return self.view()
        finally:
            self.batch.write("progress.seat", self.lanes, movers)

    def win_shares(self) -> Numbers:
        return self.read("players.*.twelfths")[:, : self.variant.players] / WHOLE_WIN

    def step(self, games: Numbers, actions: Numbers) -> None:
        """Plays an action in each of some distinct games. If any is illegal, no game changes."""
        exists = (actions >= 0) & (actions < len(self._choices))
        if not exists.all():
            first = exists.argmin()
            raise IllegalAction(int(games[first]), int(actions[first]), None)
        faults = self.faults[games, actions]
        if faults.any():
            first = faults.nonzero()[0][0]
            raise IllegalAction(int(games[first]), int(actions[first]), int(faults[first]))
        self.history.add(games, actions)
        field, places, choices = self.batch.field, np.divmod(games, WIDTH), self._choices[actions]
        field("progress.kind")[places] = choices[:, 0]
        field("progress.index")[places] = choices[:, 1]
        field("progress.status")[places] = DECIDED
        self._advance()

    def _started(self) -> "SteppedGames":
        self._advance()
        self.batch.write("tickets", self.lanes, self.lanes)
        return self

    def _advance(self) -> None:
        # Filled first, so that Ctrl-C cannot leave the last decision's actions legal.
        self.faults.fill(self.batch.engine.ruleset.sequence_rule)
        self.batch.advance()
        self.batch.write_faults(self.faults)
        self.over = self.batch.field("progress.status")[self._places] == OVER


class StackedGames(SteppedGames):
    """Stepped games in which nothing is shuffled, so that the caller can say what each draw is.

    Cards come from the end of their deck, and Duel's tokens in the order of the field `drawn`. Call
    `reconsider` after changing anything that can make an action legal or illegal.
    """

    def __init__(self, variant: Variant, count: int) -> None:
        super().__init__(variant, 0, np.full(count, NO_DEAL))

    def start(self, snapshots: Snapshots | None) -> None:
        """Starts from snapshots or, without them, from any deal, for the caller to replace."""
        if snapshots:
            self.resume(snapshots)
        else:
            self.deal()
        self.batch.field("house.stacked")[:] = 1

    def reconsider(self) -> None:
        self._advance()
