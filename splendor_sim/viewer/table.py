"""Draws the table of a game in progress in plain text, as one seat sees it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

import numpy as np

from splendor_sim.notation import notation_of
from splendor_sim.notation.position import cards_by_id, prizes_by_id
from splendor_sim.notation.wording import legend, shown_name
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.catalogue import COLOURS, LEVELS
from splendor_sim.variants.variant import Variant
from splendor_sim.viewer.text import drawn_board

View = Mapping[str, Numbers]
_MARGIN = 13
_GOALS = {"points": "points", "crowns": "crowns", "colour_points": "in one colour"}


def drawn_table(view: View, variant: Variant, names: Sequence[str]) -> list[str]:
    """Draws what `Game.view` gives, so nothing hidden can show. `names` has one for each seat."""
    notation, seat, market = notation_of(variant), int(view["seat"]), sum(variant.market)
    ruleset = notation.ruleset
    prizes = [prizes_by_id(variant)[each] for each in view[f"{ruleset.prize}_ids"] if each >= 0]
    lines = _beside([ruleset.prizes.title()], list(map(shown_name, prizes)) or ["none"])
    offers = _offers(view, variant)
    for level in reversed(LEVELS):
        cards = [offers[slot] for slot in np.flatnonzero(view["card_levels"][:market] == level)]
        lines += _beside([f"Level {level}", f"({view['deck_sizes'][level - 1]} left)"], cards)
    if reserved := [offer for offer in offers[market:] if offer]:
        lines += _beside(["Your reserve"], reserved)
    if board := notation.seen_board(view):
        lines += ["", *drawn_board(board), legend(ruleset.tokens)]
    return [*lines, "", *_holdings(view, variant, [*names[seat:], *names[:seat]])]


def _beside(heading: Sequence[str], items: Sequence[str]) -> list[str]:
    rows = zip_longest(heading, items, fillvalue="")
    return [f"{left:<{_MARGIN}}{right}".rstrip() for left, right in rows]


def _offers(view: View, variant: Variant) -> list[str]:
    """Gives each slot's card, with how many tokens the viewer lacks for it, or else a blank."""
    cards, kinds = cards_by_id(variant), view["costs"].shape[1]
    names = [f"#{n:<3}{shown_name(cards[n])}" if n >= 0 else "" for n in view["card_ids"]]
    means, gold = view["bonuses"][0] + view["tokens"][0, :kinds], view["tokens"][0, -1]
    lacking = (view["costs"] - means).clip(0).sum(axis=1) - gold
    width = max(map(len, names))
    return [
        name and f"{name:<{width}}  {f'{short} short' if short > 0 else 'affordable'}"
        for name, short in zip(names, lacking, strict=True)
    ]


def _holdings(view: View, variant: Variant, names: Sequence[str]) -> Iterator[str]:
    """Yields a grid of the spare tokens and of what each player has, from the viewer on."""
    notation = notation_of(variant)

    def row(label: str, values: Sequence[object] | Numbers) -> str:
        return f"{label:<{_MARGIN}}" + "".join(f"{value or '.':>6}" for value in values)

    yield row("", notation.ruleset.tokens)
    yield row(notation.spare.title(), view[notation.spare_in_view])
    goals, cards = notation.goals(variant), cards_by_id(variant)
    for player, name in enumerate(names):
        score = [
            f"{view[goal][player].max()}/{target} {_GOALS[goal]}" for goal, target in goals.items()
        ]
        if notation.privileges:
            score.append(f"privileges {view['privileges'][player]}")
        yield f"{name}: {', '.join(score)}"
        held = view["tokens"][player]
        yield f"{row('  Tokens', held)}   {held.sum()}/{variant.rule('token_limit')}"
        yield row("  Bonuses", view["bonuses"][player, : len(COLOURS)])
        if "colour_points" in goals:
            yield row("  Points", view["colour_points"][player])
        slots = zip(view["reserved_ids"][player], view["reserved_levels"][player], strict=True)
        reserved = [
            shown_name(cards[card]) if card >= 0 else f"a level {level} card, face down"
            for card, level in slots
            if level and player
        ]
        yield from _beside(["  Reserved"], reserved) if reserved else ()
