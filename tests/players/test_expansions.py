"""How rule lists play Splendor's modules and card powers."""

import itertools
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest

import splendor_sim
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.games.splendor.expansions import state
from splendor_sim.games.splendor.expansions.turn import STEPS
from splendor_sim.games.state import WHOLE_WIN
from splendor_sim.games.steps import DECLINE
from splendor_sim.language.vocabulary import vocabulary_of
from splendor_sim.players.matches import play_match
from splendor_sim.variants.splendor.expansions import MODULES, POWERS
from splendor_sim.variants.variant import make_variant
from tests.midgame import every_feature, pauses_at
from tests.playing import COLOURS, busy, loaded, play, rule_list
from tests.reference.choosing import random_components

STRATEGIES = Path(__file__).parents[2] / "strategies"
SETS = [list(each) for size in range(5) for each in itertools.combinations(MODULES, size)]
ALL = {"modules": list(MODULES)}
WORDS = vocabulary_of("splendor")
FAR, GOLD, COPY = 30, 5, 6


def outcomes(members, rules, deals=200):
    variant = make_variant("splendor", len(members), rules)
    strategies = [loaded(member, "splendor") for member in members]
    return play_match(variant, strategies, 0, np.arange(deals))


def extending(base, text, tmp_path):
    path = tmp_path / f"{len(list(tmp_path.iterdir()))}.toml"
    path.write_text(f'extends = "{base}"\n{text}', encoding="utf-8")
    return str(path)


@pytest.mark.parametrize("modules", SETS, ids="+".join)
def test_expert_finishes_its_games_and_beats_greedy(modules):
    duel = outcomes(["expert", "greedy"], {"modules": modules})
    assert duel.of(0, duel.twelfths).mean() / WHOLE_WIN > 0.65
    assert (outcomes(["expert"] * 4, {"modules": modules}).ending == 0).mean() >= 0.99


@pytest.mark.parametrize(
    ("name", "module"),
    list(zip(["mayor", "trader", "voyager", "besieger"], MODULES, strict=True)),
)
def test_each_modules_example_beats_expert(name, module):
    played = outcomes([str(STRATEGIES / f"{name}.toml"), "expert"], {"modules": [module]}, 6000)
    shares = played.of(0, played.twelfths).mean(axis=1) / WHOLE_WIN
    assert shares.mean() - 2 * shares.std() / len(shares) ** 0.5 > 0.5


@pytest.mark.parametrize("modules", [["orient", "trading_posts"], list(MODULES[:3])], ids="+".join)
def test_a_card_wins_if_it_starts_the_last_round(modules):
    text = '[[rule]]\ndo = "buy"\nwhen = "wins"\n[[rule]]\ndo = "buy"\nbest = "points - price"'
    log = play("splendor", [rule_list(text)] * 2, 1000, rules={"modules": modules}).log
    said_to_win, left = log.turns["rule"] == 0, np.repeat(log.starts[1:], np.diff(log.starts))
    assert (left - np.arange(len(left)))[said_to_win].max() <= 2
    # What it misses is a win by the colour of a free card, or by a noble or post that was waiting.
    assert len(np.unique(log.turns["game"][said_to_win])) > 0.93 * 1000


@pytest.mark.parametrize(
    "choice", [each for each in WORDS.choices if each.needs_expansion], ids=lambda each: each.name
)
def test_a_file_can_replace_each_new_choice(choice, tmp_path):
    blind = '[[rule]]\ndo = "reserve_blind"\nwhen = "has_draw_two and my_reserved == 0"\n'
    opposite = f"not ({choice.default})" if choice.condition else f"-({choice.default})"
    usual, changed = (
        outcomes([extending("greedy", blind + text, tmp_path)] * 2, ALL).columns["turns"]
        for text in ("", f'[choose]\n{choice.name} = "{opposite}"')
    )
    assert (usual != changed).any()


def test_a_forbid_of_buying_rules_out_a_conquest(tmp_path):
    forbid = '[[forbid]]\ndo = "buy"\nwhen = "my_strongholds == 3"'
    played = outcomes([extending("greedy", forbid, tmp_path), "greedy"], ALL)
    conquests = [played.of(member, played.columns["conquests"]).sum() for member in (0, 1)]
    assert conquests[0] == 0 < conquests[1]


def test_the_words_are_constants_in_the_printed_game(tmp_path):
    rule = '[[rule]]\ndo = "reserve"\nwhen = "is_copy or my_posts or bonuses != 1 or city_need"'
    found = splendor_sim.check_strategy(extending("greedy", rule, tmp_path), num_games=100)
    assert found.rules[0].turns == 0


def test_a_step_that_rule_lists_do_not_know_gets_its_default():
    variant, asked = make_variant("splendor", 2, ALL), 0
    for batch, decision in pauses_at(variant, loaded("expert", "splendor"), "overpay"):
        options, asked = batch.engine.options[decision.step], asked + 1
        assert {options[each] for each in batch.proposed(decision)} == {DECLINE}
    assert asked


def test_the_steps_that_a_turn_goes_back_to():
    assert [STEPS[each].name for each in (state.KEEP_STEP, state.COPY_STEP)] == ["keep", "copy"]


VARIANTS = [
    make_variant("splendor", 3, ALL),
    make_variant("splendor", 2, ALL | {"copy_of_double": "two"}, random_components(1)),
]


@pytest.mark.parametrize("variant", VARIANTS, ids=["printed", "odd"])
def test_features_stay_in_their_ranges(variant):
    ranges = WORDS.ranges(variant)
    for step in ("action", "copy", "place"):
        for batch, decision in pauses_at(variant, busy("splendor"), step):
            features = every_feature(batch, decision)
            for each in WORDS.features:
                values, (low, high) = features[each.scope][each.name], ranges[each.bound]
                assert low <= values.min() <= values.max() <= high, each.name


class Meanings:
    """The new words for one game, from what its mover sees."""

    def __init__(self, seen, variant):
        self.seen, self.variant = seen, variant
        self.counts, self.powers = seen["counts"][0], seen["powers"][0].tolist()
        cities = {city["id"]: city for city in variant.components("cities")}
        dealt = [cities[each] for each in seen["city_ids"]]
        self.city = min(dealt, key=lambda city: 2 * self.lacks(city) + self.points_for(city))

    def short_of(self, tile):
        return np.maximum([tile[colour] for colour in COLOURS] - self.counts, 0)

    def best_other(self, city):
        return max((self.counts[n] for n in range(5) if not city[COLOURS[n]]), default=0)

    def lacks(self, city):
        return self.short_of(city).sum() + max(city["other"] - self.best_other(city), 0)

    def points_for(self, city):
        return max(city["points"] - self.seen["points"][0], 0)

    def city_need(self, colour):
        if self.city[COLOURS[colour]] or self.counts[colour] < self.best_other(self.city):
            return self.short_of(self.city)[colour]
        return max(self.city["other"] - self.counts[colour], 0)

    def post_distance(self, colour):
        posts = self.variant.components("posts")
        lacking = [self.short_of(p) for p in posts if not self.powers[POWERS.index(p["power"])]]
        return min((short.sum() for short in lacking if short[colour]), default=FAR)

    def table(self, _):
        return {
            **{f"has_{power}": has for power, has in zip(POWERS, self.powers, strict=True)},
            "city_cards_needed": self.lacks(self.city),
            "points_needed": self.points_for(self.city),
            "nearest_noble": min(
                self.lacks(city)
                for city in self.variant.components("cities")
                if city["id"] in self.seen["city_ids"]
            ),
        }

    def card(self, slot):
        seen, colour = self.seen, self.seen["card_colours"][slot]
        if slot >= sum(self.variant.market) or seen["card_ids"][slot] < 0:
            return {}
        colours = np.flatnonzero(self.counts) if colour == COPY else [colour] * int(colour < GOLD)
        lacking = np.maximum(seen["costs"][slot] - seen["bonuses"][0] - seen["tokens"][0, :5], 0)
        gold, worth = seen["tokens"][0, GOLD] + 2 * seen["gold_cards"][0], 1 + self.powers[2]
        spent = 0
        while spent < gold and lacking.any():
            lacking[lacking.argmax()], spent = max(lacking.max() - worth, 0), spent + 1
        discards = seen["card_discards"][slot]
        cards = max(2 - self.counts[discards], 0) * (discards >= 0)
        return {
            "missing": lacking.sum() + 5 * (cards + (colour == COPY and not len(colours))),
            "gold_spent": spent,
            "is_copy": colour == COPY,
            "is_gold": colour == GOLD,
            "costs_cards": discards >= 0,
            "city_need": max(map(self.city_need, colours), default=0),
            "post_distance": min(map(self.post_distance, colours), default=FAR),
            "my_strongholds": seen["strongholds"][0, slot],
            "opponent_strongholds": seen["strongholds"][1:, slot].sum(),
        }

    def token(self, colour):
        if colour == GOLD:
            return {}
        mine = (self.seen["owners"] == 0) & (self.seen["owned_colours"] == colour)
        most = 2 if self.variant.rule("copy_of_double") == "two" else 1
        bonuses = min(self.seen["owned_bonuses"][mine].max(initial=0), most)
        return {"city_need": self.city_need(colour), "copy_bonuses": bonuses}


@pytest.mark.parametrize("variant", VARIANTS, ids=["printed", "odd"])
def test_the_new_words_mean_what_they_say(variant):
    readers, rows, values = ruleset_of(variant).seen, WORDS.scopes(variant), defaultdict(set)
    pauses = pauses_at(variant, loaded("greedy", "splendor"), "action")
    for batch, decision in itertools.islice(pauses, 0, 80, 3):
        features, view = every_feature(batch, decision), batch.observe(decision.lanes)
        seen = {name: read(view) for name, read in readers.items()}
        for nth in range(min(len(decision.lanes), 4)):
            meanings = Meanings({name: each[nth] for name, each in seen.items()}, variant)
            for scope in ("table", "card", "token"):
                for row in range(rows[scope]):
                    expected = getattr(meanings, scope)(row)
                    assert {name: features[scope][name][nth, row] for name in expected} == expected
                    for name, value in expected.items():
                        values[scope, name].add(int(value))
    assert {name for name, found in values.items() if len(found) < 2} <= {
        ("table", "has_point_per_post")
    }
