"""Advice for the mover of a game in progress, at the start of a turn or within one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from splendor_sim.app.game_in_progress import Choice, GameInProgress
from splendor_sim.errors import InputError
from splendor_sim.language.model import Strategy
from splendor_sim.notation import notation_of
from splendor_sim.notation.position import Position
from splendor_sim.notation.recorded_game import RecordedGame
from splendor_sim.notation.turns import Turn
from splendor_sim.players.master.kind import Judge
from splendor_sim.studies.advise.advice import Proof, RatedMove
from splendor_sim.studies.advise.outcomes import Goal
from splendor_sim.studies.advise.study import advice_on
from splendor_sim.viewer.frames import spot, spots_of

_SHOWN = 3
_MOST_THINK_FOR_A_CHOICE = 2000


@dataclass(frozen=True)
class Hint:
    """A move to consider, with the mover's chance of winning after it."""

    text: str
    rate: float
    spots: Sequence[str]
    typed: str = ""
    actions: Sequence[int] = ()
    """A whole move is played as it is `typed`, and a choice within a turn by its actions."""
    proven: Proof = None
    reason: str = ""
    about: Sequence[str] = ()
    """The spots that the reason speaks of."""


@dataclass(frozen=True)
class Hints:
    moves: list[Hint]
    """The best few, the best first."""
    plan: Sequence[Goal] = ()
    is_close: bool = False
    """Whether the search cannot tell the first two apart."""


def adviser(game: GameInProgress, judge: Strategy, jobs: int | None) -> Callable[[int], Hints]:
    """Gives a function that searches so many positions. It has its own copy of the game."""
    if not game.is_choosing:
        raise InputError("no choice is due now")
    position = game.position()
    mover = position.players[position.seat]
    if any(each.card is None or each.card in game.unknown for each in mover.reserved):
        raise InputError(f"there is no advice for {mover.name}, whose blind reserve is not named")
    if game.is_mid_turn:
        return partial(_within_a_turn, game.as_the_mover_knows_it(), game.choices(), judge)
    return partial(_for_a_whole_turn, position, judge, jobs)


def _for_a_whole_turn(position: Position, judge: Strategy, jobs: int | None, effort: int) -> Hints:
    advice = advice_on(position, effort, judge, jobs=jobs)
    moves = [_hint(move, position) for move in advice.moves[:_SHOWN]]
    return Hints(moves, advice.plan, advice.lead is not None and advice.lead.low <= 0)


def _hint(move: RatedMove, position: Position) -> Hint:
    variant, notation, reason = position.variant, notation_of(position.variant), move.reason
    turn, about = Turn.from_json(variant, move.move), list[str]()
    if reason:
        about += [spot("card", card) for card in reason.cards]
        about += [spot(notation.ruleset.prize, prize) for prize in reason.prizes]
    spots, typed = spots_of(turn, variant), notation.typed_move(turn, variant)
    why = reason.text if reason else ""
    return Hint(move.text, move.rate, spots, typed, (), move.proven, why, about)


def _within_a_turn(
    game: RecordedGame, choices: list[Choice], judge: Strategy, effort: int
) -> Hints:
    think = min(effort // len(choices), _MOST_THINK_FOR_A_CHOICE)
    searcher, mover = Judge(judge, game.variant).searcher(think), game.lane.get("progress.seat")
    found = searcher.analyse(game.batch, [(0, choice.actions) for choice in choices])
    hints = [
        Hint(choice.text, each.shares[mover], choice.spots, actions=choice.actions)
        for choice, each in zip(choices, found, strict=True)
    ]
    return Hints(sorted(hints, key=lambda hint: -hint.rate)[:_SHOWN])
