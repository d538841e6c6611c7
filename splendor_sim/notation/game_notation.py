"""How one game is written down: whole turns, built from its steps, and what each game must add."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.compiled import compiled_variant
from splendor_sim.games.ruleset import Ruleset
from splendor_sim.games.views import Meaning, SeatView
from splendor_sim.notation import notation_of, steps
from splendor_sim.notation.lanes import Lane
from splendor_sim.notation.position import Fault, Holding, Position, cards_by_id, components_by_id
from splendor_sim.notation.referee import Actions, Claims, Foul, Referee
from splendor_sim.notation.steps import Clause, Log, StepNotation
from splendor_sim.notation.turns import Json, Turn, is_given
from splendor_sim.notation.wording import (
    Board,
    Cell,
    card_text,
    cell_name,
    deck_text,
    listed,
    prize_text,
    tokens_text,
)
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.catalogue import Row
from splendor_sim.variants.variant import Variant

_STEP_CLASSES: Mapping[str, type[StepNotation]] = {
    "keep": steps.Payment,
    "return": steps.Returns,
    "token": steps.TokenPick,
    "colour": steps.ColourPick,
    "card": steps.CardPick,
    "draw": steps.Refill,
}
_ACTION_WORDS = {
    "take": "take {}",
    "buy": "buy {}",
    "reserve": "reserve {}",
    "reserve_blind": "reserve the top card of {}",
}


class Notation(ABC):
    """One game's records, short notation, words and positions. `notation_of` finds it."""

    rules: Mapping[str, int]
    """The rule to cite for `players`, `market`, `seat`, `reserve`, `buy`, `revealed`, `points`,
    `winners` and each ending, and for `extra_turn` if there are any."""
    step_classes: Mapping[str, type[StepNotation]]
    """The game's own classes, by the name of a step or by what it picks. `action` must be one."""

    heading: str
    """The game's own key in a record's `setup`, which is also a line of a typed set-up."""
    examples: Mapping[str, str]
    """Some typed moves that are the game's own, each with what it means."""
    spellings: Mapping[str, str] = {}
    """Regular expressions for the common keywords that its own names could be mistaken for."""

    spare: str
    """What holds the tokens that are out of play: the `bank` or the `bag`."""
    spare_in_view: str
    """Its name among the arrays of a seat's view."""
    board_side: int = 0
    privileges: int = 0
    """How many privileges the game has."""
    table_keys: tuple[str, ...]
    player_keys: tuple[str, ...]
    """The keys of a position file that are the game's own, at its top and for each player."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset, classes = ruleset, {**_STEP_CLASSES, **self.step_classes}
        self.decisions = {
            step.name: classes.get(step.name, classes.get(step.picks, steps.TilePick))(step, self)
            for step in ruleset.steps
            if step.key.name
        }
        """The steps at which a player decides, by name and in the order of play."""
        action, payment = self.decisions["action"], self.decisions["keep"]
        refill = classes["draw"](ruleset.steps[ruleset.step("draw")], self)
        assert isinstance(action, steps.MainAction) and isinstance(payment, steps.Payment)
        assert isinstance(refill, steps.Refill)
        self.action, self.payment, self.refill = action, payment, refill
        self.steps = [*self.decisions.values(), self.refill]
        self.by_keyword = {step.keyword: step for step in self.steps if step.keyword}
        self.by_keyword |= dict.fromkeys(steps.ACTIONS, self.action)
        tiles = (step.kind for step in self.steps if isinstance(step, steps.TilePick))
        self.component_kinds = {"cards", ruleset.prizes, *tiles}
        self._opening = [step for step in self.steps if step.is_before_action]
        self._colour_keys = [step.key for step in self.steps if isinstance(step, steps.ColourPick)]

    def cited(self, foul: Foul) -> str:
        """Words a foul for the user, with the rule that it breaks."""
        return f"{foul} (rule {self.ruleset.cite(foul.rule)})" if foul.rule else str(foul)

    # Whole turns.

    def logged_turns(
        self, columns: Mapping[str, Numbers], reasons: Sequence[Mapping[int, str]] = ()
    ) -> list[Turn]:
        """Decodes rows of a turn log. `reasons` has each seat's texts for the column `rule`."""
        log = {name: values.tolist() for name, values in columns.items()}
        rules = {}
        if any(reasons):
            used = zip(log["seat"], log["rule"], strict=True)
            rules["rule"] = [reasons[seat][rule] if reasons[seat] else None for seat, rule in used]
        return self.turns_in(log, self.steps, rules)

    def turns_in(self, log: Log, of_steps: Sequence[StepNotation], known: Log) -> list[Turn]:
        """Decodes the columns of some steps as turns, of which some fields are `known`."""
        choices: list[Json] = [{} for _ in log["seat"]]
        fields = {"ruleset": [self.ruleset.folders[-1]] * len(choices), "seat": log["seat"]}
        for step in of_steps:
            fields |= step.logged(log)
        for key in fields.keys() - Turn._fields:
            for made, values in zip(choices, fields[key], strict=True):
                if values:
                    made[key] = values
        fields |= {"choices": choices, **known}
        filled = (fields.get(name, repeat(Turn._field_defaults.get(name))) for name in Turn._fields)
        return list(map(Turn._make, zip(*filled, strict=False)))

    def turns_under_way(self, log: dict[str, Numbers], batch: Batch, lanes: Numbers) -> list[Turn]:
        """As `logged_turns`, for the log's columns as they stand in some lanes of a batch."""
        return self.logged_turns(log)

    def play_turn(self, game: Referee, turn: Claims) -> Actions:
        """Turns a record's claims into actions, from the decision that is due to the turn's end."""
        while game.step:
            step = self.decisions[game.step]
            for earlier in self._opening:
                if earlier is step:
                    break
                if earlier.key in turn.left:
                    earlier.refuse(game, turn, earlier.key)
            yield from step.play(game, turn)
        if turn.left:
            self.refuse_keys(game, turn, turn.left)

    def refuse_keys(self, game: Referee, turn: Claims, keys: Collection[str]) -> None:
        """Raises a Foul if the turn still has any of these keys, since it is too late for them."""
        left = sorted(key for key in keys if is_given(turn.left.get(key)))
        for step in self.steps if left else ():
            for key in step.keys:
                if key in left:
                    step.refuse(game, turn, key)
        for key in left:
            raise Foul(f"{turn.quoted(key)}, but {self.ruleset.title} has no such thing")

    def typed_parts(self, keys: Json) -> list[Json]:
        """As `Turn.parts`, for the keys that have been read of a typed move."""
        parts = [keys, *keys.get("free", ())]
        return parts + self.typed_parts(keys["conquest"]) if "conquest" in keys else parts

    def read_clause(self, step: StepNotation, clause: Clause, keys: Json, game: Referee) -> None:
        """Adds a typed clause to the keys of the part of the turn that it is about."""
        step.read(clause, keys, game)

    def typed_move(
        self, turn: Turn, variant: Variant, chosen_at: Collection[str] | None = None
    ) -> str:
        """Writes a turn in the short notation.

        Of the choices after the action, it has those made at the steps named in `chosen_at`. By
        default it has them all, except for a payment without gold.
        """

        def clauses(step: StepNotation, part: Turn) -> list[str]:
            return step.typed(part, variant) if step.needs_typing(part, chosen_at) else []

        return "; ".join(self._in_order(turn, variant, clauses))

    def move_text(self, turn: Turn, position: Position) -> str:
        """Puts a turn from this position into words, as an instruction without a full stop."""
        clauses = self._in_order(
            turn, position.variant, lambda step, part: step.describe(part, position)
        )
        text = "; ".join(clauses).replace("; ,", ",")
        return text[:1].upper() + text[1:]

    def _in_order(
        self, turn: Turn, variant: Variant, clauses_of: Callable[[StepNotation, Turn], list[str]]
    ) -> list[str]:
        """Lists the clauses of every step. An ability's come after the card or tile that has it."""
        ordered, waiting = [], []
        for step in self.steps:
            if step.is_picked and turn.choices.keys().isdisjoint(step.keys):
                continue
            clauses = [] if step.has_parts else clauses_of(step, turn)
            for part in turn.choices[step.key] if step.has_parts else ():
                clauses += self._in_order(part, variant, clauses_of)
            if step.words.ability:
                card = cards_by_id(variant)[turn.card] if turn.card is not None else {}
                by_card = int(card.get("ability") == step.words.ability)
                ordered += clauses[:by_card]
                waiting += clauses[by_card:]
            else:
                ordered += clauses + waiting
                waiting = []
        return ordered

    def colour_given(self, turn: Turn) -> str | None:
        """Gives the colour that was chosen for the card bought in a turn, if one was."""
        return next(
            (turn.choices[key][0] for key in self._colour_keys if key in turn.choices), None
        )

    # The set-up, in records and in the short notation.

    @abstractmethod
    def logged_setup(self, row: Mapping[str, int], variant: Variant) -> Any:
        """Decodes the value of `setup[heading]` from a row of the set-up log."""

    @abstractmethod
    def lay_out(self, game: Referee, setup: Json) -> None:
        """Checks `setup[heading]`, and puts it on the table."""

    @abstractmethod
    def read_setup(self, text: str, variant: Variant) -> Any:
        """Reads the value of `setup[heading]` from its typed line."""

    @abstractmethod
    def typed_setup(self, value: Any, variant: Variant) -> str:
        """Writes the value of `setup[heading]` in the short notation."""

    # Words.

    def seen_board(self, view: Mapping[str, Numbers]) -> Board:
        """Reads the board from a seat's view of one game."""
        return ()

    def shortfalls(self, view: Mapping[str, Numbers]) -> list[str]:
        """Says of each card on offer in a seat's view how far the seat is from buying it."""
        means = view["bonuses"][0] + view["tokens"][0, : view["costs"].shape[1]]
        missing = (view["costs"] - means).clip(0).sum(axis=1) - view["tokens"][0, -1]
        return [f"{short} short" if short > 0 else "affordable" for short in missing]

    def board_for_action(self, turn: Turn, position: Position) -> Board:
        """Gives the board as it stands when the turn comes to its main action."""
        return position.board

    def cells_taken(self, turn: Turn) -> list[Cell]:
        """Lists every cell of the board that a turn takes a token from."""
        picks = (step.key for step in self.steps if step.step.picks == "cell")
        return [cell for key in picks for cell in turn.choices.get(key, ())]

    @abstractmethod
    def ending_text(self, ending: str, position: Position) -> str:
        """Says how a game ended in this position, such as `on points`."""

    # Positions.

    @abstractmethod
    def goals(self, variant: Variant) -> dict[str, int]:
        """Gives the fields of `Totals` that can end the game, each with its target."""

    def may_hold(self, prize: Row, counts: Mapping[str, int]) -> bool:
        """Says whether so many cards of each colour can have won this noble or royal."""
        return True

    def may_guess(self, card: Row) -> bool:
        """Says whether a player who is given by totals may be taken to own this card."""
        return True

    def most_cards_in_a_turn(self, variant: Variant) -> int:
        return 1

    @abstractmethod
    def read_table(self, lane: Lane, players: tuple[Holding, ...]) -> dict[str, Any]:
        """Reads from the engine a position's `prizes`, and the fields that are the game's own.

        It also gives its `players`, with whatever is the game's own added to them.
        """

    @abstractmethod
    def write_table(self, lane: Lane, position: Position) -> None:
        """Writes to the engine the parts of a position that are the game's own."""

    @abstractmethod
    def faults(self, position: Position) -> Iterator[Fault]:
        """Yields what the game's own rules make impossible in a position."""


def action_text(view: SeatView, game: int, action: int) -> str:
    """Says what one action would do in one of the games in view, whether it is legal or not."""
    engine = compiled_variant(view.variant)
    number = int(engine.first_actions.searchsorted(action, "right")) - 1
    step = engine.ruleset.steps[number]
    option = engine.options[number][action - engine.first_actions[number]]
    meaning = engine.ruleset.meaning(step.name, option)
    if meaning.kind == "pass":
        return step.words.declined
    template = step.words.option or _ACTION_WORDS[meaning.kind]
    if step.picks == "colour":
        return template.format(
            "double " * (len(meaning.tokens) > 1) + engine.ruleset.tokens[meaning.row]
        )
    return template.format(_subject(view, game, meaning))


def _subject(view: SeatView, game: int, meaning: Meaning) -> str:
    """Names the deck, card, tokens or tile that an option is about."""
    notation, scope, row = notation_of(view.variant), meaning.scope, meaning.row
    seen, tokens = notation.ruleset.seen, notation.ruleset.tokens
    if scope == "deck":
        return deck_text(row + 1)
    if meaning.cells:
        board, names = seen["board"](view)[game], (*tokens, "an empty cell")
        cells = {cell: cell_name(divmod(cell, notation.board_side)) for cell in meaning.cells}
        return listed([f"{names[board[cell]]} ({name})" for cell, name in cells.items()])
    if meaning.tokens or not scope:
        return tokens_text({name: meaning.tokens.count(n) for n, name in enumerate(tokens)})
    printed = components_by_id(view.variant, "cards" if scope == "owned" else f"{scope}s")
    piece = printed.get(int(seen[f"{scope}_ids"](view)[game, row]))
    if piece and (scope == "owned" or (scope == "card" and meaning.kind != "buy")):
        return card_text(piece)
    if scope != "card":
        return prize_text(piece, scope) if piece else f"a {scope} that has gone"
    gap = "from" if meaning.kind in _ACTION_WORDS else "the card in"
    if row < sum(view.variant.market):
        return card_text(piece) if piece else f"{gap} the empty market slot {row}"
    return f"{card_text(piece)} from the reserve" if piece else f"{gap} an empty reserve slot"
