"""`simulate` and `tournament`: check what is to be played, play it, and store it as a run."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Unpack

from splendor_sim.arguments import PathName, public
from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import InputError
from splendor_sim.files.values import shown
from splendor_sim.notation.position_files import position_text, read_position, stored_position
from splendor_sim.notation.wording import listed
from splendor_sim.players.loading import StrategyLike, load_strategies
from splendor_sim.progress import note
from splendor_sim.runs.counts import default_games
from splendor_sim.runs.playing import play_run
from splendor_sim.runs.settings import RunSettings, check_entrants, tournament_lineups
from splendor_sim.studies.options import (
    PlayOptions,
    count_of,
    machines_of,
    variant_of,
)
from splendor_sim.studies.results import check_report
from splendor_sim.studies.run import Run
from splendor_sim.variants.components import components_of, file_names


@public
def simulate(
    strategies: Sequence[StrategyLike],
    num_games: int | str | None = None,
    *,
    position: PathName | None = None,
    out: PathName | None = None,
    **options: Unpack[PlayOptions],
) -> Run:
    """Plays the strategies at one table, every deal in every seating, and stores the games.

    `num_games` is rounded up to whole deals. `out` is the run folder, by default under `runs/`.
    The same call continues an interrupted run, and a larger `num_games` extends a finished one.
    With a `position` file every game starts there, and the strategies take its seats in order.
    The other arguments are the options of `splendor-sim simulate`.
    """
    if position is not None:
        return _play(_settings_from(position, strategies, options), num_games, out, options)
    return _play(_settings(strategies, None, options), num_games, out, options)


@public
def tournament(
    strategies: Sequence[StrategyLike],
    num_games: int | str | None = None,
    *,
    players: int = 2,
    out: PathName | None = None,
    **options: Unpack[PlayOptions],
) -> Run:
    """Plays every table of `players`, or a balanced sample of them, as one run.

    `num_games` is the total, rounded up so that every table has the same number of deals.
    The other arguments are those of `simulate`.
    """
    return _play(_settings(strategies, players, options), num_games, out, options)


def _play(
    settings: RunSettings, num_games: int | str | None, out: PathName | None, options: PlayOptions
) -> Run:
    check_report(options["format"])
    games = count_of(num_games) or default_games(settings.strategies)
    if options["progress"] and len(settings.lineups) > 1 and games < settings.games_per_lap:
        note(
            f"One deal at each table takes {settings.games_per_lap:,} games, so that is the least."
        )
    stored = play_run(settings, games, out, machines_of(options))
    return Run(stored, options["jobs"], options["format"])


def _settings(
    specs: Sequence[StrategyLike], players: int | None, options: PlayOptions
) -> RunSettings:
    """Makes the settings of a tournament of `players`, or with None of one table for all."""
    specs = specs if isinstance(specs, str) else list(specs)
    game, strategies = load_strategies(specs, options["game"])
    if players is None and len(strategies) == 1:
        raise InputError(
            "a game needs 2 or more players, not 1; for a strategy to play itself, name it twice"
        )
    variant = variant_of(game, len(strategies) if players is None else players, options)
    if players is not None:
        check_entrants(strategies, players)
    return RunSettings(
        variant,
        tuple(strategies),
        tournament_lineups(len(strategies), variant.players),
        check_seed(options["seed"]),
        specs=_typed({each.label: spec for each, spec in zip(strategies, specs, strict=True)}),
        files=file_names(components_of(options)),
    )


def _settings_from(
    path: PathName, specs: Sequence[StrategyLike], options: PlayOptions
) -> RunSettings:
    """Makes the settings of a run whose games all start from a position file."""
    position = read_position(path)
    variant, name = position.variant, os.fspath(path)
    if options["game"] not in (None, variant.game):
        raise InputError(f"{name} is a position of {variant.game}, not {shown(options['game'])}")
    if options["rules"] or any(each is not None for each in components_of(options).values()):
        raise InputError(
            f"{name}: a position has its own house rules and components; "
            "give them in the file, under [rules] and [components]"
        )
    specs = specs if isinstance(specs, str) else list(specs)
    if not isinstance(specs, str) and len(specs) != variant.players:
        seats = listed([player.name for player in position.players])
        raise InputError(f"{name}: name {variant.players} strategies, for {seats} in that order")
    settings = _settings(specs, None, options | {"game": variant.game})
    for assumed in position.notes if options["progress"] else ():
        note(assumed)
    # Read back as the run will store it, so that carrying on and replaying start from the same.
    position = stored_position(position_text(position, stored=True), variant)
    return replace(settings, variant=variant, position=position, files={"position": name})


def _typed(sources: Mapping[str, object]) -> dict[str, str]:
    """Keeps the sources that were given as text, from which the run's command can be rebuilt."""
    return {
        name: os.fspath(source)
        for name, source in sources.items()
        if isinstance(source, str | os.PathLike)
    }
