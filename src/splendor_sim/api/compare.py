"""Finding which of two strategies is better."""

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
from splendor_sim.errors import InputError
from splendor_sim.players.loading import load_strategies
from splendor_sim.rendering.document import Document
from splendor_sim.studies.compare import study
from splendor_sim.studies.compare.report import document
from splendor_sim.variants.components import Source


class Comparison(Reported, study.Comparison):
    """What `compare` found: see `verdict`, `difference`, `games` and `habits`."""

    def document(self) -> Document:
        return document(self)


@keeping_inputs
def compare(
    first: Spec,
    second: Spec,
    *,
    against: Spec | Sequence[Spec] = (),
    players: int = 2,
    margin: float = study.DEFAULT_MARGIN,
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
) -> Comparison:
    """Plays until one is better, they are equal within `margin`, or `num_games` are played.

    Two players meet head to head. With `against`, or at a larger table, each plays the same deals
    from the same seats against the same opponents, by default `greedy`.
    The other arguments are the options of `splendor-sim compare`.
    """
    if not (isinstance(margin, int | float) and 0 <= margin < 1):
        raise InputError(
            f"the margin is a share from 0 to below 1, such as 0.02 for 2%, not {margin!r}"
        )
    game, (one, other, *pool) = load_strategies([first, second, *as_list(against, [])], game)
    head_to_head = players == 2 and not pool
    pool = pool or [other if head_to_head else yardstick(game)]
    components = {"cards": cards, "nobles": nobles, "royals": royals}
    field = field_of(game, pool, [players], seed, rules, components, backend, scheduler)
    limit = count_of(num_games)
    found = study.compare(one, other, field, head_to_head, margin, limit, jobs, progress)
    return Comparison(**vars(found))
