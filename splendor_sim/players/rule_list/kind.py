"""Rule lists: the built-in ones, and users' `.toml` files."""

import functools

from splendor_sim.language.model import Strategy
from splendor_sim.language.rule_lists import checked_files, rule_list
from splendor_sim.language.specs import Spec
from splendor_sim.language.strategy_files import Chain
from splendor_sim.players.contract import Kind, Pace, Player
from splendor_sim.players.rule_list.memory import NO_RULE
from splendor_sim.players.rule_list.player import rule_list_player, rule_list_recipes


def _load(spec: Spec, chain: Chain, game: str) -> Strategy:
    files = checked_files(chain, game, dict(spec.parameters), spec.label)
    return Strategy(spec.label, "rules", tuple(file.text for file in files), spec.parameters)


def _check(strategy: Strategy, game: str) -> Strategy:
    rule_list(strategy, game)
    return strategy


@functools.lru_cache(maxsize=256)
def _reasons(strategy: Strategy, game: str) -> dict[int, str]:
    listed = rule_list(strategy, game)
    words = [
        f"rule {number}{f' ({rule.name})' if rule.name else ''}: {rule.text}"
        for number, rule in enumerate(listed.rules, 1)
    ]
    words += [f"fallback: {rule.text}" for rule in listed.fallback]
    return {NO_RULE: "fallback", **dict(enumerate(words))}


RULES = Kind(
    "rules",
    recognises=lambda spec, chain: True,
    load=_load,
    check=_check,
    player=lambda strategy, variant: Player(rule_list_player(strategy, variant)),
    recipes=rule_list_recipes,
    pace=lambda strategy: Pace(),
    reasons=_reasons,
)
