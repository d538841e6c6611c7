"""What every kind of player must say about itself. `registry.py` lists the kinds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from splendor_sim.engine.batch import Batch, Decision
from splendor_sim.engine.seats import Ban, CompiledPlayer, SeatConfig
from splendor_sim.engine.stepping import History
from splendor_sim.language.model import Strategy
from splendor_sim.language.specs import Spec
from splendor_sim.language.strategy_files import Chain
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.streams import branches
from splendor_sim.variants.variant import Variant

_THINKING_STREAM = 2
"""The engine's shuffles branch from the seed at 1."""


@dataclass(frozen=True)
class GamesInPlay:
    """The games of one seating that a batch is playing."""

    batch: Batch
    seed: int
    deals: Numbers
    numbers: Numbers
    """The number of each game in its run. Like `deals`, it is indexed by ticket."""
    tick: Callable[[], None]
    history: History | None = None
    """Also by ticket. It is kept only for a kind that `plays_single_games`."""

    def keys(self, decision: Decision) -> Numbers:
        """A random key for each lane, fixed by seed, deal, seat, move and decision."""
        batch, lanes = self.batch, decision.lanes
        keys = branches(np.array([self.seed], np.uint64), _THINKING_STREAM)
        for counts in (
            self.deals[batch.tickets(lanes)],
            decision.seat,
            batch.read("progress.moves", lanes),
            batch.read("turn.choices", lanes),
        ):
            keys = branches(keys, counts)
        return keys


class Driver(Protocol):
    """The part of a player that lives in Python."""

    steps: frozenset[int]
    """The steps of a turn at which it is asked."""
    blocks: int
    """How many blocks of games it is best shown at once."""

    def choose(self, in_play: GamesInPlay, decision: Decision) -> Numbers:
        """A legal option for each lane of the decision."""
        ...


@dataclass(frozen=True)
class Player:
    """A strategy, ready for one thread. The compiled part proposes, and the driver may overrule."""

    compiled: CompiledPlayer | None
    driver: Driver | None = None

    def seat(self, ban: Ban | None = None) -> SeatConfig:
        return SeatConfig(self.compiled, self.driver.steps if self.driver else frozenset(), ban)

    def choose(self, in_play: GamesInPlay, decision: Decision) -> Numbers:
        """Its option for each lane of a decision at which its seat waits."""
        if self.driver and decision.step in self.driver.steps:
            return self.driver.choose(in_play, decision)
        return in_play.batch.proposed(decision)


@dataclass(frozen=True)
class Pace:
    """Numbers of games that suit a player's speed."""

    run: int = 100_000
    """By default in a run: a few seconds' worth."""
    card: int = 40_000
    """By default for each card of a card study."""
    task: int = 8_000
    """In one task of a study: enough to fill the lanes, and few enough that their log is small."""
    part: int = 2**17
    """At most in one part of a run, which is what an interruption can lose."""

    @property
    def is_slow(self) -> bool:
        """It thinks about each move, so experiments give it their `search_games`."""
        return self.run < 1000


@dataclass(frozen=True)
class Kind:
    name: str
    """`Strategy.kind`, as runs store it."""
    recognises: Callable[[Spec, Chain], bool]
    """Whether what a user typed, with the files that it leads to, is of this kind."""
    load: Callable[[Spec, Chain, str], Strategy]
    """For a game. The strategy must hold all that is needed to play it again."""
    check: Callable[[Strategy, str], Strategy]
    """Refuses a strategy that cannot play this game, and fills in its defaults."""
    player: Callable[[Strategy, Variant], Player]
    pace: Callable[[Strategy], Pace]
    builtin: str = ""
    """If its name is a built-in strategy, what to say of that."""
    suffix: str = ".toml"
    runs_foreign_code: bool = False
    plays_single_games: bool = False
    """It is shown one whole game after another. Its play need not follow from the seed, so a run
    keeps its actions."""
    holds_python_lock: bool = False
    """Threads cannot share out its games."""
    is_compiled: bool = True
    """Its player needs no driver, so it can play the playouts of `advise`."""
    game_of: Callable[[Spec, Chain], str | None] = field(default=lambda spec, chain: None)
    """The game that it insists on, where no file or built-in name says so."""
    pinned: Callable[[Strategy, Variant], Strategy] = field(default=lambda given, variant: given)
    """The strategy as a run stores it, so that it plays the same in every later release."""
    caveats: Callable[[Strategy, Variant], list[str]] = field(default=lambda given, variant: [])
    """What a report should say about how well it suits the variant."""
    reasons: Callable[[Strategy, str], dict[int, str]] = field(default=lambda strategy, game: {})
    """What to say for each value of the turn log's `rule` column."""
