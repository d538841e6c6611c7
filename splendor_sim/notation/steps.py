"""Each kind of step in all its written forms: turn log, record, short notation and words.

A `Step` that picks a colour, a token, a card or a tile needs no code here, because `Pick` and its
subclasses work from its declaration. The main action, the payment, the returned tokens and the
market's refill have a class each.
"""

import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple

from splendor_sim.errors import InputError
from splendor_sim.files.values import shown
from splendor_sim.games.columns import ACTION_NAMES
from splendor_sim.games.state import BLIND, BUY, PASS, RESERVE, TAKE
from splendor_sim.games.steps import Step
from splendor_sim.notation.names import names_of, read_counts, spelt_out
from splendor_sim.notation.position import Position, components_by_id, deck_at
from splendor_sim.notation.referee import (
    Actions,
    Claims,
    Foul,
    Incomplete,
    Referee,
    index_among,
    require,
)
from splendor_sim.notation.turns import Json, Turn, keys_of
from splendor_sim.notation.wording import (
    card_texts,
    counts_text,
    deck_name,
    deck_text,
    listed,
    prize_text,
    tokens_text,
)
from splendor_sim.variants.catalogue import COLOURS, LEVELS
from splendor_sim.variants.variant import Variant

if TYPE_CHECKING:
    from splendor_sim.notation.game_notation import Notation

Log = Mapping[str, list[Any]]
"""The columns of a turn log."""
ACTIONS = ("take", "buy", "reserve", "pass")
TAKE_AGAIN = "take again"
"""The keyword of a `take` that follows a purchase, and so is not the main action."""

_NO_ROOM = "reserves a card with no room left in the reserve"
_NO_ORIENT = "this game has no Orient decks"
_BLIND = re.compile(r"\b(?:blind(?:ly)?|face[ -]?down)\b", re.IGNORECASE)
_DECK = re.compile(
    r"(?:(?:an?|the|top|card|of|from|deck|level|lvl|tier|row|l|orient)\W*)*(\d)"
    r"(?:\W*(?:card|deck|orient))*\W*",
    re.IGNORECASE,
)


class Clause(NamedTuple):
    """A part of a typed move: a keyword such as `take` or `pay`, and the text after it."""

    keyword: str
    text: str

    @property
    def is_bare(self) -> bool:
        return not self.text.strip(".")

    def counts(self, tokens: Sequence[str]) -> dict[str, int]:
        """Reads the text as some tokens."""
        return read_counts(spelt_out(self.text), tokens, self.keyword)


class StepNotation(ABC):
    """How one step of a game is read and written."""

    is_picked = False
    """Whether its choices are kept in `Turn.choices`."""
    is_always_typed = False
    """Whether the short notation has its clauses even where there was no other choice."""
    has_parts = False
    """Whether its choices are parts of the turn, each with clauses of its own."""
    draws_tokens = False
    """Whether it puts new tokens on the table, which the rest of the turn depends on."""

    def __init__(self, step: Step, notation: "Notation") -> None:
        self.step, self.notation, self.words = step, notation, step.words
        self.name, self.key, self.rule = step.name, step.key.name, step.key.rule
        self.keys = keys_of(step)
        self.tokens, self.example = notation.ruleset.tokens, step.words.typed
        self.typed_word = self.example.partition(" ")[0]
        self.keyword = TAKE_AGAIN if self.typed_word == "take" else self.typed_word
        place = notation.ruleset.step
        self.is_before_action = place(step.name) < place("action")

    @abstractmethod
    def logged(self, log: Log) -> dict[str, list[Any]]:
        """Decodes its columns of a turn log into fields or choices of a `Turn`, a value a row."""

    def play(self, game: Referee, turn: Claims) -> Actions:
        """Turns what a record claims into actions, for a game that waits at this step."""
        return self.by_default(game, turn, self.words.due)

    @abstractmethod
    def read(self, clause: Clause, keys: Json, game: Referee) -> None:
        """Adds a typed clause to the record keys of a turn, none of which has been played yet.

        In a live game the engine makes the draws, so the clause does not give them.
        """

    @abstractmethod
    def typed(self, turn: Turn, variant: Variant) -> list[str]:
        """Writes its part of a turn as clauses of the short notation."""

    def needs_typing(self, turn: Turn, chosen_at: Collection[str] | None) -> bool:
        """Says whether to write its clauses. See `Notation.typed_move` for `chosen_at`."""
        is_always = self.is_always_typed or self.is_before_action
        return is_always or chosen_at is None or self.name in chosen_at

    def describe(self, turn: Turn, position: Position) -> list[str]:
        """Puts its part of a turn into words. `position` is the table before that turn."""
        return []

    def refuse(self, game: Referee, turn: Claims, key: str) -> None:
        """Raises the Foul for a key of this step that the turn has left unplayed."""
        raise Foul(f"{turn.quoted(key)}, but none is due in this turn", self.rule)

    def by_default(self, game: Referee, turn: Claims, refusal: str) -> Actions:
        """Makes the step's default choice, for a turn that says nothing about it."""
        if self.is_before_action and not turn.left:
            raise Incomplete(turn.lacks("action", "an action is due"), game.ruleset.sequence_rule)
        assert self.step.default is not None
        return [game.choose(self.step.default.kind, self.step.default.number, refusal)]

    def is_obvious(self, game: Referee, turn: Claims) -> bool:
        return turn.omits_the_obvious and self.key not in turn.left and len(game.legal()) == 1


def logged_counts(log: Log, prefix: str, names: Sequence[str]) -> list[dict[str, int]]:
    """Decodes columns such as `paid_white` to `paid_gold` into the tokens of each row."""
    rows = zip(*(log[f"{prefix}_{name}"] for name in names), strict=True)
    return [dict(compress(zip(names, row, strict=True), row)) if any(row) else {} for row in rows]


def logged_ids(column: list[int]) -> list[int | None]:
    return [each if each >= 0 else None for each in column]


class Pick(StepNotation):
    """A step at which the player picks one thing. Subclasses know one kind of thing each."""

    is_picked = True

    @abstractmethod
    def index_of(self, game: Referee, value: Any) -> int:
        """Finds the option for a value in a record, or raises a Foul."""

    @abstractmethod
    def parse(self, clause: Clause, keys: Json, game: Referee) -> list[Any]:
        """Reads a typed clause as the values of a record."""

    def value_of(self, logged: int) -> Any:
        """Turns an entry of the turn log into the value of a record."""
        return logged

    def short_name(self, value: Any, variant: Variant) -> str:
        """Names a value in the short notation."""
        return str(value)

    def long_name(self, value: Any, turn: Turn, position: Position) -> str:
        """Names a value in a sentence."""
        return str(value)

    def quoted(self, value: Any, turn: Claims) -> str:
        """Names a value in a refusal."""
        return str(value)

    def chosen(self, turn: Turn) -> Sequence[Any]:
        return turn.choices.get(self.key, ())

    def logged(self, log: Log) -> dict[str, list[Any]]:
        stem, most = self.step.key.column or self.key, self.step.key.most
        if most == 1 and stem not in log:
            return {}  # The step is not in play.
        columns = [log[f"{stem}_{nth + 1}"] for nth in range(most)] if most > 1 else [log[stem]]
        picked = [
            tuple([self.value_of(each) for each in row if each >= 0]) if row[0] >= 0 else ()
            for row in zip(*columns, strict=True)
        ]
        return {self.key: picked}

    def play(self, game: Referee, turn: Claims) -> Actions:
        if self.key not in turn.left and self.step.default:
            return super().play(game, turn)
        if self.is_obvious(game, turn):
            return game.legal()
        return [self.choose(game, turn, self.take_next(turn))]

    def choose(self, game: Referee, turn: Claims, value: Any, kind: int = TAKE) -> int:
        """Gives the action for a value in a record, or raises a Foul."""
        index = self.index_of(game, value)
        fault = game.fault(kind, index)
        refusal = self.refusal(fault).format(self.quoted(value, turn)) if fault else ""
        return game.choose(kind, index, refusal, self.rule)

    def refusal(self, fault: int) -> str:
        """Says why the thing `{}` cannot be chosen, given the rule that forbids it."""
        return self.words.refusal

    def take_next(self, turn: Claims) -> Any:
        """Takes the first value of the step's key, and leaves any others for later."""
        key, value = self.step.key, turn.needed(self.key, self.words.due, self.rule)
        if key.form == "list" and not isinstance(value, list):
            raise Foul(f"{self.key} must be a list, not {shown(value)}", self.rule)
        if not self._holds_a_list or not isinstance(value, list):
            return value
        if value[1:]:
            turn.left[self.key] = value[1:]
        return value[0]

    @property
    def _holds_a_list(self) -> bool:
        return self.step.key.form == "list" or self.step.key.most > 1

    def refuse(self, game: Referee, turn: Claims, key: str) -> None:
        if self.step.default:
            raise Foul(f"{turn.quoted(key)}, but the player has no such choice now", self.rule)
        super().refuse(game, turn, key)

    def read(self, clause: Clause, keys: Json, game: Referee) -> None:
        if clause.is_bare and not self.step.default:
            return  # It may be obvious which.
        values = self.parse(clause._replace(keyword=self.typed_word), keys, game)
        if self._holds_a_list:
            keys[self.key] = keys.get(self.key, []) + values
        elif values[1:] or self.key in keys:
            raise Foul(f"a move has only one choice such as `{self.example}`", self.rule)
        else:
            keys[self.key] = values[0]

    def typed(self, turn: Turn, variant: Variant) -> list[str]:
        names = [self.short_name(value, variant) for value in self.chosen(turn)]
        is_joined = names and self.step.key.form == "list"
        return [f"{self.typed_word} {each}" for each in ([" ".join(names)] if is_joined else names)]

    def describe(self, turn: Turn, position: Position) -> list[str]:
        names = [self.long_name(value, turn, position) for value in self.chosen(turn)]
        template, count = self.words.in_move or self.words.option, len(names)
        if names and self.step.key.form == "list":
            return [template.format(listed(names), count=count, s="s" * (count > 1))]
        return list(map(template.format, names))


class TokenPick(Pick):
    """Picks a kind of token, which a record gives by name."""

    def value_of(self, logged: int) -> str:
        return self.tokens[logged]

    def index_of(self, game: Referee, value: Any) -> int:
        return index_among(self.tokens, value, self.rule)

    def parse(self, clause: Clause, keys: Json, game: Referee) -> list[Any]:
        counts = clause.counts(self.tokens)
        if sum(counts.values()) != 1:
            raise InputError(f"`{clause.keyword}` takes one colour, not {shown(clause.text)}")
        return list(counts)

    def long_name(self, value: Any, turn: Turn, position: Position) -> str:
        return f"1 {value}"


class ColourPick(TokenPick):
    """Picks the colour to give to the card that was bought."""

    def index_of(self, game: Referee, value: Any) -> int:
        return index_among(COLOURS, value, self.rule)

    def long_name(self, value: Any, turn: Turn, position: Position) -> str:
        return str(value)


class TilePick(Pick):
    """Picks a noble, a royal or another tile, which a record gives by id."""

    noun = ""

    def __init__(self, step: Step, notation: "Notation") -> None:
        super().__init__(step, notation)
        self.noun = self.noun or step.picks
        self.kind = f"{self.noun}s"

    def index_of(self, game: Referee, value: Any) -> int:
        number = game.number_of(self.kind, value, self.rule)
        if not self.step.slots:
            return number - 1
        dealt: list[int] = game.get(self.step.slots)
        require(number in dealt, f"the {self.noun} is not in this game", self.rule)
        return dealt.index(number)

    def parse(self, clause: Clause, keys: Json, game: Referee) -> list[Any]:
        require(game.variant.components(self.kind), f"this game has no {self.kind}", self.rule)
        seen = game.batch.observe(game.games.lanes[[game.game]])
        waiting = game.ruleset.seen[f"{self.noun}_ids"](seen)[0].tolist()
        return [names_of(game.variant, self.kind).read(clause.text, clause.keyword, waiting)]

    def short_name(self, value: Any, variant: Variant) -> str:
        return names_of(variant, self.kind).written(value)

    def long_name(self, value: Any, turn: Turn, position: Position) -> str:
        return prize_text(components_by_id(position.variant, self.kind)[value], self.noun)

    def quoted(self, value: Any, turn: Claims) -> str:
        return turn.named(self.noun, value)


class CardPick(TilePick):
    """Picks one of the cards on offer to the mover, which a record gives by id."""

    noun = "card"

    def refusal(self, fault: int) -> str:
        return self.notation.action.refusals.get(fault, self.words.refusal)

    def index_of(self, game: Referee, value: Any) -> int:
        number, offered = game.number_of("cards", value, self.rule), game.on_offer()
        require(number in offered, "the card is not on offer", self.rule)
        return offered.index(number)

    def parse(self, clause: Clause, keys: Json, game: Referee) -> list[Any]:
        return [named_card(clause, game, game.on_offer())]

    def long_name(self, value: Any, turn: Turn, position: Position) -> str:
        return card_texts(position.variant)[value]


def named_card(clause: Clause, game: Referee, offered: Sequence[int]) -> int:
    """Reads a card's name as its id, preferring the cards with these numbers."""
    ids = [game.ids["cards"][card] for card in offered if card not in game.stand_ins]
    return names_of(game.variant, "cards").read_offered(clause.text, clause.keyword, ids)


class Counted(StepNotation):
    """A step whose key counts tokens, and is a field of `Turn`."""

    def logged(self, log: Log) -> dict[str, list[Any]]:
        return {self.key: logged_counts(log, self.key, self.tokens)}

    def read(self, clause: Clause, keys: Json, game: Referee) -> None:
        counts = keys.setdefault(self.key, {})
        for kind, count in clause.counts(self.tokens).items():
            counts[kind] = counts.get(kind, 0) + count

    def typed(self, turn: Turn, variant: Variant) -> list[str]:
        text = counts_text(getattr(turn, self.key))
        return [f"{self.keyword} {text}"] if text else []


class Payment(Counted):
    """The engine pays as little gold as it can, and this step then swaps gold for gems."""

    change = -1
    """What a choice at this step does to the gems paid."""

    def needs_typing(self, turn: Turn, chosen_at: Collection[str] | None) -> bool:
        return bool(turn.paid.get("gold")) if chosen_at is None else self.name in chosen_at

    def rule_for(self, game: Referee, turn: Claims, card: int) -> int:
        """Gives the rule that the claimed payment for a card breaks, if it is not enough."""
        return self.rule

    def settle(self, game: Referee, turn: Claims, card: int, purchase: int) -> Actions:
        """Plays the action that begins a purchase, and makes its payment the one claimed."""
        rule, held = self.rule_for(game, turn, card), game.of_mover("tokens")
        yield purchase
        if self.key not in turn.left and turn.omits_the_obvious:
            return
        claimed, least_gold = turn.counts(self.key, self.rule), self.spent(game, held)
        yield from self.adjust(game, turn, held, claimed)
        if (spent := self.spent(game, held)) != claimed:
            reason = f"{turn.in_words(spent)} is due"
            if spent[-1] > least_gold[-1]:
                reason = f"{turn.in_words(least_gold)} is due, or gold in place of some of it"
            raise Foul(f"pays {turn.in_words(claimed)}, where {reason}", rule)

    def adjust(self, game: Referee, turn: Claims, held: list[int], claimed: list[int]) -> Actions:
        """Brings the payment as near to the claimed one as it can. The buyer had `held` before."""
        while game.step == self.name:
            gaps = map(operator.sub, claimed[:-1], self.spent(game, held))
            wrong = (kind for kind, gap in enumerate(gaps) if gap * self.change > 0)
            kind = next((kind for kind in wrong if not game.fault(TAKE, kind)), None)
            yield game.choose(PASS, 0) if kind is None else game.choose(TAKE, kind)

    @staticmethod
    def spent(game: Referee, held: list[int]) -> list[int]:
        return list(map(operator.sub, held, game.of_mover("tokens")))


class Returns(Counted):
    """The tokens that go back because the player is over the limit."""

    def play(self, game: Referee, turn: Claims) -> Actions:
        if self.is_obvious(game, turn):
            yield from game.legal()
            return
        returned, limit = turn.counts(self.key, self.rule), game.variant.rule("token_limit")
        returns = f"returns {turn.in_words(returned)}"
        for kind, count in enumerate(returned):
            for _ in range(count):
                if game.step != self.name:
                    raise Foul(f"{returns}, which leaves fewer than {limit} tokens", self.rule)
                yield game.choose(TAKE, kind, f"{returns}, which the player does not hold")
        if game.step == self.name:
            raise Incomplete(f"{returns}, and keeps more than {limit} tokens", self.rule)

    def refuse(self, game: Referee, turn: Claims, key: str) -> None:
        returned, limit = turn.counts(key, self.rule), game.variant.rule("token_limit")
        reason = f"returns {turn.in_words(returned)}, which leaves fewer than {limit} tokens"
        raise Foul(reason, self.rule)

    def describe(self, turn: Turn, position: Position) -> list[str]:
        returned = tokens_text(turn.returned)
        return [self.words.option.format(returned)] if returned else []


class Refill(StepNotation):
    """The card that fills a gap in the market. It is a draw, so no game waits at this step."""

    is_always_typed = True

    def __init__(self, step: Step, notation: "Notation") -> None:
        super().__init__(step, notation)
        self.key, self.rule = "revealed", notation.rules["revealed"]
        self.keyword, self.example = "new", "new red 2: 5 black"

    def logged(self, log: Log) -> dict[str, list[Any]]:
        return {self.key: logged_ids(log[self.key])}

    def stack(self, game: Referee, turn: Claims, deck: int, depth: int = 0) -> None:
        """Puts the card that the turn reveals on its deck, below so many, to be drawn."""
        reason = "the market must be refilled"
        if depth >= game.get("deck_sizes")[deck]:
            return
        if turn.omits_the_draw and self.key not in turn.left:
            game.unnamed_draw = Incomplete(turn.lacks(self.key, reason), self.rule)
            return
        card = turn.needed(self.key, reason, self.rule)
        if not game.stack(game.number_of("cards", card, self.rule), deck, depth):
            named = turn.named("card", card)
            raise Foul(f"{named} is revealed, but is not in {deck_text(deck + 1)}", self.rule)

    def read(self, clause: Clause, keys: Json, game: Referee) -> None:
        require(not game.is_live, "the new card is turned up for you", game.ruleset.sequence_rule)
        gaps = [part for part in self.notation.typed_parts(keys) if self.key not in part]
        require(gaps, "a move turns up only one `new` card for each that it takes")
        numbers, market = game.numbers["cards"], game.market()
        taken = [numbers.get(part.get("card", -1), 0) for part in gaps]
        decks = [game.deck_of[card] if card and card in market else None for card in taken]
        unseen = [
            game.ids["cards"][n] for deck in decks if deck is not None for n in game.unseen(deck)
        ]
        card = names_of(game.variant, "cards").read(clause.text, clause.keyword, unseen)
        deck = game.deck_of[numbers[card]]
        gaps[decks.index(deck) if deck in decks else 0][self.key] = card

    def typed(self, turn: Turn, variant: Variant) -> list[str]:
        parts = turn.parts if turn.action in ACTIONS else ()  # They are all refilled at the end.
        revealed = (part.revealed for part in parts if part.revealed is not None)
        return [f"{self.keyword} {names_of(variant, 'cards').written(card)}" for card in revealed]


class MainAction(StepNotation):
    """Buying, reserving and passing. Each game's subclass adds its way of taking tokens."""

    is_always_typed = True
    refusals: Mapping[int, str] = {}
    """Why a card cannot be had, by the game's own rules that may forbid it."""
    cannot_reserve = "cannot reserve"

    def __init__(self, step: Step, notation: "Notation") -> None:
        super().__init__(step, notation)
        self.example = "take, buy or reserve"

    @abstractmethod
    def play_take(self, game: Referee, turn: Claims) -> int: ...

    @abstractmethod
    def read_take(self, clause: Clause, keys: Json, game: Referee) -> None: ...

    @abstractmethod
    def typed_take(self, turn: Turn) -> str: ...

    @abstractmethod
    def describe_take(self, turn: Turn, position: Position) -> str: ...

    def logged(self, log: Log) -> dict[str, list[Any]]:
        actions = [ACTION_NAMES[action] for action in log["action"]]
        return {"action": actions, "card": logged_ids(log["card"]), "blind": log["blind"]}

    def play(self, game: Referee, turn: Claims) -> Actions:
        action = turn.needed("action", self.words.due, self.rule)
        if action == "take":
            return [self.play_take(game, turn)]
        if action == "buy":
            return self._buy(game, turn)
        if action == "reserve":
            return [self._reserve(game, turn)]
        index_among(ACTION_NAMES, action, self.rule)
        game.allow_a_pass()
        return [game.choose(PASS, 0, "passes although an action is legal")]

    def _buy(self, game: Referee, turn: Claims) -> Actions:
        rule, payment = self.notation.rules["buy"], self.notation.payment
        card = turn.needed("card", "a card is bought", rule)
        number = game.number_of("cards", card, rule)
        if number not in (offered := game.market()) and number not in (offered := game.on_offer()):
            named = turn.named("card", card)
            raise Foul(f"{named} is neither face up nor in the buyer's reserve", rule)
        slot = offered.index(number)
        if game.fault(BUY, slot) == payment.rule:
            reason = f"the player cannot afford {turn.named('card', card)}"
            raise Foul(reason, payment.rule_for(game, turn, number))
        action = self._choose_card(game, turn, BUY, slot, card, "{} cannot be bought")
        if slot < game.market_size:
            self.stack_after_purchase(game, turn, game.deck_of[number])
        return payment.settle(game, turn, number, action)

    def _choose_card(
        self, game: Referee, turn: Claims, kind: int, slot: int, card: int, refusal: str
    ) -> int:
        if fault := game.fault(kind, slot):
            raise Foul(self.refusals.get(fault, refusal).format(turn.named("card", card)), fault)
        return game.choose(kind, slot)

    def stack_after_purchase(self, game: Referee, turn: Claims, deck: int) -> None:
        """Readies the card that will fill the gap of one that is bought from the market."""
        self.notation.refill.stack(game, turn, deck)

    def _reserve(self, game: Referee, turn: Claims) -> int:
        is_full = game.of_mover("reserved") >= game.variant.rule("reserve_limit")
        refusal = _NO_ROOM if is_full else self.cannot_reserve
        rule, blind = self.notation.rules["reserve"], turn.left.pop("blind", None)
        if blind is not None and blind is not True:
            raise Foul(f"blind must be true or false, not {shown(blind)}")
        if "card" not in turn.left and turn.given.get("level") is not None:
            deck = _unseen_deck(game, turn, rule)
            if not (pile := game.pile(deck)):
                raise Foul(f"reserves from {deck_text(deck + 1)}, which is empty", rule)
            game.draw_unseen(pile[: self.cards_drawn(game)])
            return game.choose(BLIND, deck, refusal)
        card = turn.needed("card", "a card is reserved", rule)
        number = game.number_of("cards", card, rule)
        deck = game.deck_of[number]
        if blind:
            if not (game.pile(deck) and number in game.unseen(deck)):
                raise Foul(f"{turn.named('card', card)} is reserved from a deck it has left", rule)
            action = game.choose(BLIND, deck, refusal)
            self.stack_drawn(game, turn, number)
            return action
        if number not in (market := game.market()):
            raise Foul(f"{turn.named('card', card)} is reserved, but is not face up", rule)
        action = self._choose_card(game, turn, RESERVE, market.index(number), card, refusal)
        self.notation.refill.stack(game, turn, deck)
        return action

    def cards_drawn(self, game: Referee) -> int:
        """Says how many cards the mover draws in a blind reserve, if the deck has them."""
        return 1

    def stack_drawn(self, game: Referee, turn: Claims, card: int) -> None:
        """Readies an unseen card that the turn reserves blind, for the engine to draw."""
        game.stack(card, game.deck_of[card])

    def refuse(self, game: Referee, turn: Claims, key: str) -> None:
        rule = self.notation.rules["reserve"] if key == "blind" else self.rule
        raise Foul(f"{turn.quoted(key)}, but none is due in this turn", rule)

    def read(self, clause: Clause, keys: Json, game: Referee) -> None:
        keys["action"] = clause.keyword
        if clause.keyword == "take":
            self.read_take(clause, keys, game)
        elif clause.keyword == "pass":
            require(clause.is_bare, f"nothing follows `pass`, not {shown(clause.text)}")
        else:
            keys |= _card_keys(clause, game)

    def typed(self, turn: Turn, variant: Variant) -> list[str]:
        if turn.action == "take":
            return [f"take {self.typed_take(turn)}"]
        if turn.card is not None:
            name = names_of(variant, "cards").written(turn.card)
            return [f"{turn.action} {'blind ' * turn.blind}{name}"]
        if turn.blind:
            return [f"reserve {deck_name(turn.deck(variant))}"]
        return [turn.action] if turn.action else []

    def describe(self, turn: Turn, position: Position) -> list[str]:
        if turn.action == "take":
            return [f"take {self.describe_take(turn, position)}"]
        named = "" if turn.card is None else card_texts(position.variant)[turn.card]
        if turn.blind:
            top = f"reserve the top card of {deck_text(turn.deck(position.variant))}"
            return [f"{top}, which is {named}" if named else top]
        if not named:
            return ["pass, with no legal move"] if turn.action else []
        if turn.action == "reserve":
            return [f"reserve {named}"]
        reserved = turn.card in [each.card for each in position.players[position.seat].reserved]
        return [f"{turn.action} {named}{' from the reserve' * reserved}, {self.price_text(turn)}"]

    def price_text(self, turn: Turn) -> str:
        return f"paying {paid}" if (paid := tokens_text(turn.paid)) else "for free"


def _unseen_deck(game: Referee, turn: Claims, rule: int) -> int:
    """Reads the deck of a blind reserve that names no card."""
    level = turn.given["level"]
    orient = (game.variant.is_expanded and turn.given.get("orient")) or False
    require(type(level) is int and level in LEVELS, f"there is no level {shown(level)}", rule)
    require(type(orient) is bool, f"orient must be true or false, not {shown(orient)}")
    deck = deck_at(level, orient) - 1
    require(deck < len(game.variant.market), _NO_ORIENT, rule)
    return deck


def _card_keys(clause: Clause, game: Referee) -> Json:
    """Reads which card a typed `buy` or `reserve` is about."""
    name, is_blind = _BLIND.subn("", clause.text)
    if clause.keyword == "buy":
        return {"card": named_card(Clause("buy", name), game, game.on_offer())}
    if deck := _DECK.fullmatch(name.strip()):
        orient, rule = "orient" in name.casefold(), game.notation.rules["reserve"]
        require(game.variant.is_expanded or not orient, _NO_ORIENT, rule)
        return {"level": int(deck[1]), "orient": orient, "blind": True}
    if not is_blind:
        return {"card": named_card(clause, game, game.market())}
    # Whether a named card is still in its deck would give away another's blind reserve.
    require(not game.is_live, "say only the level, as in `reserve level 2`")
    return {"card": unseen_card(Clause("reserve", name), game), "blind": True}


def unseen_card(clause: Clause, game: Referee) -> int:
    """Reads the name of a card that is drawn from a deck."""
    decks = range(len(game.variant.market))
    unseen = [game.ids["cards"][card] for deck in decks for card in game.unseen(deck)]
    return names_of(game.variant, "cards").read(clause.text, clause.keyword, unseen)
