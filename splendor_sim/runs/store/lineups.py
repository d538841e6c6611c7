"""The line-ups of a tournament."""

import itertools
import math
from collections import Counter
from collections.abc import Sequence

from splendor_sim.errors import InputError
from splendor_sim.language.model import Strategy
from splendor_sim.runs.store.limits import MAX_STRATEGIES

MOST_GAMES_PER_LAP = 8192
"""With more line-ups than this allows, a run of usual length has too few deals for each."""
FEWEST_PATTERNS = 3
PATTERNS_WEIGHED = 1500

Lineup = tuple[int, ...]


def check_entrants(strategies: Sequence[Strategy], players: int) -> None:
    if not players <= len(strategies) <= MAX_STRATEGIES:
        raise InputError(
            f"a tournament of {players}-player tables takes {players} to {MAX_STRATEGIES} "
            f"strategies, not {len(strategies)}"
        )
    [(label, entries)] = Counter(strategy.label for strategy in strategies).most_common(1)
    if entries > 1:
        raise InputError(
            f"{label} is entered twice; to enter a twin, give it a label: twin={label}"
        )


def tournament_lineups(strategies: int, players: int) -> tuple[Lineup, ...]:
    """Every line-up, or a balanced sample if they are too many. It depends on nothing else."""
    most = MOST_GAMES_PER_LAP // math.factorial(players)
    if math.comb(strategies, players) <= most:
        return tuple(itertools.combinations(range(strategies), players))
    return _cyclic_design(strategies, players, max(most // strategies, FEWEST_PATTERNS))


def _cyclic_design(strategies: int, players: int, patterns: int) -> tuple[Lineup, ...]:
    """Stands the strategies in a ring, and turns each of a few patterns all the way round it.

    That seats every strategy equally often. How often two of them meet depends on their distance
    in the ring, so each new pattern is the one that best evens out the distances used so far.
    """
    step = max(math.comb(strategies - 1, players - 1) // PATTERNS_WEIGHED, 1)
    others = itertools.combinations(range(1, strategies), players - 1)
    candidates = [(0, *rest) for rest in itertools.islice(others, 0, None, step)]
    distances = {
        pattern: Counter((a - b) % strategies for a, b in itertools.permutations(pattern, 2))
        for pattern in candidates
    }
    met: Counter[int] = Counter()
    lineups: set[Lineup] = set()

    def unevenness(pattern: Lineup) -> int:
        return sum(count * (2 * met[gap] + count) for gap, count in distances[pattern].items())

    for _ in range(patterns):
        for pattern in sorted(candidates, key=unevenness):
            turned = {
                tuple(sorted((member + turn) % strategies for member in pattern))
                for turn in range(strategies)
            }
            if len(turned) == strategies and turned.isdisjoint(lineups):
                lineups |= turned
                met += distances[pattern]
                break
    return tuple(sorted(lineups))
