"""Rates each move of a recorded game against the one that the learned player would have made.

The best of many noisy figures is flattered, so the search that picks a move never rates it. Both
moves get a search of their own, on the same luck. If the pick then leads by enough to matter, that
too could be luck, so both are searched once more, and only those figures are kept.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from splendor_sim.engine.batch import Batch, Decision
from splendor_sim.engine.compiled import blocks_for
from splendor_sim.engine.menus import menu_for
from splendor_sim.engine.moves import TURN_OVER, StepOption
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.notation import notation_of
from splendor_sim.notation.checking import decisions_of, positions_of
from splendor_sim.notation.position import Position
from splendor_sim.notation.records import Record, planned_turns
from splendor_sim.notation.turns import Json, Turn
from splendor_sim.players.master.kind import Judge
from splendor_sim.runs.workers import tick
from splendor_sim.simd.streams import branches
from splendor_sim.studies.advise.outcomes import Outcomes
from splendor_sim.studies.advise.reasons import Reason, reasons

LEAST_LEAD = 0.01
"""A move that is behind by less than this is as good as the best."""
PHASES = ("opening", "middle", "end")
_PHASE_STARTS = (0.2, 0.6)
"""Where the middle and the end begin: the leader's points, as a share of the target."""
_THINK_FOR_A_GAME, _FEWEST_GAMES, _MOST_GAMES = 8, 48, 200
"""How many games are played on from each of two moves, to find why one is better."""


@dataclass(frozen=True)
class ReviewedMove:
    """One move of a game, rated beside the judge's own choice."""

    game: int
    move: int
    """The move's number, from 1, as `advise --move` counts."""
    seat: int
    strategy: str
    rule: str | None
    text: str
    rate: float
    """The mover's chance of winning after the move."""
    best_text: str
    best_rate: float
    loss: float
    phase: str
    action: str
    best_action: str
    best_move: Json = field(default_factory=dict)
    """The keys of a record's turn for `best_text`."""
    reason: Reason | None = None
    """Why that is better. It is worked out only for the moves that a report may show."""


@dataclass(frozen=True)
class Unrated:
    """A move that the judge could not rate."""

    game: int
    move: int
    why: str = "The player held a blind reserve that the record does not name."

    @classmethod
    def of(cls, record: Record, rated: Sequence[ReviewedMove]) -> list["Unrated"]:
        missing = set(range(1, len(record["turns"]) + 1)) - {move.move for move in rated}
        return [cls(record["number"], move) for move in sorted(missing)]


class Stretch(NamedTuple):
    """Choices made on the same knowledge: a turn, or its part before or after a random draw."""

    turn: int
    lane: int
    script: list[int]


class Rating(NamedTuple):
    """A rated move, with the stretch of it that was worst, and the judge's actions in its place."""

    move: ReviewedMove
    stretch: Stretch
    better: list[int]


class GameUnderReview:
    """A record, replayed and split into the stretches to rate. Threads may share it."""

    def __init__(self, record: Record) -> None:
        decisions = decisions_of(record)
        self.record, self.batch = decisions.record, decisions.games.batch
        self.positions, self.variant = positions_of(self.record), decisions.games.variant
        gambles = self.batch.engine.ruleset.gambles
        menus = (menu_for(self.variant, step) for step in range(len(self.batch.engine.options)))
        self.is_gamble = [kind in gambles for menu in menus for kind in menu.kinds]
        """Whether each action draws something unknown before the turn goes on."""
        self.turns: dict[int, list[Stretch]] = defaultdict(list)
        """Each turn's stretches, but none for a player whose blind card the record does not
        name."""
        made = zip(decisions.turns.tolist(), decisions.actions.tolist(), strict=True)
        for lane, (turn, action) in enumerate(made):
            if turn in self.turns or not self._holds_unknown_card(turn):
                stretches = self.turns[turn]
                if not stretches or self.is_gamble[stretches[-1].script[-1]]:
                    stretches.append(Stretch(turn, lane, []))
                stretches[-1].script.append(action)

    def _holds_unknown_card(self, turn: int) -> bool:
        before = self.positions[turn]
        return any(each.card is None for each in before.players[before.seat].reserved)


def rate_turns(
    game: GameUnderReview, turns: Sequence[int], judge: Judge, think: int, seed: int
) -> list[Rating]:
    """Rates these turns of a game. A turn of several stretches gets the rating of its worst."""
    stretches = [stretch for turn in turns for stretch in game.turns[turn]]
    seeds = branches(np.array([seed], np.uint64), np.arange(3)).tolist()
    picks = _picks(game, stretches, judge, think, seeds[0])
    worst: dict[int, Rating] = {}
    for stretch, (script, pick) in zip(stretches, picks, strict=True):
        tick()
        played, picked = (_foreseeable(each, game.batch) for each in (stretch.script, script))
        scripts = [played, picked][: 1 + (picked != played)]
        questions, seat = [(stretch.lane, each) for each in scripts], pick.seat
        for luck in seeds[1:]:
            heard = judge.searcher(think).analyse(game.batch, questions, luck)
            rate, best_rate = heard[0].shares[seat], heard[-1].shares[seat]
            if best_rate - rate < (LEAST_LEAD if luck == seeds[1] else 0):
                best_rate = rate
            if best_rate == rate:
                break
        move = _reviewed(game, stretch.turn, rate, best_rate, pick)
        if stretch.turn not in worst or move.loss >= worst[stretch.turn].move.loss:
            worst[stretch.turn] = Rating(move, stretch, script)
    return list(worst.values())


def explained(
    game: GameUnderReview, rating: Rating, judge: Judge, think: int, seed: int
) -> ReviewedMove:
    """Adds the reason why the judge's move is better, if one can be found."""
    stretch, firsts = rating.stretch, game.batch.engine.first_actions
    player, games = judge.searcher(0).player, min(think // _THINK_FOR_A_GAME, _MOST_GAMES)
    outcomes = Outcomes(game.positions[stretch.turn], game.batch, stretch.lane, player, seed)

    def choices(actions: list[int]) -> list[StepOption]:
        steps = firsts.searchsorted(actions, "right") - 1
        return list(zip(steps.tolist(), (actions - firsts[steps]).tolist(), strict=True))

    better, played = (
        outcomes.after(choices(actions), max(games, _FEWEST_GAMES))
        for actions in (rating.better, stretch.script)
    )
    found = reasons(outcomes, better, played, "the move played")
    return replace(rating.move, reason=next(iter(found), None))


def _foreseeable(actions: Sequence[int], batch: Batch) -> list[int]:
    """Cuts a move short of any choice about a card that the move itself draws.

    That is the choice between two cards drawn blind (T7), or in a conquest after a reserve, one
    about the card that has filled the gap (E7).
    """
    engine, gap = batch.engine, None
    for nth, action in enumerate(actions):
        step = int(engine.first_actions.searchsorted(action, "right")) - 1
        meaning = menu_for(engine.variant, step).meanings[action - engine.first_actions[step]]
        if meaning.kind == "bury" or (meaning.scope, meaning.row) == ("card", gap):
            return list(actions[:nth])
        gap = meaning.row if meaning.kind == "reserve" else gap
    return list(actions)


def _picks(
    game: GameUnderReview, stretches: Sequence[Stretch], judge: Judge, think: int, seed: int
) -> Iterator[tuple[list[int], Turn]]:
    """Gives what the judge would have done in each stretch, as actions and as a record's turn.

    It plays in copies, in which all that the mover could not see is drawn afresh. It stops
    where a choice would depend on what the move itself has drawn.
    """
    engine, lanes = game.batch.engine, np.arange(len(stretches))
    seats = [SeatConfig(None, engine.decisions | {TURN_OVER})] * game.variant.players
    copies = Batch(game.variant, seats, blocks_for(len(lanes)))
    copies.fork(game.batch, np.array([stretch.lane for stretch in stretches]))
    copies.advance()
    copies.determinise(lanes, seed, np.array([stretch.turn for stretch in stretches]))
    scripts: list[list[int]] = [[] for _ in stretches]
    going = lanes
    while len(going):
        tick()
        questions = [(lane, ()) for lane in going.tolist()]
        heard = judge.searcher(think).analyse(copies, questions, seed)
        steps, goes_on = copies.read("progress.step", going).tolist(), []
        for lane, step, opinion in zip(going.tolist(), steps, heard, strict=True):
            action, made = opinion.line[0], len(scripts[lane])
            scripts[lane] = _foreseeable([*scripts[lane], action], copies)
            if is_made := len(scripts[lane]) > made:
                option = action - engine.first_actions[step]
                copies.decide(Decision(0, step, np.array([lane])), np.array([option]))
            goes_on.append(is_made and not game.is_gamble[action])
        copies.advance()
        going = going[(copies.read("progress.step", going) != TURN_OVER) & goes_on]
    for lane, stretch in enumerate(stretches):
        seat = game.positions[stretch.turn].seat
        yield scripts[lane], planned_turns(copies, Decision(seat, 0, lanes[[lane]]))[0]


def _reviewed(
    game: GameUnderReview, index: int, rate: float, best_rate: float, pick: Turn
) -> ReviewedMove:
    record, before, turn = game.record, game.positions[index], game.record["turns"][index]
    notation = notation_of(game.variant)
    made = Turn.from_json(game.variant, turn).with_nothing_revealed()._replace(rule=None)
    text = notation.move_text(made, before)
    played = ReviewedMove(
        game=record["number"],
        move=index + 1,
        seat=before.seat,
        strategy=record["strategies"][before.seat],
        rule=str(turn["rule"]) if turn.get("rule") else None,
        text=text,
        rate=rate,
        best_text=text,
        best_rate=rate,
        loss=0.0,
        phase=_phase(before),
        action=turn["action"],
        best_action=turn["action"],
        best_move=made.to_json(),
    )
    best_text = notation.move_text(pick, before)
    if best_rate == rate or best_text == text:
        return played
    return replace(
        played,
        best_text=best_text,
        best_rate=best_rate,
        loss=best_rate - rate,
        best_action=pick.action or "replenish",
        best_move=pick.to_json(),
    )


def _phase(position: Position) -> str:
    points = max(position.totals(seat).points for seat in range(len(position.players)))
    target = position.variant.rule("target_points")
    return PHASES[sum(points >= start * target for start in _PHASE_STARTS)]
