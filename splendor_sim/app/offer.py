"""What the app offers its pages. They choose from it, and can name no file or program."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from splendor_sim.app.saved_games import NoSuchGame, public_part, summary_of
from splendor_sim.app.starts import record_from
from splendor_sim.errors import InputError, unknown
from splendor_sim.files.values import shown
from splendor_sim.language.model import Strategy
from splendor_sim.notation.position import Position
from splendor_sim.notation.position_files import read_position
from splendor_sim.notation.records import Record
from splendor_sim.notation.turns import Json
from splendor_sim.players.loading import load_strategies
from splendor_sim.players.master.kind import MASTER, MAX_THINK
from splendor_sim.runs.folder import open_run
from splendor_sim.runs.manifest import MANIFEST
from splendor_sim.studies.options import VariantOptions, variant_of
from splendor_sim.studies.review.sources import games_in_folder
from splendor_sim.studies.strategies import builtin_strategies
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.catalogue import ByPlayers, HouseRule, WordList, catalogue_of
from splendor_sim.variants.variant import Variant, make_variant
from splendor_sim.viewer.replay import is_run, open_games

_STRENGTHS = (100, 300, 1000, 3000, 10_000, MAX_THINK)
_MOST_LISTED = 100


class Source:
    """The run, records or position that the command line names. Its games count from 0."""

    def __init__(self, path: Path, trust_code: bool) -> None:
        if not path.exists():
            raise InputError(f"{path}: there is no such file or run")
        self._path, self._trust_code = path, trust_code
        self._records: Iterable[Record] | None = None
        self.position: Position | None = None
        if path.is_dir() and not (path / MANIFEST).exists():
            self._records = found = games_in_folder(path)[0]
            self.count = len(found)
        elif is_run(path):
            self.count = open_run(path).planned_games
        elif path.suffix.lower() == ".toml":
            self.position = read_position(path)
            self._records, self.count = [record_from(self.position)], 1
        else:
            self._records = file = open_games(path, None, trust_code)
            self.count = file.count

    def record(self, place: int) -> Json:
        if place >= self.count:
            raise NoSuchGame(f"there is no game {place}; the games are 0 to {self.count - 1}")
        if self._records is None:
            return next(iter(open_games(self._path, place, self._trust_code)))
        return public_part(next(islice(self._records, place, None)))

    @cached_property
    def listing(self) -> Json:
        games = [summary_of(record) for record in islice(self._records or (), _MOST_LISTED)]
        return {"name": self._path.resolve().name, "count": self.count, "games": games}


@dataclass(frozen=True)
class Offer:
    """The command line's settings. Its components, strategies and judge are for its `game`."""

    usual: Variant
    """What the form for a new game starts with."""
    against: Sequence[Strategy]
    judge: Strategy
    source: Source | None

    @classmethod
    def of(
        cls,
        game: str,
        options: VariantOptions,
        against: Sequence[Strategy],
        judge: Strategy,
        source: Source | None,
    ) -> "Offer":
        """Reads the components, and checks that some size of table can play with the rules."""
        refusals = []
        for players in catalogue_of(game).players:
            try:
                return cls(variant_of(game, players, options), against, judge, source)
            except InputError as refusal:
                refusals.append(refusal)
        raise refusals[0]

    @property
    def game(self) -> str:
        return self.usual.game

    def variant(self, game: str, players: int, rules: Mapping[str, Any]) -> Variant:
        """Makes the variant that a page asks for. A module's own components need that module."""
        modules = {key: value for key, value in rules.items() if key == "modules"}
        in_play = (None, *make_variant(game, players, modules).modules)
        own, kinds = self.usual.custom if game == self.game else {}, catalogue_of(game).kinds
        used = {kind: rows for kind, rows in own.items() if kinds[kind].module in in_play}
        return make_variant(game, players, rules, used)

    def judge_for(self, game: str) -> Strategy:
        return self.judge if game == self.game else self.opponent(MASTER.name, game)

    def opponent(self, name: str, game: str) -> Strategy:
        for strategy in self.against if game == self.game else ():
            if strategy.label == name:
                return strategy
        if game not in self._opponents:
            raise unknown("game", game, GAME_NAMES)
        if name not in self._opponents[game]:
            raise InputError(f"{shown(name)} is not on offer; `serve --against` adds a strategy")
        return load_strategies([name], game)[1][0]

    @cached_property
    def _opponents(self) -> dict[str, dict[str, str]]:
        """For each game, the name and description of each opponent."""
        found = {}
        for game in GAME_NAMES:
            builtin = {row["name"]: row["description"] for row in builtin_strategies(game)}
            del builtin[MASTER.name]
            masters = {MASTER.name: "Has learned by playing itself, and moves at once."} | {
                f"{MASTER.name}:think={think}": f"Also looks ahead, {think:,} positions a turn."
                for think in _STRENGTHS
            }
            named = [each.label for each in self.against if game == self.game]
            own = dict.fromkeys(named, "Named on the command line.")
            found[game] = own | masters | builtin | own
        return found

    def as_json(self) -> Json:
        games = {
            game: {
                "title": catalogue.title,
                "players": catalogue.players,
                "rules": list(map(_rule, catalogue.house_rules)),
                "opponents": list(self._opponents[game].items()),
            }
            for game, catalogue in zip(GAME_NAMES, map(catalogue_of, GAME_NAMES), strict=True)
        }
        rules = dict(setting.split("=") for setting in self.usual.rule_settings)
        usual = {"game": self.game, "players": self.usual.players, "rules": rules}
        return {"games": games, "usual": usual, "custom": list(self.usual.custom)}


def _rule(rule: HouseRule) -> Json:
    """Describes a house rule for a form."""
    is_flag, default = isinstance(rule.default, bool), rule.default
    usual = default.values if isinstance(default, ByPlayers) else str(default).lower()
    return {
        "name": rule.name,
        "meaning": rule.meaning,
        "usual": "0 for each seat" if rule.for_each == "seat" else usual,
        "words": ("false", "true") if is_flag else rule.words,
        "takesMany": isinstance(default, WordList),
    }
