"""Hand-built game records for the rare rules, each a `Scenario` with a name of its own."""

from tests.reference import scenarios_duel, scenarios_splendor

ALL = [
    scenario
    for topic in (*scenarios_splendor.TOPICS, *scenarios_duel.TOPICS)
    for scenario in topic()
]
LEGAL = [scenario for scenario in ALL if scenario.rule is None]
ILLEGAL = [scenario for scenario in ALL if scenario.rule is not None]
