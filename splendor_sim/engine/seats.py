"""What the engine knows about a player."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from splendor_sim.games.columns import Column
from splendor_sim.games.state import Block
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant

MOST_ROUNDS = 4096
MOST_BLOCKS = 8
"""The most that a player may take in one call."""


@dataclass(frozen=True)
class Extension:
    """A block with a player's own fields after the game's, so that one address reaches both.

    The players of a batch share at most one. Others keep their memory in their `settings`.
    """

    block: type[Block]
    fill_template: Callable[[Numbers, Variant], None]
    turn_log: Sequence[Column]


@dataclass(frozen=True)
class CompiledPlayer:
    """A player that the loop calls without leaving machine code."""

    choose: int
    """The address of an entry `(block, settings)`. For the games in `block.deciding`, it sets a
    legal choice for `block.step`. It is also called at step 0, as each of its turns begins."""
    settings: Numbers
    owner: object = None
    """Keeps alive whatever `settings` points to."""
    extension: Extension | None = None
    overrule: Callable[[Any, Any], None] | None = None
    """Is given the batch and the `Decision` in which Python has chosen otherwise."""
    rounds: int = MOST_ROUNDS
    """How many rounds the loop plays before it returns, so that Python can attend to Ctrl-C."""
    blocks: int = 1
    """The most blocks that it takes in one call, for a player to whom few games cost as much as
    many. See `Block.asked_blocks`."""
    expect: Callable[[int], None] | None = None
    """Is told how many games are about to start, for each of its seats, and may get ready."""
    checked_steps: frozenset[int] = frozenset()
    """The steps whose rules it may not know. The engine replaces its illegal choices at them."""
    hide_memory: Callable[[Any, Numbers, int], None] | None = None
    """Is given a batch, lanes and a seat, and clears what it remembers for the other seats."""
    is_movable: bool = False
    """Whether all that it keeps of a game is in the block's `Memory`, so that lanes can change."""


@dataclass(frozen=True)
class Ban:
    """What one player may not have, by id: a card, a prize's reward, a city or a trading post."""

    card: int | None = None
    prize: int | None = None
    city: int | None = None
    post: int | None = None


@dataclass(frozen=True)
class SeatConfig:
    """Who is in a seat. The player proposes every choice, and Python is asked at `pauses`."""

    player: CompiledPlayer | None
    pauses: frozenset[int] = frozenset()
    ban: Ban | None = None
    logs_choices: bool = False
    """Whether its actions are noted for `Batch.drain_choices`."""


def extension_of(seats: Sequence[SeatConfig]) -> Extension | None:
    needed = {seat.player.extension for seat in seats if seat.player} - {None}
    if len(needed) > 1:
        raise ValueError("these players extend the block in different ways")
    return next(iter(needed), None)
