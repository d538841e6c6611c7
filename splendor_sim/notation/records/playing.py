"""Turns what a record claims into actions, for the parts of a game that both games have."""

import operator
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from splendor_sim.files.values import shown
from splendor_sim.games.columns import ACTION_NAMES
from splendor_sim.games.state import BLIND, BUY, LEVEL_COUNT, MARKET, PASS, RESERVE, TAKE
from splendor_sim.notation.records.claims import Claims, Foul, Unsaid, place_among, require
from splendor_sim.notation.records.referee import Actions, Referee
from splendor_sim.variants.catalogue import COLOURS, LEVELS

Rules = Mapping[str, int]
_START_RULE = 5
"""S5 and D5."""


def deal_market(game: Referee, listed: object, rule: int) -> None:
    if not isinstance(listed, list) or [type(row) for row in listed] != [list] * LEVEL_COUNT:
        raise Foul(f"the market must be {LEVEL_COUNT} lists of cards, from level 1", rule)
    slot = 0
    for level, (cards, slots) in enumerate(zip(listed, game.variant.market, strict=True)):
        deck = bytearray(game.full_decks[level])
        dealt, due = [card for card in cards if card is not None], min(slots, len(deck))
        require(len(dealt) == due, f"level {level + 1} must show {due} cards", rule)
        for place, card in enumerate(dealt, slot):
            number = game.number_of("cards", card, rule)
            if number not in deck:
                raise Foul(f"card {card} is dealt twice, or at the wrong level", rule)
            deck.remove(number)
            game.lay(f"cards.{place}", f"printed.{number}")
        game.deck(level)[:] = deck
        slot += slots


def hand_out_gems(game: Referee, listed: object) -> None:
    """In place of the starting gems that the random deal gave."""
    due = game.variant.rule("starting_gems")
    if not listed and not any(due):
        return
    listed = listed or [{}] * len(due)
    if not isinstance(listed, list) or len(listed) != len(due):
        raise Foul("'gems' must list the starting gems of each seat", _START_RULE)
    left = np.array([game.variant.stock[colour] for colour in COLOURS])
    for seat, given in enumerate(listed):
        gems = Claims({"tokens": given}, COLOURS).counts("tokens", _START_RULE)
        reason = f"seat {seat} starts with {due[seat]} gems, but 'gems' gives it {sum(gems)}"
        require(sum(gems) == due[seat], reason, _START_RULE)
        left -= gems
        require(left.min() >= 0, "'gems' has more of a colour than exist", _START_RULE)
        game.put(f"players.{seat}.tokens", gems)
    game.put("supply", left.tolist())


def learn_blind_card(game: Referee, turn: Claims, rules: Rules) -> None:
    """A card that is bought without having been seen is the buyer's unknown blind reserve."""
    if turn.left.get("action") != "buy" or "card" not in turn.left:
        return
    card = game.number_of("cards", turn.left["card"], rules["buy"])
    reserve, level = game.of_mover("reserve.number"), game.levels[card]
    own = [each for each in game.stand_ins if each in reserve and game.levels[each] == level]
    if own and card in game.unseen(level):
        game.exchange(own[0], card)
        game.learned[game.stand_ins.pop(card)] = turn.left["card"]


def expect_action(turn: Claims, rules: Rules) -> None:
    if not turn.left:
        raise Unsaid(turn.lacks("action", "an action is due"), rules["action"])


def act(
    game: Referee, turn: Claims, rules: Rules, take: Callable[[Referee, Claims], int]
) -> Actions:
    """The main action, and its payment. `take` is the game's own way to take tokens."""
    if game.step != "action":
        return _pay_no_more_gold(game)
    action = turn.needed("action", "an action is due", rules["action"])
    if action == "take":
        return [take(game, turn)]
    if action == "buy":
        return _buy(game, turn, rules)
    if action == "reserve":
        return _reserve(game, turn, rules)
    place_among(ACTION_NAMES, action, rules["action"])
    _make_stand_ins_too_dear(game)
    return [game.choose(PASS, 0, lambda: "passes although an action is legal")]


def _pay_no_more_gold(game: Referee) -> Actions:
    return [game.choose(PASS, 0, lambda: "must pay")] if game.step == "keep" else []


def _make_stand_ins_too_dear(game: Referee) -> None:
    """A pass must not be refused for a card that only holds the place of an unknown one."""
    for slot, card in enumerate(game.of_mover("reserve.number"), MARKET):
        for other in game.unseen(game.levels[card]) if card in game.stand_ins else ():
            if not game.fault(BUY, slot) and other not in game.stand_ins:
                game.exchange(card, other)
                card = other


def _reserve(game: Referee, turn: Claims, rules: Rules) -> Actions:
    def refusal() -> str:
        if game.of_mover("reserved") >= game.variant.rule("reserve_limit"):
            return "reserves a card with no room left in the reserve"
        return "reserves with no gold on the board"

    rule, blind = rules["reserve"], turn.take("blind")
    if blind is not None and blind is not True:
        raise Foul(f"blind must be true or false, not {shown(blind)}")
    if "card" not in turn.left and (level := turn.given.get("level")) is not None:
        require(type(level) is int and level in LEVELS, f"there is no level {shown(level)}", rule)
        deck = game.deck(level - 1)
        require(len(deck), f"reserves from deck {level}, which is empty", rule)
        game.stand_ins[deck[-1]] = game.turns_begun - 1
        yield game.choose(BLIND, level - 1, refusal)
        return
    card = turn.needed("card", "a card is reserved", rule)
    number = game.number_of("cards", card, rule)
    if blind:
        if not game.stack(number, game.levels[number]):
            raise Foul(f"{turn.named('card', card)} is reserved from a deck it has left", rule)
        yield game.choose(BLIND, game.levels[number], refusal)
        return
    if number not in (market := game.market()):
        raise Foul(f"{turn.named('card', card)} is reserved, but is not face up", rule)
    if not game.fault(RESERVE, market.index(number)):
        _stack_the_draw(game, turn, game.levels[number], rules["revealed"])
    yield game.choose(RESERVE, market.index(number), refusal)


def _buy(game: Referee, turn: Claims, rules: Rules) -> Actions:
    def refusal() -> str:
        if game.fault(BUY, slot) == rules["paid"]:
            return f"the player cannot afford {turn.named('card', card)}"
        return f"{turn.named('card', card)} is a joker, and the player has no bonus for it to join"

    rule = rules["buy"]
    card = turn.needed("card", "a card is bought", rule)
    number = game.number_of("cards", card, rule)
    offered = game.market()
    if number not in offered:
        offered += game.of_mover("reserve.number")
    if number not in offered:
        named = turn.named("card", card)
        raise Foul(f"{named} is neither face up nor in the buyer's reserve", rule)
    slot, held = offered.index(number), game.of_mover("tokens")
    if slot < MARKET and not game.fault(BUY, slot):
        _stack_the_draw(game, turn, game.levels[number], rules["revealed"])
    yield game.choose(BUY, slot, refusal)
    if "paid" in turn.left or not turn.omits_the_obvious:
        claimed = turn.counts("paid", rules["paid"])
        if claimed != _spent(game, held):
            yield from _pay_more_gold(game, turn, held, claimed, rules["paid"])
    yield from _pay_no_more_gold(game)


def _spent(game: Referee, held: list[int]) -> list[int]:
    return list(map(operator.sub, held, game.of_mover("tokens")))


def _pay_more_gold(
    game: Referee, turn: Claims, held: list[int], claimed: list[int], rule: int
) -> Actions:
    """The engine pays as little gold as it can, and then offers to swap gold for gems."""
    least_gold = _spent(game, held)
    refusal = (
        f"pays {turn.in_words(claimed)}, where {turn.in_words(least_gold)} is due, "
        "or the player's gold in place of some of it"
    )
    for kind, due in enumerate(least_gold[:-1]):
        for _ in range(due - claimed[kind]):
            require(game.step == "keep", refusal, rule)
            yield game.choose(TAKE, kind, lambda: refusal)
    require(_spent(game, held) == claimed, refusal, rule)


def _stack_the_draw(game: Referee, turn: Claims, level: int, rule: int) -> None:
    if turn.names_the_draw and len(game.deck(level)):
        card = turn.needed("revealed", "the market must be refilled", rule)
        if not game.stack(game.number_of("cards", card, rule), level):
            named = turn.named("card", card)
            raise Foul(f"{named} is revealed, but is not in deck {level + 1}", rule)


class Choice(NamedTuple):
    """A decision after the action, which one key of the turn settles."""

    key: str
    rule: int
    reason: str
    """Why the key is needed."""
    index_of: Callable[[Referee, Any, int], int]
    """The option for a value. It is also given the rule."""
    refusal: Callable[[Claims, Any], str]
    may_be_several: bool = False


def settle(game: Referee, turn: Claims, choices: Mapping[str | None, Choice]) -> Actions:
    """For as long as the game is at one of these steps."""
    while choice := choices.get(game.step):
        yield _settle(game, turn, choice)


def _settle(game: Referee, turn: Claims, choice: Choice) -> int:
    if _is_obvious(game, turn, choice.key):
        return game.legal()[0]
    read = turn.next_of if choice.may_be_several else turn.needed
    value = read(choice.key, choice.reason, choice.rule)
    index = choice.index_of(game, value, choice.rule)
    return game.choose(TAKE, index, lambda: choice.refusal(turn, value))


def _is_obvious(game: Referee, turn: Claims, key: str) -> bool:
    return turn.omits_the_obvious and key not in turn.left and len(game.legal()) == 1


def return_tokens(game: Referee, turn: Claims, rule: int) -> Actions:
    while game.step == "return" and _is_obvious(game, turn, "returned"):
        yield game.legal()[0]
    if game.step != "return" and "returned" not in turn.left:
        return
    returned, limit = turn.counts("returned", rule), game.variant.rule("token_limit")
    returns = f"returns {turn.in_words(returned)}"
    for kind, count in enumerate(returned):
        for _ in range(count):
            if game.step != "return":
                raise Foul(f"{returns}, which leaves fewer than {limit} tokens", rule)
            yield game.choose(TAKE, kind, lambda: f"{returns}, which the player does not hold")
    if game.step == "return":
        raise Unsaid(f"{returns}, and keeps more than {limit} tokens", rule)
