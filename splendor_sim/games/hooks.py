"""The kernels that every game supplies, under these names, in its own `turn` module."""
# mypy: disable-error-code="empty-body"

from splendor_sim.games.state import Block, Card
from splendor_sim.simd.kernels import hook
from splendor_sim.simd.layout import Array, Key
from splendor_sim.simd.values import Lanes, Mask


@hook
def set_up(block: Block, lane: int, key: Key) -> None:
    """Lays out what a new game has besides its market."""


@hook
def is_due(step: int, block: Block) -> Mask:
    """Where the mover has something to do at this step of the turn."""


@hook
def fault(step: int, block: Block, kind: int, index: int) -> Lanes:
    """The number of the rule that this choice would break, or 0."""


@hook
def apply(step: int, block: Block, games: Mask) -> None:
    """Carries out the choice in `progress`. The turn goes on at the next step unless set back."""


@hook
def end_turn(block: Block, games: Mask) -> None:
    """Ends the games that are over, and passes the turn in the others."""


@hook
def spent_tokens(block: Block) -> Array[Lanes]:
    """Where payments and returned tokens go."""


@hook
def may_reserve(block: Block) -> Mask:
    """Where the mover could reserve, if there were a card to take."""


@hook
def weigh_rewards(block: Block, seat: int) -> None:
    """Works out what `reward` needs for a seat, once for all the cards."""


@hook
def reward(block: Block, seat: int, card: Card) -> tuple[Lanes, Mask, Mask]:
    """What buying the card would bring a seat: the points, whether a prize, whether a victory."""
