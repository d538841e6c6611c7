"""What every game in progress has, whether it is shown in a terminal or a browser.

`LiveGame` is one that the engine deals, and `RealGame` one that is dealt at a real table.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import NamedTuple

from splendor_sim.engine.menus import menu_for
from splendor_sim.errors import InputError
from splendor_sim.files.values import shown
from splendor_sim.games.steps import Step
from splendor_sim.games.views import Meaning, SeatView
from splendor_sim.language.specs import MAX_LABEL
from splendor_sim.notation import notation_of
from splendor_sim.notation.checking import PositionKeeper
from splendor_sim.notation.game_notation import action_text
from splendor_sim.notation.lanes import position_after
from splendor_sim.notation.position import Position
from splendor_sim.notation.recorded_game import RecordedGame
from splendor_sim.notation.turns import Json
from splendor_sim.notation.typed_games import ChoiceKeeper
from splendor_sim.notation.typed_moves import typed_actions
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.variant import Variant
from splendor_sim.viewer.frames import spot
from splendor_sim.viewer.story import Story


class Choice(NamedTuple):
    """Something that the mover may do now."""

    actions: tuple[int, ...]
    """Its action, after any that decline the optional steps before it."""
    kind: str
    """`take`, `buy`, `reserve`, `reserve_blind`, `pass`, or the name of a smaller step."""
    text: str
    spots: tuple[str, ...]
    """The things that it is about."""


class Tracker(PositionKeeper, ChoiceKeeper):
    """Keeps all that a `TrackedGame` would have kept of a record."""


class TrackedGame(RecordedGame):
    """A recorded game that also keeps what is needed to tell it and to write it down."""

    positions: list[Position]
    """The table at the start, and after each whole turn."""
    chosen_at: list[frozenset[str]]
    """For each turn up to the current one, the steps at which the choice needs saying."""
    is_mid_turn = False

    def step(self, games: Numbers, actions: Numbers) -> None:
        lane, action = self.lane, int(actions[0])
        move, decision = lane.get("progress.moves"), str(lane.decision)
        needs_saying = lane.needs_saying(action)
        super().step(games, actions)
        if needs_saying:
            self.chosen_at[-1] |= {decision}
        self.is_mid_turn = lane.get("progress.moves") == move and not self.over[0]
        if not self.is_mid_turn:
            self.positions.append(position_after(lane, self.positions[-1], self.turns[-1]))
            self.chosen_at.append(frozenset())

    def copy(self) -> "TrackedGame":
        """Copies a game that is between turns. The copy will have the same luck."""
        twin = TrackedGame(self.variant, self.seed, proposers=self._proposers)
        twin.history, twin.setup = self.history.select(self.lanes), self.setup
        twin.take_up(self.batch, self.lanes)
        twin.turns.extend(self.turns)
        twin.positions, twin.chosen_at = list(self.positions), list(self.chosen_at)
        return twin

    def continue_from(self, kept: Tracker) -> None:
        """Takes the turns that led to it from a record that has been followed."""
        self.turns.extend(turn._replace(rule=None) for turn in kept.turns)
        self.setup, self.positions = kept.record["setup"], list(kept.positions)
        self.chosen_at = list(map(frozenset, kept.chosen_at))


class GameInProgress(ABC):
    """A game that waits for a person. What is refused raises InputError, and changes nothing."""

    _game: TrackedGame
    unknown: Collection[int] = ()
    """The ids of cards that only stand in for ones that the person has not named."""

    def __init__(self, variant: Variant, seat: int) -> None:
        self.variant, self.notation = variant, notation_of(variant)
        self.seat = seat
        """The person's own seat."""

    @property
    def names(self) -> list[str]:
        """What each seat is called. Unlike the record's labels, no two are alike."""
        return [player.name for player in self._game.positions[0].players]

    @property
    @abstractmethod
    def is_over(self) -> bool: ...

    @property
    @abstractmethod
    def is_choosing(self) -> bool:
        """Whether it is for the person to make the mover's next choice."""

    @property
    def is_mid_turn(self) -> bool:
        return self._game.is_mid_turn

    @property
    def decision(self) -> Step:
        """The step at which the game waits."""
        return self.notation.ruleset.steps[int(self._game.lane.get("progress.step"))]

    @abstractmethod
    def record(self) -> Json:
        """Gives the record of the whole turns so far, as the person may know them."""

    @abstractmethod
    def story(self) -> Story:
        """Gives those turns in words, each with the table before and after it."""

    def position(self) -> Position:
        """Gives the table as it stands, even in the middle of a turn."""
        game, position = self._game, self._game.positions[-1]
        if game.is_mid_turn:
            return position_after(game.lane, position, game.turn_so_far(position.seat))
        return position

    def as_the_mover_knows_it(self) -> RecordedGame:
        """Copies the game for a search, with all that the mover cannot see drawn afresh."""
        copy = RecordedGame.taken_up(self._game.batch, 0)
        copy.determinise(0)
        return copy

    def choices(self) -> list[Choice]:
        """Lists what `choose` would accept now.

        Optional steps that open a turn, such as Duel's privileges, are offered beside its action.
        """
        game: RecordedGame = self._game
        declined, found = tuple[int, ...](), list[Choice]()
        while self.is_choosing:
            lane, view = game.lane, game.view()
            legal, step = lane.legal(), self.notation.decisions[str(lane.decision)]
            skips = lane.numbering.defaults.intersection(legal if step.is_before_action else ())
            found += [_choice(game, view, declined, each) for each in legal if each not in skips]
            if not skips:
                break
            game, declined = RecordedGame.taken_up(game.batch, 0), (*declined, *skips)
            game.play(declined[-1])
        hidden = {spot("card", card) for card in self.unknown}
        return [choice for choice in found if hidden.isdisjoint(choice.spots)]

    def choose(self, actions: Sequence[int]) -> None:
        """Plays one of the `choices`, and then any of the turn that has only one legal answer."""
        self._check_is_choosing()
        if tuple(actions) not in (choice.actions for choice in self.choices()):
            raise InputError("that choice is not open now")
        self._play(actions)

    def move(self, text: str) -> None:
        """Plays a move, or part of one, in the short notation."""
        self._check_is_choosing()
        self._play(typed_actions(self._game, 0, text))

    @abstractmethod
    def undo(self) -> None:
        """Goes back to the start of this turn or, if it has not begun, of the person's last."""

    @abstractmethod
    def resign(self) -> None:
        """Gives up the game. A turn that has only been begun does not count."""

    @abstractmethod
    def _play(self, actions: Sequence[int]) -> None: ...

    def _check_is_choosing(self) -> None:
        if not self.is_choosing:
            raise InputError("the game is over" if self.is_over else "no choice is due now")


def forced_action(game: TrackedGame) -> int | None:
    """Gives the only legal action, if a turn that has been begun has just one to go on with."""
    step = game.lane.notation.decisions.get(str(game.lane.decision))
    is_late = game.is_mid_turn and step and not (step.is_before_action or step.name == "action")
    legal = game.lane.legal() if is_late else []
    return legal[0] if len(legal) == 1 else None


def _choice(game: RecordedGame, view: SeatView, declined: tuple[int, ...], action: int) -> Choice:
    step = game.lane.get("progress.step")
    meaning = menu_for(game.variant, step).meanings[action - game.batch.engine.first_actions[step]]
    text = action_text(view, 0, action)
    return Choice((*declined, action), meaning.kind, text, _spots(meaning, view))


def _spots(meaning: Meaning, view: SeatView) -> tuple[str, ...]:
    ruleset, scope = notation_of(view.variant).ruleset, meaning.scope
    if meaning.cells:
        return tuple(spot("cell", cell) for cell in meaning.cells)
    if meaning.tokens:
        # Other steps pick a colour, which may be of a rival's token or of no token at all.
        place = {"take": "token", "return": "held"}.get(meaning.kind, "colour")
        return tuple(spot(place, ruleset.tokens[kind]) for kind in meaning.tokens)
    if scope == "deck":
        return (spot("deck", meaning.row),)
    if not scope:
        return ()
    piece = int(ruleset.seen[f"{scope}_ids"](view)[0, meaning.row])
    return (spot("card" if scope == "owned" else scope, piece),)


def check_name(name: str) -> None:
    if not (name.strip() and name.isprintable() and len(name) <= MAX_LABEL):
        raise InputError(f"a name is one line of 1 to {MAX_LABEL} characters, not {shown(name)}")
