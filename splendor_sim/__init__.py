"""Monte Carlo studies of Splendor and Splendor Duel.

The public names are imported on first use, so that the command line starts quickly.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from splendor_sim.app.new_games import new_game as new_game
    from splendor_sim.app.new_games import new_games as new_games
    from splendor_sim.app.play import play as play
    from splendor_sim.environments.making import gymnasium_env as gymnasium_env
    from splendor_sim.environments.making import gymnasium_vector_env as gymnasium_vector_env
    from splendor_sim.environments.making import pettingzoo_env as pettingzoo_env
    from splendor_sim.errors import InputError as InputError
    from splendor_sim.errors import RunError as RunError
    from splendor_sim.experiments.running import Answers as Answers
    from splendor_sim.experiments.running import run_experiment as run_experiment
    from splendor_sim.interface.games import Game as Game
    from splendor_sim.interface.games import Games as Games
    from splendor_sim.studies.advise.study import Advice as Advice
    from splendor_sim.studies.advise.study import advise as advise
    from splendor_sim.studies.cards import CardValues as CardValues
    from splendor_sim.studies.cards import card_values as card_values
    from splendor_sim.studies.check import Check as Check
    from splendor_sim.studies.check import check_strategy as check_strategy
    from splendor_sim.studies.compare import Comparison as Comparison
    from splendor_sim.studies.compare import compare as compare
    from splendor_sim.studies.review.study import Review as Review
    from splendor_sim.studies.review.study import review as review
    from splendor_sim.studies.run import Run as Run
    from splendor_sim.studies.run import load as load
    from splendor_sim.studies.simulate import simulate as simulate
    from splendor_sim.studies.simulate import tournament as tournament
    from splendor_sim.studies.strategies import builtin_strategies as builtin_strategies
    from splendor_sim.studies.strategies import new_strategy as new_strategy
    from splendor_sim.studies.strategies import strategy_text as strategy_text
    from splendor_sim.studies.strategies import vocabulary as vocabulary
    from splendor_sim.studies.train import Training as Training
    from splendor_sim.studies.train import train as train
    from splendor_sim.studies.tune.study import Tuning as Tuning
    from splendor_sim.studies.tune.study import tune as tune
    from splendor_sim.variants.components import export_components as export_components
    from splendor_sim.viewer.replay import records as records
    from splendor_sim.viewer.replay import replay as replay

_MODULE_OF = {
    "Advice": "studies.advise.study",
    "Answers": "experiments.running",
    "CardValues": "studies.cards",
    "Check": "studies.check",
    "Comparison": "studies.compare",
    "Game": "interface.games",
    "Games": "interface.games",
    "InputError": "errors",
    "Review": "studies.review.study",
    "Run": "studies.run",
    "RunError": "errors",
    "Training": "studies.train",
    "Tuning": "studies.tune.study",
    "advise": "studies.advise.study",
    "builtin_strategies": "studies.strategies",
    "card_values": "studies.cards",
    "check_strategy": "studies.check",
    "compare": "studies.compare",
    "export_components": "variants.components",
    "gymnasium_env": "environments.making",
    "gymnasium_vector_env": "environments.making",
    "load": "studies.run",
    "new_game": "app.new_games",
    "new_games": "app.new_games",
    "new_strategy": "studies.strategies",
    "pettingzoo_env": "environments.making",
    "play": "app.play",
    "records": "viewer.replay",
    "replay": "viewer.replay",
    "review": "studies.review.study",
    "run_experiment": "experiments.running",
    "simulate": "studies.simulate",
    "strategy_text": "studies.strategies",
    "tournament": "studies.simulate",
    "train": "studies.train",
    "tune": "studies.tune.study",
    "vocabulary": "studies.strategies",
}

__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("splendor-sim")
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
