"""The kernels that a rule list needs for each game, from the game's `kernels` module here."""
# mypy: disable-error-code="empty-body"

from splendor_sim.games.state import Card
from splendor_sim.players.rule_list.memory import Block, Program, Rule
from splendor_sim.simd.kernels import hook
from splendor_sim.simd.values import Lanes, Mask


@hook
def make_plan(block: Block, program: Program, games: Mask) -> None:
    """Decides, by a rule list, what the mover means to do."""


@hook
def choose_option(step: int, block: Block, program: Program, games: Mask) -> None:
    """Puts a rule list's choice for this step in `progress`."""


@hook
def compute_common_features(kernel: int, block: Block) -> None:
    """Runs the kernel that has this place in the game's `KERNELS`."""


@hook
def within_reach(block: Block, slot: int) -> Mask:
    """Where the mover could pay for this card in this turn."""


@hook
def obtainable(block: Block, kind: int) -> Lanes:
    """How many of these tokens the mover could still get at in this turn."""


@hook
def best_take(block: Block, rule: Rule) -> Lanes:
    """The index of the TAKE that a `take` rule picks, or NOTHING."""


@hook
def weigh_prizes(block: Block, seat: int) -> None:
    """Works out what `reward` needs for this seat, once for all the cards."""


@hook
def reward(block: Block, seat: int, card: Card) -> tuple[Lanes, Mask, Mask]:
    """If that seat bought the card: its points gained, whether a prize comes, whether it wins."""


@hook
def opponent_lacks(block: Block, seat: int, card: Card) -> Lanes:
    """The tokens that an opponent would lack for the card in their next turn."""
