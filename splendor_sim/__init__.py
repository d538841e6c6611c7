"""Monte Carlo studies of Splendor and Splendor Duel.

The public names are imported on first use, so that the command line starts quickly.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from splendor_sim.api.advise import Advice as Advice
    from splendor_sim.api.advise import advise as advise
    from splendor_sim.api.cards import CardValues as CardValues
    from splendor_sim.api.cards import card_values as card_values
    from splendor_sim.api.check import Check as Check
    from splendor_sim.api.check import check_strategy as check_strategy
    from splendor_sim.api.compare import Comparison as Comparison
    from splendor_sim.api.compare import compare as compare
    from splendor_sim.api.components import export_components as export_components
    from splendor_sim.api.environments import gymnasium_env as gymnasium_env
    from splendor_sim.api.environments import gymnasium_vector_env as gymnasium_vector_env
    from splendor_sim.api.environments import pettingzoo_env as pettingzoo_env
    from splendor_sim.api.experiments import Answers as Answers
    from splendor_sim.api.experiments import run_experiment as run_experiment
    from splendor_sim.api.play import play as play
    from splendor_sim.api.replay import records as records
    from splendor_sim.api.replay import replay as replay
    from splendor_sim.api.review import Review as Review
    from splendor_sim.api.review import review as review
    from splendor_sim.api.run import Run as Run
    from splendor_sim.api.run import load as load
    from splendor_sim.api.simulate import simulate as simulate
    from splendor_sim.api.simulate import tournament as tournament
    from splendor_sim.api.stepping import new_game as new_game
    from splendor_sim.api.stepping import new_games as new_games
    from splendor_sim.api.strategies import builtin_strategies as builtin_strategies
    from splendor_sim.api.strategies import new_strategy as new_strategy
    from splendor_sim.api.strategies import strategy_text as strategy_text
    from splendor_sim.api.strategies import vocabulary as vocabulary
    from splendor_sim.api.train import Training as Training
    from splendor_sim.api.train import train as train
    from splendor_sim.api.tune import Tuning as Tuning
    from splendor_sim.api.tune import tune as tune
    from splendor_sim.errors import InputError as InputError
    from splendor_sim.errors import RunError as RunError
    from splendor_sim.interface.games import Game as Game
    from splendor_sim.interface.games import Games as Games

_MODULE_OF = {
    "Advice": "api.advise",
    "Answers": "api.experiments",
    "CardValues": "api.cards",
    "Check": "api.check",
    "Comparison": "api.compare",
    "Game": "interface.games",
    "Games": "interface.games",
    "InputError": "errors",
    "Review": "api.review",
    "Run": "api.run",
    "RunError": "errors",
    "Training": "api.train",
    "Tuning": "api.tune",
    "advise": "api.advise",
    "builtin_strategies": "api.strategies",
    "card_values": "api.cards",
    "check_strategy": "api.check",
    "compare": "api.compare",
    "export_components": "api.components",
    "gymnasium_env": "api.environments",
    "gymnasium_vector_env": "api.environments",
    "load": "api.run",
    "new_game": "api.stepping",
    "new_games": "api.stepping",
    "new_strategy": "api.strategies",
    "pettingzoo_env": "api.environments",
    "play": "api.play",
    "records": "api.replay",
    "replay": "api.replay",
    "review": "api.review",
    "run_experiment": "api.experiments",
    "simulate": "api.simulate",
    "strategy_text": "api.strategies",
    "tournament": "api.simulate",
    "train": "api.train",
    "tune": "api.tune",
    "vocabulary": "api.strategies",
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
