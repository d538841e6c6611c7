"""What a seat knows of a game beyond the table that it sees: the moves, and who owns what."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from splendor_sim.engine.stepping import History
from splendor_sim.notation.position import Position
from splendor_sim.notation.recorded_game import RecordedGame
from splendor_sim.notation.turns import Json
from splendor_sim.variants.variant import Variant


class Start(NamedTuple):
    """Where to follow a game from, if its seed and deal do not tell all, as with a position."""

    game: RecordedGame
    """A copy of the game, with any turns and actions up to then. It is never stepped."""
    position: Position | None
    """The table before the first of its turns. None is a new game's."""


class Transcript:
    """Follows one game of a history. It plays the new actions only when it is asked something."""

    def __init__(
        self, variant: Variant, seed: int, history: History, game: int, start: Start | None = None
    ) -> None:
        self._variant, self._seed, self._history, self._game = variant, seed, history, game
        self.start = start
        self.on_end: list[Callable[[], None]] = []
        """What to call once the game is over, for the players that want to be told."""

    def is_level_with(self, copy: History) -> bool:
        """Whether its game has not moved on since the one game of this history was copied."""
        history, game = self._history, self._game
        return bool(
            history.deals[game] == copy.deals[0] and history.lengths[game] == copy.lengths[0]
        )

    def moves(self, seat: int, since: int = 0) -> list[Json]:
        """The whole turns from an index on. Another's blind reserve gives only its level."""
        return [
            turn.to_json()
            for turn in self._caught_up().turns_seen_by(seat, since, keeps_secrets=True)
        ]

    def turn(self, seat: int) -> Json:
        """The part of the current turn that has been played. It is empty once the game is over."""
        game = self._caught_up()
        return {} if game.over[0] else game.turn_so_far(seat).to_json()

    def owned(self, seat: int) -> dict[str, list[list[int]]]:
        """The ids of the cards and prizes of each player, from this seat on, oldest first."""
        game, players = self._caught_up(), self._variant.players
        cards: list[list[int]] = [[] for _ in range(players)]
        if self.start and self.start.position:
            cards = [[each.card for each in held.cards] for held in self.start.position.players]
        for turn in [*game.turns, *([] if game.over[0] else [game.turn_so_far(seat)])]:
            cards[turn.seat] = [n for n in cards[turn.seat] + turn.gained if n not in turn.lost]
        ids, counts = game.read("players.*.prize_ids")[0], game.read("players.*.prizes")[0]
        order = [(seat + later) % players for later in range(players)]
        return {
            "cards": [cards[each] for each in order],
            game.batch.engine.ruleset.prizes: [ids[n, : counts[n]].tolist() for n in order],
        }

    def outcome(self) -> Json:
        """The `result` and `win_shares` of a game that is over."""
        game = self._caught_up()
        return {"result": game.lane.result(), "win_shares": game.win_shares()[0].tolist()}

    def end(self) -> None:
        """Tells the players that the game is over."""
        for tell in self.on_end:
            tell()

    @cached_property
    def _recorded(self) -> RecordedGame:
        if self.start:
            return self.start.game.twin()
        return RecordedGame.dealt(self._variant, self._seed, int(self._history.deals[self._game]))

    def _caught_up(self) -> RecordedGame:
        self._recorded.catch_up(self._history, self._game)
        return self._recorded
