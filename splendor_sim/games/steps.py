"""The steps that a turn is made of, and those that both games have."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from splendor_sim.games import rules
from splendor_sim.games.state import BLIND, BUY, LEVEL_COUNT, MARKET, PASS, RESERVE, TAKE
from splendor_sim.variants.variant import Variant

Kernel = Callable[..., Any]


class Option(NamedTuple):
    """One thing that can be chosen at a step, legal or not."""

    kind: int
    number: int
    """Which slot, level, token, cell or line: `progress.index`."""
    group: int = 0
    """Options of one sort share a group: passing, buying, reserving or taking."""


OptionsOf = Callable[[Variant], Sequence[Option]]


@dataclass(frozen=True)
class Step:
    """A part of a turn. It is a decision if it has options, and otherwise just happens."""

    name: str
    is_due: Kernel
    apply: Kernel
    fault: Kernel = rules.no_fault
    options: OptionsOf = lambda variant: ()


START = Step("start", rules.always, rules.start_turn)
MOVE_CARDS = Step("draw", rules.card_moves, rules.move_cards)
DECLINE = Option(PASS, 0)


def one_of(count: int, or_none: bool = False) -> OptionsOf:
    return lambda _: [*(Option(TAKE, index, 1) for index in range(count)), *[DECLINE] * or_none]


def keep_step(fault: Kernel, kinds: int) -> Step:
    return Step("keep", rules.could_keep, rules.keep_token, fault, one_of(kinds, or_none=True))


def return_step(fault: Kernel, kinds: int) -> Step:
    return Step("return", rules.over_limit, rules.return_token, fault, one_of(kinds))


def card_options(variant: Variant) -> list[Option]:
    return [
        *(Option(BUY, slot, 1) for slot in range(MARKET + variant.rule("reserve_limit"))),
        *(Option(RESERVE, slot, 2) for slot in range(MARKET)),
        *(Option(BLIND, level, 2) for level in range(LEVEL_COUNT)),
    ]
