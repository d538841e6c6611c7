"""How reports name the game, house rules, components and seed that were played."""

from collections.abc import Sequence

from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.notation.wording import listed
from splendor_sim.variants.variant import Variant


def changes(variant: Variant) -> list[str]:
    """Its house rules and custom components."""
    rules = [f"{rule}={value}" for rule, value in variant.changed_rules]
    return rules + [f"custom {kind}" for kind in variant.custom]


def played_with(variant: Variant) -> str:
    """A sentence, or nothing for the printed game."""
    return f"Played with {listed(found)}." if (found := changes(variant)) else ""


def setting_of(variants: Sequence[Variant], seed: int) -> str:
    """The game, its table sizes, the changes that all the variants share, and the seed."""
    sizes = listed([str(size) for size in sorted({each.players for each in variants})])
    first, *others = map(changes, variants)
    shared = [change for change in first if all(change in other for other in others)]
    game = ruleset_of(variants[0].game).title
    return ", ".join([f"{game} for {sizes} players", *shared, f"seed {seed}"])
