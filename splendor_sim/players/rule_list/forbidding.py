"""`[[forbid]]` for a player that has no rules, such as one with learned weights."""

from collections.abc import Mapping, Sequence

from splendor_sim.engine.seats import CompiledPlayer
from splendor_sim.errors import InputError
from splendor_sim.files.toml import TomlFile
from splendor_sim.games.ruleset import base_ruleset, ruleset_of
from splendor_sim.language.expressions import names_in
from splendor_sim.language.model import RuleList, Strategy
from splendor_sim.language.rule_lists import build_rule_list
from splendor_sim.language.strategy_files import files_of, refuse_rules
from splendor_sim.language.vocabulary import vocabulary_of
from splendor_sim.players.rule_list.player import (
    extension,
    extra_library,
    extras_for,
)
from splendor_sim.players.rule_list.program import compile_rules, plan_reading_kernels
from splendor_sim.variants.variant import Variant

Files = Sequence[TomlFile] | Sequence[str]
"""A strategy's own file and then each that it extends, or their texts."""
Values = Mapping[str, float] | Sequence[tuple[str, float]]


def check_restriction(
    files: Files, parameters: Values, game: str, label: str = "the strategy"
) -> RuleList:
    """Refuses files that cannot restrict such a player. The last one's `extends` is not read.

    Of the result, `description`, `parameters` and `forbids` are the files' own.
    """
    texts = tuple(each for each in files if isinstance(each, str))
    parsed = [each for each in files if isinstance(each, TomlFile)]
    parsed = parsed or files_of(Strategy(label, "rules", texts))
    refuse_rules(parsed)
    listed = build_rule_list(parsed, game, dict(parameters), label)
    unknowable = {*plan_reading_kernels(base_ruleset(game)), "chance"}
    words = {each.name for each in vocabulary_of(game).features if each.kernel in unknowable}
    for forbid in listed.forbids:
        for name in sorted(names_in(forbid.when) & words):
            raise InputError(
                f"{forbid.place}: {name!r} belongs to a rule list's own planning, and a learned "
                "player has none; its forbids can ask only about the position"
            )
    return listed


def restriction_of(
    files: Files, parameters: Values, variant: Variant, label: str = "the strategy"
) -> CompiledPlayer | None:
    """Compiles the forbids as a player whose `choose` only adds to `block.faults`, or gives None.

    It is called after `take_seat` and `find_faults`, with `block.step` and `block.deciding` set. It
    reads only the game's state, changes none of it, and always leaves a legal option open.
    """
    ruleset = ruleset_of(variant)
    listed = check_restriction(files, parameters, variant.game, label)
    if not listed.forbids:
        return None
    program = compile_rules(listed, variant, label)
    extras = extras_for(program, ruleset)
    return CompiledPlayer(
        extra_library(ruleset).address("restrict"), extras, program, extension(ruleset)
    )
