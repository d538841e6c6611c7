"""Stepped games in which nothing is shuffled: the caller says what each draw will be."""

import numpy as np

from splendor_sim.engine.snapshots import Snapshots
from splendor_sim.engine.stepping import NO_DEAL, SteppedGames
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant


class StackedGames(SteppedGames):
    """Cards come from the end of `deck`, and Duel's tokens in the order of the field `drawn`.

    Call `reconsider` after changing anything that can make an action legal or illegal.
    """

    def __init__(self, variant: Variant, count: int) -> None:
        super().__init__(variant, 0, np.full(count, NO_DEAL))
        self._unsigned: dict[str, Numbers] = {}
        self._deck_starts = self.batch.field("house.deck_starts")[0].tolist()

    def start(self, snapshots: Snapshots | None) -> None:
        """Without snapshots, from any deal, for the caller to replace."""
        if snapshots:
            self.resume(snapshots)
        else:
            self.deal()
        self.batch.field("house.stacked")[:] = 1

    def rows(self, field: str) -> Numbers:
        """As `Batch.field`, with bytes from 0 to 255."""
        if field not in self._unsigned:
            rows = self.batch.field(field)
            self._unsigned[field] = rows.view(np.uint8) if rows.dtype == np.int8 else rows
        return self._unsigned[field]

    def deck(self, game: int, level: int) -> Numbers:
        """A writable view of the cards' numbers. Levels count from 0."""
        (block, lane), start = divmod(game, WIDTH), self._deck_starts[level]
        size = self.rows("secrets.sizes").item(block, lane, level)
        return self.rows("secrets.cards")[block, lane, start : start + size]

    def lay(self, game: int, slot: str, printed: str) -> None:
        """Puts one of the house's printed components in a slot."""
        (block, lane), field = divmod(game, WIDTH), self.batch.field
        lay(field(slot)[block : block + 1], field(f"house.{printed}")[0], lane)

    def reconsider(self) -> None:
        self._advance()


def lay(slot: Numbers, printed: Numbers, lane: int = 0) -> None:
    """Puts a printed card or noble in one lane of one slot."""
    rows = slot.view(np.uint8).reshape(-1, WIDTH)
    rows[:, lane] = printed["rows"][: len(rows)]
