"""What each card, noble or royal is worth: take it from one player, and replay the same deals."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

import numpy as np

from splendor_sim.analysis.stats.intervals import Estimate, Sums, difference, holm, share
from splendor_sim.arithmetic import divide_up
from splendor_sim.engine.seats import Ban
from splendor_sim.language.model import Strategy
from splendor_sim.players.registry import pace_of
from splendor_sim.simd.layout import Numbers
from splendor_sim.studies.cards.baseline import Baseline, baseline_of, components_of
from splendor_sim.studies.field import FREE, Field, pieces
from splendor_sim.studies.journal import Arrays, journal
from splendor_sim.variants.catalogue import Row


@dataclass(frozen=True)
class BanEffect:
    """The win share when allowed, less the win share when not."""

    estimate: Estimate
    deals: int
    p_holm: float
    """Its p-value against 0, corrected for every effect in the study."""


@dataclass(frozen=True)
class ComponentValue:
    component: Row
    effect: BanEffect
    face_up: BanEffect | None
    """In the deals that start with it on the table, if the set-up varies and there were any."""
    taken: Estimate
    """The share of its games in which the unrestricted strategy got it."""
    turn: float | None
    """The mean turn on which it did."""


@dataclass(frozen=True)
class CardValues:
    strategy: Strategy
    field: Field
    rate: Estimate
    """The win share of the unrestricted strategy."""
    cards: tuple[ComponentValue, ...]
    prizes: tuple[ComponentValue, ...]
    """The nobles or royals."""
    colours: dict[str, BanEffect]
    """The mean effect of one card of each colour."""
    levels: dict[int, BanEffect]
    claims: int
    """How many effects the correction covers."""
    deals: int
    unfinished: int
    """Among the unrestricted games."""
    _products: list[list[float]]
    """For each two cards, the sum over deals of the product of their effects."""

    @property
    def games_each(self) -> int:
        return self.deals * self.field.games_per_deal

    @property
    def games(self) -> int:
        return self.games_each * (len(self.cards) + len(self.prizes) + 1)

    def gap(self, some: Sequence[int], others: Sequence[int]) -> Estimate:
        """The mean effect of some cards less that of others, all given by place in `cards`."""
        places = [*some, *others]
        weights = [1 / len(some)] * len(some) + [-1 / len(others)] * len(others)
        terms = list(zip(places, weights, strict=True))
        value = sum(weight * self.cards[place].effect.estimate.value for place, weight in terms)
        squares = sum(a * b * self._products[i][j] for i, a in terms for j, b in terms)
        return difference(Sums(self.deals, value * self.deals, squares))


@dataclass
class _Tally:
    """Of one component, or of a group of `size` cards."""

    size: int = 1
    effect: Sums = field(default_factory=Sums)
    face_up: Sums = field(default_factory=Sums)
    taken: Sums = field(default_factory=Sums)
    turns: int = 0


def card_values(strategy: Strategy, field: Field, games: int | None) -> CardValues:
    """`games` are for each card."""
    cards, prizes = components_of(field)
    default = pace_of([strategy, *field.opponents]).card
    deals = divide_up(games or 2 * default // field.variant.players, field.games_per_deal)
    bans = [Ban(card=card["id"]) for card in cards]
    bans += [Ban(prize=prize["id"]) for prize in prizes]
    groups: dict[str | int, list[int]] = {}
    for key in ("bonus", "level"):
        for index, card in enumerate(cards):
            groups.setdefault(card[key], []).append(index)

    singles = [_Tally() for _ in bans]
    grouped = {key: _Tally(len(members)) for key, members in groups.items()}
    wins, unfinished = Sums(), 0
    products = np.zeros((len(cards), len(cards)))
    size = field.deals_per_task([strategy])
    tasks = ((piece, each) for piece in pieces(range(deals), size) for each in [FREE, *bans])
    all_games = deals * field.games_per_deal * (len(bans) + 1)
    with (
        field.workers([strategy], all_games) as (pool, advance),
        journal("cards", field, (strategy, deals), pool) as kept,
    ):
        results = kept.map(partial(_play, field, strategy), tasks)
        for baseline in map(Baseline._make, results):
            step = len(baseline.scores) * field.games_per_deal
            advance(step)
            losses = np.empty((len(bans), len(baseline.scores)), np.int64)
            for index, (scores,) in enumerate(islice(results, len(bans))):
                losses[index] = baseline.scores - scores
                _add(singles[index], losses[index], baseline, index)
                advance(step)
            of_cards = losses[: len(cards)].astype(np.float64)
            products += of_cards @ of_cards.T  # Whole numbers, so exact in any order.
            for group, members in groups.items():
                grouped[group].effect += Sums.of(losses[members].sum(axis=0))
            wins, unfinished = (
                wins + Sums.of(baseline.scores),
                unfinished + int(baseline.unfinished),
            )

    effects = _effects([*singles, *grouped.values()], field.whole)
    worths = [
        ComponentValue(
            dict(component),
            effects[2 * index],
            effects[2 * index + 1] if tally.face_up.deals else None,
            share(tally.taken, field.games_per_deal),
            tally.turns / tally.taken.total if tally.taken.total else None,
        )
        for index, (component, tally) in enumerate(zip([*cards, *prizes], singles, strict=True))
    ]
    by_group = dict(zip(groups, effects[2 * len(singles) :: 2], strict=True))
    return CardValues(
        strategy,
        field,
        share(wins, field.whole),
        tuple(worths[: len(cards)]),
        tuple(worths[len(cards) :]),
        {key: effect for key, effect in by_group.items() if isinstance(key, str)},
        {key: by_group[key] for key in sorted(key for key in groups if isinstance(key, int))},
        sum(effect.deals > 0 for effect in effects),
        deals,
        unfinished,
        (products / field.whole**2).tolist(),
    )


def _add(tally: _Tally, losses: Numbers, baseline: Baseline, index: int) -> None:
    tally.effect += Sums.of(losses)
    tally.face_up += Sums.of(losses[baseline.face_up[index]])
    tally.taken += Sums.of(baseline.taken[index])
    tally.turns += int(baseline.turns[index])


def _effects(tallies: Sequence[_Tally], whole: int) -> list[BanEffect]:
    """Two for each tally: overall, then face up. One with no deals makes no claim."""
    sums = [(each, tally.size) for tally in tallies for each in (tally.effect, tally.face_up)]
    estimates = [(difference(each, whole * size), each.deals) for each, size in sums]
    adjusted = iter(holm([estimate.p_value() for estimate, deals in estimates if deals]))
    return [BanEffect(each, deals, next(adjusted) if deals else 1.0) for each, deals in estimates]


def _play(field: Field, strategy: Strategy, task: tuple[range, Ban]) -> Arrays:
    deals, ban = task
    if ban == FREE:
        return baseline_of(field, field.log(strategy, deals))
    return [field.scores(strategy, deals, ban)]
