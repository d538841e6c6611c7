"""Playing Splendor by the reference rules: the legal options, and random games."""

import random
from copy import deepcopy

from tests.reference.components import COLOURS, LEVELS, catalogue
from tests.reference.records import play_turn, set_up, turns_of
from tests.reference.splendor import GEMS_FOR_PLAYERS, ORIENT_SLOTS, Splendor, all_nobles
from tests.reference.turn import LiveTurn

POWERS = ("gem_after_purchase", "third_gem", "double_gold", "draw_two", "point_per_post")
# Buying more often than chance would makes for shorter games, in which more happens.
ACTION_WEIGHTS = {"take": 3, "reserve": 2, "buy": 12, "pass": 1}


def questions_in(record):
    """For each turn of a legal record, its `Question`s in order."""
    game, questions = set_up(record), []
    for index, entry in enumerate(turns_of(game, record)):
        questions.append([])
        play_turn(game, index, entry, questions[-1].append)
    return questions


def play_live(game, ask, draw=min):
    """Play one turn, and return it as a record has it. See `LiveTurn` for the two functions."""
    turn = LiveTurn({"seat": game.seat}, ask, draw)
    game.play(turn)
    game.assert_conserved()
    return turn.entry


def next_question(game, answers=(), draw=min):
    """The `Question` that follows these options in the coming turn, or None if they complete it."""
    asked = []

    def ask(question):
        asked.append(question)
        is_answered = len(asked) <= len(answers)
        return deepcopy(answers[len(asked) - 1] if is_answered else question.options[0])

    play_live(deepcopy(game), ask, draw)
    return asked[len(answers)] if len(asked) > len(answers) else None


def random_record(players, rules=None, components=None, seed=0):
    """A whole game of random legal moves."""
    chance = random.Random(seed)
    record = {
        "format": 1,
        "game": "splendor",
        "number": seed,
        "strategies": ["random"] * players,
        "rules": {"max_turns": 100 * players, **(rules or {})},
        **({"components": components} if components else {}),
    }
    record |= {"setup": random_setup(record, chance), "turns": []}
    game = set_up(record)
    while not game.ending:
        turn = play_live(game, lambda question: random_option(question, chance), chance.choice)
        record["turns"].append(turn)
    points = [player.points for player in game.players]
    return record | {"result": {"ending": game.ending, "points": points, "winners": game.winners}}


def random_option(question, chance):
    options = question.options
    if question.step == "action":
        kinds = sorted({option["action"] for option in options})
        (kind,) = chance.choices(kinds, [ACTION_WEIGHTS[kind] for kind in kinds])
        options = [option for option in options if option["action"] == kind]
        if chance.random() < 0.3:
            options = [option for option in options if option.get("blind")] or options
    elif question.step == "stronghold" and chance.random() < 0.7:
        # Piling strongholds up on the same card leads to conquests.
        options = [min(options, key=stronghold_target)]
    return chance.choice(options)


def stronghold_target(option):
    move = option["stronghold"]
    return "remove" in move, move.get("place", move.get("to", 0))


def random_setup(record, chance):
    rules, players = record["rules"], len(record["strategies"])
    modules = rules.get("modules", ())

    def rows(kind, slots):
        cards = catalogue(record, kind)
        decks = [[card for card in cards if cards[card]["level"] == level] for level in LEVELS]
        return [
            chance.sample(deck, min(width, len(deck)))
            for deck, width in zip(decks, slots, strict=True)
        ]

    setup = {"market": rows("cards", rules.get("face_up", Splendor.SLOTS.values()))}
    if "orient" in modules:
        setup["orient"] = rows("orient", ORIENT_SLOTS)
    if "cities" in modules:
        tiles = {}
        for face in catalogue(record, "cities").values():
            tiles.setdefault(face["tile"], []).append(face["id"])
        setup["cities"] = [chance.choice(faces) for faces in chance.sample([*tiles.values()], 3)]
    else:
        nobles = list(all_nobles(record))
        setup["nobles"] = chance.sample(nobles, rules.get("nobles", min(players + 1, len(nobles))))
    if "starting_gems" in rules:
        bank = list(COLOURS) * rules.get("gems", GEMS_FOR_PLAYERS[players])
        chance.shuffle(bank)
        hands = [[bank.pop() for _ in range(count)] for count in rules["starting_gems"]]
        setup["gems"] = [{colour: hand.count(colour) for colour in hand} for hand in hands]
    return setup


def random_components(seed):
    """Small, cheap decks with every power at every level, and cities and posts that come early."""
    chance = random.Random(seed)

    def amounts(total):
        picks = chance.choices(COLOURS, k=total)
        return {colour: picks.count(colour) for colour in COLOURS}

    def card(number):
        level = 1 + number % 3
        bonus = chance.choice([*COLOURS, *COLOURS, "copy", "copy", "none"])
        ability = chance.choice(["none"] * 6 + ["free_level_1", "free_level_2"])
        discard = chance.choice(COLOURS) if bonus != "copy" and chance.random() < 0.2 else "none"
        is_gold = bonus == "none" and chance.random() < 0.8
        return {
            "id": number,
            "level": level,
            "bonus": bonus,
            "points": chance.randint(0, level),
            **amounts(level + chance.randint(1, 4) if discard == "none" else 0),
            "bonus_count": {"none": 0, "copy": 1}.get(bonus, chance.choice((1, 1, 2))),
            "discard_two": discard,
            "ability": "two_gold" if is_gold else ability,
        }

    def city(number):
        needs = {"points": chance.randint(8, 16), **amounts(3), "other": chance.randint(0, 3)}
        return {"id": number, "tile": number // 2, "name": f"City {number // 2}", **needs}

    return {
        "cards": [card(number) for number in range(48)],
        "orient": [card(number) for number in range(90, 108)],
        "cities": [city(number) for number in range(8)],
        "posts": [
            {"id": number, **amounts(chance.randint(1, 2)), "power": power}
            for number, power in enumerate(POWERS)
        ],
    }
