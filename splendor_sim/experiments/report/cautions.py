"""What a study's figures leave out, above all when its players were not fitted to its changes."""

from collections.abc import Iterator

from splendor_sim.experiments.model import Level, Study
from splendor_sim.experiments.refitting import can_refit, effort
from splendor_sim.language.model import Strategy
from splendor_sim.notation.wording import counted, listed
from splendor_sim.players.master.kind import MASTER
from splendor_sim.runs.settings import RunSettings

UPPER_BOUND = "a loss is an upper bound, since a player who adapted would lose less"


def left_out(study: Study) -> Iterator[str]:
    unfitted = [
        (level, run)
        for level in study.levels
        for run in level.runs
        if not (level.refit and can_refit(run))
    ]
    names = list(dict.fromkeys(level.name for level, _ in unfitted))
    is_partial = any(level.refit for level in study.levels)
    where = f" in {listed(names)} play" if is_partial and all(names) else ""
    if study.kind == "cards":
        yield f"The player was not refitted to do without each one, so {UPPER_BOUND}."
    elif study.kind == "match" and any(_is_altered(run, level) for level, run in unfitted):
        yield f"The altered player was not refitted{where}, so {UPPER_BOUND}."
    if kinds := sorted({kind for _, run in unfitted for kind in run.variant.custom}):
        yield (
            f"The built-in strategies were tuned on the printed {listed(kinds)} and not "
            f"refitted{where}, so they may play others less well."
        )
    if any(name != "max_turns" for _, run in unfitted for name, _ in run.variant.changed_rules):
        yield (
            f"The players were not refitted for the house rules{where}, so this leaves out how "
            "play would adapt to them."
        )


def _is_altered(run: RunSettings, level: Level) -> bool:
    """Whether the level also has its strategy with other parameters or forbids."""
    subject = run.strategies[0]
    kin = {
        (each.texts, tuple(pair for pair in each.parameters if pair[0] != "think"))
        for other in level.runs
        for each in other.strategies
        if _base(each) == _base(subject)
    }
    is_set = subject.kind == "rules" and bool(subject.parameters)
    return subject.kind in ("rules", MASTER.name) and (len(kin) > 1 or is_set)


def _base(strategy: Strategy) -> object:
    return strategy.weights if strategy.kind == MASTER.name else strategy.texts[-1:]


def fitting_notes(study: Study) -> Iterator[str]:
    fitted = [(level, level.refit) for level in study.levels if level.refit]
    if not fitted:
        return
    efforts = [
        listed(
            [
                counted(games, "game")
                for games in dict.fromkeys(effort(r, refit) for r in level.runs)
            ]
        )
        + (level.name and f" for {level.name}")
        for level, refit in fitted
    ]
    _, refit = fitted[0]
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
