"""Puts a recorded game into words, once, for the text, the Markdown and the page to share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from splendor_sim.games.ruleset import Ruleset
from splendor_sim.notation import notation_of
from splendor_sim.notation.checking import PositionKeeper, follow_legal
from splendor_sim.notation.game_notation import Notation
from splendor_sim.notation.position import Position
from splendor_sim.notation.records import RESIGNED, Record
from splendor_sim.notation.turns import Turn
from splendor_sim.notation.wording import counted, listed
from splendor_sim.rendering.labels import played_with


class Move(NamedTuple):
    """One turn in words, with the table before and after it. Moves count from 1."""

    number: int
    turn: Turn
    text: str
    before: Position
    after: Position

    @property
    def player(self) -> str:
        return self.before.players[self.before.seat].name


@dataclass(frozen=True)
class Story:
    """A whole game in words."""

    notation: Notation
    title: str
    settings: str
    """The house rules and custom components, if there are any."""
    start: Position
    moves: tuple[Move, ...]
    result: str
    winners: tuple[int, ...] | None
    """The seats that won, or None while the game is in progress."""

    @property
    def end(self) -> Position:
        return self.moves[-1].after if self.moves else self.start

    def earns_another_turn(self, move: Move) -> bool:
        ends_the_game = self.winners is not None and move is self.moves[-1]
        return move.after.seat == move.before.seat and not ends_the_game


def story_of(record: Record) -> Story:
    return next(stories_of([record]))


def stories_of(records: Iterable[Record]) -> Iterator[Story]:
    """Plays legal records through the engine, and tells each."""
    for kept in follow_legal(records, PositionKeeper):
        yield story_from(kept.record, kept.turns, kept.positions)


def story_from(record: Record, turns: Sequence[Turn], positions: Sequence[Position]) -> Story:
    """Tells a game whose turns are known, and its table at the start and after each of them."""
    start, notation = positions[0], notation_of(positions[0].variant)
    game, played = notation.ruleset, zip(turns, positions, positions[1:], strict=False)
    moves = tuple(
        Move(number, turn, f"{notation.move_text(turn, before)}.", before, after)
        for number, (turn, before, after) in enumerate(played, 1)
    )
    first, *others = (player.name for player in start.players)
    number = "" if record.get("number") is None else f", game {record['number']}"
    title = f"{game.title}{number}: {first} against {listed(others)}"
    result = _result(game, record, positions[-1])
    winners = tuple(record["result"].get("winners") or ()) if record.get("result") else None
    return Story(notation, title, played_with(start.variant), start, moves, result, winners)


def _result(game: Ruleset, record: Record, end: Position) -> str:
    length = counted(end.moves, "move")
    if earlier := end.moves - len(record["turns"]):
        length += f", of which {earlier} came before the position"
    if not record.get("result"):
        return f"In progress, after {length}."
    ending = record["result"]["ending"]
    winners = [end.players[seat].name for seat in record["result"].get("winners") or ()]
    if ending == game.endings[-1] and end.moves < end.variant.rule("max_turns"):
        return f"Unfinished: a score has passed its limit with no city met, in {length}."  # C7
    if ending == game.endings[-1]:
        return f"Unfinished: nobody has won by the limit of {length}."
    if ending == RESIGNED:
        others = [player.name for player in end.players if player.name not in winners]
        return f"{listed(others)} resign{'s' * (len(others) == 1)}, after {length}."
    who = f"{listed(winners)} share the win" if len(winners) > 1 else f"{''.join(winners)} wins"
    how = notation_of(end.variant).ending_text(ending, end)
    return f"{who if winners else 'Nobody wins'} {how}, in {length}."
