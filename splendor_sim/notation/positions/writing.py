"""A position as the text of a position file."""

import json
from collections import Counter
from collections.abc import Mapping
from typing import Any

from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.notation import notation_of
from splendor_sim.notation.positions.boards import board_rows
from splendor_sim.notation.positions.model import Position, Reserved, cards_by_id, prizes_by_id
from splendor_sim.notation.positions.names import Shelf, counts_text
from splendor_sim.notation.positions.reading import FORMAT, usual_turns
from splendor_sim.notation.wording import printed_name
from splendor_sim.variants.catalogue import LEVELS, Row

_LONGEST_LINE = 90


def position_text(position: Position, stored: bool = False) -> str:
    """A `stored` one leaves the house rules and components to the run or record that holds it."""
    variant, game = position.variant, ruleset_of(position.variant)
    prizes, turn = _names(prizes_by_id(variant)), position.players[position.seat].turns + 1
    cards = _names(cards_by_id(variant))
    top = {"format": FORMAT, "game": game.name, "turn": turn, "passes": position.passes}
    if game.prizes in notation_of(game.name).positions.table_keys:
        top[game.prizes] = [prizes[prize] for prize in position.prizes]
    market = {
        f"level_{level}": [cards[card] for card in position.market[level - 1]]
        for level in reversed(LEVELS)
    }
    blocks = [_block("", {**top, "board": board_rows(position.board)})]
    if variant.changed_rules and not stored:
        blocks.append(_block("[rules]", dict(variant.changed_rules), keep_empty=True))
    blocks.append(_block("[market]", market, keep_empty=True))
    for seat, player in enumerate(position.players):
        totals = position.totals(seat)
        owned = [
            cards[card] + f" as {colour}" * (cards_by_id(variant)[card]["bonus"] != colour)
            for card, colour in player.cards
        ]
        entries = {
            "name": player.name,
            "to_move": seat == position.seat,
            "tokens": counts_text(player.tokens),
            "privileges": player.privileges,
            "reserved": [_reserved(card, cards) for card in player.reserved],
            game.prizes: [prizes[prize] for prize in player.prizes],
            "cards": owned,
        }
        block = _block("[[player]]", entries)
        if player.turns != usual_turns(seat, position.seat, turn):
            block += f"\nturns = {player.turns}"
        if owned:
            block += f"\n# Points: {totals.points}. Bonuses: {counts_text(totals.bonuses)}."
        blocks.append(block)
    if variant.custom and not stored:
        blocks.append(_block("[components]", variant.custom))
    return "\n\n".join(blocks) + "\n"


def _names(rows: Mapping[int, Row]) -> dict[int, str]:
    """What is printed on each, or its id where a custom set makes that unclear."""
    shelf, names = Shelf("", list(rows.values())), {}
    alike = Counter((row.get("bonus"), counts_text(row)) for row in rows.values())
    for number, row in rows.items():
        name = printed_name(row)
        is_clear = alike[row.get("bonus"), counts_text(row)] == 1
        names[number] = name if is_clear or shelf.matching(name, "") == [row] else f"#{number}"
    return names


def _reserved(card: Reserved, names: Mapping[int, str]) -> str:
    return f"level {card.level}" if card.card is None else "blind " * card.hidden + names[card.card]


def _block(heading: str, entries: Mapping[str, Any], keep_empty: bool = False) -> str:
    lines = (_entry(key, value) for key, value in entries.items() if value or keep_empty)
    return "\n".join(filter(None, [heading, *lines]))


def _entry(key: str, value: Any) -> str:
    if not isinstance(value, list):
        return f"{key} = {_value(value)}"
    items = [_value(item) for item in value]
    line = f"{key} = [{', '.join(items)}]"
    if len(line) <= _LONGEST_LINE and key != "board":
        return line
    return "\n".join([f"{key} = [", *(f"  {item}," for item in items), "]"])


def _value(value: Any) -> str:
    """TOML spells numbers, truth and printable text as JSON does."""
    if isinstance(value, Mapping):
        return f"{{ {', '.join(f'{key} = {_value(cell)}' for key, cell in value.items())} }}"
    return json.dumps(value, ensure_ascii=False)
