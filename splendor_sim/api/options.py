"""The keyword arguments that the public functions share. Each is declared here and nowhere else.

A function takes a group of them as `**options: Unpack[Group]`, under the decorator `public`.
"""

import os
from collections.abc import Mapping, Sequence
from typing import TypedDict

from splendor_sim.players.foreign.hosting import Host
from splendor_sim.players.foreign.watching import Watch, time_limit_of
from splendor_sim.players.loading import StrategyLike
from splendor_sim.runs.workers.parallel import Machines
from splendor_sim.variants.components import ComponentSource
from splendor_sim.variants.variant import Variant, make_variant

PathName = str | os.PathLike[str]

DEFAULTS = {"seed": 0, "progress": False, "against": ()}
"""Every other shared option is None by default."""


class MachineOptions(TypedDict, total=False):
    jobs: int | None
    backend: str | None
    scheduler: str | None
    progress: bool
    time_limit: float | None


class VariantOptions(TypedDict, total=False):
    game: str | None
    rules: Mapping[str, int | str | Sequence[int]] | None
    cards: ComponentSource | None
    nobles: ComponentSource | None
    royals: ComponentSource | None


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
    where = options["jobs"], options["backend"], options["scheduler"]
    return Machines(*where, options["progress"], time_limit_of(options["time_limit"]))


def host_of(options: OpponentOptions) -> Host:
    return Host(Watch(time_limit_of(options["time_limit"])))


def components_of(options: VariantOptions) -> dict[str, ComponentSource | None]:
    return {"cards": options["cards"], "nobles": options["nobles"], "royals": options["royals"]}


def variant_of(game: str, players: int, options: VariantOptions) -> Variant:
    return make_variant(game, players, options["rules"], components_of(options))
