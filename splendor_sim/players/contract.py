"""The interface that every kind of player implements. `registry.py` lists the kinds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from splendor_sim.engine.batch import Batch, Decision
from splendor_sim.engine.seats import Ban, CompiledPlayer, SeatConfig
from splendor_sim.engine.stepping import History
from splendor_sim.interface.transcripts import Start, Transcript
from splendor_sim.language.model import Strategy
from splendor_sim.language.specs import Spec
from splendor_sim.language.strategy_files import Chain
from splendor_sim.simd.layout import Numbers
from splendor_sim.simd.library import Recipe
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
    """A slow player calls this often. It raises if the games are no longer wanted."""
    history: History | None = None
    """Each game's actions so far, by ticket. Only a kind that `plays_single_games` gets it."""
    transcripts: dict[int, Transcript] = field(default_factory=dict)
    """By ticket, for the games under way that such a kind is playing."""

    def transcript(self, ticket: int, start: Start | None = None) -> Transcript:
        """Finds or begins a game's transcript, by default from its deal."""
        if ticket not in self.transcripts:
            assert self.history is not None
            variant = self.batch.engine.variant
            self.transcripts[ticket] = Transcript(variant, self.seed, self.history, ticket, start)
        return self.transcripts[ticket]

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

    @property
    def blocks(self) -> int:
        """How many blocks of games it is best shown at once."""
        return max((part.blocks for part in (self.compiled, self.driver) if part), default=1)

    def seat(self, ban: Ban | None = None) -> SeatConfig:
        return SeatConfig(self.compiled, self.driver.steps if self.driver else frozenset(), ban)

    def choose(self, in_play: GamesInPlay, decision: Decision) -> Numbers:
        """Picks an option for each lane of a decision at which its seat waits."""
        if self.driver and decision.step in self.driver.steps:
            return self.driver.choose(in_play, decision)
        return in_play.batch.proposed(decision)


@dataclass(frozen=True)
class Pace:
    """Numbers of games that suit a player's speed."""

    run: int = 100_000
    """The default size of a run, which takes a few seconds."""
    card: int = 40_000
    """The default for each card of a card study."""
    task: int = 8_000
    """The size of a study's task: enough to fill the lanes, with a log that is still small."""
    part: int = 2**17
    """The most in one part of a run. An interruption loses the parts being played."""

    @property
    def is_slow(self) -> bool:
        """Whether it thinks about each move, so that experiments give it their `search_games`."""
        return self.run < 1000


@dataclass(frozen=True)
class Kind:
    """A kind of player: how to load its strategies, how to play them, and its traits."""

    name: str
    """The value of `Strategy.kind`, which runs store."""
    recognises: Callable[[Spec, Chain], bool]
    """Whether what a user typed, with the files that it leads to, is of this kind."""
    load: Callable[[Spec, Chain, str], Strategy]
    """Makes the strategy for a game. It must hold all that is needed to play it again."""
    check: Callable[[Strategy, str], Strategy]
    """Refuses a strategy that cannot play this game, and fills in its defaults."""
    player: Callable[[Strategy, Variant], Player]
    pace: Callable[[Strategy], Pace]
    recipes: Callable[[Strategy, Variant], list[Recipe]] = field(default=lambda given, variant: [])
    """The libraries that its player will load, so that they can be compiled side by side."""
    builtin: str = ""
    """The description of the built-in strategy that has this kind's name, if there is one."""
    suffix: str = ".toml"
    runs_foreign_code: bool = False
    plays_single_games: bool = False
    """Whether it is shown one whole game after another. Such play need not follow from the seed,
    so a run keeps the actions of all the foreign strategies at its table."""
    keeps_actions: bool = False
    """Whether new runs keep its actions at any table, so that they replay without it."""
    holds_python_lock: bool = False
    """Whether it spends its time in Python, so that only processes can share out its games."""
    is_compiled: bool = True
    """Whether its player needs no driver, so that it can play the playouts of `advise`."""
    game_of: Callable[[Spec, Chain], str | None] = field(default=lambda spec, chain: None)
    """The game that a strategy is made for, if only this kind can tell, as from weights."""
    pinned: Callable[[Strategy, Variant], Strategy] = field(default=lambda given, variant: given)
    """The strategy as a run stores it, so that it plays the same in every later release."""
    caveats: Callable[[Strategy, Variant], list[str]] = field(default=lambda given, variant: [])
    """What a report should say about how well it suits the variant."""
    reasons: Callable[[Strategy, str], dict[int, str]] = field(default=lambda strategy, game: {})
    """The text for each value of the turn log's `rule` column."""
