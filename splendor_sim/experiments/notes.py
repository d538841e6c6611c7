"""What a page says under a study's figures: how they were measured, and what they leave out."""

from collections.abc import Iterator

from splendor_sim.experiments.claims import filled_in
from splendor_sim.experiments.estimates import NEGLIGIBLE, Results, StudyResult
from splendor_sim.experiments.model import Level, Study
from splendor_sim.experiments.refitting import can_refit, effort
from splendor_sim.experiments.tables import VISIBLE, sources_of
from splendor_sim.language.model import Strategy
from splendor_sim.notation.wording import counted, listed
from splendor_sim.players.master.kind import MASTER, unlearned, weights_of
from splendor_sim.rendering.labels import setting_of
from splendor_sim.rendering.numbers import figure
from splendor_sim.runs.settings import RunSettings

UPPER_BOUND = "a loss is an upper bound, since a player who adapted would lose less"


def cautions_of(result: StudyResult) -> Iterator[str]:
    """What a reader must know so as not to misread the answer."""
    study = result.study
    if any(measure.association for measure in study.measures):
        what = "compares two associations" if study.change else "is an association, not a cause"
        noun = next(each.noun for each in study.measures if each.association)
        opening = "This" if study.measures[0].association else f"The figure for {noun}"
        yield f"{opening} {what}: the player who gets there first may have been ahead already."
    yield from not_refitted(study)
    unwon = max((each.unwon for each in result.figures if each.estimate), default=0)
    if unwon >= VISIBLE and not study.change:
        yield "Games that nobody won are no losses: they lower the fair share, as the table shows."
    elif unwon >= NEGLIGIBLE:
        size = figure(unwon, "points").removeprefix("+")
        yield (
            "One side has more games that nobody won. They are no losses, yet they move every "
            f"player's win rate there, by up to {size} percentage points on average."
        )


def not_refitted(study: Study) -> Iterator[str]:
    """A caution for each kind of change that the players had no chance to adapt to."""
    unfitted = [
        (level, run)
        for level in study.levels
        for run in level.runs
        if not (level.refit and can_refit(run))
    ]

    def where(left_out: list[tuple[Level, RunSettings]]) -> str:
        names = list(dict.fromkeys(level.name for level, _ in left_out))
        return f" in {listed(names)} play" if all(names) and len(names) < len(study.levels) else ""

    if study.kind == "cards":
        yield f"The player was not refitted to do without each one, so {UPPER_BOUND}."
    elif study.kind == "match" and any(_is_altered(run, level) for level, run in unfitted):
        yield f"The altered player was not refitted{where(unfitted)}, so {UPPER_BOUND}."
    unready = [(level, run) for level, run in unfitted if not _is_learned(run)]
    if kinds := sorted({kind for _, run in unready for kind in run.variant.custom}):
        yield (
            f"The built-in strategies were tuned on the printed {listed(kinds)} and not "
            f"refitted{where(unready)}, so they may play others less well."
        )
    if any(name != "max_turns" for _, run in unready for name, _ in run.variant.changed_rules):
        yield (
            f"The players were not refitted for the house rules{where(unready)}, so this leaves "
            "out how play would adapt to them."
        )


def _is_learned(run: RunSettings) -> bool:
    """Whether every player has weights that were trained for the run's variant."""
    return all(
        each.kind == MASTER.name and not unlearned(weights_of(each, run.variant), run.variant)
        for each in run.strategies
    )


def _is_altered(run: RunSettings, level: Level) -> bool:
    """Whether the strategy under study has parameters set, or differs from a twin in the level."""

    def base(strategy: Strategy) -> object:
        return strategy.weights if strategy.kind == MASTER.name else strategy.texts[-1:]

    subject = run.strategies[0]
    versions = {
        (each.texts, tuple(pair for pair in each.parameters if pair[0] != "think"))
        for other in level.runs
        for each in other.strategies
        if base(each) == base(subject)
    }
    is_set = subject.kind == "rules" and bool(subject.parameters)
    return subject.kind in ("rules", MASTER.name) and (len(versions) > 1 or is_set)


def notes_of(result: StudyResult, results: Results) -> Iterator[str]:
    """The study's description, its links with other studies, its method and its sources."""
    study = result.study
    yield from filter(None, [study.description])
    yield from _other_studies(result, results)
    yield _what_was_played(result)
    yield from _fits(study)
    if result.dropped_fits:
        fits = counted(result.dropped_fits, "fit")
        yield f"For {fits}, fresh deals showed no gain, so the player played as it began."
    if (tests := sum(each.p_holm is not None for each in result.figures)) > 1:
        yield (
            "Each interval stands alone, but a verdict is clear only after Holm's correction for "
            f"all {tests} claims here."
        )
    for name in result.corrected_with:
        yield f'A figure that is also under "{results[name].study.question}" has its verdict there.'
    yield from (f"[{number}] {source}" for source, number in sources_of(study).items())


def _other_studies(result: StudyResult, results: Results) -> Iterator[str]:
    """Gives the intervals of figures quoted from other studies, and points to larger samples."""
    quoted: dict[str, dict[str, None]] = {}
    for each in result.study.statement.quoted:
        if each.study != result.study.name and each.form != "name":
            quoted.setdefault(each.study, {})[filled_in(each, results, with_range=True)] = None
    for name, figures in quoted.items():
        yield f'The answer takes {listed(list(figures))} from "{results[name].study.question}"'
    deals = {each.source: each.deals for each in result.figures}
    for other in results.values():
        if any(each.deals > deals.get(each.source, each.deals) for each in other.figures):
            question = other.study.question
            yield f'"{question}" measures some of this again, on more deals, and so more exactly.'


def _what_was_played(result: StudyResult) -> str:
    study, runs = result.study, result.study.runs
    setting = setting_of([run.variant for run in runs], runs[0].seed)
    counts = {level: counted(count, "deal") for level, count in result.deals.items()}
    deals = list(set(counts.values()))
    if len(deals) > 1:
        deals = [f"{count} in {level} play" for level, count in counts.items()]
    more = ["Every case plays the same deals."] if len(study.levels[0].runs) > 1 else []
    how = "each in every seating"
    if study.kind == "openings":
        how = "each played on from every kind of first move that it allows"
        more = [
            "The move is the player's own choice if that is of the kind, and otherwise the one "
            "that master thinks best. Each kind is set against the player's own choice in the same "
            "deals."
        ]
    if position := runs[0].position:
        setting += f", from {runs[0].files['position']}"
        more += position.notes
    games = counted(result.games, "game")
    return " ".join([f"{setting}: {listed(deals)}, {how}, {games} in all.", *more])


def _fits(study: Study) -> Iterator[str]:
    """How the player was refitted, if it was."""
    efforts, refit = [], None
    for level in study.levels:
        if level.refit:
            refit = refit or level.refit
            games = dict.fromkeys(counted(effort(run, level.refit), "game") for run in level.runs)
            efforts.append(listed(list(games)) + (level.name and f" for {level.name}"))
    if refit is None:
        return
    sides = "on each side" if study.change else "in each case"
    others = "Every seat plays the fit." if refit.whole_table else "Its opponents are as they were."
    yield f"The player was refitted {sides}, on other deals, with {listed(efforts)}. {others}"
    if refit.fits > 1:
        yield (
            f"Each figure is the mean of {refit.fits} fits from different seeds. Its range takes "
            "in the interval of every fit, so a verdict is clear only if they agree."
        )
    else:
        yield "There was one fit, so the ranges leave out the luck of fitting."
