"""`train`: fits `master`'s weights to a variant by self-play, and measures them on fresh deals.

The weights file is also the checkpoint. Its `training` holds a `key` for all that the result
depends on, the `seed`, the `games` played so far and, at the end, `fresh_games` and `gain`.
"""

import functools
import os
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

from splendor_sim.analysis.stats.intervals import Estimate, Sums, difference
from splendor_sim.arguments import PathName
from splendor_sim.arithmetic import divide_up
from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import InputError
from splendor_sim.files.inputs import writing_to
from splendor_sim.files.locking import InUse, file_lock
from splendor_sim.files.saving import check_writable, save_bytes
from splendor_sim.files.text import read_bytes
from splendor_sim.language.model import Strategy, WeightsFile
from splendor_sim.language.strategy_files import edited
from splendor_sim.notation.wording import counted
from splendor_sim.players.loading import StrategyLike, load_strategies
from splendor_sim.players.master.defaults import nearest_shipped
from splendor_sim.players.master.kind import (
    NAME,
    file_parameters,
    ignored_by,
    limits_of,
    trained_players,
    weights_of,
    without_think,
)
from splendor_sim.players.master.net.weights import (
    FORMAT,
    MAX_BYTES,
    SIGHTS,
    Weights,
    parse_weights,
    random_weights,
)
from splendor_sim.players.master.training.mixture import covers, draw_variant, with_everything
from splendor_sim.players.master.training.train import (
    FIRST_DEAL,
    Trainer,
    games_played,
    ready_to_train,
)
from splendor_sim.players.matches import prepare
from splendor_sim.progress import note, note_on_interrupt, progress_bar
from splendor_sim.rendering.document import INTERVAL, Document, Grid, GridColumn, Section
from splendor_sim.rendering.labels import setting_of
from splendor_sim.rendering.numbers import with_interval
from splendor_sim.runs.folder import belongs_to_a_run
from splendor_sim.runs.settings import digest, is_whole
from splendor_sim.runs.workers import Machines, count_jobs
from splendor_sim.studies.field import Field, pieces
from splendor_sim.studies.options import VariantOptions, count_of, variant_of
from splendor_sim.studies.results import Reported, public_study
from splendor_sim.variants.variant import Variant

DEFAULT_GAMES = {
    ("splendor", 2): 500_000,
    ("splendor", 3): 250_000,
    ("splendor", 4): 150_000,
    ("duel", 2): 160_000,
}
"""A few minutes on two cores."""
_FEWEST_FRESH_GAMES, _MOST_FRESH_GAMES = 1000, 10_000
"""Between these, a twentieth of the games trained are played to measure the result."""
_VARIANTS_MEASURED = 20
"""So many variants of the mixture measure general weights."""
_GAMES_TO_GLANCE, _SECONDS_BETWEEN_GLANCES = 400, 20
_FIRST_GLANCED_DEAL, _FIRST_FRESH_DEAL = FIRST_DEAL // 4, FIRST_DEAL // 2
_COLUMNS = (
    GridColumn("games", "Games trained", "count"),
    GridColumn("fresh_games", "Games measured", "count"),
    GridColumn("gain", "Gain", "points", interval=INTERVAL),
)


@dataclass(frozen=True, repr=False)
class Training(Reported):
    """What `train` did: see `path`, `games`, `gain`, `improved` and `adopted`."""

    variant: Variant
    seed: int
    start: str
    """The name of what it started from."""
    path: Path
    games: int
    fresh_games: int
    gain: Estimate
    """The trained weights' win share on fresh deals against the start, less a fair share."""

    @property
    def improved(self) -> bool:
        """Whether the gain is too large to be luck."""
        return self.gain.low > 0

    @property
    def adopted(self) -> bool:
        """Whether the file holds the trained weights. If they scored lower, it holds the start."""
        return self.gain.value >= 0

    def document(self) -> Document:
        row = {"games": self.games, "fresh_games": self.fresh_games, **self.gain.row("gain")}
        method = (
            f"The gain is its share of the wins with {self.start} in every other seat, less a fair "
            "share. Neither looks ahead, the deals are apart from those of the training, and an "
            "unfinished game counts for nobody."
        )
        kept = (
            f"{self.path.name} holds the weights that the training began with, and plays as "
            f"{self.start} does. A longer training may do better."
        )
        grids, cautions = [Grid(_COLUMNS, [row])], [] if self.adopted else [kept]
        section = Section("train", "Result", self._answer(), grids, [], [method], cautions=cautions)
        data = {
            "game": self.variant.game,
            "players": self.variant.players,
            "seed": self.seed,
            "start": self.start,
            "path": str(self.path),
            **row,
            "improved": self.improved,
            "adopted": self.adopted,
        }
        setting = setting_of([self.variant], self.seed) + "."
        return Document(f"Training {self.path.name}", [setting], [section], data)

    def _answer(self) -> str:
        gain = with_interval(self.gain, "points", "percentage points")
        games = counted(self.fresh_games, "game")
        change = f"over {games} on fresh deals, its win rate differs from a fair share by {gain}"
        if self.improved:
            return f"It is stronger than {self.start}: {change}."
        kept = "" if self.adopted else " The starting weights are kept."
        if self.gain.high < 0:
            return f"It is weaker than {self.start}: {change}.{kept}"
        return f"No gain over {self.start} is shown: {change}.{kept}"


@public_study
def train(
    strategy: StrategyLike = NAME,
    out: PathName | None = None,
    *,
    fresh: bool = False,
    general: bool = False,
    players: int | None = None,
    num_games: int | str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    progress: bool = False,
    format: str | None = None,
    **options: Unpack[VariantOptions],
) -> Training:
    """Learns by self-play, from `strategy` or from nothing, and writes the weights to `out`.

    With `general` they learn a mixture of variants, as the general weights of `master` did.
    If they score lower on fresh deals than those that it began with, it writes those instead.
    The same call carries on after an interruption, and a larger `num_games` trains on.
    The other arguments are the options of `splendor-sim train`.
    """
    if out is None or Path(out).suffix.lower() != ".npz":
        raise InputError("name a file for the weights that ends in .npz")
    if belongs_to_a_run(Path(out)):
        raise InputError(f"{out}: writing there would damage a run; choose another place")
    with writing_to(out):
        game, (start,) = load_strategies([strategy], options["game"])
    if start.kind != NAME:
        raise InputError(
            f"{start.label} has no weights to train; start from master, a .npz file or a file "
            "that extends one, or fit a rule list with `tune`"
        )
    variant = variant_of(game, trained_players(start) if players is None else players, options)
    seed = check_seed(seed)
    games = count_of(num_games) or DEFAULT_GAMES[game, variant.players]
    if general:
        if variant != Variant(game, variant.players):
            raise InputError(
                "general weights learn a mixture of variants, so give no rules or components"
            )
        variant = with_everything(game, variant.players)
    if fresh:
        start = _playing(start, random_weights(variant, seed), "random weights")
    machines = Machines(jobs, progress=progress)
    return Fit(start, variant, Path(out), seed, machines, general).run(games)


class Fit:
    """One training of a strategy for a variant, and the file that holds it."""

    def __init__(
        self,
        start: Strategy,
        variant: Variant,
        path: Path,
        seed: int,
        machines: Machines,
        general: bool = False,
    ) -> None:
        if not start.weights:  # It starts from shipped weights, even where `master` would not.
            label = start.label if covers(variant) else f"{start.label}'s general net"
            start = replace(start, label=label, weights=nearest_shipped(variant))
        self._start, self._variant, self._path = without_think(start), variant, path
        self._seed, self._machines, self._is_general = seed, machines, general
        weights, ignored = weights_of(start, variant), ignored_by(start)
        # The weights keep the start's files, so these must not hide what the training was shown.
        seen = {sight: 1.0 for sight in SIGHTS if (sight, 1) in start.parameters}
        values = file_parameters(start) | seen
        forbids = start.texts and (edited(start.texts[0], values), *start.texts[1:])
        contents = [zlib.crc32(each.tobytes()) for each in weights.arrays.values()]
        marks = [*ignored, *["general"] * general]
        self._key = digest([contents, variant.to_json(), forbids, seed, *marks])
        training = {"key": self._key, "seed": seed, "games": 0}
        self._unchanged = replace(weights, forbids=forbids, ignored=ignored, training=training)

    def run(self, games: int, fresh_games: int | None = None, waits: bool = False) -> Training:
        """Makes the file hold the measured result of at least so many games of training.

        If another command is training the file, it is refused, or with `waits` it waits.
        """
        if fresh_games is None:
            fresh_games = min(max(games // 20, _FEWEST_FRESH_GAMES), _MOST_FRESH_GAMES)
        stored = self._stored()
        if stored and games_played(stored) >= games and (result := self._result(stored)):
            return result
        check_writable(self._path)
        with _locked(self._path, waits):
            weights = self._stored()  # The last holder of the lock may have changed it.
            result = self._result(weights) if weights else None
            if result and result.games >= games:
                return result
            if not weights or (result and not result.adopted):
                weights = self._unchanged
            if games_played(weights) < games:
                weights = ready_to_train(weights, self._variant)
                weights = replace(weights, is_general=self._is_general)
            return self._finish(weights, games, fresh_games)

    def _stored(self) -> Weights | None:
        """Reads the file, if there is one. Refuses it unless this very training wrote it."""
        if not os.path.lexists(self._path):
            return None
        advice = "choose another name, or delete it"
        try:
            found = parse_weights(read_bytes(self._path, MAX_BYTES), str(self._path))
        except InputError as error:
            raise InputError(f"{error}; {advice}") from None
        if self._wrote(found) and is_whole(found.training.get("games"), 0, FIRST_DEAL):
            result = self._result(found)
            if found.variant == self._variant.unnamed or (result and not result.adopted):
                return found
        raise InputError(
            f"{self._path} holds weights from another training: the start, seed, rules or "
            f"components differ; {advice}"
        )

    def _wrote(self, found: Weights) -> bool:
        """Whether this training wrote the weights. The key of format 1 cannot be checked."""
        if found.training.get("key") == self._key:
            return True
        ours, theirs = (
            (each.training.get("seed"), each.forbids, each.ignored)
            for each in (self._unchanged, found)
        )
        return found.format < FORMAT and ours == theirs and found.variant == self._variant.unnamed

    def _result(self, weights: Weights) -> Training | None:
        """What the weights record of their measurement, or None if they have had none."""
        match weights.training:
            case {"fresh_games": int(fresh), "gain": [float(value), float(low), float(high)]}:
                about = self._variant, self._seed, self._start.label, self._path
                return Training(*about, games_played(weights), fresh, Estimate(value, low, high))
        return None

    def _finish(self, weights: Weights, games: int, fresh_games: int) -> Training:
        """Trains on from these weights, measures them, and saves them or the start's."""
        needs_games = games_played(weights) < games
        checkpoint = weights

        def keep(later: Weights) -> None:
            nonlocal checkpoint
            self._save(later)
            checkpoint = later

        def save_at_interrupt() -> str:
            if not self._path.exists():
                self._save(checkpoint)
            done = counted(games_played(checkpoint), "game")
            return f"{self._path} is saved, after {done}. The same command carries on."

        with note_on_interrupt(save_at_interrupt):
            if needs_games:
                weights = self._trained(weights, games, keep)
            field = Field.of(self._measured_on(), [self._start], self._seed, self._machines)
            gain, fresh_games = self._gain(field, weights, _FIRST_FRESH_DEAL, fresh_games)
        # Rounded, so that the file does not depend on the last digits of a machine's arithmetic.
        measured = {"fresh_games": fresh_games, "gain": [round(float(each), 9) for each in gain]}
        weights = replace(weights, training={**weights.training, **measured})
        result = self._result(weights)
        assert result is not None
        if not result.adopted:
            self._save(replace(self._unchanged, training=weights.training))
        elif needs_games:  # Otherwise the file is left alone, since runs know it by its bytes.
            self._save(weights)
        return result

    def _trained(self, weights: Weights, games: int, keep: Callable[[Weights], None]) -> Weights:
        """Trains up to so many games in all, and gives `keep` each epoch's weights but the last."""
        start, variant, progress = self._start, self._variant, self._machines.progress
        played = games_played(weights)
        if progress and played:
            note(f"Continuing {self._path}, which has been trained for {played:,} games.")
        prepare(variant, [start])
        jobs, limits = count_jobs(self._machines.jobs), functools.partial(limits_of, start)
        trainer = Trainer(seed=self._seed, games=games, jobs=jobs, limits=limits)
        weights = replace(weights, training={**self._unchanged.training, "games": played})
        glanced_at = time.monotonic()
        with closing(trainer), progress_bar(games - played, "Training", progress) as advance:
            while True:
                weights = trainer.epoch(weights, advance)
                if games_played(weights) == games:
                    return weights
                keep(weights)
                if progress and time.monotonic() - glanced_at > _SECONDS_BETWEEN_GLANCES:
                    note(self._strength_so_far(weights))
                    glanced_at = time.monotonic()

    def _measured_on(self) -> list[Variant]:
        if not self._is_general:
            return [self._variant]
        game, players = self._variant.game, self._variant.players
        return [draw_variant(game, players, seed) for seed in range(_VARIANTS_MEASURED)]

    def _save(self, weights: Weights) -> None:
        save_bytes(self._path, [weights.to_bytes()])

    def _strength_so_far(self, weights: Weights) -> str:
        # Anything soon beats random weights, so a fresh net is shown against a rule list.
        is_fresh = not self._unchanged.games
        (rival,) = load_strategies(["expert"], self._variant.game)[1] if is_fresh else [self._start]
        quiet = replace(self._machines, progress=False)
        field = Field.of(self._measured_on()[:2], [rival], self._seed, quiet)
        gain, _ = self._gain(field, weights, _FIRST_GLANCED_DEAL, _GAMES_TO_GLANCE)
        return (
            f"After {games_played(weights):,} games its win rate against {rival.label} differs "
            f"from a fair share by {with_interval(gain, 'points', 'percentage points')}."
        )

    def _gain(
        self, field: Field, weights: Weights, first_deal: int, games: int
    ) -> tuple[Estimate, int]:
        """Plays at least so many games. Returns the lead over a fair share, and their number."""
        trained = _playing(self._start, weights, "trained")
        deals = range(first_deal, first_deal + divide_up(games, field.games_per_deal))
        games, leads = len(deals) * field.games_per_deal, Sums()
        tasks = pieces(deals, min(field.deals_per_task([trained]), divide_up(len(deals), 4)))
        # A note that the start was not trained for this variant would only advise `train`.
        with field.workers([trained], games, "Measuring", warns=False) as (pool, advance):
            for edges in pool.map(functools.partial(field.edges, trained), tasks):
                leads += Sums.of(edges)
                advance(len(edges) * field.games_per_deal)
        return difference(leads, field.whole), games


def _playing(strategy: Strategy, weights: Weights, label: str) -> Strategy:
    """The strategy with other weights, and the same limits."""
    return replace(strategy, label=label, weights=WeightsFile.of(weights.to_bytes()))


@contextmanager
def _locked(path: Path, waits: bool) -> Iterator[None]:
    """Keeps other commands from training this file, under whatever name they reach it."""
    target = path.resolve()
    lock = target.with_name(f".{target.name}.lock")
    with ExitStack() as held:
        try:
            held.enter_context(file_lock(lock))
        except InUse as error:
            if not waits:
                raise InputError(
                    f"{path} is in use: another command is training it{error}"
                ) from None
            note(f"Waiting for another command, which is training {path}{error}.")
            held.enter_context(file_lock(lock, wait_seconds=-1))
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
        try:
            yield
        finally:
            with suppress(OSError):  # filelock tries again if the file that it got is gone.
                lock.unlink()
