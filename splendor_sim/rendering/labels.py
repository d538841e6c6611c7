"""Short texts that several reports share: what was played, and the names of cards in charts."""

import re
from collections.abc import Sequence

from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.notation.wording import LETTERS, listed
from splendor_sim.variants.variant import Variant

COST_KEY = "In costs, W is white, B blue, G green, R red, K black and P pearl."
_COST = re.compile(rf"(\d+) ({'|'.join(LETTERS)}),?")


def changes(variant: Variant) -> list[str]:
    """Lists the variant's house rules and custom components."""
    return variant.rule_settings + [f"custom {kind}" for kind in variant.custom]


def played_with(variant: Variant) -> str:
    """Says in a sentence how the variant differs from the printed game, or nothing."""
    return f"Played with {listed(found)}." if (found := changes(variant)) else ""


def setting_of(variants: Sequence[Variant], seed: int) -> str:
    """Names the game, its table sizes, the changes that all the variants share, and the seed."""
    sizes = listed([str(size) for size in sorted({each.players for each in variants})])
    first, *others = map(changes, variants)
    shared = [change for change in first if all(change in other for other in others)]
    game = ruleset_of(variants[0]).title
    return ", ".join([f"{game} for {sizes} players", *shared, f"seed {seed}"])


def card_label(name: str) -> str:
    """Shortens `red 1: 2 white, 3 black` to `red 1: 2W 3K`, with no line break in the cost."""
    short = _COST.sub(lambda cost: cost[1] + LETTERS[cost[2]], name)
    return re.sub(r"(?<=\d[A-Z]) ", "\N{NO-BREAK SPACE}", short)
