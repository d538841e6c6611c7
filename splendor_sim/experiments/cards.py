"""Card studies in an experiment: the results of the `cards` command, as ranked figures."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.errors import unknown
from splendor_sim.experiments.estimates import Figure, StudyResult, rank
from splendor_sim.experiments.measures import Measure
from splendor_sim.experiments.model import Level
from splendor_sim.experiments.saved import kept, results_path
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.notation.wording import card_text, power_text, printed_name, prize_text
from splendor_sim.runs.settings import RunSettings
from splendor_sim.runs.workers import Machines
from splendor_sim.studies.bans import NOUNS, in_play
from splendor_sim.studies.cards import CardValues, ComponentValue, measure_cards
from splendor_sim.studies.field import Field
from splendor_sim.variants.variant import Variant


def card_measure_named(key: str, variant: Variant, subject: str) -> Measure:
    """The measure of a card study with this key. `subject` is not needed for its words."""
    awards = ruleset_of(variant).awards(variant)
    nouns = {
        "cards": "the win rate that a card adds",
        "colours": "the win rate that an average card of a colour adds",
        "levels": "the win rate that an average card of a level adds",
        "powers": "the win rate that an average card with a power adds",
        **{each.kind: f"the win rate that a {each.name} in play adds" for each in awards},
    }
    if key not in nouns:
        raise unknown("measure", key, nouns)
    return Measure(key, nouns[key], f"{nouns[key]} is", "", "edge", of_wins=True, of_subject=True)


def add_card_values(result: StudyResult, level: Level, machines: Machines) -> None:
    """Adds the figures of one level, from their saved file if they were measured before."""
    [run] = level.runs
    keys = sorted(measure.key for measure in result.study.measures)
    tiles = keys if set(keys) <= NOUNS.keys() - {"cards"} else []
    path = results_path("-".join(tiles) or "cards", run, level.games, machines)
    saved = kept(path, lambda: _measured(run, level.games, tiles, machines))
    result.deals[level.name] = saved["deals"]
    result.games += saved["games"]
    result.unfinished += saved.get("unfinished", 0)
    for measure in result.study.measures:
        for case, phrase, estimate, place, contender in saved["effects"][measure.key]:
            source = run, "cards", measure.key, case
            figure = Figure(level.name, measure, case, f"for {phrase}", saved["deals"], source)
            figure.estimate, figure.null = Estimate(*estimate), 0.0
            figure.rank, figure.contender = place, contender
            result.figures.append(figure)


def _measured(run: RunSettings, games: int, tiles: Sequence[str], machines: Machines) -> Any:
    """Plays the study, and returns the effects of every measure in a form that JSON can hold.

    If `tiles` names some kinds, such as cities, nothing else is measured.
    """
    subject, *opponents = run.strategies
    field = Field.of([run.variant], opponents, run.seed, machines)
    only = [each for each in in_play(run.variant) if each.kind in tiles]
    found = measure_cards(subject, field, games, only)
    effects = {key: _ranked(found, items) for key, items in _items(found).items()}
    counts = {"deals": found.deals, "games": found.games, "unfinished": found.unfinished}
    return counts | {"effects": effects}


class _Item(NamedTuple):
    """A card, a tile or a group of cards, with its effect on the win rate."""

    case: str
    phrase: str
    estimate: Estimate
    cards: Sequence[int] = ()
    """The places of its cards in the study's list."""


def _items(found: CardValues) -> dict[str, list[_Item]]:
    awards = ruleset_of(found.field.variant).awards(found.field.variant)

    def name(worth: ComponentValue) -> str:
        return f"{worth.component['id']}. {printed_name(worth.component)}"

    def having(key: str, value: object) -> list[int]:
        return [place for place, each in enumerate(found.cards) if each.component[key] == value]

    by_power: dict[str, list[int]] = {}
    for place, each in enumerate(found.cards):
        group = f"level {each.component['level']} {power_text(each.component)}"
        by_power.setdefault(group, []).append(place)
    return {
        "cards": [
            _Item(name(each), card_text(each.component), each.effect.estimate, [place])
            for place, each in enumerate(found.cards)
        ],
        **{
            award.kind: [
                _Item(name(each), prize_text(each.component, award.name), effect.estimate)
                for each in found.prizes
                if each.kind == award.kind
                for effect in [each.face_up or each.effect]
            ]
            for award in awards
        },
        "colours": [
            _Item(word, f"{word} cards", effect.estimate, having("bonus", colour))
            for colour, effect in found.colours.items()
            for word in ["colourless" if colour == "none" else colour]
        ],
        "levels": [
            _Item(f"level {level}", f"level {level}", effect.estimate, having("level", level))
            for level, effect in found.levels.items()
        ],
        "powers": [
            _Item(group, f"{group} cards", found.gap(places), places)
            for group, places in by_power.items()
        ],
    }


def _ranked(found: CardValues, items: Sequence[_Item]) -> list[list[Any]]:
    """For each item: its case, phrase, estimate and rank, and whether it may be the leader."""

    def gap(first: int, second: int, sign: int) -> Estimate:
        one, other = items[first], items[second]
        if one.cards:
            return found.gap(one.cards, other.cards)
        # Each noble is measured in the deals that have it, so two count as independent.
        value = one.estimate.value - other.estimate.value
        reach = math.hypot(*(each.estimate.high - each.estimate.low for each in (one, other))) / 2
        return Estimate(value, value - reach, value + reach)

    places = rank([(item.estimate, 0.0) for item in items], "highest", gap)
    return [
        [item.case, item.phrase, list(item.estimate), *places[index]]
        for index, item in enumerate(items)
    ]
