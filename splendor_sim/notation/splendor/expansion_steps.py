"""The written forms of the steps that Splendor's modules and card powers add or change.

A record nests each free card and the conquest in an object of its own. The engine plays them with
the steps of the first purchase, so their keys are moved into the turn as each begins.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import count, takewhile
from typing import Any

from splendor_sim.files.values import plain_words, shown
from splendor_sim.games.splendor.expansions.state import DOUBLE_GOLD, DRAW_TWO, E, H, O, T
from splendor_sim.games.state import LEVEL_COUNT, PAIR, PASS, TAKE
from splendor_sim.notation import splendor, steps
from splendor_sim.notation.names import items_in, names_of
from splendor_sim.notation.position import Position, cards_by_id
from splendor_sim.notation.referee import Actions, Claims, Foul, Incomplete, Referee, require
from splendor_sim.notation.steps import CardPick, Clause, Log, StepNotation, named_card
from splendor_sim.notation.turns import Json, Turn, is_given
from splendor_sim.notation.wording import (
    card_texts,
    counted,
    counts_text,
    is_gold_card,
    listed,
)
from splendor_sim.variants.catalogue import Row
from splendor_sim.variants.variant import Variant

FREE_CARD_KEYS = ("card", "copy", "copy_double", "revealed")
PURCHASE_KEYS = (*FREE_CARD_KEYS, "paid", "gold_cards", "discarded", "free", "gem", "stronghold")
_STRONGHOLD_MOVES = ({"place"}, {"from", "to"}, {"from"}, {"remove"})
_ONE_MOVE = "a purchase earns one stronghold move: `place`, `shift ... to` or `remove`"


def _printed(game: Referee, number: int) -> Row:
    return game.variant.components("cards")[number - 1]


def _begin_part(game: Referee, turn: Claims, part: object, keys: Sequence[str], rule: int) -> None:
    """Moves the keys of a free card or a conquest into the turn, once it has used its own."""
    require(isinstance(part, dict), f"{shown(part)} must be an object with a 'card'", rule)
    claims = Claims(part, game.ruleset)
    game.notation.refuse_keys(game, turn, keys)
    game.notation.refuse_keys(game, claims, claims.left.keys() - keys)
    turn.left |= claims.left
    if claims.given.get("paid") == {}:
        turn.left["paid"] = {}


def _logged_parts(
    log: Log, stem: str, action: str, of_steps: Sequence[StepNotation]
) -> list[tuple[Turn, ...]]:
    """Decodes the columns that begin with a stem. Each row has one part of a turn, or none."""
    rows = [row for row, card in enumerate(log[stem]) if card >= 0]
    names = [name for name in log if name.startswith(f"{stem}_")] + ["seat"]
    own = {name.removeprefix(f"{stem}_"): [log[name][row] for row in rows] for name in names}
    known = {"action": [action] * len(rows), "card": [log[stem][row] for row in rows]}
    parts = dict(zip(rows, of_steps[0].notation.turns_in(own, of_steps, known), strict=True))
    return [(parts[row],) if row in parts else () for row in range(len(log[stem]))]


def _numbered(log: Log, stem: str) -> list[str]:
    """Lists the columns `stem_1`, `stem_2` and so on, as far as the log has them."""
    return list(takewhile(log.__contains__, (f"{stem}_{nth}" for nth in count(1))))


class Action(splendor.Action):
    """The main action, with the late refill of E7 and the two cards of T7."""

    refusals: Mapping[int, str] = {
        H + 2: "{} is under a rival's stronghold",
        O + 6: "the player has no card for {} to copy",
        O + 9: "the player lacks the two cards to give up for {}",
    }

    def stack_after_purchase(self, game: Referee, turn: Claims, deck: int) -> None:
        """A fault in the new card waits, since the rest of the purchase comes before the refill."""
        depth, turn.gaps = turn.gaps.count(deck), (*turn.gaps, deck)
        if depth and isinstance(turn.late_foul, Incomplete) and "revealed" in turn.left:
            turn.late_foul = Foul(
                "the slots of a deck are refilled in the order of emptying", E + 7
            )
        try:
            self.notation.refill.stack(game, turn, deck, depth)
        except Foul as foul:
            turn.late_foul = turn.late_foul or foul

    def cards_drawn(self, game: Referee) -> int:
        return 2 if game.of_mover("powers")[DRAW_TWO] else 1

    def stack_drawn(self, game: Referee, turn: Claims, card: int) -> None:
        deck, drawn, bury = game.deck_of[card], [card], self.notation.decisions["bury"]
        if len(game.pile(deck)[: self.cards_drawn(game)]) == 2:
            turn.left[bury.key] = other = turn.needed(bury.key, bury.words.due, bury.rule)
            drawn.append(game.number_of("cards", other, bury.rule))
        # Either of two cards may have been the upper one.
        if not any(
            all(game.stack(each, deck, depth) for depth, each in enumerate(order))
            for order in (drawn, drawn[::-1])
        ):
            named = listed([turn.named("card", game.ids["cards"][each]) for each in drawn])
            raise Foul(f"{named} cannot be on top of the deck", bury.rule)
        for buried in drawn[1:]:
            game.bury_seen(buried)

    def read_take(self, clause: Clause, keys: Json, game: Referee) -> None:
        """`take 2 red, 1 blue` is a pair and its third gem."""
        super().read_take(clause, keys, game)
        tokens = keys["tokens"]
        if "trading_posts" in game.variant.modules and sorted(tokens.values()) == [1, 2]:
            keys["gem"] = min(tokens, key=tokens.get)
            del tokens[keys["gem"]]

    def describe(self, turn: Turn, position: Position) -> list[str]:
        if turn.action == "free" and turn.card is not None:
            return [f"take {card_texts(position.variant)[turn.card]} free"]
        return super().describe(turn, position)

    def price_text(self, turn: Turn) -> str:
        if "discarded" in turn.choices:
            return "paying with cards"
        if "gold_cards" in turn.choices:
            paying = f"{super().price_text(turn)}, " if turn.paid else ""
            return f"{paying}with {counted(len(turn.choices['gold_cards']), 'gold card')}"
        return super().price_text(turn)


class Refill(steps.Refill):
    """Cites the expansions' own rules for a wrong card: O4, and T7 for one that is buried."""

    def stack(self, game: Referee, turn: Claims, deck: int, depth: int = 0) -> None:
        card = turn.left.get(self.key)
        number = game.numbers["cards"].get(card, 0) if type(card) is int else 0
        try:
            super().stack(game, turn, deck, depth)
            if self.key in turn.left:
                reason = f"{turn.quoted(self.key)}, but the deck is empty"
                del turn.left[self.key]
                raise Foul(reason, self.rule)
        except Foul as foul:
            if number in game.pile(deck)[depth:] and number:
                reason = f"{turn.named('card', game.ids['cards'][number])} is revealed"
                raise Foul(f"{reason}, but cannot be on top of its deck", T + 7) from None
            if max(deck, game.deck_of[number]) >= LEVEL_COUNT:
                foul.rule = O + 4
            raise


class Bury(CardPick):
    """T7. If the reserve was not seen, either card will do."""

    is_always_typed = True

    def play(self, game: Referee, turn: Claims) -> Actions:
        if not game.is_live and (drawn := game.unseen_draws.get(game.turns_begun - 1)):
            return [self.choose(game, turn, game.ids["cards"][drawn[1]])]
        return super().play(game, turn)

    def read(self, clause: Clause, keys: Json, game: Referee) -> None:
        is_too_soon = game.is_live and game.step != self.name
        require(not is_too_soon, "stop at `reserve`, and go on once you have seen the two cards")
        super().read(clause, keys, game)

    def parse(self, clause: Clause, keys: Json, game: Referee) -> list[Any]:
        if game.step != self.name:
            return [steps.unseen_card(clause, game)]
        offered = enumerate(game.on_offer())
        return [named_card(clause, game, [n for slot, n in offered if not game.fault(TAKE, slot)])]


class Payment(steps.Payment):
    """Reaches the claimed payment through the steps `keep`, `overpay` and `discard`."""

    def rule_for(self, game: Referee, turn: Claims, card: int) -> int:
        if _printed(game, card)["discard_two"] != "none":
            return O + 9
        if "gold_cards" in turn.left:
            return O + 5
        return T + 6 if game.of_mover("powers")[DOUBLE_GOLD] else self.rule

    def adjust(self, game: Referee, turn: Claims, held: list[int], claimed: list[int]) -> Actions:
        overpay, discard = self.notation.decisions["overpay"], self.notation.decisions["discard"]
        assert isinstance(overpay, Overpay)
        yield from super().adjust(game, turn, held, claimed)
        yield from overpay.adjust(game, turn, held, claimed)
        while game.step == discard.name:
            yield from discard.play(game, turn)

    def needs_typing(self, turn: Turn, chosen_at: Collection[str] | None) -> bool:
        if chosen_at is None:
            return "gold" in turn.paid or "gold_cards" in turn.choices
        return "keep" in chosen_at or "overpay" in chosen_at

    def typed(self, turn: Turn, variant: Variant) -> list[str]:
        text = counts_text(turn.paid) or "nothing" * ("gold_cards" in turn.choices)
        return [f"{self.keyword} {text}"] if text else []


class Overpay(steps.Payment):
    """T6. Its choices are part of the payment."""

    change = 1

    def typed(self, turn: Turn, variant: Variant) -> list[str]:
        return []


class Discards(CardPick):
    """The gold cards of O5, or the two cards of O9."""

    is_always_typed = True
    _RULES: Mapping[str, int] = {"gold_cards": O + 5, "discarded": O + 9}

    def logged(self, log: Log) -> dict[str, list[Any]]:
        return {
            key: [tuple(card for card in row if card >= 0) for row in zip(*columns, strict=True)]
            for key, stem in (("gold_cards", "gold_card"), ("discarded", "discarded"))
            if (columns := [log[name] for name in _numbered(log, stem)])
        }

    def play(self, game: Referee, turn: Claims) -> Actions:
        key = "discarded" if game.get("turn.cards_owed") else "gold_cards"
        rule = self._RULES[key]
        if not (cards := list(turn.listed(key, rule))):
            if not game.fault(PASS, 0):
                return self.by_default(game, turn, self.words.due)
            if turn.omits_the_obvious and self._makes_no_difference(game):
                return game.legal()[:1]
            raise Incomplete(turn.lacks(key, self.words.due), rule)
        places = [game.number_of("cards", card, rule) - 1 for card in cards]
        # The engine takes the copy cards first, but a record may list them in any order.
        nth = next((nth for nth, place in enumerate(places) if not game.fault(TAKE, place)), 0)
        refusal = self.words.refusal.format(turn.named("card", cards.pop(nth)))
        turn.left |= {key: cards} if cards else {}
        return [game.choose(TAKE, places[nth], refusal, rule)]

    @staticmethod
    def _makes_no_difference(game: Referee) -> bool:
        """Says whether all the cards that could go must go, or are gold cards of equal points."""
        cards = enumerate(game.variant.components("cards"))
        points = [card["points"] for place, card in cards if not game.fault(TAKE, place)]
        owed = game.get("turn.cards_owed")
        return len(points) <= owed if owed else len(set(points)) == 1

    def refuse(self, game: Referee, turn: Claims, key: str) -> None:
        raise Foul(f"{turn.quoted(key)}, but the purchase does not take that", self._RULES[key])

    def read(self, clause: Clause, keys: Json, game: Referee) -> None:
        numbers, owners = game.numbers["cards"], game.get("owned.owner")
        for name in items_in(clause.text):
            named = [numbers[card] for key in self.keys for card in keys.get(key, ())]
            owned = [n for n, seat in enumerate(owners, 1) if seat == game.mover + 1]
            left = [number for number in owned if number not in named]
            gold_cards = [number for number in left if is_gold_card(_printed(game, number))]
            if gold_cards and re.fullmatch(r"(?:(?:a|1)_)?gold(?:_card)?", plain_words(name)):
                left = gold_cards[:1]
                name = f"#{game.ids['cards'][left[0]]}"
            card = named_card(Clause("give up", name), game, left)
            key = "gold_cards" if is_gold_card(cards_by_id(game.variant)[card]) else "discarded"
            keys.setdefault(key, []).append(card)

    def typed(self, turn: Turn, variant: Variant) -> list[str]:
        cards = (card for key in self.keys for card in turn.choices.get(key, ()))
        return [f"give up {' / '.join(map(names_of(variant, 'cards').written, cards))}"]


class Copy(steps.ColourPick):
    """O6: the colour of a copy card, and whether it copies a double card."""

    is_always_typed = True

    def logged(self, log: Log) -> dict[str, list[Any]]:
        doubles = [(True,) if is_double else () for is_double in log.get("copy_double", ())]
        return super().logged(log) | ({"copy_double": doubles} if doubles else {})

    def play(self, game: Referee, turn: Claims) -> Actions:
        if self.is_obvious(game, turn):
            return game.legal()
        colour, is_double = self.take_next(turn), turn.left.pop("copy_double", False)
        require(
            type(is_double) is bool, f"copy_double must be true or false, not {shown(is_double)}"
        )
        if turn.omits_the_obvious and game.fault(TAKE, index := self.index_of(game, colour)):
            is_double |= not game.fault(PAIR, index)
        if is_double and game.variant.rule("copy_of_double") != "two":
            raise Foul("a copy gives two bonuses only with copy_of_double=two", self.rule)
        return [self.choose(game, turn, colour, PAIR if is_double else TAKE)]

    def read(self, clause: Clause, keys: Json, game: Referee) -> None:
        text, is_double = re.subn(r"\bdouble\b", "", clause.text, flags=re.IGNORECASE)
        super().read(clause._replace(text=text), keys, game)
        keys["copy_double"] = bool(is_double)

    def chosen(self, turn: Turn) -> Sequence[Any]:
        return ["double " * ("copy_double" in turn.choices) + each for each in super().chosen(turn)]


class Free(CardPick):
    """O8: each free card is a part of the turn."""

    has_parts = True

    def logged(self, log: Log) -> dict[str, list[Any]]:
        of_steps = self.notation.decisions["copy"], self.notation.refill
        columns = [_logged_parts(log, stem, "free", of_steps) for stem in _numbered(log, "free")]
        return {self.key: [sum(row, ()) for row in zip(*columns, strict=True)]} if columns else {}

    def play(self, game: Referee, turn: Claims) -> Actions:
        if game.is_live and self.is_obvious(game, turn):
            return game.legal()
        _begin_part(game, turn, self.take_next(turn), FREE_CARD_KEYS, self.rule)
        card = turn.needed("card", self.words.due, self.rule)
        action, number = self.choose(game, turn, card), game.number_of("cards", card, self.rule)
        self.notation.action.stack_after_purchase(game, turn, game.deck_of[number])
        return [action]

    def parse(self, clause: Clause, keys: Json, game: Referee) -> list[Any]:
        return [{"card": named_card(clause, game, game.market())}]


class Gem(steps.TokenPick):
    """The gem of T4 or, after a pair, of T5."""

    def play(self, game: Referee, turn: Claims) -> Actions:
        try:
            return super().play(game, turn)
        except Foul as foul:
            if game.get("turn.action") == PAIR and not game.get("turn.conquering"):
                foul.rule = T + 5
            raise

    def refuse(self, game: Referee, turn: Claims, key: str) -> None:
        is_third = turn.given.get("action") == "take" and turn.given.get(key) is not None
        raise Foul(f"{turn.quoted(key)}, but none is due", T + 5 if is_third else self.rule)


class Place(CardPick):
    """H3: puts a stronghold on a card. A whole move is written by `Lift`."""

    def take_move(self, turn: Claims) -> Json:
        given = self.take_next(turn)
        move = {k: v for k, v in given.items() if is_given(v)} if isinstance(given, dict) else {}
        reason = f"{shown(given)} must have 'place', or 'from' and 'to', or 'remove'"
        require(move.keys() in _STRONGHOLD_MOVES, reason, self.rule)
        return move

    def play(self, game: Referee, turn: Claims) -> Actions:
        if self.is_obvious(game, turn):
            return game.legal()
        move = self.take_move(turn)
        require("place" in move, "no stronghold can be shifted or removed now", self.rule)
        return [self.choose(game, turn, move["place"])]

    def refuse(self, game: Referee, turn: Claims, key: str) -> None:
        raise Foul(f"{turn.quoted(key)}, but no such move is due", self.rule)

    def read(self, clause: Clause, keys: Json, game: Referee) -> None:
        if clause.is_bare:
            return
        card, move = named_card(clause, game, game.market()), keys.setdefault(self.key, {})
        key = self.key_for(card, move, game)
        require({*move, key} in _STRONGHOLD_MOVES and key not in move, _ONE_MOVE, self.rule)
        move[key] = card

    def key_for(self, card: int, move: Json, game: Referee) -> str:
        return "to" if "from" in move else "place"

    def chosen(self, turn: Turn) -> Sequence[Any]:
        return ()


class Lift(Place):
    """H3: takes a stronghold off a card, unless one is placed from the supply."""

    is_always_typed = True
    _TYPED: Mapping[str, str] = {"place": "place", "from": "shift", "to": "to", "remove": "remove"}
    _DESCRIBED: Mapping[str, str] = {
        "place": "put a stronghold on",
        "from": "shift a stronghold from",
        "to": "to",
        "remove": "remove a rival's stronghold from",
    }

    def play(self, game: Referee, turn: Claims) -> Actions:
        if self.is_obvious(game, turn):
            return game.legal()
        move = self.take_move(turn)
        for key in move.keys() & {"place", "to"}:
            turn.left[self.key] = {"place": move[key]}
        if "place" in move:
            return [game.choose(PASS, 0, "the player has no stronghold left to place")]
        card = move["from" if "from" in move else "remove"]
        action = self.choose(game, turn, card)
        reason = "players shift their own strongholds, and remove those of rivals"
        require(self.key_for(card, move, game) in move, reason, self.rule)
        return [action]

    def key_for(self, card: int, move: Json, game: Referee) -> str:
        holders = dict(zip(game.market(), game.get("holders"), strict=False))
        is_own = holders.get(game.numbers["cards"][card]) == game.mover
        return "from" if is_own else "remove"

    def logged(self, log: Log) -> dict[str, list[Any]]:
        if "stronghold_to" not in log:
            return {}
        moves: list[tuple[Json, ...]] = []
        half_done = log.get("is_shifting", [False] * len(log["seat"]))
        for old, new, is_shifting in zip(
            log["stronghold_from"], log["stronghold_to"], half_done, strict=True
        ):
            if old >= 0 and new >= 0:
                moves.append(({"from": old, "to": new},))
            elif old >= 0:
                moves.append(({"from" if is_shifting else "remove": old},))
            else:
                moves.append(({"place": new},) if new >= 0 else ())
        return {self.key: moves}

    def _cards(self, turn: Turn) -> list[tuple[str, int]]:
        (move,) = turn.choices[self.key]
        return [(key, move[key]) for key in self._TYPED if is_given(move.get(key))]

    def typed(self, turn: Turn, variant: Variant) -> list[str]:
        name = names_of(variant, "cards").written
        return [" ".join(f"{self._TYPED[key]} {name(card)}" for key, card in self._cards(turn))]

    def describe(self, turn: Turn, position: Position) -> list[str]:
        texts = card_texts(position.variant)
        return [
            " ".join(f"{self._DESCRIBED[key]} {texts[card]}" for key, card in self._cards(turn))
        ]


class Conquest(CardPick):
    """H6: a second purchase, which is a part of the turn."""

    has_parts = True

    def logged(self, log: Log) -> dict[str, list[Any]]:
        of_steps = [step for step in self.notation.steps if step.key in PURCHASE_KEYS]
        return (
            {self.key: _logged_parts(log, self.key, "conquer", of_steps)} if self.key in log else {}
        )

    def play(self, game: Referee, turn: Claims) -> Actions:
        if not is_given(turn.left.get(self.key)):
            if game.is_live and not (turn.left or turn.given.get("declines")):
                raise Incomplete("say whether to conquer the card", self.rule)
            return self.by_default(game, turn, self.words.due)
        if game.is_live and turn.given.get("action") == "reserve":
            raise Foul("stop at `reserve`, and conquer once you have seen the new card")
        _begin_part(game, turn, turn.left.pop(self.key), PURCHASE_KEYS, self.rule)
        card, number = turn.needed("card", "a card is conquered", self.rule), self._besieged(game)
        if game.number_of("cards", card, self.rule) != number:
            reason = f"{turn.named('card', card)} does not have the player's three strongholds"
            raise Foul(reason, self.rule)
        self.notation.action.stack_after_purchase(game, turn, game.deck_of[number])
        return self.notation.payment.settle(game, turn, number, game.choose(TAKE, 0))

    @staticmethod
    def _besieged(game: Referee, least: int = 3) -> int:
        """Gives the card with at least so many of the mover's strongholds, or 0."""
        slots = zip(game.market(), game.get("holders"), game.get("strongholds"), strict=False)
        return next((n for n, seat, pieces in slots if seat == game.mover and pieces >= least), 0)

    def refuse(self, game: Referee, turn: Claims, key: str) -> None:
        if self._besieged(game) and game.step != self.name:
            raise Foul("the player cannot pay for the conquest", self.notation.payment.rule)
        reason = "but a turn has one at most, of a card under the player's three strongholds"
        raise Foul(f"{turn.quoted(key)}, {reason}", self.rule)

    def read(self, clause: Clause, keys: Json, game: Referee) -> None:
        answer = plain_words(clause.text)
        if answer in ("no", "n"):
            keys["declines"] = True
        elif answer in ("", "yes", "y"):
            # The third stronghold may be placed in this very move.
            number = self._besieged(game, least=2)
            require(number, "no card has the player's three strongholds", self.rule)
            keys.setdefault(self.key, {"card": game.ids["cards"][number]})
        else:
            require(self.key not in keys, "a turn has one conquest at most", self.rule)
            keys[self.key] = {"card": named_card(clause, game, game.market())}
