"""The engine against the reference rules with every set of modules, and what T7 hides."""

import random
from collections import Counter

import numpy as np
import pytest

from splendor_sim.engine.menus import menu_for
from splendor_sim.engine.moves import ROOT, Lookahead
from splendor_sim.notation.checking import decisions_of
from splendor_sim.notation.recorded_game import RecordedGame
from splendor_sim.players.rule_list.player import rule_list_player
from splendor_sim.variants.variant import make_variant
from tests import reference
from tests.expanded import ALL_MODULES, burying, reference_record, setting
from tests.playing import assert_as_reference, busy, loaded, play
from tests.reference import records
from tests.reference.knowledge import could_be, hidden_from, true_layout

SETTINGS = range(32)
PAYING = ("keep", "overpay", "discard")
GROUPS = {"lift": ("lift", "place"), "place": ("place",), "return": ("return",)}
"""The engine's steps that answer one question of the reference, by the first of them."""
TOKENS = ("white", "blue", "green", "red", "black", "gold")


def played(number, members, deals):
    players, rules, components = setting(number)
    seats = (members * players)[:players]
    return play("splendor", seats, deals, rules=rules, components=components, seatings=[0])


@pytest.mark.parametrize("number", SETTINGS)
def test_the_engines_games_are_legal(number):
    assert_as_reference(played(number, ["random"], 6))
    assert_as_reference(played(number, ["expert", "greedy", "random"], 4))


@pytest.mark.parametrize("number", [15, 31, 47])
def test_rule_lists_that_steer_every_choice(number):
    assert_as_reference(played(number, [busy("splendor", number)], 6))


def test_search():
    rules = ALL_MODULES | {"max_turns": 70}
    members, components = ["search:rollouts=16", "random"], setting(31)[2]
    assert_as_reference(play("splendor", members, 1, rules=rules, components=components))


def test_every_rare_choice_is_reached():
    """So that the tests above are about something."""
    seen = Counter()
    for record in played(31, ["random"], 60).records:
        seen[record["result"]["ending"]] += 1
        for turn in record["turns"]:
            seen.update(
                [*turn, *turn.get("stronghold", ()), *["chain"] * len(turn.get("free", ())[1:])]
            )
    rare = (
        "city",
        "conquest",
        "gold_cards",
        "discarded",
        "buried",
        "gem",
        "from",
        "remove",
        "chain",
    )
    assert all(seen[key] for key in rare), seen


def allowed(record):
    """For each question in a record, the outcome of each answer that the reference allows.

    An outcome has the cards and tiles that are picked, and the tokens held after paying or
    returning.
    """
    game, found = records.set_up(record), []

    def holding(less):
        return tuple(game.player.tokens[kind] - less.get(kind, 0) for kind in TOKENS)

    def ask(question):
        step, options = question.step, question.options
        if step in ("paid", "gold_cards") and (step == "gold_cards" or not game.gold_cards()):
            card = question.entry["card"]
            ways = (
                (way, cards)
                for cards in game.gold_card_choices(card)
                for way in game.payments(card, len(cards))
            )
            found.append({(holding(way), *cards) for way, cards in ways})
        elif step == "discarded":
            found.append({(holding({}), *each[step]) for each in options})
        elif step == "returned":
            found.append({(holding(each[step]),) for each in options})
        elif step != "paid":
            found.append({picks(game, step, each) for each in options})

    for index, turn in enumerate(record["turns"]):
        records.play_turn(game, index, turn, ask)
    return found


def picks(game, step, option):
    """An option of the reference in the terms of `picked`."""
    if step == "action":
        deck = [option["level"] - 1 + 3 * option["orient"]] if option.get("blind") else []
        tokens = sorted(map(TOKENS.index, Counter(option.get("tokens")).elements()))
        kind = "reserve_blind" if deck else option["action"]
        return ((kind, option["card"]),) if "card" in option else ((kind, *deck, *tokens),)
    if step == "stronghold":
        names = {"from": "lift", "remove": "lift", "to": "place", "place": "place"}
        return tuple((names[key], card) for key, card in option[step].items())
    if step == "conquest":
        return (("conquest" if option[step] else "pass",),)
    if step in ("copy", "gem"):
        return ((step, *[TOKENS.index(option[step])] * (1 + option.get("copy_double", 0))),)
    name, key = {"keep": ("bury", "buried"), "free": ("free", "card")}.get(step, (step, step))
    return ((name, option[key]),)


def picked(meaning, ids, game):
    """What an action of the engine is about."""
    if meaning.scope in ids:
        return meaning.kind, int(ids[meaning.scope][game, meaning.row])
    return meaning.kind, *([meaning.row] if meaning.scope == "deck" else meaning.tokens)


def open_in_engine(record):
    """As `allowed`, by trying every legal action of the engine at each of the same points."""
    made = decisions_of(record)
    games, engine = made.games, made.games.batch.engine
    menus = [menu_for(games.variant, step) for step in sorted(engine.decisions)]
    meanings = [meaning for menu in menus for meaning in menu.meanings]
    steps = [menu.name for menu in menus for _ in menu.meanings]
    seats, moves = games.read("progress.seat"), games.read("progress.moves")
    # A point is a decision, the steps that go with it, and the action that starts a payment.
    points, last = [], None
    for nth, action in enumerate(made.actions):
        step = steps[action]
        goes_on = (last, step) in [
            ((moves[nth], a), b) for a, b in (("lift", "place"), ("return", "return"))
        ]
        if step not in PAYING and not goes_on:
            points.append((nth, GROUPS.get(step, ()), None))
        if meanings[action].kind in ("buy", "conquest"):
            points.append((nth, PAYING, action))
        last = moves[nth], step
    found = [set() for _ in points]
    paths = [(point, nth, ()) for point, (nth, _, _) in enumerate(points)]
    is_first = True
    while paths:
        view = games.view()
        ids = {
            scope: engine.ruleset.seen[f"{scope}_ids"](view)
            for scope in ("card", "noble", "owned", "post")
            if f"{scope}_ids" in engine.ruleset.seen
        }
        tried = []
        for point, game, so_far in paths:
            legal, start = np.flatnonzero(games.faults[game] == 0), points[point][2]
            for action in [start] if is_first and start is not None else legal:
                tried.append((point, game, action, (*so_far, picked(meanings[action], ids, game))))
        games = games.select(np.array([game for _, game, _, _ in tried]))
        games.step(games.lanes, np.array([action for _, _, action, _ in tried]))
        tokens, step_now, move_now = map(
            games.read, ("players.tokens", "progress.step", "progress.moves")
        )
        going = {}
        for game, (point, _, _, so_far) in enumerate(tried):
            nth, group, _ = points[point]
            if group in (PAYING, GROUPS["return"]):
                so_far = tuple(sorted(each for each in so_far if each[0] == "discard"))
                outcome = tuple(tokens[game, seats[nth]].tolist()), *(card for _, card in so_far)
            else:
                outcome = tuple(each for each in so_far if each != ("pass",) or not group)
            step = engine.ruleset.steps[step_now[game]].name
            if step in group and move_now[game] == moves[nth]:
                going[point, step, outcome] = point, game, so_far
            else:
                found[point].add(outcome)
        paths, is_first = list(going.values()), False
    return found


@pytest.mark.parametrize("number", [*range(1, 16, 2), *range(16, 32)])
def test_the_engine_offers_just_what_the_reference_allows(number):
    record = reference_record(number)
    for nth, (expected, found) in enumerate(
        zip(allowed(record), open_in_engine(record), strict=True)
    ):
        assert found == expected, nth


def layout(game, true_game):
    """The decks and reserves of a stepped game, with each hand in the order of the true one's."""
    lane, ids = game.lane, game.lane.ids["cards"]
    secrets, starts = game.batch.blocks["secrets"][0, 0], game.batch.field("house.deck_starts")[0]
    decks = {}
    for deck, name in enumerate(true_game.decks):
        shuffled = secrets["cards"][starts[deck] :][: secrets["sizes"][deck]].tolist()
        under = [card for card, its_deck, _ in lane.buried().tolist() if its_deck == deck]
        decks[name] = [ids[card] for card in sorted(shuffled) + under]
    return decks, [[ids[card] for card in hand] for hand in lane.get("players.*.reserve.*.number")]


def moments(seed):
    """Yields a game in which many cards are buried at the start of each turn, and its twin in the
    reference rules."""
    game = RecordedGame.dealt(make_variant("splendor", 3, *burying(seed)), seed, 0)
    twin, chance = records.set_up(game.record("abc", 0, 0)), random.Random(seed)
    kinds = menu_for(game.variant, game.lane.ruleset.step("action")).kinds
    while not game.over[0]:
        if game.lane.decision == "action":
            yield game, twin
        count, legal = len(game.turns), game.lane.legal()
        wanted = [n for n in legal if n < len(kinds) and kinds[n] in ("reserve_blind", "buy")]
        game.play(chance.choice(wanted if wanted and chance.random() < 0.7 else legal))
        for turn in game.turns[count:]:
            records.play_turn(twin, count, turn.to_json())


def redrawn(game, *seeds):
    copy = game.twin()
    for seed in seeds:
        copy.determinise(seed)
    return copy


@pytest.mark.parametrize("seed", range(4))
def test_determinising_keeps_what_a_seat_knows_and_shows_nothing_else(seed):
    changed = Counter()
    for game, twin in moments(seed):
        ids, (decks, slots) = game.lane.ids["cards"][1:], layout(game, twin)
        assert decks == true_layout(twin)[0]
        for seat in range(3):
            view = game.view_from(seat)
            assert set(np.compress(view.unseen[0], ids).tolist()) == hidden_from(twin, seat)
            named = set(game.lane.ruleset.seen["reserved_ids"](view).ravel().tolist()) - {-1}
            assert named == {card for hand in slots for card in hand} - {-1} - hidden_from(
                twin, seat
            )
        new_decks, new_slots = layout(redrawn(game, 1), twin)
        hands = [
            [new[old.index(card)] for card in player.reserved]
            for player, old, new in zip(twin.players, slots, new_slots, strict=False)
        ]
        assert could_be(twin, twin.seat, new_decks, hands)
        changed.update(
            name
            for name, cards in twin.buried.items()
            if cards and new_decks[name][-1] != cards[-1]
        )
        # Games that differ only in what is hidden become the same, down to the last byte.
        one, other = (each.snapshot(each.lanes) for each in (redrawn(game, 1, 2), redrawn(game, 2)))
        assert one.states.tobytes() == other.states.tobytes()
        assert layout(redrawn(game, 1, 2), twin) == layout(redrawn(game, 2), twin)
    assert changed


def test_the_games_that_a_search_tries_depend_on_nothing_hidden():
    variant = make_variant("splendor", 3, *burying(0))
    lookahead = Lookahead(variant, rule_list_player(loaded("greedy", "splendor"), variant))

    def tried(game):
        lookahead.load(game.batch, 0, seed=0)
        (lane,) = lookahead.copy(np.array([ROOT]), np.array([7]))
        return RecordedGame.taken_up(lookahead.batch, lane)

    for game, twin in moments(0):
        assert layout(tried(game), twin) == layout(tried(redrawn(game, 1)), twin)


@pytest.mark.parametrize("seed", range(2))
def test_a_record_as_one_seat_knows_it_is_legal_and_names_no_hidden_card(seed):
    for nth, (game, twin) in enumerate(moments(seed)):
        if nth % 4 == 0:
            record = game.record("abc", twin.seat, 0)
            others = [turn for turn in record["turns"] if turn["seat"] != twin.seat]
            named = {turn.get(key) for turn in others for key in ("card", "buried")}
            assert named.isdisjoint(hidden_from(twin, twin.seat))
            reference.check_record(record)
            decisions_of(record)
