"""What each ruleset supplies to `master`, in the modules of its own folder.

`features.py` has the hook `encode`. That of a game's own ruleset also lays out the embeddings:

    RESTRICTION      The table that marks a seat as limited. Those after it are seldom met.
    FORMAT_1_ROWS    Where the tables of format 1 end.
    FIRST_RULE_ROW   Where all the tables end.
    FIRST_CARD_ROW   Where the rows of single cards begin.
    MARKET_ROWS      The rows of the tables that describe a card in the market.
    SCORE_ROWS       For each table of format 1 that a score indexes: its rows, with the score on
                     the last axis, and how many scores share a row.

A game's `plans.py` has `weigh_plans`. `prospects.py` has the other hooks, the ruleset's own
`SearchState` and `Actor`, and:

    initialise             Fills in what is particular to it in a new `SearchState` and simulator.
    MINOR_STEPS            As `SearchState.minor_steps`, by name.
    HARMLESS_STEPS         As `SearchState.harmless_steps`, by name.
    FOLLOW_UPS             As `SearchState.follow_ups`, by name. Other steps have none.
    SHORTLISTED_STEPS      Those at which the policy picks the options to rate, `action` first.
    HIDDEN_BY              The fields of the state that a parameter such as `see_nobles=0` hides.
    STEPS_WITH_FULL_VIEW   Where nothing is hidden, since the choice is among the hidden things.
"""
# mypy: disable-error-code="empty-body"

from splendor_sim.games.state import Block, Card
from splendor_sim.players.master.search.state import SearchState
from splendor_sim.simd.kernels import hook
from splendor_sim.simd.values import Lanes, Mask


@hook
def find_prospects(block: Block, search: SearchState) -> None:
    """Works out what each seat could buy, and what that would bring, for the hooks below."""


@hook
def encode(block: Block, search: SearchState) -> None:
    """Lists each seat's features in `search.net.features`."""


@hook
def decider_wins(block: Block, search: SearchState) -> Mask:
    """Whether the seat that decides next has yet to act, and can surely win in this turn."""


@hook
def is_winning(block: Block, search: SearchState, seat: int) -> Mask:
    """Whether this seat wins with its last or next turn, going by the cards that are face up."""


@hook
def awaits_tokens(block: Block) -> Mask:
    """Whether the last choice laid out tokens at random, and the mover has not yet seen how."""


@hook
def prune_options(block: Block, search: SearchState, step: int) -> None:
    """Removes from `search.offered` each option that another is sure to be about as good as."""


@hook
def points_needed(block: Block, seat: int, gain: Lanes) -> Lanes:
    """How far a seat would be from the target with `gain` more points. It is below 0 past it."""
    needed: Lanes = block.house.target_points - block.players[seat].points - gain
    return needed


@hook
def prospect_of(search: SearchState, seat: int, slot: int) -> tuple[Mask, Lanes, Lanes]:
    """Whether a card is for sale to a seat, the tokens missing, and its worth below WORTHS."""


@hook
def weigh_plans(block: Block, search: SearchState, seat: int) -> Lanes:
    """Notes each of a seat's plans in `search.policy.merits`. Returns its turns to a win."""


@hook
def use_of(search: SearchState, seat: int, card: Card) -> Lanes:
    """How useful a card's bonus would be to a seat, from 0 to 7."""


@hook
def foresee(
    block: Block, search: SearchState, role: int, kind: int, index: int
) -> tuple[int, Lanes]:
    """Fills in `search.policy.taken` for an option that takes tokens.

    Returns the slot of the card that an option after the action picks, or NONE, and a number up
    to 25 for anything else that the policy should know.
    """


@hook
def copy_other_bans(block: Block, real: Block) -> None:
    """Copies to the simulator any bans but those of cards and prizes."""
    return
