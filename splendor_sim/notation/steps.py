"""Each kind of step in all its written forms: turn log, record, short notation and words.

A `Step` that picks a colour, a token, a card or a tile needs no code here, because `Pick` and its
subclasses work from its declaration. The main action, the payment, the returned tokens and the
market's refill have a class each.
"""

import operator
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple

from splendor_sim.errors import InputError
from splendor_sim.files.values import shown
from splendor_sim.games.columns import ACTION_NAMES
from splendor_sim.games.state import BLIND, BUY, LEVEL_COUNT, PASS, RESERVE, TAKE
from splendor_sim.games.steps import Step
from splendor_sim.notation.names import names_of, read_counts, spelt_out
from splendor_sim.notation.position import Position, cards_by_id, components_by_id
from splendor_sim.notation.referee import (
    Actions,
    Claims,
    Foul,
    Referee,
    Unsaid,
    index_among,
    require,
)
from splendor_sim.notation.turns import Json, Turn
from splendor_sim.notation.wording import card_texts, counts_text, listed, prize_text, tokens_text
from splendor_sim.variants.catalogue import COLOURS, LEVELS
from splendor_sim.variants.variant import Variant

if TYPE_CHECKING:
    from splendor_sim.notation.game_notation import Notation

Log = Mapping[str, list[Any]]
"""The columns of a turn log."""
ACTIONS = ("take", "buy", "reserve", "pass")
TAKE_AGAIN = "take again"
"""The keyword of a `take` that follows a purchase, and so is not the main action."""

_BLIND = re.compile(r"\b(?:blind(?:ly)?|face[ -]?down)\b", re.IGNORECASE)
_DECK = re.compile(
    r"(?:(?:an?|the|top|card|of|from|deck|level|lvl|tier|row|l)\W*)*(\d)(?:\W*(?:card|deck))*\W*",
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
    draws_tokens = False
    """Whether it puts new tokens on the table, which the rest of the turn depends on."""

    def __init__(self, step: Step, notation: "Notation") -> None:
        self.step, self.notation, self.words = step, notation, step.words
        self.name, self.key, self.rule = step.name, step.key.name, step.key.rule
        self.tokens, self.example = notation.ruleset.tokens, step.words.typed
        self.typed_word = self.example.partition(" ")[0]
        self.keyword = TAKE_AGAIN if self.typed_word == "take" else self.typed_word
        place = notation.ruleset.step
        self.is_before_action = place(step.name) < place("action")

    @abstractmethod
    def logged(self, log: Log) -> dict[str, list[Any]]:
        """Decodes its columns of a turn log into fields or choices of a `Turn`, a value a row."""

    @abstractmethod
    def play(self, game: Referee, turn: Claims) -> Actions:
        """Turns what a record claims into actions, for a game that waits at this step."""

    @abstractmethod
    def read(self, clause: Clause, keys: Json, game: Referee, is_live: bool) -> None:
        """Adds a typed clause to the record keys of a turn, none of which has been played yet.

        In a live game the engine makes the draws, so the clause does not give them.
        """

    @abstractmethod
    def typed(self, turn: Turn, variant: Variant) -> list[str]:
        """Writes its part of a turn as clauses of the short notation."""

    def told(self, turn: Turn, position: Position) -> list[str]:
        """Puts its part of a turn into words. `position` is the table before that turn."""
        return []

    def refuse(self, game: Referee, turn: Claims, key: str) -> None:
        """Raises the Foul for a key of this step that the turn has left unplayed."""
        raise Foul(f"{turn.quoted(key)}, but none is due in this turn", self.rule)

    def _default(self, game: Referee, turn: Claims, refusal: str) -> Actions:
        """Makes the step's default choice, for a turn that says nothing about it."""
        if self.is_before_action and not turn.left:
            raise Unsaid(turn.lacks("action", "an action is due"), game.ruleset.sequence_rule)
        assert self.step.default is not None
        return [game.choose(self.step.default.kind, self.step.default.number, lambda: refusal)]

    def _is_obvious(self, game: Referee, turn: Claims) -> bool:
        return turn.omits_the_obvious and self.key not in turn.left and len(game.legal()) == 1


def logged_counts(log: Log, prefix: str, names: Sequence[str]) -> list[dict[str, int]]:
    """Decodes columns such as `paid_white` to `paid_gold` into the tokens of each row."""
    rows = zip(*(log[f"{prefix}_{name}"] for name in names), strict=True)
    return [dict(compress(zip(names, row, strict=True), row)) if any(row) else {} for row in rows]


def _logged_ids(column: list[int]) -> list[int | None]:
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
        columns = [log[f"{stem}_{nth + 1}"] for nth in range(most)] if most > 1 else [log[stem]]
        picked = [
            tuple([self.value_of(each) for each in row if each >= 0]) if row[0] >= 0 else ()
            for row in zip(*columns, strict=True)
        ]
        return {self.key: picked}

    def play(self, game: Referee, turn: Claims) -> Actions:
        if self.key not in turn.left and self.step.default:
            return self._default(game, turn, self.words.due)
        if self._is_obvious(game, turn):
            return game.legal()
        value = self._take_next(turn)
        index = self.index_of(game, value)
        return [
            game.choose(TAKE, index, lambda: self.words.refusal.format(self.quoted(value, turn)))
        ]

    def _take_next(self, turn: Claims) -> Any:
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

    def read(self, clause: Clause, keys: Json, game: Referee, is_live: bool) -> None:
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

    def told(self, turn: Turn, position: Position) -> list[str]:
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

    @property
    def kind(self) -> str:
        return f"{self.step.picks}s"

    def index_of(self, game: Referee, value: Any) -> int:
        number = game.number_of(self.kind, value, self.rule)
        if not self.step.slots:
            return number - 1
        dealt: list[int] = game.get(self.step.slots)
        require(number in dealt, f"the {self.step.picks} is not in this game", self.rule)
        return dealt.index(number)

    def parse(self, clause: Clause, keys: Json, game: Referee) -> list[Any]:
        seen = game.games.batch.observe(game.games.lanes[[game.game]])
        waiting = game.ruleset.seen[f"{self.step.picks}_ids"](seen)[0].tolist()
        return [names_of(game.variant, self.kind).read(clause.text, clause.keyword, waiting)]

    def short_name(self, value: Any, variant: Variant) -> str:
        return names_of(variant, self.kind).written(value)

    def long_name(self, value: Any, turn: Turn, position: Position) -> str:
        return prize_text(components_by_id(position.variant, self.kind)[value], self.step.picks)

    def quoted(self, value: Any, turn: Claims) -> str:
        return turn.named(self.step.picks, value)


class CardPick(TilePick):
    """Picks one of the cards on offer to the mover, which a record gives by id."""

    def index_of(self, game: Referee, value: Any) -> int:
        number, offered = game.number_of("cards", value, self.rule), _on_offer(game)
        require(number in offered, "the card is not on offer", self.rule)
        return offered.index(number)

    def parse(self, clause: Clause, keys: Json, game: Referee) -> list[Any]:
        return [_named_card(clause, game, _on_offer(game))]

    def long_name(self, value: Any, turn: Turn, position: Position) -> str:
        return card_texts(position.variant)[value]


def _on_offer(game: Referee) -> list[int]:
    """Lists the cards of the market and then the mover's reserve, as options index them."""
    offered: list[int] = game.market() + game.of_mover("reserve.number")
    return offered


def _named_card(clause: Clause, game: Referee, offered: Sequence[int]) -> int:
    ids = [game.ids["cards"][card] for card in offered if card not in game.stand_ins]
    return names_of(game.variant, "cards").read_offered(clause.text, clause.keyword, ids)


class Counted(StepNotation):
    """A step whose key counts tokens, and is a field of `Turn`."""

    def logged(self, log: Log) -> dict[str, list[Any]]:
        return {self.key: logged_counts(log, self.key, self.tokens)}

    def read(self, clause: Clause, keys: Json, game: Referee, is_live: bool) -> None:
        counts = keys.setdefault(self.key, {})
        for kind, count in clause.counts(self.tokens).items():
            counts[kind] = counts.get(kind, 0) + count

    def typed(self, turn: Turn, variant: Variant) -> list[str]:
        text = counts_text(getattr(turn, self.key))
        return [f"{self.keyword} {text}"] if text else []


class Payment(Counted):
    """The engine pays as little gold as it can, and this step then swaps gold for gems."""

    def play(self, game: Referee, turn: Claims) -> Actions:
        return self._default(game, turn, "must pay")

    def match(self, game: Referee, turn: Claims, held: list[int]) -> Actions:
        """Makes the payment the one claimed. `held` is what the buyer had before the purchase."""
        claimed, least_gold = turn.counts(self.key, self.rule), self._spent(game, held)
        return [] if claimed == least_gold else self._swap(game, turn, held, claimed)

    def _swap(self, game: Referee, turn: Claims, held: list[int], claimed: list[int]) -> Actions:
        least_gold = self._spent(game, held)
        refusal = (
            f"pays {turn.in_words(claimed)}, where {turn.in_words(least_gold)} is due, "
            "or the player's gold in place of some of it"
        )
        for kind, due in enumerate(least_gold[:-1]):
            for _ in range(due - claimed[kind]):
                require(game.step == self.name, refusal, self.rule)
                yield game.choose(TAKE, kind, lambda: refusal)
        require(self._spent(game, held) == claimed, refusal, self.rule)

    @staticmethod
    def _spent(game: Referee, held: list[int]) -> list[int]:
        return list(map(operator.sub, held, game.of_mover("tokens")))


class Returns(Counted):
    """The tokens that go back because the player is over the limit."""

    def play(self, game: Referee, turn: Claims) -> Actions:
        if self._is_obvious(game, turn):
            yield from game.legal()
            return
        returned, limit = turn.counts(self.key, self.rule), game.variant.rule("token_limit")
        returns = f"returns {turn.in_words(returned)}"
        for kind, count in enumerate(returned):
            for _ in range(count):
                if game.step != self.name:
                    raise Foul(f"{returns}, which leaves fewer than {limit} tokens", self.rule)
                yield game.choose(TAKE, kind, lambda: f"{returns}, which the player does not hold")
        if game.step == self.name:
            raise Unsaid(f"{returns}, and keeps more than {limit} tokens", self.rule)

    def refuse(self, game: Referee, turn: Claims, key: str) -> None:
        returned, limit = turn.counts(key, self.rule), game.variant.rule("token_limit")
        reason = f"returns {turn.in_words(returned)}, which leaves fewer than {limit} tokens"
        raise Foul(reason, self.rule)

    def told(self, turn: Turn, position: Position) -> list[str]:
        returned = tokens_text(turn.returned)
        return [self.words.option.format(returned)] if returned else []


class Refill(StepNotation):
    """The card that fills a gap in the market. It is a draw, so no game waits at this step."""

    def __init__(self, step: Step, notation: "Notation") -> None:
        super().__init__(step, notation)
        self.key, self.rule = "revealed", notation.rules["revealed"]
        self.keyword, self.example = "new", "new red 2: 5 black"

    def logged(self, log: Log) -> dict[str, list[Any]]:
        return {self.key: _logged_ids(log[self.key])}

    def play(self, game: Referee, turn: Claims) -> Actions:
        return []

    def stack(self, game: Referee, turn: Claims, level: int) -> None:
        """Puts the card that the turn reveals on top of its deck, for the engine to draw."""
        reason = "the market must be refilled"
        if not len(game.deck(level)):
            return
        if turn.omits_the_draw and self.key not in turn.left:
            game.unnamed_draw = Unsaid(turn.lacks(self.key, reason), self.rule)
            return
        card = turn.needed(self.key, reason, self.rule)
        if not game.stack(game.number_of("cards", card, self.rule), level):
            named = turn.named("card", card)
            raise Foul(f"{named} is revealed, but is not in deck {level + 1}", self.rule)

    def read(self, clause: Clause, keys: Json, game: Referee, is_live: bool) -> None:
        require(not is_live, "the new card is turned up for you", game.ruleset.sequence_rule)
        require(self.key not in keys, "a move turns up only one `new` card")
        level = cards_by_id(game.variant).get(keys.get("card", -1), {"level": 1})["level"]
        unseen = [game.ids["cards"][card] for card in game.unseen(level - 1)]
        keys[self.key] = names_of(game.variant, "cards").read(clause.text, clause.keyword, unseen)

    def typed(self, turn: Turn, variant: Variant) -> list[str]:
        if turn.revealed is None:
            return []
        return [f"{self.keyword} {names_of(variant, 'cards').written(turn.revealed)}"]


class MainAction(StepNotation):
    """Buying, reserving and passing. Each game's subclass adds its way of taking tokens."""

    cannot_buy = "{} cannot be bought"
    cannot_reserve = "cannot reserve"
    """The refusals for any reason that is the game's own."""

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
    def told_take(self, turn: Turn, position: Position) -> str: ...

    def logged(self, log: Log) -> dict[str, list[Any]]:
        actions = [ACTION_NAMES[action] for action in log["action"]]
        return {"action": actions, "card": _logged_ids(log["card"]), "blind": log["blind"]}

    def play(self, game: Referee, turn: Claims) -> Actions:
        action = turn.needed("action", self.words.due, self.rule)
        if action == "take":
            return [self.play_take(game, turn)]
        if action == "buy":
            return self._buy(game, turn)
        if action == "reserve":
            return [self._reserve(game, turn)]
        index_among(ACTION_NAMES, action, self.rule)
        _make_stand_ins_too_dear(game)
        return [game.choose(PASS, 0, lambda: "passes although an action is legal")]

    def _buy(self, game: Referee, turn: Claims) -> Actions:
        def refusal() -> str:
            is_too_dear = game.fault(BUY, slot) == payment.rule
            template = "the player cannot afford {}" if is_too_dear else self.cannot_buy
            return template.format(turn.named("card", card))

        rule, payment = self.notation.rules["buy"], self.notation.payment
        card = turn.needed("card", "a card is bought", rule)
        number = game.number_of("cards", card, rule)
        if number not in (offered := game.market()) and number not in (offered := _on_offer(game)):
            named = turn.named("card", card)
            raise Foul(f"{named} is neither face up nor in the buyer's reserve", rule)
        slot, held = offered.index(number), game.of_mover("tokens")
        if slot < game.market_size and not game.fault(BUY, slot):
            self.notation.refill.stack(game, turn, game.levels[number])
        yield game.choose(BUY, slot, refusal)
        if payment.key in turn.left or not turn.omits_the_obvious:
            yield from payment.match(game, turn, held)

    def _reserve(self, game: Referee, turn: Claims) -> int:
        def refusal() -> str:
            if game.of_mover("reserved") >= game.variant.rule("reserve_limit"):
                return "reserves a card with no room left in the reserve"
            return self.cannot_reserve

        rule, blind = self.notation.rules["reserve"], turn.left.pop("blind", None)
        if blind is not None and blind is not True:
            raise Foul(f"blind must be true or false, not {shown(blind)}")
        if "card" not in turn.left and (level := turn.given.get("level")) is not None:
            is_level = type(level) is int and level in LEVELS
            require(is_level, f"there is no level {shown(level)}", rule)
            deck = game.deck(level - 1)
            require(len(deck), f"reserves from deck {level}, which is empty", rule)
            game.stand_ins[deck[-1]] = game.turns_begun - 1
            return game.choose(BLIND, level - 1, refusal)
        card = turn.needed("card", "a card is reserved", rule)
        number = game.number_of("cards", card, rule)
        if blind:
            if not game.stack(number, game.levels[number]):
                raise Foul(f"{turn.named('card', card)} is reserved from a deck it has left", rule)
            return game.choose(BLIND, game.levels[number], refusal)
        if number not in (market := game.market()):
            raise Foul(f"{turn.named('card', card)} is reserved, but is not face up", rule)
        if not game.fault(RESERVE, market.index(number)):
            self.notation.refill.stack(game, turn, game.levels[number])
        return game.choose(RESERVE, market.index(number), refusal)

    def refuse(self, game: Referee, turn: Claims, key: str) -> None:
        rule = self.notation.rules["reserve"] if key == "blind" else self.rule
        raise Foul(f"{turn.quoted(key)}, but none is due in this turn", rule)

    def read(self, clause: Clause, keys: Json, game: Referee, is_live: bool) -> None:
        keys["action"] = clause.keyword
        if clause.keyword == "take":
            self.read_take(clause, keys, game)
        elif clause.keyword == "pass":
            require(clause.is_bare, f"nothing follows `pass`, not {shown(clause.text)}")
        else:
            keys |= _card_keys(clause, game, is_live)

    def typed(self, turn: Turn, variant: Variant) -> list[str]:
        if turn.action == "take":
            return [f"take {self.typed_take(turn)}"]
        if turn.card is not None:
            name = names_of(variant, "cards").written(turn.card)
            return [f"{turn.action} {'blind ' * turn.blind}{name}"]
        if turn.blind:
            return [f"reserve level {turn.level}"]
        return [turn.action] if turn.action else []

    def told(self, turn: Turn, position: Position) -> list[str]:
        if turn.action == "take":
            return [f"take {self.told_take(turn, position)}"]
        if turn.card is None:
            told = f"reserve the top card of deck {turn.level}"
            return [told] if turn.blind else ["pass, with no legal move"] if turn.action else []
        named = card_texts(position.variant)[turn.card]
        if turn.blind:
            level = cards_by_id(position.variant)[turn.card]["level"]
            return [f"reserve the top card of deck {level}, which is {named}"]
        if turn.action == "reserve":
            return [f"reserve {named}"]
        reserved = turn.card in [each.card for each in position.players[position.seat].reserved]
        price = f"paying {paid}" if (paid := tokens_text(turn.paid)) else "for free"
        return [f"buy {named}{' from the reserve' * reserved}, {price}"]


def learn_blind_card(game: Referee, turn: Claims) -> None:
    """Takes a card that is bought without having been seen for the buyer's unknown reserve."""
    if turn.left.get("action") != "buy" or "card" not in turn.left:
        return
    card = game.number_of("cards", turn.left["card"], game.notation.rules["buy"])
    reserve, level = game.of_mover("reserve.number"), game.levels[card]
    own = [each for each in game.stand_ins if each in reserve and game.levels[each] == level]
    if own and card in game.unseen(level):
        game.exchange(own[0], card)
        game.learned[game.stand_ins.pop(card)] = game.ids["cards"][card]


def _make_stand_ins_too_dear(game: Referee) -> None:
    """Swaps the mover's stand-ins for cards that they cannot buy, so that a pass can be legal."""
    for slot, card in enumerate(game.of_mover("reserve.number"), game.market_size):
        for other in game.unseen(game.levels[card]) if card in game.stand_ins else ():
            if not game.fault(BUY, slot) and other not in game.stand_ins:
                game.exchange(card, other)
                card = other


def _card_keys(clause: Clause, game: Referee, is_live: bool) -> Json:
    """Reads which card a typed `buy` or `reserve` is about."""
    name, is_blind = _BLIND.subn("", clause.text)
    if clause.keyword == "buy":
        return {"card": _named_card(Clause("buy", name), game, _on_offer(game))}
    if deck := _DECK.fullmatch(name.strip()):
        return {"level": int(deck[1]), "blind": True}
    if not is_blind:
        return {"card": _named_card(clause, game, game.market())}
    # Whether a named card is still in its deck would give away another's blind reserve.
    require(not is_live, "say only the level, as in `reserve level 2`")
    unseen = [
        game.ids["cards"][card] for level in range(LEVEL_COUNT) for card in game.unseen(level)
    ]
    return {"card": names_of(game.variant, "cards").read(name, "reserve", unseen), "blind": True}
