"""Adds up the win chance that each rule of each strategy loses."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from splendor_sim.analysis.stats.intervals import RatioSums, ratio
from splendor_sim.studies.review.rating import PHASES, ReviewedMove

_WORST_CASES = 3


@dataclass(frozen=True)
class RuleLoss:
    strategy: str
    rule: str | None
    """None stands for all the moves of a player that has no rules."""
    moves: int
    loss: float
    """The win chance lost in a mean game of the strategy."""
    low: float
    high: float
    phases: dict[str, float]
    """That loss by phase."""
    instead: dict[str, float]
    """And by the action of the better move, the largest first."""
    worst: list[ReviewedMove]


def losses_by_rule(games: Sequence[tuple[Hashable, Sequence[ReviewedMove]]]) -> list[RuleLoss]:
    """Each game comes with its deal. Each strategy's costliest rule is its first.

    Strategies are in the order in which they first move, but those without rules come last.
    """
    seats: dict[str, Counter[Hashable]] = defaultdict(Counter)
    made: dict[tuple[str, str | None], list[tuple[Hashable, ReviewedMove]]] = defaultdict(list)
    for deal, moves in games:
        for strategy, _ in {(move.strategy, move.seat) for move in moves}:
            seats[strategy][deal] += 1
        for move in moves:
            made[move.strategy, move.rule].append((deal, move))
    rows = [_rule_loss(moves, seats[strategy]) for (strategy, _), moves in made.items()]
    order = list(dict.fromkeys(row.strategy for row in rows))
    ruled = {row.strategy for row in rows if row.rule}
    return sorted(rows, key=lambda r: (r.strategy not in ruled, order.index(r.strategy), -r.loss))


def _rule_loss(made: list[tuple[Hashable, ReviewedMove]], seats: Counter[Hashable]) -> RuleLoss:
    """`seats` has the strategy's games in each deal."""
    by_deal = dict.fromkeys(seats, 0.0)
    for deal, move in made:
        by_deal[deal] += 100 * move.loss  # `ratio` allows for one unit that no deal has shown.
    loss = ratio(RatioSums.of(list(by_deal.values()), list(seats.values())))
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
        loss.value / 100,
        max(loss.low, 0.0) / 100,
        loss.high / 100,
        dict.fromkeys(PHASES, 0.0) | split(lambda move: move.phase),
        split(lambda move: move.best_action),
        losing[:_WORST_CASES],
    )
