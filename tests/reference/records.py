"""Playing a game record through the reference rules."""

from copy import deepcopy

from tests.reference.duel import Duel
from tests.reference.faults import LAYOUT, IllegalGame, require
from tests.reference.splendor import Splendor
from tests.reference.turn import EXPANSION_KEYS, Turn
from tests.reference.unseen import name_unseen_cards

GAMES = {"splendor": Splendor, "duel": Duel}
PARTS = {"game": str, "strategies": list, "rules": dict, "setup": dict, "turns": list}


def check_record(record):
    """Raise IllegalGame at the first fault in the record."""
    final_state(record)


def final_state(record):
    """The position at the end, once the whole record has been checked."""
    game = set_up(record)
    for index, entry in enumerate(turns_of(game, record)):
        play_turn(game, index, entry)
    check_result(game, record.get("result"))
    return game


def replay(record):
    """Yield a snapshot after each turn, then check the result. Slower than `final_state`."""
    game = set_up(record)
    for index, entry in enumerate(turns_of(game, record)):
        play_turn(game, index, entry)
        yield deepcopy(game)
    check_result(game, record.get("result"))


def set_up(record):
    require(record.get("format") == 1, LAYOUT, "the format must be 1")
    for key, kind in PARTS.items():
        require(isinstance(record.get(key), kind), LAYOUT, f"{key} is missing or of the wrong type")
    require(record["game"] in GAMES, LAYOUT, "an unknown game")
    game = GAMES[record["game"]](record)
    game.assert_conserved()
    return game


def turns_of(game, record):
    """The turns with all their cards named. In a printed game, the expansions' keys are notes."""
    notes = dict.fromkeys(EXPANSION_KEYS if game.is_printed else ())
    turns = [turn | notes if isinstance(turn, dict) else turn for turn in record["turns"]]
    return name_unseen_cards(game, turns)


def play_turn(game, index, entry, ask=None):
    """Play a turn that names all its cards. `ask` is shown each `Question` as it arises."""
    try:
        if game.ending:
            raise IllegalGame(game.RULE[game.ending], "the game is already over")
        game.play(Turn(entry, ask))
    except IllegalGame as fault:
        fault.turn = index
        raise
    game.assert_conserved()


def check_result(game, result):
    if result is None:
        require(not game.ending, LAYOUT, "the result is missing")
        return
    require(isinstance(result, dict), LAYOUT, "the result must be an object")
    claimed = result.get("ending")
    require(game.ending, game.RULE.get(claimed, LAYOUT), "the game is not over")
    rule = game.RULE[game.ending]
    require(claimed == game.ending, rule, f"the ending is {game.ending}")
    points = [player.points for player in game.players]
    require(result.get("points") == points, game.RULE["points"], f"the points are {points}")
    if game.winners:
        rule = game.RULE["winners"]
    require(result.get("winners") == game.winners, rule, f"the winners are {game.winners}")
