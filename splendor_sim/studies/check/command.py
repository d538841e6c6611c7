"""Checking a strategy by playing it."""

from typing import Unpack

from splendor_sim.players.loading import StrategyLike
from splendor_sim.rendering.document import Document
from splendor_sim.studies.check import study
from splendor_sim.studies.check.report import document
from splendor_sim.studies.field import field_of, with_opponents, yardstick
from splendor_sim.studies.options import StudyOptions, count_of
from splendor_sim.studies.results import Reported, public_study


class Check(Reported, study.Check):
    """What `check_strategy` found: see `rate`, `rules` and `fallback`."""

    def document(self) -> Document:
        return document(self)


@public_study
def check_strategy(
    strategy: StrategyLike, *, players: int = 2, **options: Unpack[StudyOptions]
) -> Check:
    """Validates a strategy, plays it, by default against `greedy`, and counts its rules' use.

    The arguments are the options of `splendor-sim strategies check`.
    """
    game, (subject, *pool) = with_opponents([strategy], options)
    field = field_of(game, pool or [yardstick(game)], [players], options)
    return Check(**vars(study.check(subject, field, count_of(options["num_games"]))))
