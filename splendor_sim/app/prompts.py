"""What the person is asked, and told about how to answer."""

from splendor_sim.notation import notation_of

PROMPTS = {
    "privilege": "Your move",
    "replenish": "Your move",
    "action": "Your move",
    "keep": "Pay (such as 2 red, 1 gold)",
    "gold": "Which gold (such as c3)",
    "joker": "The joker's colour",
    "take_token": "Which gem the card takes (such as c3)",
    "steal": "The colour to steal",
    "royal": "Which royal (such as 3 points)",
    "return": "Return (such as 1 red)",
    "noble": "Which noble (such as 4 white, 4 blue)",
}
"""By decision."""

_CARD_MOVES = {
    "buy red 2": "By colour and points, whole name, or number: buy #34",
    "buy #34; pay 2 red, 1 gold": "Only to spend more gold than you must",
    "reserve red 2": "Or from a deck: reserve level 2",
}
_COMMANDS = {
    "hint": "The best moves, with their chances of winning",
    "undo": "Takes back your last move",
    "table": "Draws the table again",
    "resign, quit": "Either ends the game, and saves it",
}


def help_text(game: str) -> list[str]:
    rows = {**notation_of(game).shorthand.examples, **_CARD_MOVES, **_COMMANDS}
    width = max(map(len, rows))
    lines = [f"  {typed:<{width}}  {meaning}" for typed, meaning in rows.items()]
    return [*lines, "You are asked for any choice that a move leaves open."]
