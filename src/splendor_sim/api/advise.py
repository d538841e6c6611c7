"""Advice on a position."""

import itertools
import os
from dataclasses import dataclass
from pathlib import Path

from splendor_sim.api.options import PathName
from splendor_sim.api.replay import RecordSource, is_run, records
from splendor_sim.api.study import Reported, count_of, public_study
from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import InputError
from splendor_sim.files.values import whole_number
from splendor_sim.notation.positions.model import Position
from splendor_sim.notation.positions.sources import position_at, read_position
from splendor_sim.players.loading import StrategyLike, load_strategies
from splendor_sim.players.playouts.kind import PLAYOUT_STRATEGY
from splendor_sim.players.registry import kind_of
from splendor_sim.rendering.document import Document
from splendor_sim.studies.advise import study
from splendor_sim.studies.advise.report import document

_MOST_SHOWN = 10_000


@dataclass(frozen=True, repr=False)
class Advice(Reported, study.Advice):
    """What `advise` found. Each of `moves` has `move`, `text`, `rate`, `low` and `high`."""

    top: int
    """How many moves a table shows."""

    def document(self) -> Document:
        return document(self, self.top)


@public_study
def advise(
    source: RecordSource,
    *,
    number: int | None = None,
    move: int | None = None,
    assume: StrategyLike = PLAYOUT_STRATEGY,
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
    game in progress needs no `move`. `assume` is the rule list that plays on in every seat, and
    `num_games` the playouts in all.
    """
    playouts = count_of(num_games) or study.DEFAULT_PLAYOUTS
    whole_number(playouts, study.FEWEST_PLAYOUTS, study.MOST_PLAYOUTS, "the number of playouts")
    top, seed = whole_number(top, 1, _MOST_SHOWN, "the number of moves to show"), check_seed(seed)
    position = _position(source, number, move, trust_code)
    (strategy,) = load_strategies([assume], position.variant.game)[1]
    if not kind_of(strategy).is_compiled:
        raise InputError(f"{strategy.label} is not a rule list, and only those can play playouts")
    return Advice(**vars(study.advise(position, strategy, playouts, seed, jobs)), top=top)


def _position(
    source: RecordSource, number: int | None, move: int | None, trust_code: bool
) -> Position:
    if not isinstance(source, str | os.PathLike):
        record, *others = itertools.islice(records(source, number), 2)
        if others:
            raise InputError("say which one of the records, such as number=17")
        return position_at(record, move)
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
            return position_at(found[0], move)
    raise InputError(f"{path}: say which one of its games, such as --number 17")
