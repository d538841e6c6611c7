"""What Splendor's modules and card powers add to its records, typed games and positions."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from splendor_sim.engine.batch import Batch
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
from splendor_sim.notation.lanes import TRUE, Lane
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
from splendor_sim.notation.splendor import SplendorNotation, lay_tiles
from splendor_sim.notation.splendor import expansion_steps as own
from splendor_sim.notation.steps import TAKE_AGAIN, Clause, StepNotation
from splendor_sim.notation.turns import Json, Turn
from splendor_sim.notation.wording import counted, is_gold_card, prize_text
from splendor_sim.simd.layout import Numbers
from splendor_sim.variants.catalogue import COLOURS, Row
from splendor_sim.variants.limits import CITY_SCORE_LIMIT
from splendor_sim.variants.splendor.expansions import POWERS, has_power, most_gained
from splendor_sim.variants.variant import Variant

_THREE_TILES = f"the cities must be faces of {CITIES} different tiles"


class ExpandedNotation(SplendorNotation):
    rules: Mapping[str, int] = {**SplendorNotation.rules, "orient": O + 2}
    step_classes: Mapping[str, type[StepNotation]] = (
        {"action": own.Action, "draw": own.Refill, "bury": own.Bury, "keep": own.Payment}
        | {"overpay": own.Overpay, "discard": own.Discards, "copy": own.Copy, "free": own.Free}
        | {"gem": own.Gem, "lift": own.Lift, "place": own.Place, "conquest": own.Conquest}
    )
    examples: Mapping[str, str] = {
        **SplendorNotation.examples,
        "reserve orient 2": "From an Orient deck",
        "buy #12; give up gold": "Pays with a gold card, or with the cards that you name",
        "buy #105; as red; free #3": "The colour of a copy card, and a free card",
        "buy #12; place #47": "A stronghold. Or shift #47 to #3, or remove #3",
    }
    spellings: Mapping[str, str] = {
        "buy": r"buys?|bought|(?<!after\s)purchases?",
        "gold": r"(?:takes?|took|with)\s+(?:(?:an?|1|the)\s+)?gold",
    }

    def __init__(self, ruleset: Ruleset) -> None:
        if "city" in ruleset.endings:
            self.heading, self.rules = "cities", {**self.rules, "city": C + 4, "winners": C + 5}
        super().__init__(ruleset)
        self.by_keyword[TAKE_AGAIN] = self.decisions["gem"]
        self.component_kinds.add("cities")
        self._before_refill = [step.name for step in ruleset.steps[: ruleset.step("refill")]]

    # Whole turns.

    def play_turn(self, game: Referee, turn: Claims) -> Actions:
        while game.step in self._before_refill:
            yield from self.decisions[game.step].play(game, turn)
        self.refuse_keys(game, turn, (*own.PURCHASE_KEYS, "buried", "conquest"))
        if turn.late_foul:
            raise turn.late_foul
        yield from super().play_turn(game, turn)

    def read_clause(self, step: StepNotation, clause: Clause, keys: Json, game: Referee) -> None:
        if step.key == "copy":
            keys = self.typed_parts(keys)[-1]
        elif step.key in own.PURCHASE_KEYS and step is not self.refill:
            keys = keys.get("conquest", keys)
        step.read(clause, keys, game)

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
            rule = C + 2
            require(not setup.get("nobles"), "Cities is played without nobles", rule)
            require(isinstance(setup.get("cities"), list), f"{CITIES} cities must be listed", rule)
            for city in setup["cities"]:
                game.number_of("cities", city, rule)
            require(_are_dealt(game.variant, setup["cities"]), _THREE_TILES, rule)
            lay_tiles(game, "cities", setup["cities"])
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

    def read_table(self, lane: Lane, players: tuple[Holding, ...]) -> dict[str, Any]:
        ids, unnamed = lane.ids["cards"], lane.unnamed()
        market = zip(lane.market(), lane.get("holders"), lane.get("strongholds"), strict=False)
        owners = zip(ids[1:], lane.get("owned.owner"), strict=False)
        cities = lane.get("cities.number") if self.heading == "cities" else ()
        return super().read_table(lane, players) | {
            "players": tuple(_holding(lane, *each) for each in enumerate(players)),
            "cities": tuple(lane.ids["cities"][number] for number in cities),
            "strongholds": {ids[card]: (seat, pieces) for card, seat, pieces in market if pieces},
            "discarded": tuple(card for card, owner in owners if owner == DISCARDED),
            "buried": tuple(
                Buried(deck + 1, seat, None if card in unnamed else ids[card])
                for card, deck, seat in lane.buried().tolist()
            ),
        }

    def write_table(self, lane: Lane, position: Position) -> None:
        super().write_table(lane, position)
        lay_tiles(lane, "cities", position.cities)
        numbers, market = lane.numbers["cards"], lane.market()
        for card, (holder, pieces) in position.strongholds.items():
            lane.put(f"holders.{market.index(numbers[card])}", holder)
            lane.put(f"strongholds.{market.index(numbers[card])}", pieces)
        for card in position.discarded:
            lane.put(f"owned.{numbers[card] - 1}.owner", DISCARDED)
        under = Counter(each.deck for each in position.buried)
        lane.put("under_deck", [under[deck] for deck in position.decks])
        lane.secrets["burials"] = len(position.buried)
        for nth, (deck, seat, buried) in enumerate(position.buried):
            lane.buried()[nth] = 0 if buried is None else numbers[buried], deck - 1, seat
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


def _write_player(lane: Lane, position: Position, seat: int) -> None:
    player, totals, copies = position.players[seat], position.totals(seat), Counter[str]()
    for owned in player.cards:
        card = cards_by_id(lane.variant)[owned.card]
        place = f"owned.{lane.numbers['cards'][owned.card] - 1}"
        colour = COLOURS.index(owned.colour) if owned.colour in COLOURS else NO_COLOUR
        lane.put(f"{place}.owner", seat + 1)
        lane.put(f"{place}.colour", GOLD if is_gold_card(card) else colour)
        lane.put(f"{place}.bonuses", card["bonus_count"] + owned.double)
        copies[owned.colour] += card["bonus"] == "copy"
    rows: dict[str, int | Sequence[int]] = {
        "counts": list(totals.counts.values()),
        "copies": [copies[colour] for colour in COLOURS],
        "gold_cards": totals.gold_cards,
        "powers": [TRUE * (power in position.powers(seat)) for power in POWERS],
        "reserve.deck": [each.deck - 1 for each in player.reserved],
        "known_by": [0 if each.known_by is None else each.known_by + 1 for each in player.reserved],
    }
    if "strongholds" in lane.variant.modules:
        rows["strongholds"] = STRONGHOLDS - _strongholds_placed(position, seat)
    for kind, awards in (("posts", player.posts), ("cities", cities_met(position, seat))):
        rows[f"{kind}.count"] = len(awards)
        rows[f"{kind}.numbers"] = [lane.numbers[kind][award] for award in awards]
    for row, values in rows.items():
        lane.put(f"players.{seat}.{row}", values)


NOTATION = ExpandedNotation
