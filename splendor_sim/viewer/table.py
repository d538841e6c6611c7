"""Draws the table of a game in progress in plain text, as one seat sees it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

from splendor_sim.notation import notation_of
from splendor_sim.notation.position import (
    cards_by_id,
    components_by_id,
    from_the_top,
    level_and_orient,
)
from splendor_sim.notation.wording import counted, deck_name, legend, shown_name
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.variant import Variant
from splendor_sim.viewer.text import drawn_board

View = Mapping[str, Numbers]
_MARGIN = 13
_GOALS = {"points": "points", "crowns": "crowns", "colour_points": "in one colour"}


def drawn_table(view: View, variant: Variant, names: Sequence[str]) -> list[str]:
    """Draws what `Game.view` gives, so nothing hidden can show. `names` has one for each seat."""
    notation, seat, market = notation_of(variant), int(view["seat"]), sum(variant.market)
    from_the_viewer = [*names[seat:], *names[:seat]]
    ruleset, lines = notation.ruleset, []
    for name, kind, _ in ruleset.awards(variant):
        tiles = [components_by_id(variant, kind)[each] for each in view[f"{name}_ids"] if each >= 0]
        lines += _beside([kind.title()], list(map(shown_name, tiles)) or ["none"])
    offers = _offers(view, variant, from_the_viewer)
    for deck in from_the_top(variant):
        cards = offers[sum(variant.market[: deck - 1]) : sum(variant.market[:deck])]
        heading = [deck_name(deck).title(), f"({view['deck_sizes'][deck - 1]} left)"]
        lines += _beside(heading, list(filter(None, cards)))
    if reserved := [offer for offer in offers[market:] if offer]:
        lines += _beside(["Your reserve"], reserved)
    if "buried" in view and (buried := view["owned_ids"][view["buried"] > 0].tolist()):
        lines += _beside(["You buried"], [shown_name(cards_by_id(variant)[n]) for n in buried])
    if board := notation.seen_board(view):
        lines += ["", *drawn_board(board), legend(ruleset.tokens)]
    return [*lines, "", *_holdings(view, variant, from_the_viewer)]


def _beside(heading: Sequence[str], items: Sequence[str]) -> list[str]:
    rows = zip_longest(heading, items, fillvalue="")
    return [f"{left:<{_MARGIN}}{right}".rstrip() for left, right in rows]


def _offers(view: View, variant: Variant, players: Sequence[str]) -> list[str]:
    """Gives each slot's card, with what the viewer lacks for it and any strongholds, or a blank."""
    cards, notes = cards_by_id(variant), notation_of(variant).shortfalls(view)
    digits = max(len(str(max(cards))), 2)
    names = [f"#{n:<{digits}} {shown_name(cards[n])}" if n >= 0 else "" for n in view["card_ids"]]
    for player, pieces in zip(players, view.get("strongholds", ()), strict=False):
        for slot in pieces.nonzero()[0]:
            notes[slot] += f" [{player}: {counted(pieces[slot], 'stronghold')}]"
    width = max(map(len, names))
    return [name and f"{name:<{width}}  {note}" for name, note in zip(names, notes, strict=True)]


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
        ] or [counted(view["points"][player], "point")]
        if "gold_cards" in view and view["gold_cards"][player]:
            score.append(counted(view["gold_cards"][player], "gold card"))
        if notation.privileges:
            score.append(f"privileges {view['privileges'][player]}")
        yield f"{name}: {', '.join(score)}"
        held = view["tokens"][player]
        yield f"{row('  Tokens', held)}   {held.sum()}/{variant.rule('token_limit')}"
        yield row("  Bonuses", view["bonuses"][player, : len(COLOURS)])
        if "counts" in view and (view["counts"] != view["bonuses"]).any():
            yield row("  Cards", view["counts"][player])
        if "posts_held" in view and (
            posts := view["post_ids"][view["posts_held"][player] > 0].tolist()
        ):
            powers = (components_by_id(variant, "posts")[post]["power"] for post in posts)
            yield from _beside(["  Posts"], [", ".join(powers).replace("_", " ")])
        if "colour_points" in goals:
            yield row("  Points", view["colour_points"][player])
        decks = view["reserved_decks"] + 1 if "reserved_decks" in view else view["reserved_levels"]
        reserved = [
            shown_name(cards[card]) if card >= 0 else _face_down(deck)
            for card, deck in zip(view["reserved_ids"][player], decks[player], strict=True)
            if deck and player
        ]
        yield from _beside(["  Reserved"], reserved) if reserved else ()


def _face_down(deck: int) -> str:
    level, orient = level_and_orient(deck)
    return f"a level {level} {'Orient ' * orient}card, face down"
