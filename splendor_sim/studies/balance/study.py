"""The public function `balance`, which takes a variant from its files to its verdicts."""

import math
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Unpack

from splendor_sim.arguments import PathName
from splendor_sim.arithmetic import divide_up
from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import InputError
from splendor_sim.files.inputs import refuse_overwriting, writing_to
from splendor_sim.language.model import Strategy
from splendor_sim.players.loading import StrategyLike, load_strategies
from splendor_sim.players.master.kind import MASTER
from splendor_sim.progress import note, progress_bar
from splendor_sim.runs.workers import Machines
from splendor_sim.studies import train
from splendor_sim.studies.balance.edits import (
    check_fixed,
    edited,
    fixed_files,
    new_in,
    printed_set,
    write_set,
)
from splendor_sim.studies.balance.judge import (
    Schooling,
    earlier_schooling,
    trained_judge,
    unprejudiced,
)
from splendor_sim.studies.balance.peers import OUT_OF_LINE, Group, groups_of, settle
from splendor_sim.studies.balance.proofreading import proofread
from splendor_sim.studies.balance.report import Balance, Rating
from splendor_sim.studies.balance.suggestions import Suggestion, suggest
from splendor_sim.studies.balance.trials import Advance, Trials
from splendor_sim.studies.balance.whole_game import measure_game
from splendor_sim.studies.bans import Component, Only, chosen, in_play
from splendor_sim.studies.field import Field
from splendor_sim.studies.journal import journal
from splendor_sim.studies.options import VariantOptions, count_of, judge_of, variant_of
from splendor_sim.studies.results import public_study
from splendor_sim.variants.variant import Variant

DEFAULT_GAMES = 16_000
"""The most games for one component. Most are settled in an eighth of that."""
_SHARE_OF_A_TRAINING = 1 / 4
"""With those, the judge gets this much of `train`'s default, and otherwise in proportion."""


@public_study
def balance(
    *,
    only: Only = None,
    fixed: PathName | None = None,
    force: bool = False,
    judge: StrategyLike | None = None,
    players: int = 2,
    num_games: int | str | None = None,
    seed: int = 0,
    jobs: int | None = None,
    backend: str | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    format: str | None = None,
    out: PathName | None = None,
    **options: Unpack[VariantOptions],
) -> Balance:
    """Judges each new or changed component against its printed peers, and suggests changes.

    `num_games` is the most for one component. `fixed` is a CSV file for the deck with the
    suggestions in it. The other arguments are the options of `splendor-sim balance`.
    """
    with writing_to(fixed) as inputs:
        game, _ = load_strategies([judge or MASTER.name], options["game"])
        variant = variant_of(game, players, options)
    new = new_in(variant, printed_set(variant))
    asked = chosen(variant, only, new)
    if fixed is not None:
        _check_fixed(variant, Path(fixed), force, inputs, out)
    seed, games = check_seed(seed), count_of(num_games) or DEFAULT_GAMES
    machines = Machines(jobs, backend, scheduler, progress)
    schooling = None
    if judge is None:
        earlier = earlier_schooling(variant) if asked else None
        usual = train.DEFAULT_GAMES[game, players] * _SHARE_OF_A_TRAINING
        schooling = earlier or Schooling(variant.unnamed, math.ceil(usual * games / DEFAULT_GAMES))
    named = trained_judge(schooling, machines) if schooling else judge_of(judge, game)
    # Pinned, `master` does not train itself again for each change that is tried.
    player = unprejudiced(MASTER.pinned(named, variant), variant)

    def bar(total: int, title: str) -> AbstractContextManager[Advance]:
        return progress_bar(total, title, progress)

    subjects = asked or new or list(in_play(variant))
    groups, tables = groups_of(variant, subjects), _tables(variant, player)
    mirror = Field.of([variant.unnamed], [player], seed, machines)
    with (
        machines.workers([player]) as pool,
        journal("balance", mirror, (subjects, games), pool) as kept,
    ):
        for table, strategy in tables.items():
            pool.prepare(table, [strategy])
        whole_games = divide_up(games, 2)
        with bar(whole_games * len(tables), "Playing whole games") as advance:
            measures = measure_game(tables, seed, whole_games, kept, advance)
        trials = Trials(mirror, kept, games, len(subjects))
        settle(groups, trials, bar)
        wrong = {
            group.originals[each]: group
            for group in groups
            for each in group.subjects
            if group.verdict(each, trials) in OUT_OF_LINE and group.yardstick(each, trials).suffices
        }
        with progress_bar(len(wrong), "Trying changes", progress and bool(wrong)) as advance:
            suggestions = suggest(wrong, trials, advance)
    if fixed is not None:
        _write_fixed(variant, suggestions, Path(fixed), progress)
    return Balance(
        variant,
        seed,
        player.label,
        schooling,
        MASTER.caveats(named, variant) if judge else [],
        _ratings(variant, groups, trials, suggestions, new),
        bool(asked),
        measures,
        proofread(variant, [each for each in subjects if each in new]),
        trials.games + whole_games * len(tables),
    )


def _tables(variant: Variant, judge: Strategy) -> dict[Variant, Strategy]:
    """Who plays the variant, and then who plays the printed game, if that is another."""
    tables = {variant.unnamed: judge}
    tables.setdefault(Variant(variant.game, variant.players), judge_of(None, variant.game))
    return tables


def _ratings(
    variant: Variant,
    groups: Sequence[Group],
    trials: Trials,
    suggestions: Mapping[Component, Suggestion],
    new: Sequence[Component],
) -> list[Rating]:
    """Rates the subjects and their peers, in the order of the groups."""
    return [
        Rating(
            each,
            dict(in_play(variant)[each]),
            group.title,
            each in new,
            each in group.subjects,
            trials.worth(group.trial(each)),
            group.verdict(each, trials) if each in group.subjects else "fair",
            group.yardstick(each, trials),
            suggestions.get(original) if each in group.subjects else None,
        )
        for group in groups
        for each, original in group.originals.items()
        if each in group.subjects or original in group.peers
    ]


def _check_fixed(
    variant: Variant, fixed: Path, force: bool, inputs: Sequence[Path], out: PathName | None
) -> None:
    for path in fixed_files(fixed, variant).values():
        for source in inputs:
            refuse_overwriting(path, source)
        if out is not None and Path(out).resolve() == path.resolve():
            raise InputError(f"{path} cannot hold both the report and the fixed deck")
        check_fixed(path, force)


def _write_fixed(
    variant: Variant,
    suggestions: Mapping[Component, Suggestion],
    fixed: Path,
    progress: bool,
) -> None:
    mended = edited(variant, {each: found.change for each, found in suggestions.items()})
    for kind, path in fixed_files(fixed, variant).items():
        write_set(mended, kind, path)
        if progress:
            note(f"Wrote {path}, for --{kind}.")
