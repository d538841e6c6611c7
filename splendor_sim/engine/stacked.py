"""Stepped games in which nothing is shuffled: the caller says what each draw will be."""

import numpy as np

from splendor_sim.engine.snapshots import Snapshots
from splendor_sim.engine.stepping import NO_DEAL, SteppedGames
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.values import WIDTH
from splendor_sim.variants.variant import Variant


class StackedGames(SteppedGames):
    """Cards come from the end of their deck, and Duel's tokens in the order of the field `drawn`.

    Call `reconsider` after changing anything that can make an action legal or illegal.
    """

    def __init__(self, variant: Variant, count: int) -> None:
        super().__init__(variant, 0, np.full(count, NO_DEAL))
        self._unsigned: dict[str, Numbers] = {}
        self._slots: dict[str, Numbers] = {}
        self.deck_starts: list[int] = self.batch.field("house.deck_starts")[0].tolist()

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

    def decks(self, game: int) -> tuple[memoryview, memoryview]:
        """Live views of its `Secrets.cards`, which may be written, and `Secrets.sizes`."""
        place = divmod(game, WIDTH)
        return self.rows("secrets.cards")[place].data, self.rows("secrets.sizes")[place].data

    def lay(self, game: int, slot: str, printed: str) -> None:
        """Puts one of the house's printed components in a slot."""
        if slot not in self._slots:
            self._slots[slot] = _bytes_of(self.batch.field(slot))
        (block, lane), rows = divmod(game, WIDTH), self._slots[slot]
        rows[block, :, lane] = self.batch.field(f"house.{printed}.rows")[0, : rows.shape[1]]

    def reconsider(self) -> None:
        self._advance()


def lay(slot: Numbers, printed: Numbers) -> None:
    """Puts a printed card or noble in the first lane of one slot."""
    (rows,) = _bytes_of(slot)
    rows[:, 0] = printed["rows"][: len(rows)]


def _bytes_of(slots: Numbers) -> Numbers:
    """Axes: slot, row, lane."""
    return slots[:, None].view(np.uint8).reshape(len(slots), -1, WIDTH)
