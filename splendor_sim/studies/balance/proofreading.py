"""Points out what is wrong with a set of components, as far as it shows without playing."""

from collections import Counter
from collections.abc import Iterator, Sequence

from splendor_sim.notation.wording import counted, listed
from splendor_sim.studies.balance.edits import face, printed_set
from splendor_sim.studies.balance.peers import piles, points_are_asked, title_of
from splendor_sim.studies.bans import CARDS, Component, in_play
from splendor_sim.variants.catalogue import COLOURS, Row, catalogue_of
from splendor_sim.variants.variant import Variant

_MOST_NAMED = 5
_FEW, _MANY = 3 / 4, 4 / 3
"""A colour stands out if it has less or more than these times the mean of the other colours."""
_SAME = ("bonus", "discard_two", "power")
"""One component can beat another outright only if these columns agree."""


def called(component: Component, row: Row) -> str:
    """Names a component for a sentence: by its name, or else as `card 12`."""
    return row.get("name") or f"{component.noun} {component.id}"


def some_of(components: Sequence[Component], variant: Variant) -> str:
    """Names some components, or the first few of many."""
    rows = in_play(variant)
    names = list(dict.fromkeys(called(each, rows[each]) for each in components))
    if len(names) > _MOST_NAMED + 1:
        names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} more"]
    return listed(names)


def proofread(variant: Variant, new: Sequence[Component]) -> list[str]:
    """Gives a sentence for each finding about these new components, and about the whole deck."""
    findings = [each for component in new for each in _about(component, variant)]
    return list(dict.fromkeys([*_about_colours(variant), *findings]))


def _beats(one: Row, other: Row, variant: Variant) -> bool:
    """Whether one component is at least as good as another in every way."""
    sign = -1 if points_are_asked(one) else 1
    rewards = ("points", "crowns", "bonus_count")
    return (
        all(one.get(column) == other.get(column) for column in _SAME)
        and other.get("ability") in (one.get("ability"), "none")
        and all(sign * one.get(column, 0) >= sign * other.get(column, 0) for column in rewards)
        and all(one[column] <= other[column] for column in piles(one, variant))
    )


def _about(component: Component, variant: Variant) -> Iterator[str]:
    rows = in_play(variant)
    row = rows[component]
    name = row.get("name") or called(component, row).capitalize()
    rivals = [
        each
        for each, other in rows.items()
        if title_of(each, other) == title_of(component, row)
        and face(each, other) != face(component, row)
    ]
    if beaten := [each for each in rivals if _beats(row, rows[each], variant)]:
        yield f"{name} beats {some_of(beaten, variant)} in every way."
    if better := [each for each in rivals if _beats(rows[each], row, variant)]:
        yield f"{name} is beaten in every way by {some_of(better, variant)}."
    for each, other in printed_set(variant).items():
        if face(each, other) == face(component, row):
            yield f"{name} is the same as the printed {each.noun} {each.id}."
    if _is_out_of_reach(component, variant):
        yield f"{name} asks for more than any player could ever have."
    has_target = (
        catalogue_of(variant.game).rules["target_points"].unused_with not in variant.modules
    )
    if has_target and row.get("points", 0) >= variant.rule("target_points"):
        yield f"{name} has enough points to end the game by itself."


def _is_out_of_reach(component: Component, variant: Variant) -> bool:
    """Whether a player with every other card, and the whole bank, would still fall short."""
    rows, stock = in_play(variant), variant.stock
    row = rows[component]
    cards = [other for each, other in rows.items() if each.kind == CARDS and each != component]
    # Generous, so that no power proves it wrong: any wild card counts for every colour.
    wild = [card for card in cards if card["bonus"] not in COLOURS]
    have = Counter({colour: 2 * len(wild) for colour in COLOURS})
    for card in cards:
        have[card["bonus"]] += card["bonus_count"]
    if component.kind != CARDS:
        return any(row.get(colour, 0) > have[colour] for colour in COLOURS)
    short = sum(max(row[kind] - have[kind] - stock[kind], 0) for kind in stock if kind in row)
    return short > stock["gold"] * (2 if variant.modules else 1)


def _about_colours(variant: Variant) -> Iterator[str]:
    """Finds colours that have few or many cards, or that costs ask for little or much."""
    cards = {each: row for each, row in in_play(variant).items() if each.kind == CARDS}
    decks: dict[str, Counter[str]] = {}
    for each, row in cards.items():
        decks.setdefault(title_of(each, row).lower(), Counter())[row["bonus"]] += 1
    for title, counts in sorted(decks.items()):
        for colour, mean, is_short in _uneven(counts):
            how = "is short of" if is_short else "has more than its share of"
            numbers = f"it has {counts[colour]}, and the other colours average {mean:g}"
            yield f"{colour.capitalize()} {how} {title}: {numbers}."
    costs = Counter({colour: sum(row[colour] for row in cards.values()) for colour in COLOURS})
    for colour, mean, is_short in _uneven(costs):
        asked = "only " * is_short + counted(costs[colour], f"{colour} token")
        yield f"Costs ask for {asked} in all, and for {mean:.0f} of an average other colour."


def _uneven(counts: Counter[str]) -> Iterator[tuple[str, float, bool]]:
    """Gives each colour that stands out, the mean of the others, and whether it is below that."""
    for colour in COLOURS:
        mean = sum(counts[other] for other in COLOURS if other != colour) / (len(COLOURS) - 1)
        if abs(counts[colour] - mean) > 1 and not _FEW * mean < counts[colour] < _MANY * mean:
            yield colour, mean, counts[colour] < mean
