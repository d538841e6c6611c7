"""The extra kernels that each game supplies, from its `extras` module."""
# mypy: disable-error-code="empty-body"

from splendor_sim.games.state import Card, Player
from splendor_sim.players.rule_list.extras.memory import Extras
from splendor_sim.players.rule_list.memory import Block
from splendor_sim.simd.kernels import hook
from splendor_sim.simd.values import Lanes, Mask


@hook
def declining_corners(block: Block, extras: Extras) -> Mask:
    """Where declining this step would leave only forbidden actions, and taking it would not."""


@hook
def compute_extra_features(kernel: int, block: Block) -> None:
    """Runs the kernel that has this place in the game's `EXTRA_KERNELS`."""


@hook
def bonus_from(card: Card, kind: int) -> Lanes:
    """The bonus that the card is sure to give in this kind of token."""


@hook
def wild_tokens(player: Player) -> Lanes:
    """What can stand in for any token that the player lacks."""


@hook
def weigh_other_targets(block: Block, seat: int, slot: int) -> None:
    """Works out what `win_otherwise` needs of one card on offer to the seat."""


@hook
def win_otherwise(block: Block, seat: int, first: int, second: int) -> Mask:
    """Where the cards in these two slots together reach a winning target other than the score."""
