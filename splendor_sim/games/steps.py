"""The steps that a turn is made of, and those that both games have.

A `Step` says all there is to say about one part of a turn: its kernels, its options, its key in a
record and its words. The turn log, records, the short notation, prompts and pages follow from it.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from splendor_sim.games import rules
from splendor_sim.games.state import BLIND, BUY, PASS, RESERVE, TAKE

if TYPE_CHECKING:  # Or every edit to the readers of variants would compile the engine again.
    from splendor_sim.variants.variant import Variant

Kernel = Callable[..., Any]


class Option(NamedTuple):
    """One thing that can be chosen at a step, legal or not."""

    kind: int
    number: int
    """Which slot, level, token, cell or line: `progress.index`."""
    group: int = 0
    """Options of one sort share a group: passing, buying, reserving or taking."""


OptionsOf = Callable[["Variant"], Sequence[Option]]
DECLINE = Option(PASS, 0)


class RecordKey(NamedTuple):
    """Where the choices made at a step are kept: in the game's state, its turn log and a record."""

    name: str = ""
    """The key in a record's turn."""
    rule: int = 0
    """The rule to cite when a record gets this key wrong."""
    field: str = ""
    """The field that `apply` writes the choice to: a card's or tile's number, or else the option's
    index plus 1. Without one, `notation` needs code of its own for the step."""
    most: int = 1
    """How often the step can come in one turn. Above 1, `field` is an array."""
    column: str = ""
    """The name in the turn log, if it is not that of the key."""
    form: Literal["value", "list", "counts"] = "value"
    """A `value` becomes a list only when there are several. `counts` is a number for each token."""


class Words(NamedTuple):
    """How a step is put to people, and how they type it. `{}` stands for the thing chosen."""

    option: str = ""
    """One option by itself, such as `steal {}`."""
    typed: str = ""
    """An example in the short notation, such as `steal red`. Its first word is the keyword."""
    spellings: str = ""
    """A regular expression for all the ways to type that keyword, if there are others."""
    prompt: str = "Your move"
    declined: str = ""
    """The option to do nothing, if there is one."""
    in_move: str = ""
    """The choice as part of a whole move, if it differs from `option`. After a leading comma it
    joins the clause before. `{count}` and a plural `{s}` refer to the things in a list."""
    due: str = "a choice is due"
    """Why a record must make this choice."""
    refusal: str = "{} cannot be chosen"
    ability: str = ""
    """The ability that brings this step, as it is named on cards and tiles."""


class Step(NamedTuple):
    """A part of a turn. It is a decision if it has options, and otherwise just happens."""

    name: str
    is_due: Kernel
    apply: Kernel
    fault: Kernel = rules.no_fault
    options: OptionsOf = lambda variant: ()
    default: Option | None = None
    """What a record or a player that says nothing about this step chooses, where that is legal.
    Otherwise a player takes the first legal option, and a record must say which."""
    picks: str = ""
    """What an option's index stands for: a `token`, a `colour`, a `cell`, a `card` on offer, or a
    kind of tile such as `noble`. It is empty for the main action, and for a plain yes or no."""
    slots: str = ""
    """For tiles that are dealt, the field with the number of the tile in each slot. Without it,
    option n is the nth tile of the set."""
    key: RecordKey = RecordKey()
    words: Words = Words()


START = Step("start", rules.always, rules.start_turn)
MOVE_CARDS = Step("draw", rules.card_moves, rules.move_cards)


def one_of(count: int, or_none: bool = False) -> OptionsOf:
    """The options to pick one of so many things and, if `or_none`, to decline."""
    return lambda _: [*(Option(TAKE, index, 1) for index in range(count)), *[DECLINE] * or_none]


def action_step(act: Kernel, fault: Kernel, options: OptionsOf, rule: int) -> Step:
    """The turn's main action: to take tokens, buy, reserve or pass."""
    words = Words(declined="pass", due="an action is due")
    key = RecordKey("action", rule)
    return Step("action", rules.always, act, fault, options, key=key, words=words)


def keep_step(fault: Kernel, kinds: int, rule: int) -> Step:
    """After a purchase, paying gold in place of a token that was just paid, one at a time."""
    return Step(
        "keep",
        rules.could_keep,
        rules.keep_token,
        fault,
        one_of(kinds, or_none=True),
        default=DECLINE,
        picks="token",
        key=RecordKey("paid", rule, form="counts"),
        words=Words(
            option="pay 1 gold in place of {}",
            typed="pay 2 red, 1 gold",
            spellings="pays?|paid|paying",
            prompt="Pay (such as 2 red, 1 gold)",
            declined="pay with no more gold",
        ),
    )


def return_step(fault: Kernel, kinds: int, rule: int) -> Step:
    """Putting back the tokens over the limit, one at a time."""
    return Step(
        "return",
        rules.over_limit,
        rules.return_token,
        fault,
        one_of(kinds),
        picks="token",
        key=RecordKey("returned", rule, form="counts"),
        words=Words(
            option="put back {}",
            typed="return 1 red",
            spellings=r"return(?:s|ed|ing)?|(?:puts?|gives?|gave)\s+back|discard(?:s|ed)?|drops?",
            prompt="Return (such as 1 red)",
        ),
    )


def card_options(variant: "Variant") -> list[Option]:
    """The options to buy each card on offer, and to reserve from each market slot and deck."""
    market = sum(variant.market)
    return [
        *(Option(BUY, slot, 1) for slot in range(market + variant.rule("reserve_limit"))),
        *(Option(RESERVE, slot, 2) for slot in range(market)),
        *(Option(BLIND, deck, 2) for deck in range(len(variant.market))),
    ]
