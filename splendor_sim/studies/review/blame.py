"""Adds up the win chance that each rule of each strategy loses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from splendor_sim.analysis.stats.intervals import Estimate, RatioSums, ratio
from splendor_sim.studies.review.rating import PHASES, ReviewedMove

WORST_CASES = 3
_TIMES_AS_BAD, _LEAST_SHARE = 1.5, 0.1
"""A rule stands out if its moves surely lose so many times as much as the strategy's others, and
it has such a share of the strategy's loss."""

MovesByDeal = list[tuple[Hashable, ReviewedMove]]
"""Some moves, each with its deal."""


@dataclass(frozen=True)
class RuleLoss:
    """The win chance that one rule of one strategy loses."""

    strategy: str
    rule: str | None
    """The rule, or None for all the moves of a player that has no rules."""
    moves: int
    loss: float
    """The sum of its moves' losses in a mean game. It can pass 1, as rivals give chances back."""
    low: float
    high: float
    share: float
    """Its part of all that the strategy loses."""
    loss_per_move: float
    low_per_move: float
    high_per_move: float
    stands_out: bool
    phases: dict[str, float]
    """`loss` by phase."""
    instead: dict[str, float]
    """`loss` by the action of the better move, the largest first."""
    worst: list[ReviewedMove]


def losses_by_rule(games: Sequence[tuple[Hashable, Sequence[ReviewedMove]]]) -> list[RuleLoss]:
    """Adds up the losses of each rule, from games that each come with their deal.

    A strategy's costliest rule is first, but after any that stand out: a busy rule adds up many
    small losses even in a good script, and would hide a bad one. Strategies are in the order in
    which they first move, but one with a rule that stands out comes first, and those without rules
    last.
    """
    seats: dict[str, Counter[Hashable]] = defaultdict(Counter)
    made: dict[str, dict[str | None, MovesByDeal]] = defaultdict(lambda: defaultdict(list))
    for deal, moves in games:
        for strategy, _ in {(move.strategy, move.seat) for move in moves}:
            seats[strategy][deal] += 1
        for move in moves:
            made[move.strategy][move.rule].append((deal, move))
    tables = [_rules_of(rules, seats[strategy]) for strategy, rules in made.items()]
    tables.sort(key=lambda rows: (not any(row.rule for row in rows), not rows[0].stands_out))
    return [row for rows in tables for row in rows]


def _rules_of(rules: Mapping[str | None, MovesByDeal], seats: Counter[Hashable]) -> list[RuleLoss]:
    """Ranks one strategy's rules. `seats` counts its games in each deal."""
    rows = []
    for rule, made in rules.items():
        others = [move.loss for other in rules if other != rule for _, move in rules[other]]
        rows.append(_rule_loss(made, seats, others))
    return sorted(rows, key=lambda row: (not row.stands_out, -row.loss))


def _mean_loss(made: MovesByDeal, counts: Counter[Hashable]) -> Estimate:
    """Estimates the loss per game or per move, whichever `counts` counts for each deal."""
    by_deal = dict.fromkeys(counts, 0.0)
    for deal, move in made:
        by_deal[deal] += 100 * move.loss  # `ratio` allows for one unit that no deal has shown.
    loss = ratio(RatioSums.of(list(by_deal.values()), list(counts.values())))
    return Estimate(loss.value / 100, max(loss.low, 0.0) / 100, loss.high / 100)


def _rule_loss(made: MovesByDeal, seats: Counter[Hashable], others: Sequence[float]) -> RuleLoss:
    """Sums up one rule. `others` has the loss of each move of the strategy's other rules."""
    loss, per_move = _mean_loss(made, seats), _mean_loss(made, Counter(deal for deal, _ in made))
    total = sum(move.loss for _, move in made)
    share = total / (total + sum(others) or 1)
    is_worse = bool(others) and per_move.low > _TIMES_AS_BAD * fmean(others)
    losing = sorted((move for _, move in made if move.loss), key=lambda move: -move.loss)

    def split(by: Callable[[ReviewedMove], str]) -> dict[str, float]:
        parts: dict[str, float] = defaultdict(float)
        for move in losing:
            parts[by(move)] += move.loss / seats.total()
        return dict(sorted(parts.items(), key=lambda part: -part[1]))

    return RuleLoss(
        made[0][1].strategy,
        made[0][1].rule,
        len(made),
        loss.value,
        loss.low,
        loss.high,
        share,
        per_move.value,
        per_move.low,
        min(per_move.high, 1.0),
        is_worse and share >= _LEAST_SHARE,
        dict.fromkeys(PHASES, 0.0) | split(lambda move: move.phase),
        split(lambda move: move.best_action),
        losing[:WORST_CASES],
    )
