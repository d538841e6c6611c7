"""The record of a stepped game, made by playing its history again with a log."""

from collections.abc import Sequence

import numpy as np

from splendor_sim.engine.stepping import NO_DEAL, SteppedGames
from splendor_sim.errors import InputError
from splendor_sim.games.columns import ids_of
from splendor_sim.games.state import MOST_SEATS
from splendor_sim.notation.positions.model import cards_by_id
from splendor_sim.notation.records.claims import Json
from splendor_sim.notation.records.writing import record_so_far, result_of, rows_of
from splendor_sim.simd.values import WIDTH


def stepped_record(
    games: SteppedGames, game: int, names: Sequence[str], viewer: int | None = None
) -> Json:
    """Its whole turns so far. Until the end, another player's blind card gives only its `level`.

    The seat that it is written for is by default the mover's.
    """
    history, variant = games.history, games.variant
    deal, length = int(history.deals[game]), int(history.lengths[game])
    if deal == NO_DEAL:
        raise InputError("this game was taken up in the middle, so it has no record")
    again = SteppedGames(variant, games.seed, np.array([deal]))
    setup = again.batch.start_logging(1, room=length + WIDTH * MOST_SEATS)
    again.deal()
    turns: list[dict[str, int]] = []
    for played in range(length + 1):
        for redraw in history.redraws[game]:
            if redraw.after == played and not again.over[0]:
                turns += _new_turns(again)
                before = _blind_cards(again)
                again.batch.determinise(again.lanes, redraw.seed, np.array([redraw.sample]))
                swapped = dict(zip(before, _blind_cards(again), strict=True))
                for turn in turns:
                    turn["card"] = swapped.get(turn["card"], turn["card"])
        again.step(again.lanes[: length - played], history.actions[game, played:length][:1])
    turns += _new_turns(again)
    (dealt,) = rows_of(setup.read(), 0, 1)
    number = 0 if history.is_secret else deal
    record = record_so_far(variant, number, names, dealt, turns, [{}] * variant.players)
    if again.over[0]:
        points, twelfths = (
            again.read(f"players.*.{field}")[0, : variant.players]
            for field in ("points", "twelfths")
        )
        record["result"] = result_of(
            variant, again.read("progress.ending")[0] - 1, points, twelfths
        )
        return record
    secret = _blind_cards(again, viewer)
    for turn in record["turns"]:
        if turn.get("card") in secret:
            turn["level"] = cards_by_id(variant)[turn.pop("card")]["level"]
    return record


def _new_turns(games: SteppedGames) -> list[dict[str, int]]:
    log = games.batch.drain_log()
    return [dict(row) for row in rows_of(log, 0, len(log["seat"]))]


def _blind_cards(games: SteppedGames, viewer: int | None = None) -> list[int]:
    """The ids of those that a seat, by default the mover, cannot see, slot by slot."""
    hidden = games.read("players.*.reserve.*.hidden")[0] != 0
    hidden[games.read("progress.seat")[0] if viewer is None else viewer] = False
    numbers = games.read("players.*.reserve.*.number")[0].view(np.uint8)
    return [ids_of(games.variant, "cards")[number] for number in numbers[hidden]]
