"""Measuring what each card is worth."""

from collections.abc import Mapping, Sequence

from splendor_sim.api.study import Reported, Spec, as_list, count_of, field_of, keeping_inputs
from splendor_sim.players.loading import load_strategies
from splendor_sim.rendering.document import Document
from splendor_sim.studies.cards import study
from splendor_sim.studies.cards.report import document
from splendor_sim.variants.components import Source


class CardValues(Reported, study.CardValues):
    """What `card_values` found: see `cards`, `prizes`, `colours` and `levels`."""

    def document(self) -> Document:
        return document(self)


@keeping_inputs
def card_values(
    strategy: Spec,
    *,
    against: Spec | Sequence[Spec] = (),
    players: int = 2,
    num_games: int | str | None = None,
    game: str | None = None,
    seed: int = 0,
    rules: Mapping[str, int | str] | None = None,
    cards: Source | None = None,
    nobles: Source | None = None,
    royals: Source | None = None,
    jobs: int | None = None,
    backend: str | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> CardValues:
    """Forbids the strategy each card in turn, and cancels each noble's or royal's reward.

    The opponents are by default its unrestricted twins. `num_games` is for each card.
    The other arguments are the options of `splendor-sim cards`.
    """
    game, (subject, *pool) = load_strategies([strategy, *as_list(against, [])], game)
    components = {"cards": cards, "nobles": nobles, "royals": royals}
    field = field_of(
        game, pool or [subject], [players], seed, rules, components, backend, scheduler
    )
    return CardValues(
        **vars(study.card_values(subject, field, count_of(num_games), jobs, progress))
    )
