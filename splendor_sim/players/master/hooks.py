"""What each game supplies to `master`, in two modules of its own folder.

`features.py` has the hook `encode`, and the layout of the embeddings:

    RESTRICTION      The table that marks a seat as limited. Those after it are seldom met.
    FIRST_CARD_ROW   Where the tables end, and the rows of single cards begin.
    MARKET_ROWS      The rows of the tables that describe a card in the market.
    SCORE_ROWS       For each table that a score indexes: its rows, with the score on the last
                     axis, and how many scores share a row. Training for a longer race moves them.

`prospects.py` has the other hooks, the game's own `SearchState` and `Actor`, and:

    initialise             Fills in the constant tables of a new `SearchState`.
    MINOR_STEPS            As `SearchState.minor_steps`, by name.
    HARMLESS_STEPS         As `SearchState.harmless_steps`, by name.
    HIDDEN_BY              The fields of the state that a parameter such as `see_nobles=0` hides.
    STEPS_WITH_FULL_VIEW   Where nothing is hidden, since the choice is among the hidden things.
"""
# mypy: disable-error-code="empty-body"

from splendor_sim.games.state import Block
from splendor_sim.players.master.search.state import SearchState
from splendor_sim.simd.kernels import hook
from splendor_sim.simd.values import Mask


@hook
def find_prospects(block: Block, search: SearchState) -> None:
    """Works out what each seat could buy, and what that would bring, for the next three hooks."""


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
    """Removes from `search.options` each option that another is sure to be about as good as."""
