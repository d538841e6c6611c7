"""Playing and storing runs."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from splendor_sim.api.run import Run
from splendor_sim.errors import InputError
from splendor_sim.language.model import Strategy
from splendor_sim.players.loading import load_strategies
from splendor_sim.runs.counts import check_seed, default_games, parse_count
from splendor_sim.runs.playing import play_run
from splendor_sim.runs.progress import note
from splendor_sim.runs.store.lineups import check_entrants, tournament_tables
from splendor_sim.runs.store.settings import RunSettings
from splendor_sim.variants.components import Source
from splendor_sim.variants.variant import make_variant

Specs = Sequence[str | os.PathLike[str] | Strategy]


def simulate(
    strategies: Specs,
    num_games: int | str | None = None,
    *,
    game: str | None = None,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    rules: Mapping[str, int | str] | None = None,
    cards: Source | None = None,
    nobles: Source | None = None,
    royals: Source | None = None,
    jobs: int | None = None,
    backend: str | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Run:
    """Plays the strategies at one table, every deal in every seating, and stores the games.

    `num_games` is rounded up to whole deals. `out` is the run folder, by default under `runs/`.
    The same call continues an interrupted run, and a larger `num_games` extends a finished one.
    The other arguments are the options of `splendor-sim simulate`.
    """
    components = {"cards": cards, "nobles": nobles, "royals": royals}
    settings = _settings(strategies, None, game, seed, rules, components)
    games = default_games(settings.strategies) if num_games is None else num_games
    stored = play_run(
        settings, games, out, jobs=jobs, backend=backend, scheduler=scheduler, progress=progress
    )
    return Run(stored, jobs)


def tournament(
    strategies: Specs,
    num_games: int | str | None = None,
    *,
    players: int = 2,
    game: str | None = None,
    seed: int = 0,
    out: str | os.PathLike[str] | None = None,
    rules: Mapping[str, int | str] | None = None,
    cards: Source | None = None,
    nobles: Source | None = None,
    royals: Source | None = None,
    jobs: int | None = None,
    backend: str | None = None,
    scheduler: str | None = None,
    progress: bool = False,
) -> Run:
    """Plays every table of `players`, or a balanced sample of them, as one run.

    `num_games` is the total, rounded up so that every table has the same number of deals.
    The other arguments are those of `simulate`.
    """
    components = {"cards": cards, "nobles": nobles, "royals": royals}
    settings = _settings(strategies, players, game, seed, rules, components)
    games = default_games(settings.strategies) if num_games is None else parse_count(num_games)
    if progress and games < settings.games_per_lap:
        note(
            f"One deal at each table takes {settings.games_per_lap:,} games, so that is the least."
        )
    stored = play_run(
        settings, games, out, jobs=jobs, backend=backend, scheduler=scheduler, progress=progress
    )
    return Run(stored, jobs)


def _settings(
    specs: Specs,
    players: int | None,
    game: str | None,
    seed: int,
    rules: Mapping[str, int | str] | None,
    components: Mapping[str, Any],
) -> RunSettings:
    """Without `players`, all the strategies sit at one table."""
    specs = specs if isinstance(specs, str | os.PathLike) else list(specs)
    game, strategies = load_strategies(specs, game)
    if players is None and len(strategies) == 1:
        raise InputError(
            "a game needs 2 or more players, not 1; for a strategy to play itself, name it twice"
        )
    variant = make_variant(game, len(strategies) if players is None else players, rules, components)
    if players is not None:
        check_entrants(strategies, players)
    return RunSettings(
        variant,
        tuple(strategies),
        tournament_tables(len(strategies), variant.players),
        check_seed(seed),
        specs=_typed({each.label: spec for each, spec in zip(strategies, specs, strict=True)}),
        files=_typed({kind: components[kind] for kind in variant.custom}),
    )


def _typed(sources: Mapping[str, object]) -> dict[str, str]:
    return {
        name: os.fspath(source)
        for name, source in sources.items()
        if isinstance(source, str | os.PathLike)
    }
