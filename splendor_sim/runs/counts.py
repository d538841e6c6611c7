"""Numbers of games: as people type them, and by default."""

import re
from collections.abc import Iterable
from decimal import Decimal

from splendor_sim.errors import InputError
from splendor_sim.files.values import as_typed
from splendor_sim.language.model import Strategy
from splendor_sim.runs.limits import MAX_GAMES

_COUNT = re.compile(
    r"(?P<number>(?:\d{1,3}(?:[, ]\d{3})+|\d+(?:_\d+)*)(?:\.\d+)?(?:e\+?\d{1,3})?)"
    r" ?(?P<unit>[kmb]?)",
    re.ASCII,
)
_UNITS = {"": 1, "k": 10**3, "m": 10**6, "b": 10**9}
_THOUSANDS_OR_DECIMALS = re.compile(r"\d{1,3}\.\d{3}")


def parse_count(count: int | float | str) -> int:
    """A number of games, from forms such as 250000, 1M, 250k, 1e6, 1_000_000 and 1,000,000."""
    text = as_typed(count).strip()
    match = _COUNT.fullmatch(text.lower())
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise InputError(
            f"{text!r} may be a decimal or {text.replace('.', '')}; "
            "write the number of games without a point"
        )
    if match is None:
        raise InputError(f"{text!r} is not a number of games; write it like 5000, 250k or 1M")
    value = Decimal(re.sub("[, _]", "", match["number"])) * _UNITS[match["unit"]]
    if value > MAX_GAMES:
        raise InputError(f"{text} games are too many; the limit is {MAX_GAMES:,}")
    if value < 1 or value != int(value):
        raise InputError(f"the number of games must be a whole number from 1, not {text}")
    return int(value)


def default_games(strategies: Iterable[Strategy]) -> int:
    """The default size of a run: as many games as take a few seconds."""
    # Not at the top: `--help` reads this module, and must not wait for NumPy.
    from splendor_sim.players.registry import pace_of

    return pace_of(strategies).run
