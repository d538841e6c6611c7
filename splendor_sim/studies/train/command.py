"""Training the learned player."""

from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from splendor_sim.arguments import PathName
from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import InputError
from splendor_sim.files.inputs import writing_to
from splendor_sim.players.loading import StrategyLike, load_strategies
from splendor_sim.players.master.kind import NAME, trained_players
from splendor_sim.rendering.document import Document
from splendor_sim.runs.folder import belongs_to_a_run
from splendor_sim.runs.workers import Machines
from splendor_sim.studies.options import VariantOptions, count_of, variant_of
from splendor_sim.studies.results import Reported, public_study
from splendor_sim.studies.train import study
from splendor_sim.studies.train.report import document


@dataclass(frozen=True, repr=False)
class Training(Reported, study.Training):
    """What `train` did: see `path`, `games`, `gain` and `improved`."""

    def document(self) -> Document:
        return document(self)


@public_study
def train(
    strategy: StrategyLike = NAME,
    out: PathName | None = None,
    *,
    fresh: bool = False,
    players: int | None = None,
    num_games: int | str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    progress: bool = False,
    format: str | None = None,
    **options: Unpack[VariantOptions],
) -> Training:
    """Learns by self-play, from `strategy` or from nothing, and writes the weights to `out`.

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
    games = count_of(num_games) or study.DEFAULT_GAMES[game, variant.players]
    if fresh:
        start = study.untrained(start, variant, seed)
    found = study.train(start, variant, Path(out), games, seed, Machines(jobs, progress=progress))
    return Training(**vars(found))
