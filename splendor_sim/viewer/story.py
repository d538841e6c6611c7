"""A recorded game in the words that the text, the Markdown and the page all use."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from splendor_sim.games.ruleset import Ruleset, base_ruleset
from splendor_sim.notation import notation_of
from splendor_sim.notation.positions.keeping import PositionKeeper
from splendor_sim.notation.positions.model import Position
from splendor_sim.notation.records.following import follow_legal
from splendor_sim.notation.records.writing import RESIGNED, Record
from splendor_sim.notation.wording import Turn, counted, listed
from splendor_sim.rendering.labels import played_with


@dataclass(frozen=True)
class Move:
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
    game: Ruleset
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
    return (_story(kept.record, kept.positions) for kept in follow_legal(records, PositionKeeper))


def _story(record: Record, positions: list[Position]) -> Story:
    start, game = positions[0], base_ruleset(record["game"])
    moves = tuple(
        Move(
            number,
            turn,
            f"{notation_of(game.name).wording.move_text(turn, before)}.",
            before,
            after,
        )
        for number, (turn, before, after) in enumerate(
            zip(record["turns"], positions, positions[1:], strict=False), 1
        )
    )
    first, *others = (player.name for player in start.players)
    number = "" if record.get("number") is None else f", game {record['number']}"
    title = f"{game.title}{number}: {first} against {listed(others)}"
    result = _result(game, record, positions[-1])
    winners = tuple(record["result"].get("winners") or ()) if record.get("result") else None
    return Story(game, title, played_with(start.variant), start, moves, result, winners)


def _result(game: Ruleset, record: Record, end: Position) -> str:
    length = counted(end.moves, "move")
    if earlier := end.moves - len(record["turns"]):
        length += f", of which {earlier} came before the position"
    if not record.get("result"):
        return f"In progress, after {length}."
    ending = record["result"]["ending"]
    winners = [end.players[seat].name for seat in record["result"].get("winners") or ()]
    if ending == game.endings[-1]:
        return f"Unfinished: nobody has won by the limit of {length}."
    if ending == RESIGNED:
        others = [player.name for player in end.players if player.name not in winners]
        return f"{listed(others)} resign{'s' * (len(others) == 1)}, after {length}."
    who = f"{listed(winners)} share the win" if len(winners) > 1 else f"{''.join(winners)} wins"
    how = notation_of(game.name).wording.ending_text(ending, end)
    return f"{who if winners else 'Nobody wins'} {how}, in {length}."
