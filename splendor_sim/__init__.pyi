# The public names. `__init__.py` imports each one on first use.

from .app.new_games import new_game as new_game
from .app.new_games import new_games as new_games
from .app.play import play as play
from .app.serve import serve as serve
from .environments.making import gymnasium_env as gymnasium_env
from .environments.making import gymnasium_vector_env as gymnasium_vector_env
from .environments.making import pettingzoo_env as pettingzoo_env
from .errors import InputError as InputError
from .errors import RunError as RunError
from .experiments.running import Answers as Answers
from .experiments.running import run_experiment as run_experiment
from .interface.games import Game as Game
from .interface.games import Games as Games
from .studies.advise.advice import Advice as Advice
from .studies.advise.study import advise as advise
from .studies.balance.report import Balance as Balance
from .studies.balance.study import balance as balance
from .studies.cards import CardValues as CardValues
from .studies.cards import card_values as card_values
from .studies.check import Check as Check
from .studies.check import check_strategy as check_strategy
from .studies.compare import Comparison as Comparison
from .studies.compare import compare as compare
from .studies.review.study import Review as Review
from .studies.review.study import review as review
from .studies.run import Run as Run
from .studies.run import load as load
from .studies.simulate import simulate as simulate
from .studies.simulate import tournament as tournament
from .studies.strategies import builtin_strategies as builtin_strategies
from .studies.strategies import new_strategy as new_strategy
from .studies.strategies import strategy_text as strategy_text
from .studies.strategies import vocabulary as vocabulary
from .studies.train import Training as Training
from .studies.train import train as train
from .studies.tune.study import Tuning as Tuning
from .studies.tune.study import tune as tune
from .variants.components import export_components as export_components
from .viewer.replay import records as records
from .viewer.replay import replay as replay

__version__: str
