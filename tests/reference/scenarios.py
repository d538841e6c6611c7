"""Hand-built game records for the rare rules, each a `Scenario` with a name of its own."""

from tests.reference import scenarios_duel, scenarios_expansions, scenarios_splendor


def scenarios_of(*modules):
    return [scenario for module in modules for topic in module.TOPICS for scenario in topic()]


ALL = scenarios_of(scenarios_splendor, scenarios_duel, scenarios_expansions)
LEGAL = [scenario for scenario in ALL if scenario.rule is None]
ILLEGAL = [scenario for scenario in ALL if scenario.rule is not None]
