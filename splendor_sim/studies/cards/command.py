"""Measuring what each card is worth."""

from typing import Unpack

from splendor_sim.players.loading import StrategyLike
from splendor_sim.rendering.document import Document
from splendor_sim.studies.cards import study
from splendor_sim.studies.cards.report import document
from splendor_sim.studies.field import field_of, with_opponents
from splendor_sim.studies.options import StudyOptions, count_of
from splendor_sim.studies.results import Reported, public_study


class CardValues(Reported, study.CardValues):
    """What `card_values` found: see `cards`, `prizes`, `colours` and `levels`."""

    def document(self) -> Document:
        return document(self)


@public_study
def card_values(
    strategy: StrategyLike, *, players: int = 2, **options: Unpack[StudyOptions]
) -> CardValues:
    """Forbids the strategy each card in turn, and cancels each noble's or royal's reward.

    The opponents are by default its unrestricted twins. `num_games` is for each card.
    The other arguments are the options of `splendor-sim cards`.
    """
    game, (subject, *pool) = with_opponents([strategy], options)
    field = field_of(game, pool or [subject], [players], options)
    return CardValues(**vars(study.card_values(subject, field, count_of(options["num_games"]))))
