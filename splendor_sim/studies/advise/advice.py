"""Advice on a position, whether it comes from a search or from playouts, and its report."""

from dataclasses import asdict, dataclass
from typing import Literal, NamedTuple

import numpy as np

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.engine.seats import SeatConfig
from splendor_sim.interface.games import view_arrays
from splendor_sim.language.model import Strategy
from splendor_sim.notation.lanes import batch_at
from splendor_sim.notation.position import Position
from splendor_sim.notation.turns import Json, Turn
from splendor_sim.notation.wording import counted, listed
from splendor_sim.players.registry import caveats_of
from splendor_sim.rendering.document import INTERVAL, Document, Grid, GridColumn, Section
from splendor_sim.rendering.labels import played_with
from splendor_sim.rendering.numbers import with_interval
from splendor_sim.studies.advise.outcomes import Goal
from splendor_sim.studies.advise.reasons import Reason
from splendor_sim.studies.results import Reported
from splendor_sim.viewer.table import drawn_table

DEFAULT_EFFORT = 120_000
"""The default number of positions searched, or of playouts by a rule list. Both take about as
long."""
FEWEST_PLAYOUTS, MOST_PLAYOUTS = 1000, 10_000_000

Proof = Literal["win", "loss"] | None
"""`win` if the mover can force a whole win whatever is drawn, and `loss` if an opponent can leave
them no share."""
_LINE_COLUMNS = (GridColumn("player", "Player"), GridColumn("text", "Move"))
_PLAN_COLUMNS = (GridColumn("text", "Card or tile"), GridColumn("share", "Games", "percent", 0))
_LEAST_SHARE_SHOWN, _LIKELY = 0.1, 0.5
_PROVEN = (
    "A proven win can be forced whatever the unseen cards are, and a proven loss can be forced by "
    "an opponent."
)


class DescribedMove(NamedTuple):
    """A move as a record's turn and in words, and whether it is sure to win or lose."""

    move: Json
    text: str
    proven: Proof


@dataclass(frozen=True)
class RatedMove:
    """A move with its estimated win share and interval."""

    move: Json
    """The keys of a record's turn, as far as the player can know them."""
    text: str
    rate: float
    low: float
    high: float
    playouts: int
    """The playouts behind `rate`, or in a search the positions."""
    proven: Proof
    reason: Reason | None = None
    """For the first few moves, why it is better than the best move that is clearly worse."""

    @classmethod
    def of(cls, described: DescribedMove, rate: Estimate, playouts: int) -> "RatedMove":
        move, text, proven = described
        return cls(move, text, rate.value, rate.low, rate.high, playouts, proven)


class ExpectedTurn(NamedTuple):
    """One turn of the line of play that a search expects."""

    seat: int
    text: str


@dataclass(frozen=True, repr=False)
class Advice(Reported):
    """What `advise` found. Each of `moves` has the attributes that are its keys in JSON."""

    position: Position
    strategy: Strategy
    """The strategy that searched, or that played on in every seat."""
    moves: list[RatedMove]
    """The moves, best first."""
    lead: Estimate | None
    """The first move's win share less the second's."""
    line: list[ExpectedTurn] | None
    """The turns that a search expects after the best move, or None for playouts."""
    plan: list[Goal]
    """The cards and tiles in view that the mover gets after the best move, the likeliest first."""
    top: int = 10
    """How many moves a table shows."""

    @property
    def assumed(self) -> str:
        return self.strategy.label

    @property
    def answer(self) -> str:
        """The best move, and how good it is, in words."""
        return _answer(self)

    def document(self) -> Document:
        return _document(self)


def _document(advice: Advice) -> Document:
    top = advice.top
    position, moves = advice.position, [asdict(move) for move in advice.moves]
    rows = [
        {"rank": rank, **{key: value for key, value in move.items() if key != "move"}}
        | {"reason": move["reason"] and move["reason"]["text"]}
        for rank, move in enumerate(moves, 1)
    ]
    has_proofs = any(move.proven for move in advice.moves[:top])
    notes = [_meaning(advice), *[_PROVEN] * has_proofs]
    cautions = [*caveats_of([advice.strategy], position.variant), *position.notes]
    line = [
        {"seat": seat, "player": position.players[seat].name, "text": text[0].upper() + text[1:]}
        for seat, text in advice.line or ()
    ]
    grids = [Grid(_columns(advice, has_proofs), rows[:top])]
    grids += [Grid(_LINE_COLUMNS, line, "The line expected after the first move")] * bool(line)
    shown = [f"These are the best {top} of {counted(len(rows), 'move')}."] * (len(rows) > top)
    reason = advice.moves[0].reason
    answer = f"{advice.answer} {reason.text}" if reason else advice.answer
    section = Section(
        "moves", "Moves", answer, grids, notes=shown + notes, rows=rows, cautions=cautions
    )
    data = {
        "game": position.variant.game,
        "seat": position.seat,
        "assumed": advice.assumed,
        "method": "playouts" if advice.line is None else "search",
        "notes": notes + cautions,
        "moves": moves,
        "line": line,
        "plan": [asdict(goal) for goal in advice.plan],
    }
    header = list(filter(None, [played_with(position.variant)]))
    sections = [section, _plan(advice), _table(position)]
    return Document(f"Advice for {position.players[position.seat].name}", header, sections, data)


def _plan(advice: Advice) -> Section:
    gained = Turn.from_json(advice.position.variant, advice.moves[0].move).gained
    ahead = [goal for goal in advice.plan if goal.kind != "card" or goal.id not in gained]
    likely = [goal.text for goal in ahead[:3] if goal.share >= _LIKELY]
    answer = f"Aim for {listed(likely)}." if likely else "Nothing else in view is likely to come."
    rows = [
        {"text": goal.text[0].upper() + goal.text[1:], "share": goal.share}
        for goal in advice.plan
        if goal.share >= _LEAST_SHARE_SHOWN
    ]
    note = (
        f"This is how often you end up with each, if you make the first move and {advice.assumed} "
        "plays on in every seat."
    )
    return Section("plan", "Plan", answer, [Grid(_PLAN_COLUMNS, rows)], notes=[note] * bool(rows))


def _table(position: Position) -> Section:
    variant, names = position.variant, [player.name for player in position.players]
    batch = batch_at(position, [SeatConfig(None, compiled_variant(variant).decisions)] * len(names))
    batch.advance()
    seen = batch.observe(np.zeros(1, int))
    view = {name: values[0] for name, values in view_arrays(seen).items()}
    answer = f"Move {position.moves + 1}, as {names[position.seat]} sees it."
    return Section("position", "Position", answer, drawing=drawn_table(view, variant, names))


def _columns(advice: Advice, has_proofs: bool) -> list[GridColumn]:
    rate, effort = ("Win rate", "Playouts") if advice.line is None else ("Win chance", "Positions")
    return [
        GridColumn("rank", "Rank", "count"),
        GridColumn("text", "Move"),
        GridColumn("rate", rate, "percent", interval=INTERVAL),
        *[GridColumn("proven", "Proven")] * has_proofs,
        GridColumn("playouts", effort, "count"),
    ]


def _meaning(advice: Advice) -> str:
    if advice.line is None:
        return (
            f"After the move, {advice.assumed} is assumed to play on in every seat, and what you "
            "cannot see is dealt at random. The 95% intervals cover that luck, and not how others "
            "would play."
        )
    return (
        f"A win chance is {advice.assumed}'s estimate for when everybody plays on as well as it "
        "does, from what you can see. The range is how far a much longer search may move it, and "
        "does not cover what every search misjudges."
    )


def _answer(advice: Advice) -> str:
    best, is_search = advice.moves[0], advice.line is not None
    if is_search and best.proven == "win":
        wins = sum(move.proven == "win" for move in advice.moves)
        which = "the only proven win" if wins == 1 else f"one of {wins} proven wins"
        return f"{best.text}. It is {which}."
    if is_search and best.proven:
        return f"{best.text}. But every move listed is a proven loss."
    noun = "of the time" if is_search else "of the playouts"
    rate = with_interval(Estimate(best.rate, best.low, best.high), noun=noun)
    wins_so = f"{'should win' if is_search else 'wins'} {rate}"
    if advice.lead is None:
        return f"{best.text}. It is the only move, and {wins_so}."
    if advice.lead.low <= 0:
        return f"{best.text}. It {wins_so}; between it and the next, it is too close to call."
    lead = with_interval(advice.lead, "points", "percentage points")
    return f"{best.text}. It {wins_so}; its lead over the next is {lead}."
