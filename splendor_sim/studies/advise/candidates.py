"""The whole moves that are worth rating in a position, and what can be said of each for sure."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from splendor_sim.engine.batch import Decision
from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.engine.moves import Explorer, Lookahead, Move
from splendor_sim.engine.seats import CompiledPlayer, SeatConfig
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.notation import notation_of
from splendor_sim.notation.lanes import batch_at
from splendor_sim.notation.position import Position
from splendor_sim.notation.records import planned_turns
from splendor_sim.players.master.search.state import OPEN
from splendor_sim.studies.advise.advice import DescribedMove, Proof, RatedMove
from splendor_sim.studies.advise.outcomes import Goal, Outcomes
from splendor_sim.studies.advise.reasons import reasons
from splendor_sim.variants import game_module

_MOST_WAYS = 64
_CLEARLY_WORSE = 0.03
_EFFORT_FOR_A_REASON, _MOST_REASONS = 2500, 3
_EFFORT_FOR_A_GAME, _FEWEST_GAMES, _MOST_GAMES = 120, 24, 1000
"""How many games are played on from the best move. Other moves get a fifth of that."""


def is_purchase(opening: Move) -> bool:
    """Whether the action buys a card, and so may turn on a later choice, like a joker's colour."""
    return opening.effects[-1].kind == "buy"


class Candidates:
    """Lists a position's moves. An opening is a turn up to its action; a way is its completion."""

    def __init__(self, position: Position, proposer: CompiledPlayer, seed: int) -> None:
        self._position, variant = position, position.variant
        self._proposer, self._seed = proposer, seed
        seat = SeatConfig(proposer, compiled_variant(variant).decisions)
        self.batch = batch_at(position, [seat] * variant.players)
        """Its first lane waits at the position's first decision."""
        self.batch.advance()
        self._lookahead = Lookahead(variant, proposer)
        self._lookahead.load(self.batch, 0, seed)
        self._explorer = Explorer(self._lookahead)

    def openings(self, best_first: Callable[[list[Move]], list[Move]]) -> list[Move]:
        """Lists each action once as it stands, and once after its best optional choices."""

        def family(move: Move) -> object:
            return move.effects[-1], len(move.effects) > 1

        moves = self._explorer.openings(breadth=1)
        sizes = Counter(map(family, moves))
        rivals = [move for move in moves if sizes[family(move)] > 1]
        best = {family(move): move for move in reversed(best_first(rivals))}
        return [move for move in moves if best.get(family(move), move) is move]

    def ways(self, openings: Sequence[Move], wants_all: Sequence[bool]) -> list[list[Move]]:
        """Completes each opening as the proposer would and, where wanted, in the other ways too."""
        return self._explorer.completions(openings, [_MOST_WAYS if w else 1 for w in wants_all])

    def script(self, move: Move) -> list[int]:
        """Gives the move as the action numbers of its decisions."""
        return [self.batch.engine.first_actions[step] + option for step, option in move.choices]

    def described(self, moves: Sequence[Move], verdicts: Sequence[int] = ()) -> list[DescribedMove]:
        """Words each move, with any proof. `verdicts` are from `master`'s solver, if asked."""
        position, lanes = self._position, self._lookahead.played([move.choices for move in moves])
        turns = planned_turns(self._lookahead.batch, Decision(position.seat, 0, lanes))
        notation = notation_of(position.variant)
        return [
            DescribedMove(
                turn.to_json(), notation.move_text(turn, position), self._proof(lane, verdict)
            )
            for turn, lane, verdict in zip(
                turns, lanes.tolist(), verdicts or [OPEN] * len(moves), strict=True
            )
        ]

    def explained(
        self, moves: Sequence[Move], rated: Sequence[RatedMove], effort: int
    ) -> tuple[list[RatedMove], list[Goal]]:
        """Adds reasons to the first of some moves, which are best first, and gives the plan."""
        outcomes = Outcomes(self._position, self.batch, 0, self._proposer, self._seed)
        games, last = min(effort // _EFFORT_FOR_A_GAME, _MOST_GAMES), len(moves) - 1
        wanted = min(max(effort // _EFFORT_FOR_A_REASON, 1), _MOST_REASONS, last)
        foils = {
            nth: next(
                (n for n in range(nth, last) if move.rate - rated[n].rate >= _CLEARLY_WORSE), last
            )
            for nth, move in enumerate(rated[:wanted])
        }
        after = {
            nth: outcomes.after(
                moves[nth].choices, max(games // 5 if nth else games, _FEWEST_GAMES)
            )
            for nth in sorted({0, *foils, *foils.values()})
        }
        variant, explained = self._position.variant, list(rated)
        for nth, foil in foils.items():
            name = f'"{notation_of(variant).typed_move(after[foil].turn, variant)}"'
            found = reasons(outcomes, after[nth], after[foil], name)
            explained[nth] = replace(rated[nth], reason=next(iter(found), None))
        return explained, outcomes.plan(after[0])

    def _proof(self, lane: int, verdict: int) -> Proof:
        batch, position = self._lookahead.batch, self._position
        if batch.read("progress.ending", np.array(lane)):
            twelfths = batch.read("players.*.twelfths", np.array(lane))
            mine = twelfths[position.seat]
            return "win" if mine == WHOLE_WIN else "loss" if twelfths.any() and not mine else None
        if position.variant.is_expanded:
            return None  # The bounds on a last round allow for one card a turn, with no powers.
        own = game_module("studies.advise.{}", position.variant.game)
        proof: Proof = own.proof(position, batch, lane, verdict)
        return proof
