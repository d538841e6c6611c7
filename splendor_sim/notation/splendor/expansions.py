"""What Splendor's modules and card powers add to its records, typed games and positions."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from types import MappingProxyType

import numpy as np

from splendor_sim.engine.batch import Batch
from splendor_sim.engine.stepping import lay
from splendor_sim.games.columns import ids_of, lookup
from splendor_sim.games.ruleset import Ruleset
from splendor_sim.games.splendor.expansions.state import (
    CITIES,
    COPY,
    DISCARDED,
    DOUBLE_GOLD,
    STRONGHOLDS,
    C,
    O,
)
from splendor_sim.games.splendor.state import GOLD, NO_COLOUR
from splendor_sim.notation.lanes import TRUE, FirstLane, Lane
from splendor_sim.notation.position import (
    Buried,
    Fault,
    Holding,
    Owned,
    Position,
    cards_by_id,
    components_by_id,
)
from splendor_sim.notation.referee import Actions, Claims, Referee, require
from splendor_sim.notation.splendor import SplendorNotation
from splendor_sim.notation.splendor import expansion_steps as own
from splendor_sim.notation.steps import TAKE_AGAIN, Clause, StepNotation, learn_blind_card
from splendor_sim.notation.turns import Json, Turn
from splendor_sim.notation.wording import counted, prize_text
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.catalogue import COLOURS, Row
from splendor_sim.variants.limits import CITY_SCORE_LIMIT
from splendor_sim.variants.splendor.expansions import POWERS, has_power, most_gained
from splendor_sim.variants.variant import Variant

_THREE_TILES = f"the cities must be faces of {CITIES} different tiles"


class ExpandedNotation(SplendorNotation):
    rules: Mapping[str, int] = MappingProxyType({**SplendorNotation.rules, "orient": O + 2})
    step_classes = MappingProxyType(
        {"action": own.Action, "draw": own.Refill, "bury": own.Bury, "keep": own.Payment}
        | {"overpay": own.Overpay, "discard": own.Discards, "copy": own.Copy, "free": own.Free}
        | {"gem": own.Gem, "lift": own.Lift, "place": own.Place, "conquest": own.Conquest}
    )
    examples = MappingProxyType(
        {
            **SplendorNotation.examples,
            "reserve orient 2": "From an Orient deck",
            "buy #12; give up gold": "Pays with a gold card, or with the cards that you name",
            "buy #105; as red; free #3": "The colour of a copy card, and a free card",
            "buy #12; place #47": "A stronghold. Or shift #47 to #3, or remove #3",
        }
    )
    spellings = MappingProxyType(
        {
            "buy": r"buys?|bought|(?<!after\s)purchases?",
            "gold": r"(?:takes?|took|with)\s+(?:(?:an?|1|the)\s+)?gold",
        }
    )

    def __init__(self, ruleset: Ruleset) -> None:
        if "city" in ruleset.endings:
            self.heading, self.rules = "cities", {**self.rules, "city": C + 4, "winners": C + 5}
        super().__init__(ruleset)
        self.by_keyword[TAKE_AGAIN] = self.decisions["gem"]
        self.component_kinds.add("cities")
        self._before_refill = [step.name for step in ruleset.steps[: ruleset.step("refill")]]

    # Whole turns.

    def play_turn(self, game: Referee, turn: Claims) -> Actions:
        if game.stand_ins:
            learn_blind_card(game, turn)
        while game.step in self._before_refill:
            yield from self.decisions[game.step].play(game, turn)
        self.refuse_keys(game, turn, (*own.PURCHASE_KEYS, "buried", "conquest"))
        if turn.late_foul:
            raise turn.late_foul
        yield from super().play_turn(game, turn)

    def read_clause(
        self, step: StepNotation, clause: Clause, keys: Json, game: Referee, is_live: bool
    ) -> None:
        if step.key == "copy":
            keys = self.typed_parts(keys)[-1]
        elif step.key in own.PURCHASE_KEYS and step is not self.refill:
            keys = keys.get("conquest", keys)
        step.read(clause, keys, game, is_live)

    def turns_under_way(self, log: dict[str, Numbers], batch: Batch, lanes: Numbers) -> list[Turn]:
        """During a conquest, the engine's two purchases have changed places."""
        log["is_shifting"] = batch.read("progress.step", lanes) == self.ruleset.step("place")
        if (conquering := batch.read("turn.conquering", lanes) != 0).any():
            for name in [name for name in log if f"conquest_{name}" in log and name != "revealed"]:
                pair = log[name], log[f"conquest_{name}"]
                log[name], log[f"conquest_{name}"] = np.where(conquering, pair[::-1], pair)
            slots = batch.read("turn.gaining", lanes) - 1
            unpaid = batch.read("cards.number", lanes)[np.arange(len(lanes)), slots]
            gained = batch.read("purchase.gained.0.card", lanes)
            ids = lookup(ids_of(batch.engine.variant, "cards"))(np.where(gained, gained, unpaid))
            log["conquest"] = np.where(conquering, ids, log["conquest"])
            log["is_shifting"] &= ~conquering
        return self.logged_turns(log)

    # The set-up.

    def logged_setup(self, row: Mapping[str, int], variant: Variant) -> list[int]:
        if self.heading == "cities":
            return [row[f"city_{slot}"] for slot in range(CITIES)]
        return super().logged_setup(row, variant)

    def lay_out(self, game: Referee, setup: Json) -> None:
        for module, rule in (("cities", C + 2), ("orient", O + 2)):
            is_in_play = module in game.variant.modules or not setup.get(module)
            require(is_in_play, f"the set-up has {module!r}, but the rules lack that module", rule)
        if self.heading == "cities":
            cities, rule = setup.get("cities"), C + 2
            require(not setup.get("nobles"), "Cities is played without nobles", rule)
            require(isinstance(cities, list), f"{CITIES} cities must be listed", rule)
            numbers = [game.number_of("cities", city, rule) for city in setup["cities"]]
            require(_are_dealt(game.variant, setup["cities"]), _THREE_TILES, rule)
            for slot, number in enumerate(numbers):
                game.lay(f"cities.{slot}", f"printed_cities.{number - 1}")
        super().lay_out(game, setup)

    # Words.

    def shortfalls(self, view: Mapping[str, Numbers]) -> list[str]:
        counts, gold = view["counts"][0], view["tokens"][0, GOLD] + 2 * view["gold_cards"][0]
        lacking = (view["costs"] - view["bonuses"][0] - view["tokens"][0, :GOLD]).clip(0)
        doubled = np.minimum((lacking // 2).sum(axis=1), gold) * view["powers"][0, DOUBLE_GOLD]
        texts = []
        for short, colour, discards in zip(
            lacking.sum(axis=1) - gold - doubled,
            view["card_colours"],
            view["card_discards"],
            strict=True,
        ):
            if discards >= 0 and counts[discards] < 2:
                texts.append(f"{counted(2 - counts[discards], 'card')} short")
            elif short <= 0 and colour == COPY and not counts.any():
                texts.append("nothing to copy")
            else:
                texts.append(f"{short} short" if short > 0 else "affordable")
        for slot in np.flatnonzero(view["strongholds"][1:].any(axis=0)):
            texts[slot] = "closed"
        return texts

    # Positions.

    def goals(self, variant: Variant) -> dict[str, int]:
        return {} if self.heading == "cities" else super().goals(variant)

    def at_target(self, position: Position) -> list[int]:
        if self.heading != "cities":
            return super().at_target(position)
        return [seat for seat in range(len(position.players)) if cities_met(position, seat)]

    def may_guess(self, card: Row) -> bool:
        """Totals say nothing of double, copy and gold cards, which change how the game goes on."""
        return not has_power({**card, "ability": "none", "discard_two": "none"})

    def most_cards_in_a_turn(self, variant: Variant) -> int:
        return most_gained(variant, purchases=1 + ("strongholds" in variant.modules))

    def with_modules(self, position: Position, lane: Lane, unnamed: Collection[int]) -> Position:
        ids, owners = lane.ids["cards"], lane.get("owned.owner")
        market = zip(lane.market(), lane.get("holders"), lane.get("strongholds"), strict=False)
        return replace(
            position,
            players=tuple(_holding(lane, *each) for each in enumerate(position.players)),
            cities=tuple(
                lane.ids["cities"][n] for n in lane.get("cities.number") if self.heading == "cities"
            ),
            strongholds={ids[card]: (seat, pieces) for card, seat, pieces in market if pieces},
            discarded=tuple(
                card for card, owner in zip(ids[1:], owners, strict=False) if owner == DISCARDED
            ),
            buried=tuple(
                Buried(deck + 1, seat, None if card in unnamed else ids[card])
                for card, deck, seat in lane.buried().tolist()
            ),
        )

    def write_table(self, lane: FirstLane, position: Position) -> None:
        super().write_table(lane, position)
        variant, secrets = position.variant, lane.blocks["secrets"][0, 0]
        cards, printed = ids_of(variant, "cards"), lane.blocks["house"][0]["printed_cities"]
        for slot, city in enumerate(position.cities):
            place = lane.blocks["cities"][0, slot : slot + 1]
            lay(place, printed[ids_of(variant, "cities").index(city) - 1])
        for deck, row in enumerate(position.market):
            for slot, card in enumerate(row, sum(variant.market[:deck])):
                holder, pieces = position.strongholds.get(card, (0, 0))
                lane[f"holders.{slot}"], lane[f"strongholds.{slot}"] = holder, pieces
            lane[f"under_deck.{deck}"] = sum(each.deck == deck + 1 for each in position.buried)
        for card in position.discarded:
            lane[f"owned.{cards.index(card) - 1}.owner"] = DISCARDED
        secrets["burials"] = len(position.buried)
        for nth, each in enumerate(position.buried):
            number = 0 if each.card is None else cards.index(each.card)
            secrets["buried"][nth] = number, each.deck - 1, each.seat
        for seat in range(len(position.players)):
            _write_player(lane, position, seat)

    def faults(self, position: Position) -> Iterator[Fault]:
        variant = position.variant
        if self.heading == "cities" and not _are_dealt(variant, position.cities):
            yield Fault(("cities",), f"{_THREE_TILES} (C2)")
        yield from super().faults(position)
        for seat, player in enumerate(position.players):
            for post in (components_by_id(variant, "posts")[each] for each in player.posts):
                if not self.may_have_earned(post, position, seat):
                    reason = f"{player.name} lacks the cards for {prize_text(post, 'post')} (T2)"
                    yield Fault(("player", seat, "posts"), reason)
            if (placed := _strongholds_placed(position, seat)) > STRONGHOLDS:
                reason = f"{player.name} has placed {placed} strongholds, of {STRONGHOLDS} (H1)"
                yield Fault(("player", seat, "strongholds"), reason)
            has_buried = any(each.seat == seat for each in position.buried)
            if has_buried and "draw_two" not in position.powers(seat):
                yield Fault(("buried",), f"{player.name} lacks the post to bury a card (T7)")
            is_past_the_limit = position.totals(seat).points > CITY_SCORE_LIMIT
            if position.cities and is_past_the_limit and not self.at_target(position):
                reason = f"the game is over: {player.name} has more than {CITY_SCORE_LIMIT} points"
                yield Fault(("player", seat, "points"), f"{reason} (C7)")
            yield from _copy_faults(position, seat)


def _are_dealt(variant: Variant, cities: Collection[int]) -> bool:
    tiles = {components_by_id(variant, "cities")[city]["tile"] for city in cities}
    return len(tiles) == len(cities) == CITIES


def cities_met(position: Position, seat: int) -> list[int]:
    """C3: lists the face-up cities for which a seat has the score and the cards."""
    totals, met = position.totals(seat), []
    for city in (components_by_id(position.variant, "cities")[each] for each in position.cities):
        other = max((totals.counts[colour] for colour in COLOURS if not city[colour]), default=0)
        has_named = all(totals.counts[colour] >= city[colour] for colour in COLOURS)
        if has_named and other >= city["other"] and totals.points >= city["points"]:
            met.append(city["id"])
    return met


def _strongholds_placed(position: Position, seat: int) -> int:
    return sum(pieces for holder, pieces in position.strongholds.values() if holder == seat)


def _copy_faults(position: Position, seat: int) -> Iterator[Fault]:
    """O6. Copy cards are discarded first, so the card that one copied is still there."""
    player, cards = position.players[seat], cards_by_id(position.variant)
    may_double = position.variant.rule("copy_of_double") == "two"
    printed = [cards[owned.card] for owned in player.cards]
    for owned in (each for each in player.cards if cards[each.card]["bonus"] == "copy"):
        sizes = [card["bonus_count"] for card in printed if card["bonus"] == owned.colour]
        if not sizes or (owned.double and not (may_double and 2 in sizes)):
            colour = "double " * owned.double + owned.colour
            reason = f"{player.name} has a copy card as {colour}, but nothing to copy so (O6)"
            yield Fault(("player", seat, "cards"), reason)


def _holding(lane: Lane, seat: int, player: Holding) -> Holding:
    """Reads a player's cards and posts, and which of their blind reserves a rival knows."""
    owned, own_path = [], f"players.{seat}"
    fields = (lane.get(f"owned.{field}") for field in ("owner", "colour", "bonuses"))
    for card, owner, colour, bonuses in zip(
        lane.variant.components("cards"), *fields, strict=False
    ):
        if owner == seat + 1:
            name = COLOURS[colour] if colour < GOLD else card["bonus"]
            owned.append(Owned(card["id"], name, bonuses > card["bonus_count"]))
    slots = zip(
        lane.get(f"{own_path}.reserve.level"), lane.get(f"{own_path}.known_by"), strict=True
    )
    buriers = [known_by - 1 for level, known_by in slots if level]
    reserved = (
        each._replace(known_by=burier) if each.hidden and burier not in (-1, seat) else each
        for each, burier in zip(player.reserved, buriers, strict=True)
    )
    posts = lane.get(f"{own_path}.posts.numbers")[: lane.get(f"{own_path}.posts.count")]
    return replace(
        player,
        cards=tuple(owned),
        reserved=tuple(reserved),
        posts=tuple(lane.ids["posts"][number] for number in posts),
    )


def _write_player(lane: FirstLane, position: Position, seat: int) -> None:
    variant, player, own_path = position.variant, position.players[seat], f"players.{seat}"
    cards, copies, gold_cards = ids_of(variant, "cards"), Counter[str](), 0
    for owned in player.cards:
        card, place = cards_by_id(variant)[owned.card], f"owned.{cards.index(owned.card) - 1}"
        is_gold = card["ability"] == "two_gold"
        colour = COLOURS.index(owned.colour) if owned.colour in COLOURS else NO_COLOUR
        lane[f"{place}.owner"], lane[f"{place}.colour"] = seat + 1, GOLD if is_gold else colour
        lane[f"{place}.bonuses"] = card["bonus_count"] + owned.double
        copies[owned.colour] += card["bonus"] == "copy"
        gold_cards += is_gold
    lane[f"{own_path}.counts"] = list(position.totals(seat).counts.values())
    lane[f"{own_path}.copies"] = [copies[colour] for colour in COLOURS]
    lane[f"{own_path}.gold_cards"] = gold_cards
    lane[f"{own_path}.powers"] = [TRUE * (power in position.powers(seat)) for power in POWERS]
    if "strongholds" in variant.modules:
        lane[f"{own_path}.strongholds"] = STRONGHOLDS - _strongholds_placed(position, seat)
    for slot, each in enumerate(player.reserved):
        lane[f"{own_path}.reserve.{slot}.deck"] = each.deck - 1
        lane[f"{own_path}.known_by.{slot}"] = 0 if each.known_by is None else each.known_by + 1
    for kind, awards in (("posts", player.posts), ("cities", cities_met(position, seat))):
        lane[f"{own_path}.{kind}.count"] = len(awards)
        for nth, award in enumerate(awards):
            lane[f"{own_path}.{kind}.numbers.{nth}"] = ids_of(variant, kind).index(award)


NOTATION = ExpandedNotation
