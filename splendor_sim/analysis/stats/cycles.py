"""Rock-paper-scissors: strategies that beat one another in a ring."""

from collections import defaultdict, deque
from collections.abc import Iterable


def find_cycles(beats: Iterable[tuple[int, int]]) -> list[tuple[int, ...]]:
    """Every ring of three, and the shortest ring through each other win; the shortest first.

    In a ring, each beats the next and the last beats the first.
    """
    victims: defaultdict[int, set[int]] = defaultdict(set)
    wins = sorted(beats)
    for winner, loser in wins:
        victims[winner].add(loser)
    rings = set()
    for winner, loser in wins:
        triangles = [(winner, loser, third) for third in victims[loser] if winner in victims[third]]
        for ring in triangles or _shortest_path(victims, loser, winner):
            start = ring.index(min(ring))
            rings.add(ring[start:] + ring[:start])
    return sorted(rings, key=lambda ring: (len(ring), ring))


def _shortest_path(victims: dict[int, set[int]], start: int, end: int) -> list[tuple[int, ...]]:
    """A list of one path, or of none."""
    paths: deque[tuple[int, ...]] = deque([(start,)])
    seen = {start}
    while paths:
        path = paths.popleft()
        if end in victims[path[-1]]:
            return [(*path, end)]
        fresh = victims[path[-1]] - seen
        seen |= fresh
        paths.extend((*path, victim) for victim in sorted(fresh))
    return []
