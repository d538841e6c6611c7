"""One decision of a turn, in words."""

from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.games.state import MARKET
from splendor_sim.games.views import Meaning, SeatView
from splendor_sim.notation.positions.model import cards_by_id, prizes_by_id
from splendor_sim.notation.wording import card_text, cell_name, listed, prize_text, tokens_text

_DECLINING = {
    "privilege": "spend no more privileges",
    "replenish": "do not replenish the board",
    "action": "pass",
    "keep": "pay with no more gold",
}
_TEMPLATES = {
    "take": "take {}",
    "buy": "buy {}",
    "reserve": "reserve {}",
    "reserve_blind": "reserve the top card of {}",
    "keep": "pay 1 gold in place of {}",
    "return": "put back {}",
    "noble": "receive {}",
    "privilege": "spend a privilege on {}",
    "replenish": "replenish the board",
    "gold": "take {} with the reserved card",
    "joker": "give the joker a bonus of {}",
    "take_token": "take {} by the card's ability",
    "steal": "steal {}",
    "royal": "choose {}",
}


def action_text(view: SeatView, game: int, action: int) -> str:
    """What an action would do in one of the games shown, whether it is legal or not."""
    engine = compiled_variant(view.variant)
    step = int(engine.first_actions.searchsorted(action, "right")) - 1
    name = engine.ruleset.steps[step].name
    meaning = engine.ruleset.meaning(
        name, engine.options[step][action - engine.first_actions[step]]
    )
    if meaning.kind == "pass":
        return _DECLINING[name]
    return _TEMPLATES[meaning.kind].format(_subject(view, game, meaning))


def _subject(view: SeatView, game: int, meaning: Meaning) -> str:
    ruleset, row = compiled_variant(view.variant).ruleset, meaning.row
    if meaning.scope == "deck":
        return f"deck {row + 1}"
    if meaning.scope == "card":
        card = cards_by_id(view.variant).get(int(ruleset.seen["card_ids"](view)[game, row]))
        if row < MARKET:
            return card_text(card) if card else f"from the empty market slot {row}"
        return f"{card_text(card)} from the reserve" if card else "from an empty reserve slot"
    if meaning.scope == ruleset.prize:
        ids = ruleset.seen[f"{ruleset.prize}_ids"](view)
        prize = prizes_by_id(view.variant).get(int(ids[game, row]))
        return prize_text(prize, ruleset.prize) if prize else f"a {ruleset.prize} that has gone"
    if meaning.cells:
        board, names = ruleset.seen["board"](view)[game], (*ruleset.tokens, "an empty cell")
        side = round(len(board) ** 0.5)
        return listed([f"{names[board[c]]} ({cell_name(divmod(c, side))})" for c in meaning.cells])
    return tokens_text({name: meaning.tokens.count(n) for n, name in enumerate(ruleset.tokens)})
