"""The kernels that each game supplies to the learned player, in its own `kernels` module."""
# mypy: disable-error-code="empty-body"

from splendor_sim.games.state import Block
from splendor_sim.players.master.memory import Mind
from splendor_sim.simd.kernels import hook
from splendor_sim.simd.values import Mask


@hook
def appraise(block: Block, mind: Mind) -> None:
    """Works out what each seat could buy, and what that would bring, for the next three hooks."""


@hook
def describe(block: Block, mind: Mind) -> None:
    """Lists each seat's features in `mind.net`."""


@hook
def decider_wins(block: Block, mind: Mind) -> Mask:
    """Whoever decides next has yet to act, and is certain to be able to win in this turn."""


@hook
def is_winning(block: Block, mind: Mind, seat: int) -> Mask:
    """This seat wins with the turn that it has just had or has next, as far as seen cards go."""


@hook
def awaits_tokens(block: Block) -> Mask:
    """The last choice laid out tokens at random, and the mover has not yet seen how."""


@hook
def drop_needless_options(block: Block, mind: Mind, step: int) -> None:
    """Takes out of `mind.options` any that another is sure to be about as good as."""
