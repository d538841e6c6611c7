"""Makes one web page that steps through recorded games, and needs no other file."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from splendor_sim.errors import InputError
from splendor_sim.notation.position import Position, cards_by_id, prizes_by_id
from splendor_sim.notation.records import Record
from splendor_sim.notation.turns import Json
from splendor_sim.notation.wording import card_text, prize_text
from splendor_sim.rendering.html import fill
from splendor_sim.variants.catalogue import LEVELS, Row
from splendor_sim.viewer.story import Move, Story, story_of

MOST_GAMES = 50
MOST_MOVES = 30_000
NOTABLE_LOSS = 0.03
"""The page shows the better move where the one played gave up at least this much win chance."""


@dataclass(frozen=True)
class MoveRating:
    """The mover's chance to win, from 0 to 1, after the move played and after the best one."""

    rate: float
    best_rate: float
    best_text: str

    def __post_init__(self) -> None:
        if not (0 <= self.rate <= 1 and 0 <= self.best_rate <= 1):
            raise ValueError(f"win chances run from 0 to 1: {self.rate}, {self.best_rate}")


Ratings = Sequence[MoveRating | None]
"""One entry for each move of a game. None is a move that was not rated."""


class _Faces:
    """The page's cards, nobles and royals. Each is drawn once, however many games have it."""

    def __init__(self) -> None:
        self.drawn: list[tuple[Row, str]] = []
        self._places: dict[tuple[object, ...], int] = {}

    def place_of(self, printed: Row, text: str) -> int:
        place = self._places.setdefault(tuple(printed.items()), len(self.drawn))
        if place == len(self.drawn):
            self.drawn.append((printed, text))
        return place


def check_game_count(count: int) -> None:
    if not 1 <= count <= MOST_GAMES:
        raise InputError(f"a page shows from 1 to {MOST_GAMES} games; give a range such as 0-9")


def replay_page(records: Iterable[Record], ratings: Sequence[Ratings | None] = ()) -> str:
    """Writes the page. With `ratings` for each record, it shows win chances and better moves."""
    stories, moves = [], 0
    chosen = list(islice(records, MOST_GAMES + 1))
    check_game_count(len(chosen))
    for record in chosen:
        stories.append(story_of(record))
        if (moves := moves + len(stories[-1].moves)) > MOST_MOVES:
            raise InputError(f"a page holds up to {MOST_MOVES:,} moves in all; give fewer games")
    faces, numbers = _Faces(), Counter[int]()
    games = []
    for index, (story, rated) in enumerate(
        zip(stories, ratings or [None] * len(stories), strict=True)
    ):
        number = index if chosen[index].get("number") is None else chosen[index]["number"]
        numbers[number] += 1
        # A file can hold games of the same number, from different runs.
        key = f"{number}-{numbers[number]}" if numbers[number] > 1 else str(number)
        games.append({"key": key, **_game(story, rated or [None] * len(story.moves), faces)})
    return fill("page.html", __package__, games=games, faces=faces.drawn)


def _game(story: Story, ratings: Ratings, faces: _Faces) -> Json:
    """Gives the data for one game. Its frames are the set-up and the table after each move."""
    if len(ratings) != len(story.moves):
        raise ValueError(f"{len(ratings)} ratings were given for {len(story.moves)} moves")
    game, variant = story.notation.ruleset, story.start.variant
    return {
        "title": story.title,
        "settings": story.settings,
        "result": story.result,
        "winners": story.winners,
        "names": [player.name for player in story.start.players],
        "tokens": game.tokens,
        "slots": variant.market,
        "goals": story.notation.goals(variant),
        "privileges": story.notation.privileges,
        "spareName": story.notation.spare,
        "prizeName": game.prizes,
        "cards": {
            key: faces.place_of(row, card_text(row)) for key, row in cards_by_id(variant).items()
        },
        "prizes": {
            key: faces.place_of(row, prize_text(row, game.prize))
            for key, row in prizes_by_id(variant).items()
        },
        "frames": [
            _table(story.start),
            *(
                {**_table(move.after), "move": _move(story, move, rating)}
                for move, rating in zip(story.moves, ratings, strict=True)
            ),
        ],
    }


def _held(counts: Mapping[str, int]) -> dict[str, int]:
    return {kind: count for kind, count in counts.items() if count}


def _table(position: Position) -> Json:
    return {
        "seat": position.seat,
        "market": position.market,
        "decks": [position.deck_size(level) for level in LEVELS],
        "prizes": position.prizes,
        "board": position.board,
        "spare": _held(position.spare),
        "players": [_player(position, seat) for seat in range(len(position.players))],
    }


def _player(position: Position, seat: int) -> Json:
    player, totals = position.players[seat], position.totals(seat)
    return {
        "points": totals.points,
        "crowns": totals.crowns,
        "bonuses": _held(totals.bonuses),
        "colourPoints": _held(totals.colour_points),
        "tokens": player.tokens,
        "cards": len(player.cards),
        "reserved": [[each.card, each.hidden, each.level] for each in player.reserved],
        "prizes": player.prizes,
        "privileges": player.privileges,
        "turns": player.turns,
    }


def _move(story: Story, move: Move, rating: MoveRating | None) -> Json:
    notation, turn = story.notation, move.turn
    board = notation.board_for_action(turn, move.before)
    return {
        "seat": move.before.seat,
        "text": move.text,
        "again": story.earns_another_turn(move),
        "rating": rating and _rating(rating),
        "taken": [
            [row, column, board[row][column] or move.before.board[row][column]]
            for row, column in notation.cells_taken(turn)
        ],
        "rule": turn.rule,
        "card": turn.card,
        "revealed": turn.revealed,
    }


def _rating(rating: MoveRating) -> Json:
    rate, best = round(float(rating.rate), 4), round(float(rating.best_rate), 4)
    is_notable = round(best - rate, 4) >= NOTABLE_LOSS
    return {"rate": rate, "bestRate": best, "better": rating.best_text if is_notable else None}
