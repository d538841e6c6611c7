"""Recorded games as one web page that steps through them, and needs no other file."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from splendor_sim.errors import InputError
from splendor_sim.notation.positions.model import Position, cards_by_id, prizes_by_id
from splendor_sim.notation.records.writing import Record
from splendor_sim.notation.wording import LETTERS, card_text, prize_text
from splendor_sim.studies.replay.story import Move, Story, story_of
from splendor_sim.variants.catalogue import LEVELS, Row

MOST_GAMES = 50
MOST_MOVES = 30_000

Json = dict[str, Any]


def check_game_count(count: int) -> None:
    if not 1 <= count <= MOST_GAMES:
        raise InputError(f"a page shows from 1 to {MOST_GAMES} games; give a range such as 0-9")


def replay_page(records: Iterable[Record]) -> str:
    import jinja2

    stories, moves = [], 0
    chosen = list(islice(records, MOST_GAMES + 1))
    check_game_count(len(chosen))
    for record in chosen:
        stories.append(story_of(record))
        if (moves := moves + len(stories[-1].moves)) > MOST_MOVES:
            raise InputError(f"a page holds up to {MOST_MOVES:,} moves in all; give fewer games")
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("splendor_sim.studies.replay", "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    games = [
        _game(story, record.get("number")) for story, record in zip(stories, chosen, strict=True)
    ]
    page = environment.get_template("page.html").render(games=games, letters=LETTERS)
    # In ASCII, the page survives being piped through a terminal of any encoding.
    return page.encode("ascii", "xmlcharrefreplace").decode("ascii") + "\n"


def _game(story: Story, number: int | None) -> Json:
    game, variant = story.game, story.start.variant
    return {
        "number": number,
        "title": story.title,
        "settings": story.settings,
        "result": story.result,
        "names": [player.name for player in story.start.players],
        "tokens": game.mechanics.tokens,
        "slots": game.mechanics.market,
        "goals": game.positions.goals(variant),
        "privileges": game.positions.privileges,
        "spareName": game.positions.spare,
        "prizeName": game.mechanics.prizes,
        "cards": {key: _face(row, card_text(row)) for key, row in cards_by_id(variant).items()},
        "prizes": {
            key: _face(row, prize_text(row, game.prize))
            for key, row in prizes_by_id(variant).items()
        },
        "frames": [
            _table(story.start),
            *({**_table(move.after), "move": _move(story, move)} for move in story.moves),
        ],
    }


def _face(row: Row, text: str) -> Json:
    shown = {key: value for key, value in row.items() if key not in LETTERS}
    return {**shown, "cost": _held({kind: row.get(kind, 0) for kind in LETTERS}), "text": text}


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
        "reserved": [[each.card, each.hidden] for each in player.reserved],
        "prizes": player.prizes,
        "privileges": player.privileges,
        "turns": player.turns,
    }


def _move(story: Story, move: Move) -> Json:
    wording, turn = story.game.wording, move.turn
    board = wording.board_for_action(turn, move.before)
    return {
        "seat": move.before.seat,
        "text": move.text,
        "taken": [
            [row, column, board[row][column] or move.before.board[row][column]]
            for row, column in wording.cells_taken(turn)
        ],
        **{key: turn.get(key) for key in ("rule", "card", "revealed")},
    }
