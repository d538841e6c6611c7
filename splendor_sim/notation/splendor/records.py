"""Splendor's part of a game record."""

from collections.abc import Mapping
from typing import Any

from splendor_sim.games.splendor.rules import GEMS_TAKEN, PAIR_NEEDS
from splendor_sim.games.splendor.state import GOLD, TOKENS
from splendor_sim.games.state import PAIR, TAKE
from splendor_sim.notation.records import playing
from splendor_sim.notation.records.claims import Claims, Foul, Json, require
from splendor_sim.notation.records.contract import Logged, RecordKeys, token_counts
from splendor_sim.notation.records.playing import Choice
from splendor_sim.notation.records.referee import Actions, Referee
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
_TAKES = {
    tuple(2 * (kind == colour) for kind in range(TOKENS)): (PAIR, colour) for colour in range(GOLD)
} | {
    tuple(bits >> kind & 1 for kind in range(TOKENS)): (TAKE, bits)
    for bits in range(1, 1 << GOLD)
    if bits.bit_count() <= GEMS_TAKEN
}
"""The option that takes so many tokens of each kind."""


def _write_setup(row: Logged, variant: Variant) -> Json:
    return {"nobles": [row[f"noble_{slot}"] for slot in range(variant.rule("nobles"))]}


def _write_turn(row: Logged) -> Json:
    return {
        "tokens": token_counts(row, "taken", COLOURS),
        "noble": row["noble"] if row["noble"] >= 0 else None,
    }


def _lay_out(game: Referee, setup: Mapping[str, Any]) -> None:
    nobles, due = setup.get("nobles") or [], game.variant.rule("nobles")
    require(isinstance(nobles, list) and len(nobles) == due, f"{due} nobles must be listed", 4)
    numbers = [game.number_of("nobles", noble, 4) for noble in nobles]
    require(len(set(numbers)) == due, "a noble is dealt twice", 4)
    for slot, number in enumerate(numbers):
        game.lay(f"nobles.{slot}", f"printed_nobles.{number - 1}")


def _play_turn(game: Referee, turn: Claims) -> Actions:
    yield from playing.act(game, turn, _RULES, _take)
    if game.step or turn.left:
        yield from playing.return_tokens(game, turn, _RULES["returned"])
        yield from playing.settle(game, turn, _CHOICES)


def _take(game: Referee, turn: Claims) -> int:
    def refusal() -> str:
        takes = f"takes {turn.in_words(taken)}"
        if taken[GOLD]:
            return f"{takes}, but gold comes only with a reserve"
        if max(taken) < 2:
            return f"{takes} when the bank has {turn.in_words(game.get('supply')[:GOLD])}"
        if sum(taken) != 2:
            return f"{takes}, but a pair is two of one colour and no more"
        return f"{takes} from a pile of fewer than {PAIR_NEEDS}"

    taken = turn.counts("tokens", 7)
    if not (option := _TAKES.get(tuple(taken))):
        raise Foul(refusal(), 8 if max(taken) > 1 else 7)
    return game.choose(*option, refusal)


def _noble_slot(game: Referee, noble: object, rule: int) -> int:
    number, dealt = game.number_of("nobles", noble, rule), game.get("nobles.number")
    require(number in dealt, "the noble is not in this game", rule)
    return int(dealt.index(number))


_CHOICES: dict[str | None, Choice] = {
    "noble": Choice(
        "noble",
        16,
        "a noble has been earned",
        _noble_slot,
        lambda turn, noble: f"{turn.named('noble', noble)} has gone, or has not been earned",
    )
}

RECORD_KEYS = RecordKeys(_RULES, _write_setup, _write_turn, _lay_out, _play_turn)
