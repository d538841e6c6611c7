"""Finding which of two strategies is better."""

from typing import Unpack

from splendor_sim.errors import InputError
from splendor_sim.players.loading import StrategyLike
from splendor_sim.rendering.document import Document
from splendor_sim.studies.compare import study
from splendor_sim.studies.compare.report import document
from splendor_sim.studies.field import field_of, with_opponents, yardstick
from splendor_sim.studies.options import StudyOptions, count_of
from splendor_sim.studies.results import Reported, public_study


class Comparison(Reported, study.Comparison):
    """What `compare` found: see `verdict`, `difference`, `games` and `habits`."""

    def document(self) -> Document:
        return document(self)


@public_study
def compare(
    first: StrategyLike,
    second: StrategyLike,
    *,
    players: int = 2,
    margin: float = study.DEFAULT_MARGIN,
    **options: Unpack[StudyOptions],
) -> Comparison:
    """Plays until one is better, they are equal within `margin`, or `num_games` are played.

    Two players meet head to head. With `against`, or at a larger table, each plays the same deals
    from the same seats against the same opponents, by default `greedy`.
    The other arguments are the options of `splendor-sim compare`.
    """
    if not 0 <= margin < 1:
        raise InputError(
            f"the margin is a share from 0 to below 1, such as 0.02 for 2%, not {margin!r}"
        )
    game, (one, other, *pool) = with_opponents([first, second], options)
    head_to_head = players == 2 and not pool
    pool = pool or [other if head_to_head else yardstick(game)]
    field = field_of(game, pool, [players], options)
    limit = count_of(options["num_games"])
    found = study.compare(one, other, field, head_to_head, margin, limit)
    return Comparison(**vars(found))
