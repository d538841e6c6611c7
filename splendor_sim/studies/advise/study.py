"""`advise`: finds the position that the user means, and has its moves ranked."""

import itertools
import os
from dataclasses import replace
from pathlib import Path

from splendor_sim.arguments import PathName
from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import InputError
from splendor_sim.files.values import whole_number
from splendor_sim.notation.checking import position_at
from splendor_sim.notation.position import Position
from splendor_sim.notation.position_files import read_position
from splendor_sim.notation.records import Record
from splendor_sim.players.loading import StrategyLike, load_strategies
from splendor_sim.players.master.kind import think_of
from splendor_sim.players.registry import kind_of
from splendor_sim.studies.advise import playouts, search
from splendor_sim.studies.advise.advice import (
    DEFAULT_EFFORT,
    FEWEST_PLAYOUTS,
    MOST_PLAYOUTS,
    Advice,
)
from splendor_sim.studies.options import count_of, judge_of
from splendor_sim.studies.results import public_study
from splendor_sim.viewer.replay import RecordSource, is_run, records

STAGES = (2_000, 8_000, 30_000, DEFAULT_EFFORT)
"""Efforts for `advice_on`, for advice that comes at once and then sharpens."""
_MOST_SHOWN = 10_000


@public_study
def advise(
    source: RecordSource,
    *,
    number: int | None = None,
    move: int | None = None,
    assume: StrategyLike | None = None,
    judge: StrategyLike | None = None,
    num_games: int | str | None = None,
    top: int = 10,
    seed: int = 0,
    jobs: int | None = None,
    trust_code: bool = False,
    format: str | None = None,
    out: PathName | None = None,
) -> Advice:
    """Ranks the moves of a position file, or those open just before `move` of a recorded game.

    `source` is then a run, a record file or a record, and `number` says which of its games. A
    game in progress needs no `move`. `master`, or the weights of `judge`, searches `num_games`
    positions in all. With `assume`, that strategy plays so many games out in every seat instead.
    """
    if assume is not None and judge is not None:
        raise InputError("--judge searches and --assume plays games out; give one or the other")
    if effort := count_of(num_games):
        what = "the number of playouts, or of positions to search,"
        whole_number(effort, FEWEST_PLAYOUTS, MOST_PLAYOUTS, what)
    top, seed = whole_number(top, 1, _MOST_SHOWN, "the number of moves to show"), check_seed(seed)
    meant = game_meant(source, number, move, trust_code)
    position = meant if isinstance(meant, Position) else position_at(meant, move)
    if assume is None:
        found = advice_on(position, effort or DEFAULT_EFFORT, judge, seed, jobs)
    else:
        (strategy,) = load_strategies([assume], position.variant.game)[1]
        if not kind_of(strategy).is_compiled:
            raise InputError(
                f"{strategy.label} is not a rule list or master, and only those can play playouts"
            )
        effort = effort or playouts.default_playouts(strategy)
        found = playouts.advise(position, strategy, effort, seed, jobs)
    return replace(found, top=top)


def advice_on(
    position: Position,
    effort: int,
    judge: StrategyLike | None = None,
    seed: int = 0,
    jobs: int | None = 1,
) -> Advice:
    """Searches about so many positions in all, from what the mover can see."""
    strategy = judge_of(judge, position.variant.game)
    if think_of(strategy):
        raise InputError(f"{strategy.label}: leave out think, since -n sets how far it looks")
    return search.advise(position.as_mover_sees_it(), strategy, effort, seed, jobs)


def game_meant(
    source: RecordSource, number: int | None, move: int | None, trust_code: bool
) -> Position | Record:
    """Reads what a source means: a position file, or one recorded game to take a move of."""
    if not isinstance(source, str | os.PathLike):
        record, *others = itertools.islice(records(source, number), 2)
        if others:
            raise InputError("say which one of the records, such as number=17")
        return record
    path = Path(source)
    if not path.exists():
        raise InputError(f"{path}: there is no such file or run")
    if path.suffix.lower() == ".toml" and not is_run(path):
        if number is not None or move is not None:
            raise InputError(f"{path}: a position file takes neither --number nor --move")
        return read_position(path)
    if move is None and is_run(path):
        raise InputError(f"{path}: say which move of the game, such as --move 12")
    if number is not None or not is_run(path):
        found = list(itertools.islice(records(path, number, trust_code=trust_code), 2))
        if len(found) == 1:
            return found[0]
    raise InputError(f"{path}: say which one of its games, such as --number 17")
