"""`Game` and `Games`: games that a program plays one decision at a time (docs/bots.md)."""

import math
import operator
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from splendor_sim.engine.seeds import check_seed
from splendor_sim.engine.stepping import IllegalAction, SteppedGames
from splendor_sim.errors import InputError
from splendor_sim.files.values import shown
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.games.views import SeatView
from splendor_sim.interface.transcripts import Transcript
from splendor_sim.notation.game_notation import action_text
from splendor_sim.notation.recorded_game import stepped_record
from splendor_sim.notation.wording import counted
from splendor_sim.simd.layout import Numbers


class Games:
    """Many games of one variant. Every array has the game as its first axis."""

    def __init__(self, stepped: SteppedGames) -> None:
        self._stepped = stepped

    def __len__(self) -> int:
        return len(self._stepped.lanes)

    def __getitem__(self, game: int) -> "Game":
        """An independent copy of one game."""
        return Game(Games(self._stepped.select(np.array([self._lane(game)]))))

    def __repr__(self) -> str:
        title = self._stepped.batch.engine.ruleset.title
        return f"<{title}: {counted(len(self), 'game')}, {self.over.sum():,} over>"

    def __iter__(self) -> Iterator["Game"]:
        return (self[game] for game in range(len(self)))

    @property
    def action_count(self) -> int:
        """Actions are the whole numbers below this."""
        return self._stepped.faults.shape[1]

    @property
    def over(self) -> Numbers:
        return self._stepped.over.copy()

    @property
    def seat(self) -> Numbers:
        """Who decides next."""
        return self._stepped.read("progress.seat").astype(np.int64)

    @property
    def decision(self) -> Numbers:
        """The name of what is being decided, such as `action` or `return`; empty when over."""
        steps = self._stepped.batch.engine.ruleset.steps
        names = np.array(["", *(step.name for step in steps[1:])])
        return names.take(self._stepped.read("progress.step"))

    @property
    def win_shares(self) -> Numbers:
        """Each seat's share of the win. All are 0 until somebody has won."""
        return self._stepped.win_shares()

    def legal(self) -> Numbers:
        """True for each legal action. A game that is over has none."""
        legal: Numbers = self._stepped.faults == 0
        return legal

    def step(self, actions: ArrayLike) -> None:
        """Plays an action in each game that is not over. If any is illegal, nothing changes."""
        given = whole_numbers(actions, len(self))
        going = self._stepped.lanes[~self._stepped.over]
        self._step(going, given[going], lambda game: f"game {game}: ")

    def restart(self, games: ArrayLike) -> None:
        """Deals the next deals in the place of the games for which `games` is true."""
        wanted = true_or_false(games, len(self))
        first = int(self._stepped.history.deals.max()) + 1
        self._stepped.restart(np.flatnonzero(wanted), first + np.arange(wanted.sum()))

    def view(self) -> dict[str, Numbers]:
        """What each mover sees. Players are listed from the mover on, in the order of play."""
        return view_arrays(self._stepped.view())

    def describe(self, game: int, action: int) -> str:
        number, lane = action_number(action), self._lane(game)
        if not 0 <= number < self.action_count:
            raise InputError(self._no_such_action(number))
        return action_text(self._stepped.batch.observe(np.array([lane])), 0, number)

    def record(self, game: int) -> dict[str, Any]:
        names = [f"seat {seat}" for seat in range(self._stepped.variant.players)]
        return stepped_record(self._stepped, self._lane(game), names)

    def copy(self) -> "Games":
        return Games(self._stepped.select(self._stepped.lanes))

    def determinised(self, seed: int = 0) -> "Games":
        """Copies in which all that the mover cannot see is drawn afresh."""
        seed, copies = check_seed(seed), self.copy()
        copies._stepped.determinise(seed)
        return copies

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Games":
        return self.copy()

    def __reduce__(self) -> str:
        raise TypeError("games in play cannot be pickled; keep their actions or their records")

    def _lane(self, game: int) -> int:
        number = single_integer(game)
        if number is None or not -len(self) <= number < len(self):
            raise InputError(f"there is no game {shown(game)}; they are 0 to {len(self) - 1}")
        return number % len(self)

    def _step(self, games: Numbers, actions: Numbers, place: Callable[[int], str]) -> None:
        try:
            self._stepped.step(games, actions)
        except IllegalAction as illegal:
            raise InputError(place(illegal.game) + self._refusal(illegal)) from None

    def _refusal(self, illegal: IllegalAction) -> str:
        ruleset, game = self._stepped.batch.engine.ruleset, illegal.game
        if self._stepped.over[game]:
            return "the game is over"
        if illegal.rule is None:
            return self._no_such_action(illegal.action)
        due = f" at the decision {str(self.decision[game])!r}" * (
            illegal.rule == ruleset.sequence_rule
        )
        return (
            f"action {illegal.action} ({self.describe(game, illegal.action)}) is illegal{due} "
            f"by rule {ruleset.cite(illegal.rule)}"
        )

    def _no_such_action(self, action: int) -> str:
        return f"there is no action {action}; they are 0 to {self.action_count - 1}"


class Game:
    """One game, which waits at each decision."""

    def __init__(self, games: Games, original: Transcript | None = None) -> None:
        """Wraps a batch of one game.

        If this is a copy made for a bot, `original` follows the game in play.
        """
        self._games, self._stepped = games, games._stepped
        self._start, self._original = original.start if original else None, original

    @property
    def _transcript(self) -> Transcript:
        """The moves so far.

        A copy shares the original's until either plays on, which saves a replay.
        """
        if self._original and self._original.is_level_with(self._stepped.history):
            return self._original
        return self._own_transcript

    @cached_property
    def _own_transcript(self) -> Transcript:
        stepped = self._stepped
        return Transcript(stepped.variant, stepped.seed, stepped.history, 0, self._start)

    def _copy_in(self, games: Games) -> "Game":
        copy = Game(games, self._original)
        copy._start = self._start
        return copy

    @property
    def action_count(self) -> int:
        """Actions are the whole numbers below this."""
        return self._games.action_count

    @property
    def over(self) -> bool:
        return bool(self._stepped.over[0])

    @property
    def seat(self) -> int:
        """Who decides next."""
        return int(self._stepped.batch.field("progress.seat")[0, 0])

    @property
    def decision(self) -> str:
        """The name of what is being decided, such as `action` or `return`; empty when over."""
        return str(self._games.decision[0])

    @property
    def win_shares(self) -> list[float]:
        """Each seat's share of the win. All are 0 until somebody has won."""
        return list(self._games.win_shares[0].tolist())

    def legal(self) -> list[int]:
        return list((self._stepped.faults[0] == 0).nonzero()[0].tolist())

    def describe(self, action: int) -> str:
        return self._games.describe(0, action)

    def step(self, action: int) -> None:
        """Plays an action.

        An illegal one raises InputError, which names the rule, and changes nothing.
        """
        self._games._step(self._stepped.lanes, np.array([action_number(action)]), lambda game: "")
        self._original = None

    def view(self) -> dict[str, Numbers]:
        """What the mover sees. Players are listed from the mover on, in the order of play."""
        return {name: values[0, ...] for name, values in self._games.view().items()}

    def moves(self, since: int = 0) -> list[dict[str, Any]]:
        """The whole turns from an index on, as in a record, and as the mover may know them."""
        return self._transcript.moves(self.seat, since)

    def turn(self) -> dict[str, Any]:
        """What has happened so far in this turn, as in a record."""
        return self._transcript.turn(self.seat)

    def owned(self) -> dict[str, list[list[int]]]:
        """The ids of each player's `cards`, and `nobles` or `royals`, from the mover on."""
        return self._transcript.owned(self.seat)

    def blind(self) -> list[bool]:
        """For each of the mover's reserve slots, whether the others cannot see its card."""
        return list((self._stepped.view().in_reserves("hidden")[0, 0] != 0).tolist())

    def record(self) -> dict[str, Any]:
        """The record, as `replay --format json` writes it. Before the end it has no `result`."""
        return self._games.record(0)

    def copy(self) -> "Game":
        return self._copy_in(self._games.copy())

    def determinised(self, seed: int = 0) -> "Game":
        """A copy in which all that the mover cannot see is drawn afresh."""
        return self._copy_in(self._games.determinised(seed))

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Game":
        return self.copy()

    def __repr__(self) -> str:
        title, move = self._stepped.batch.engine.ruleset.title, self._stepped.read("progress.moves")
        state = "over" if self.over else f"seat {self.seat} to decide {self.decision!r}"
        return f"<{title}, move {move[0]}: {state}>"


def view_arrays(seen: SeatView) -> dict[str, Numbers]:
    """Gives the arrays of a view by name, with the game as their first axis."""
    arrays = {name: read(seen) for name, read in ruleset_of(seen.variant).seen.items()}
    # The engine's small integers would wrap in a user's arithmetic.
    return {
        name: values.astype(bool if values.dtype == bool else np.int32)
        for name, values in arrays.items()
    }


def single_integer(value: Any) -> int | None:
    """An integer, or the only element of an integer array or tensor, as an int. Otherwise None."""
    if hasattr(value, "item") and math.prod(getattr(value, "shape", (0,))) == 1:
        value = value.item()
    try:
        return None if isinstance(value, bool) else operator.index(value)
    except TypeError:
        return None


def action_number(action: object) -> int:
    """One action as an int. Raises InputError if it is no single integer."""
    if (number := single_integer(action)) is None:
        raise InputError(f"an action is a whole number, one of `legal()`, not {shown(action)}")
    return number


def _array(values: ArrayLike) -> Numbers:
    try:
        return np.asarray(values)
    except (TypeError, ValueError):
        return np.array(None)


def true_or_false(values: ArrayLike, count: int) -> Numbers:
    """Checks that there is a truth value for each game, and returns them as an array."""
    given = _array(values)
    if given.shape != (count,) or given.dtype != bool:
        raise InputError(f"give {count} true or false values, one for each game")
    return given


def whole_numbers(actions: ArrayLike, count: int) -> Numbers:
    """Checks that there is an integer for each game, and returns them as an array."""
    given = _array(actions)
    if given.shape not in ((count,), (count, 1)) or given.dtype.kind not in "iu":
        raise InputError(f"give {count} whole numbers, an action for each game")
    return given.reshape(count)
