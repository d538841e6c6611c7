"""Checking a strategy by playing it."""

from collections.abc import Mapping, Sequence

from splendor_sim.api.study import (
    Reported,
    Spec,
    as_list,
    count_of,
    field_of,
    keeping_inputs,
    yardstick,
)
from splendor_sim.players.loading import load_strategies
from splendor_sim.rendering.document import Document
from splendor_sim.studies.check import study
from splendor_sim.studies.check.report import document
from splendor_sim.variants.components import Source


class Check(Reported, study.Check):
    """What `check_strategy` found: see `rate`, `rules` and `fallback`."""

    def document(self) -> Document:
        return document(self)


@keeping_inputs
def check_strategy(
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
) -> Check:
    """Validates a strategy, plays it, by default against `greedy`, and counts its rules' use.

    The arguments are the options of `splendor-sim strategies check`.
    """
    game, (subject, *pool) = load_strategies([strategy, *as_list(against, [])], game)
    components = {"cards": cards, "nobles": nobles, "royals": royals}
    field = field_of(
        game, pool or [yardstick(game)], [players], seed, rules, components, backend, scheduler
    )
    return Check(**vars(study.check(subject, field, count_of(num_games), jobs, progress)))
