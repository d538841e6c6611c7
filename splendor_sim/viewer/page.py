"""Makes one web page that steps through recorded games, and needs no other file."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from splendor_sim.errors import InputError
from splendor_sim.notation.records import Record
from splendor_sim.notation.turns import Json, Turn
from splendor_sim.rendering.html import fill
from splendor_sim.variants.variant import Variant
from splendor_sim.viewer.frames import Frames, spot, spots_of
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
    best_move: Json
    """As a turn of a record."""
    reason: str = ""
    cards: tuple[int, ...] = ()
    prizes: tuple[int, ...] = ()
    """With `cards`, the ids of what the reason is about."""

    def __post_init__(self) -> None:
        if not (0 <= self.rate <= 1 and 0 <= self.best_rate <= 1):
            raise ValueError(f"win chances run from 0 to 1: {self.rate}, {self.best_rate}")


@dataclass(frozen=True)
class Commentary:
    """What a review says of one game."""

    headline: str
    judgement: str
    """Whose judgement it is."""
    ratings: Mapping[int, MoveRating | str]
    """By the number of a move: its rating, or the reason why it has none."""
    lesson: str = ""
    cautions: Sequence[str] = ()
    habits: Sequence[Json] = ()
    """Rows of `strategy`, `habit`, `value`, `judge_value` and `share`."""


def check_game_count(count: int) -> None:
    if not 1 <= count <= MOST_GAMES:
        raise InputError(f"a page shows from 1 to {MOST_GAMES} games; give a range such as 0-9")


def replay_page(records: Iterable[Record], commentary: Commentary | None = None) -> str:
    """Writes the page. With a `commentary` on its first game, it opens where that game turned."""
    data = page_data(records, commentary)
    return fill("page.html", [__package__], title=data["games"][0]["title"], data=data)


def page_data(
    records: Iterable[Record], commentary: Commentary | None = None, unknown: Collection[int] = ()
) -> Json:
    """Gives all that the page shows, but for `unknown` cards. Games of one variant share a box."""
    chosen, games, moves = list(islice(records, MOST_GAMES + 1)), list[Json](), 0
    check_game_count(len(chosen))
    boxes, numbers = dict[Variant, Frames](), Counter[int]()
    for index, record in enumerate(chosen):
        story = story_of(record)
        if (moves := moves + len(story.moves)) > MOST_MOVES:
            raise InputError(f"a page holds up to {MOST_MOVES:,} moves in all; give fewer games")
        number = index if record.get("number") is None else record["number"]
        numbers[number] += 1
        # A file can hold games of the same number, from different runs.
        key = f"{number}-{numbers[number]}" if numbers[number] > 1 else str(number)
        variant = story.start.variant
        game = _game(story, boxes.setdefault(variant, Frames(variant, unknown)), commentary)
        games.append({"key": key, "box": list(boxes).index(variant), **game})
        commentary = None
    return {"games": games, "boxes": [frames.box() for frames in boxes.values()]}


def heading_of(story: Story) -> Json:
    """Gives what a page says of a game as a whole."""
    return {
        "title": story.title,
        "settings": story.settings,
        "result": story.result,
        "winners": story.winners,
        "names": [player.name for player in story.start.players],
    }


def _game(story: Story, frames: Frames, commentary: Commentary | None) -> Json:
    """Gives the data for one game. Its frames are the set-up and the table after each move."""
    after = [frames.after(story, move) for move in story.moves]
    game = {**heading_of(story), "frames": [frames.table(story.start), *after]}
    if not commentary:
        return game
    for number, rating in commentary.ratings.items():
        if isinstance(rating, MoveRating):
            after[number - 1]["move"]["rating"] = _rating(story, story.moves[number - 1], rating)
        else:
            after[number - 1]["move"]["unrated"] = rating
    review = {key: value for key, value in vars(commentary).items() if key != "ratings"}
    return {**game, "review": review}


def _rating(story: Story, move: Move, rating: MoveRating) -> Json:
    rate, best = round(float(rating.rate), 4), round(float(rating.best_rate), 4)
    if rating.best_rate - rating.rate < NOTABLE_LOSS:
        return {"rate": rate}
    variant, notation = move.before.variant, story.notation
    turn = Turn.from_json(variant, rating.best_move)
    about = [spot("card", card) for card in rating.cards]
    about += [spot(notation.ruleset.prize, prize) for prize in rating.prizes]
    # A choice that follows a replenish is shown on the board that came of it.
    board = notation.board_for_action(turn, move.before) if turn.replenished else move.before.board
    better = {
        "rate": best,
        "text": rating.best_text,
        "reason": rating.reason,
        "spots": spots_of(turn, variant),
        "about": about,
        "board": [cell for row in board for cell in row],
    }
    return {"rate": rate, "better": better}
