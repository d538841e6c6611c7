"""A turn of Splendor with modules as a list of steps (E5, E6), and the kernel for each hook.

A step that a variant has no use for has no options, and so takes no action numbers.
"""
# ruff: noqa: F401

from typing import TYPE_CHECKING

from splendor_sim.games import rules, steps
from splendor_sim.games.splendor import rules as base
from splendor_sim.games.splendor.expansions import drawing, gaining, paying, posts, strongholds
from splendor_sim.games.splendor.expansions.cities import (
    end_turn,
    final_standing,
    reaches_target,
    set_up,
)
from splendor_sim.games.splendor.expansions.drawing import (
    back_rows,
    deck_of,
    is_unknown,
    shuffled_cards,
    take_picked,
)
from splendor_sim.games.splendor.expansions.gaining import cards_of
from splendor_sim.games.splendor.expansions.paying import gold_cover, gold_towards, may_own, missing
from splendor_sim.games.splendor.expansions.posts import earned_a_tile
from splendor_sim.games.splendor.expansions.rewards import reward, weigh_rewards
from splendor_sim.games.splendor.expansions.state import COPY, Block, H, O, T
from splendor_sim.games.splendor.expansions.strongholds import is_open_to
from splendor_sim.games.splendor.state import TOKENS
from splendor_sim.games.splendor.turn import NOBLE, actions
from splendor_sim.games.state import BUY, COLOUR_COUNT, PAIR, RESERVE, TAKE
from splendor_sim.games.steps import DECLINE, Option, OptionsOf, RecordKey, Step, Words, one_of
from splendor_sim.simd.kernels import kernel, switch
from splendor_sim.simd.values import Lanes, Mask, where

if TYPE_CHECKING:
    from splendor_sim.variants.variant import Variant

_COLOUR = "(?:white|blue|green|red|black)"


@kernel
def action_fault(block: Block, kind: int, index: int) -> Lanes:
    fault = base.action_fault(block, kind, index)
    if kind == BUY:
        card = block.cards[index]
        unready = where(card.colour == COPY, O + 6, O + 9)
        fault = where(may_own(block.players[block.seat], card), fault, unready)
    if kind == BUY or kind == RESERVE:  # noqa: SIM109 (kernels have no `in`)
        fault = where(is_open_to(block, block.seat, index), fault, H + 2)
    return fault


@kernel
def act(block: Block, games: Mask) -> None:
    """Takes tokens, or begins a purchase. Cards move in the steps after this one."""
    rules.record_action(block, games)
    base.take_tokens(block, games)
    paying.begin_purchase(block, games & (block.progress.kind == BUY), block.progress.index)
    block.turn.card |= block.scratch.bought.number


def _with_module(module: str, options: OptionsOf) -> OptionsOf:
    return lambda variant: options(variant) if module in variant.modules else ()


def _any_card(variant: "Variant", column: str, *values: str) -> bool:
    return any(card[column] in values for card in variant.components("cards"))


def _market_slots(or_none: bool = False) -> OptionsOf:
    return lambda variant: one_of(sum(variant.market), or_none)(variant)


def _hand_slots(variant: "Variant") -> list[Option]:
    return [Option(TAKE, sum(variant.market) + slot, 1) for slot in range(variant.reserve_slots)]


def _discards(variant: "Variant") -> list[Option]:
    """Each card that could ever be given up, by its place in the set."""
    cards = variant.components("cards")
    asked = {card["discard_two"] for card in cards} - {"none"}
    found = [
        Option(TAKE, place, 1)
        for place, card in enumerate(cards)
        if card["ability"] == "two_gold" or (asked and card["bonus"] in (*asked, "copy"))
    ]
    return [*found, DECLINE] if found else []


def _copies(variant: "Variant") -> list[Option]:
    kinds = (TAKE, PAIR) if variant.rule("copy_of_double") == "two" else (TAKE,)
    options = [Option(kind, colour, 1) for kind in kinds for colour in range(COLOUR_COUNT)]
    return options if _any_card(variant, "bonus", "copy") else []


def _free_cards(variant: "Variant") -> list[Option]:
    is_granted = _any_card(variant, "ability", "free_level_1", "free_level_2")
    return [*_market_slots()(variant)] if is_granted else []


STEPS = (
    steps.START._replace(apply=gaining.start_turn),
    steps.action_step(act, action_fault, actions, rule=6),
    Step("draw", drawing.is_reserving, drawing.reserve),
    Step(
        "bury",
        drawing.bury_is_due,
        drawing.bury,
        drawing.bury_fault,
        _with_module("trading_posts", _hand_slots),
        picks="card",
        key=RecordKey("buried", T + 7),
        words=Words(
            option="put {} under its deck",
            typed="bury #12",
            spellings="bury|buries|buried|burying",
            prompt="Which card goes under the deck",
            due="one of the two cards drawn must go under the deck",
            refusal="{} is not one of the two cards drawn",
        ),
    ),
    steps.keep_step(base.payment_fault, COLOUR_COUNT, rule=13)._replace(
        is_due=paying.could_keep, apply=paying.keep_gem
    ),
    Step(
        "overpay",
        paying.could_overpay,
        paying.overpay,
        paying.overpay_fault,
        _with_module("trading_posts", one_of(COLOUR_COUNT, or_none=True)),
        default=DECLINE,
        picks="token",
        key=RecordKey("paid", T + 6, form="counts"),
        words=Words(
            option="pay {} more than is needed",
            prompt="Pay a gem that a doubled gold would cover",
            declined="pay no more",
        ),
    ),
    Step(
        "discard",
        paying.could_discard,
        paying.discard,
        paying.discard_fault,
        _discards,
        default=DECLINE,
        picks="owned",
        key=RecordKey("discarded", O + 9, form="list"),
        words=Words(
            option="give up {}",
            typed="give up #12",
            spellings=r"(?:gives?|gave|giving)(?:\s+up)?(?!\s+back)|discard(?:s|ed)?(?=[^;]*[:#])",
            prompt="Which card to give up",
            declined="give up no more cards",
            due="a card must be given up",
            refusal="{} cannot be given up",
        ),
    ),
    Step("gain", gaining.card_is_coming, gaining.gain_card),
    Step(
        "copy",
        gaining.copy_is_due,
        gaining.give_colour,
        gaining.copy_fault,
        _copies,
        picks="colour",
        key=RecordKey("copy", O + 6),
        words=Words(
            option="copy {}",
            typed="as red",
            spellings=rf"as|copies|copied|copying|copy(?=\s+(?:double\s+)?{_COLOUR}\s*(?:;|$))",
            prompt="Which colour to copy",
            due="a copy card must be given a colour",
            refusal="the player owns no such {} card",
        ),
    ),
    Step(
        "free",
        gaining.free_card_is_due,
        gaining.take_free_card,
        gaining.free_card_fault,
        _free_cards,
        picks="card",
        key=RecordKey("free", O + 8, form="list"),
        words=Words(
            option="take {} free",
            typed="free #12",
            # Not the price of a card, nor its ability.
            spellings=r"(?<!:)(?<!:\s)(?<!for\s)free(?!\s+level\s+\d\s*(?:[:,;]|$))",
            prompt="Which card to take free",
            due="a free card must be taken",
            refusal="{} cannot be taken free",
        ),
    ),
    Step(
        "gem",
        posts.gem_is_due,
        posts.take_gem,
        posts.gem_fault,
        _with_module("trading_posts", one_of(COLOUR_COUNT)),
        picks="token",
        key=RecordKey("gem", T + 4),
        words=Words(
            option="take {} by a post",
            typed="gem red",
            spellings=rf"(?<!third\s)gem(?=[\s:]+(?:1\s+)?(?:{_COLOUR}|[wbgrk])\b)",
            prompt="Which gem to take",
            due="a trading post brings a gem",
            refusal="no {} gem can be taken",
        ),
    ),
    Step(
        "lift",
        strongholds.lift_is_due,
        strongholds.lift,
        strongholds.lift_fault,
        _with_module("strongholds", _market_slots(or_none=True)),
        default=DECLINE,
        picks="card",
        key=RecordKey("stronghold", H + 3),
        words=Words(
            option="take a stronghold off {}",
            typed="shift #12 to #47",
            spellings="(?:lift|shift)(?:s|ed)?|(?:re)?move[sd]?",
            prompt="Move a stronghold (place #12, shift #12 to #47, or remove #47)",
            declined="use a stronghold from the supply",
            due="a stronghold must be placed, shifted or removed",
            refusal="no stronghold can be taken off {}",
        ),
    ),
    Step(
        "place",
        strongholds.place_is_due,
        strongholds.place,
        strongholds.place_fault,
        _with_module("strongholds", _market_slots()),
        picks="card",
        key=RecordKey("stronghold", H + 3),
        words=Words(
            option="put a stronghold on {}",
            typed="place #12",
            spellings="place[sd]?|to",
            prompt="Where to put a stronghold",
            due="a stronghold must be placed",
            refusal="no stronghold can be put on {}",
        ),
    ),
    Step(
        "conquest",
        strongholds.could_conquer,
        strongholds.conquer,
        options=_with_module("strongholds", one_of(1, or_none=True)),
        default=DECLINE,
        key=RecordKey("conquest", H + 6),
        words=Words(
            option="conquer the card under three strongholds",
            typed="conquer",
            spellings="conquers?|conquered|conquest",
            prompt="Conquer the card (yes or no)",
            declined="do not conquer",
        ),
    ),
    Step("refill", gaining.refill_is_due, gaining.refill),
    steps.return_step(base.return_fault, TOKENS, rule=15),
    NOBLE,
    Step(
        "post",
        posts.post_is_due,
        posts.gain_post,
        posts.post_fault,
        lambda variant: one_of(len(variant.components("posts")))(variant),
        picks="post",
        key=RecordKey("post", T + 2, "turn.post"),
        words=Words(
            option="gain {}",
            typed="post third gem",
            spellings=r"(?<!per\s)(?:(?:gains?|gets?)\s+(?:the\s+|a\s+)?)?(?:trading\s+)?posts?",
            prompt="Which trading post",
            due="a trading post has been earned",
            refusal="{} is held already, or has not been earned",
        ),
    ),
)

is_due = switch(step.is_due for step in STEPS)
fault = switch(step.fault for step in STEPS)
apply = switch(step.apply for step in STEPS)
