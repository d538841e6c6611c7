"""A few words and built-ins for each game, so that these tests outlive changes to the real ones."""

from splendor_sim.language import names, rule_lists, strategy_files
from splendor_sim.language.vocabulary import TABLE, Action, Choice, Feature, Vocabulary

BASE = """description = "The base."
[parameters]
greed = { value = 2, min = 0, max = 5, step = 1 }
[define]
worth = "greed * points"
[[rule]]
name = "score"
do = "buy"
when = "points > 0"
best = "worth"
[[rule]]
do = "collect"
[choose]
discard = "held"
"""


def _vocabulary(own_feature, own_action):
    scopes = {
        "turn": TABLE,
        "points": "card",
        "price": "card",
        "held": "token",
        own_feature: "card",
    }
    return Vocabulary(
        features=tuple(Feature(name, scope, "", "", None, "") for name, scope in scopes.items()),
        constants={"red": 3},
        actions=tuple(Action(name, "card", "") for name in ("buy", "collect", own_action)),
        choices=(Choice("discard", "token", "", "held + red"),),
        fallback=(("buy", "-price"),),
        scopes=None,
        ranges=None,
    )


def install(monkeypatch, folder):
    games = {
        "splendor": _vocabulary("brings_noble", "pair"),
        "duel": _vocabulary("crowns", "replenish"),
    }
    for module in (names, rule_lists):
        monkeypatch.setattr(module, "vocabulary_of", games.__getitem__)
    monkeypatch.setattr(strategy_files, "BUILTIN_FOLDER", folder)
    for game, own in (("splendor", "nobles"), ("duel", "crowns")):
        (folder / game).mkdir(parents=True)
        texts = {"engine": BASE, own: BASE, "expert-1": f"{BASE}# {game}"}
        texts["expert"] = f'extends = "engine" # {game}'
        for name, text in texts.items():
            (folder / game / f"{name}.toml").write_text(text, encoding="utf-8")
