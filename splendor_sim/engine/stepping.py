"""Games that wait at every decision, and refuse whatever the rules do not allow."""

from collections.abc import Sequence

import numpy as np

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.compiled import blocks_for, compiled_variant
from splendor_sim.engine.history import History
from splendor_sim.engine.seats import CompiledPlayer, SeatConfig
from splendor_sim.engine.snapshots import Snapshots
from splendor_sim.games.state import DECIDED, IDLE, OVER, WHOLE_WIN
from splendor_sim.games.views import SeatView
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant

NO_DEAL = -1


class IllegalAction(Exception):
    """`rule` is the number of the rule that it breaks, or None if there is no such action."""

    def __init__(self, game: int, action: int, rule: int | None) -> None:
        super().__init__(game, action, rule)
        self.game, self.action, self.rule = game, action, rule


class SteppedGames:
    """Game n is in lane n. An action is a step of the turn and an option at it, as one number."""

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
        """For `resume`. It leaves out whatever a proposer remembers."""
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
        """Independent copies."""
        copies = SteppedGames(self.variant, self.seed, games, self._proposers)
        copies.history = self.history.select(games)
        return copies.take_up(self.batch, games)

    def determinise(self, seed: int) -> None:
        """Changes no mover's legal actions, so the faults stay right."""
        self.history.redraw(seed)
        going = self.lanes[~self.over]
        self.batch.determinise(going, seed, going)

    def read(self, field: str) -> Numbers:
        values: Numbers = self.batch.field(field)[self._places[0], ..., self._places[1]]
        return values

    def view(self) -> SeatView:
        return self.batch.observe(self.lanes)

    def view_from(self, seat: int) -> SeatView:
        """As that seat would see each game if it were the mover."""
        movers = self.read("progress.seat")
        try:
            self.batch.write("progress.seat", self.lanes, seat)
            return self.view()
        finally:
            self.batch.write("progress.seat", self.lanes, movers)

    def win_shares(self) -> Numbers:
        return self.read("players.*.twelfths")[:, : self.variant.players] / WHOLE_WIN

    def step(self, games: Numbers, actions: Numbers) -> None:
        """An action in each of some distinct games. If any is illegal, no game changes."""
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
