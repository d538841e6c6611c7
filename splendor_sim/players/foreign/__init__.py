"""What all strategies that run their author's own code have in common."""

from typing import NamedTuple


class TimeLimit(NamedTuple):
    """How long one may take to load, or to give one answer."""

    seconds: float
    """0 is no limit."""
    for_each_further_game: float = 0
    """For a batched strategy, which is asked about many games at once."""

    def for_games(self, games: int) -> float:
        return self.seconds + self.for_each_further_game * (games - 1)


DEFAULT_TIME_LIMIT, NO_TIME_LIMIT = TimeLimit(60, 10), TimeLimit(0)
