"""The keyword arguments that the public functions share. Each is declared here and nowhere else.

A function takes a group of them as `**options: Unpack[Group]`, under the decorator `public`.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict

from splendor_sim.arguments import PathName
from splendor_sim.errors import InputError
from splendor_sim.language.model import Strategy
from splendor_sim.players.external.hosting import Host, Watchdog, time_limit_of
from splendor_sim.players.external.passed_bots import is_bot
from splendor_sim.players.loading import StrategyLike, load_strategies
from splendor_sim.players.master.kind import MASTER
from splendor_sim.players.registry import kind_of
from splendor_sim.runs.counts import parse_count
from splendor_sim.runs.workers import Machines
from splendor_sim.variants import ComponentOptions
from splendor_sim.variants.components import components_of
from splendor_sim.variants.variant import Variant, make_variant


class MachineOptions(TypedDict, total=False):
    jobs: int | None
    backend: str | None
    scheduler: str | None
    progress: bool
    time_limit: float | None


class VariantOptions(ComponentOptions, total=False):
    game: str | None
    rules: Mapping[str, Any] | None


class OpponentOptions(VariantOptions, total=False):
    time_limit: float | None


class PlayOptions(MachineOptions, VariantOptions, total=False):
    seed: int
    format: str | None


class FieldOptions(PlayOptions, total=False):
    against: StrategyLike | Sequence[StrategyLike] | None
    num_games: int | str | None


class StudyOptions(FieldOptions, total=False):
    out: PathName | None


def machines_of(options: MachineOptions) -> Machines:
    """Reads where and how games are to be played."""
    where = options["jobs"], options["backend"], options["scheduler"]
    return Machines(*where, options["progress"], time_limit_of(options["time_limit"]))


def host_of(options: OpponentOptions) -> Host:
    """Makes the host that runs users' own strategies, under their time limit."""
    return Host(Watchdog(time_limit_of(options["time_limit"])))


def variant_of(game: str, players: int, options: VariantOptions) -> Variant:
    return make_variant(game, players, options["rules"], components_of(options))


def as_list(given: object, default: Sequence[Any]) -> list[Any]:
    """Turns one thing or several into a list, or gives the default for none."""
    if given is not None and (
        isinstance(given, str) or is_bot(given) or not isinstance(given, Iterable)
    ):
        return [given]
    return list(given or ()) or list(default)


def judge_of(given: StrategyLike | None, game: str) -> Strategy:
    """Loads the learned player that is to rate moves: `master`, or the given weights."""
    (strategy,) = load_strategies([MASTER.name if given is None else given], game)[1]
    if kind_of(strategy) is not MASTER:
        raise InputError(f"{strategy.label} cannot judge moves; name master, or weights from train")
    return strategy


def count_of(num_games: int | str | None) -> int | None:
    """Reads a number of games, such as `250k`."""
    return None if num_games is None else parse_count(num_games)
