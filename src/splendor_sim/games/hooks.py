"""The kernels that every game supplies, under these names, in its own `kernels` module."""
# mypy: disable-error-code="empty-body"

from splendor_sim.games.state import Card, Program, Rule, Table
from splendor_sim.simd.kernels import hook
from splendor_sim.simd.layout import Array, Key
from splendor_sim.simd.values import Lanes, Mask


@hook
def set_up(table: Table, lane: int, key: Key) -> None:
    """Lays out what a new game has besides its market."""


@hook
def is_due(step: int, table: Table) -> Mask:
    """Where the mover has something to do at this step of the turn."""


@hook
def fault(step: int, table: Table, kind: int, index: int) -> Lanes:
    """The number of the rule that this choice would break, or 0."""


@hook
def apply(step: int, table: Table, games: Mask) -> None:
    """Carries out the choice in `progress`. The turn goes on at the next step unless set back."""


@hook
def end_turn(table: Table, games: Mask) -> None:
    """Ends the games that are over, and passes the turn in the others."""


@hook
def spent_tokens(table: Table) -> Array[Lanes]:
    """Where payments and returned tokens go."""


@hook
def may_reserve(table: Table) -> Mask: ...


@hook
def make_plan(table: Table, program: Program, games: Mask) -> None:
    """Decides, by a rule list, what the mover means to do."""


@hook
def choose(step: int, table: Table, program: Program, games: Mask) -> None:
    """Puts a rule list's choice for this step in `progress`."""


@hook
def within_reach(table: Table, slot: int) -> Mask:
    """Where the mover could pay for this card in this turn."""


@hook
def obtainable(table: Table, kind: int) -> Lanes:
    """How many of these tokens the mover could still get at in this turn."""


@hook
def best_take(table: Table, rule: Rule) -> Lanes:
    """The index of the TAKE that a `take` rule picks, or NOTHING."""


@hook
def weigh_prizes(table: Table, seat: int) -> None:
    """Works out what `reward` needs for this seat, once for all the cards."""


@hook
def reward(table: Table, seat: int, card: Card) -> tuple[Lanes, Mask, Mask]:
    """If that seat bought the card: its points gained, whether a prize comes, whether it wins."""


@hook
def opponent_lacks(table: Table, seat: int, card: Card) -> Lanes:
    """The tokens that an opponent would lack for the card in their next turn."""
