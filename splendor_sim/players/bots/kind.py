"""Plain bots. A file is read here, and run only when games are played."""

from pathlib import Path

from splendor_sim.errors import InputError
from splendor_sim.files.text import read_text
from splendor_sim.language.chains import Chain
from splendor_sim.language.model import Strategy
from splendor_sim.language.specs import Spec
from splendor_sim.players.bots.files import is_plain_bot, neighbour_digests
from splendor_sim.players.bots.player import BotDriver
from splendor_sim.players.contract import Kind, Pace, Player


def _load(spec: Spec, chain: Chain, game: str) -> Strategy:
    source, path = read_text(Path(spec.source)), Path(spec.source).resolve()
    texts = (source, *neighbour_digests(source, path))
    return Strategy(spec.label, "bot", texts, spec.parameters, origin=path)


def _check(strategy: Strategy, game: str) -> Strategy:
    if strategy.origin is None:
        raise InputError(f"{strategy.label}: a run keeps a bot's moves, and cannot play the bot")
    return strategy


BOT = Kind(
    "bot",
    recognises=lambda spec, chain: spec.suffix == ".py" and is_plain_bot(Path(spec.source)),
    load=_load,
    check=_check,
    player=lambda strategy, variant: Player(None, BotDriver(strategy, variant)),
    pace=lambda strategy: Pace(run=200, card=20, task=10, part=20),
    suffix=".py",
    runs_foreign_code=True,
    plays_single_games=True,
    holds_python_lock=True,
    is_compiled=False,
)
