"""How games ended, as columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from splendor_sim.games.state import WHOLE_WIN

__all__ = ["WHOLE_WIN", "Outcomes"]


@dataclass(frozen=True)
class Outcomes:
    """Every array is contiguous and has the shape (deals, seatings, seats)."""

    seatings: tuple[tuple[int, ...], ...]
    """For each seating, who sits in each seat, as an index into the strategies given."""
    twelfths: NDArray[np.int16]
    ending: NDArray[np.int16]
    """An index into the game's `endings`."""
    columns: dict[str, NDArray[Any]]
    """The other result columns of the game, in the order in which they are stored."""
    nullable: frozenset[str]
    """The columns in which -1 stands for null."""
    kept_actions: NDArray[np.object_] | None = None
    """If the games do not follow from the seed: a list for each foreign seat, else None."""

    def of(self, member: int, values: NDArray[Any]) -> NDArray[Any]:
        """The values of the seats that one strategy held, with the shape (deals, its seats)."""
        held: NDArray[Any] = values[:, np.array(self.seatings) == member]
        return held
