"""Splendor's part of a game record."""

from collections.abc import Mapping
from typing import Any

from splendor_sim.games.splendor.rules import GEMS_TAKEN, PAIR_NEEDS
from splendor_sim.games.splendor.state import GOLD
from splendor_sim.games.state import PAIR, PASS, TAKE
from splendor_sim.notation.records import claims as records
from splendor_sim.notation.records.claims import Claims, Json, Logged, RecordKeys, Referee, require
from splendor_sim.variants.catalogue import COLOURS
from splendor_sim.variants.variant import Variant

_RULES = {
    "players": 1,
    "seat": 1,
    "market": 3,
    "action": 6,
    "card": 6,
    "tokens": 6,
    "reserve": 9,
    "blind": 9,
    "buy": 11,
    "paid": 13,
    "revealed": 14,
    "returned": 15,
    "noble": 16,
    "points": 18,
    "winners": 19,
    "stalemate": 20,
    "unfinished": 21,
}


def _write_setup(row: Logged, variant: Variant) -> Json:
    return {"nobles": [row[f"noble_{slot}"] for slot in range(variant.rule("nobles"))]}


def _write_turn(row: Logged) -> Json:
    return {
        "tokens": records.token_counts(row, "taken", COLOURS),
        "noble": row["noble"] if row["noble"] >= 0 else None,
    }


def _lay_out(game: Referee, setup: Mapping[str, Any]) -> None:
    nobles, due = setup.get("nobles") or [], game.variant.rule("nobles")
    require(isinstance(nobles, list) and len(nobles) == due, f"{due} nobles must be listed", 4)
    numbers = [game.number_of("nobles", noble, 4) for noble in nobles]
    require(len(set(numbers)) == due, "a noble is dealt twice", 4)
    for slot, number in enumerate(numbers):
        game.lay(f"nobles.{slot}", f"printed_nobles.{number - 1}")


def _play_turn(game: Referee, turn: Claims) -> None:
    action = records.action_of(turn, _RULES)
    if action == "take":
        _take(game, turn)
    elif action == "reserve":
        records.reserve(game, turn, _RULES, "reserves a card with no room left in the reserve")
    elif action == "buy":
        records.buy(game, turn, _RULES)
    else:
        game.choose(PASS, 0, "passes although an action is legal")
    records.draw(game, turn, _RULES["revealed"])
    records.return_tokens(game, turn, _RULES["returned"])
    if game.at("noble"):
        noble = turn.needed("noble", "a noble has been earned", 16)
        number, dealt = game.number_of("nobles", noble, 16), game.get("nobles.number")
        require(number in dealt, f"noble {noble} is not in this game", 16)
        game.choose(TAKE, dealt.index(number), f"noble {noble} has gone, or has not been earned")


def _take(game: Referee, turn: Claims) -> None:
    taken = turn.counts("tokens", 7)
    takes, is_pair = f"takes {turn.in_words(taken)}", max(taken) > 1
    require(not taken[GOLD], f"{takes}, but gold comes only with a reserve", 8 if is_pair else 7)
    if is_pair:
        require(sum(taken) == 2, f"{takes}, but a pair is two of one colour and no more", 8)
        game.choose(PAIR, taken.index(2), f"{takes} from a pile of fewer than {PAIR_NEEDS}")
        return
    refusal = f"{takes} when the bank has {turn.in_words(game.get('supply')[:GOLD])}"
    require(0 < sum(taken) <= GEMS_TAKEN, refusal, 7)
    game.choose(TAKE, sum(count << colour for colour, count in enumerate(taken)), refusal)


RECORD_KEYS = RecordKeys(_RULES, _write_setup, _write_turn, _lay_out, _play_turn)
