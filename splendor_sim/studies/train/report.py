"""What training gained."""

from splendor_sim.notation.wording import counted
from splendor_sim.rendering.document import INTERVAL, Document, Grid, GridColumn, Section
from splendor_sim.rendering.labels import setting_of
from splendor_sim.rendering.numbers import with_interval
from splendor_sim.studies.train.study import Training

_COLUMNS = (
    GridColumn("games", "Games trained", "count"),
    GridColumn("fresh_games", "Games measured", "count"),
    GridColumn("gain", "Gain", "points", interval=INTERVAL),
)


def document(training: Training) -> Document:
    variant = training.variant
    row = {
        "games": training.games,
        "fresh_games": training.fresh_games,
        **training.gain.row("gain"),
    }
    note = (
        f"The gain is its share of the wins with {training.start} in every other seat, less a fair "
        "share. Neither looks ahead, and the deals are apart from those of the training."
    )
    section = Section("train", "Result", _answer(training), [Grid(_COLUMNS, [row])], [], [note])
    data = {
        "game": variant.game,
        "players": variant.players,
        "seed": training.seed,
        "start": training.start,
        "path": str(training.path),
        **row,
        "improved": training.improved,
    }
    setting = setting_of([variant], training.seed) + "."
    return Document(f"Training {training.path.name}", [setting], [section], data)


def _answer(training: Training) -> str:
    gain = with_interval(training.gain, "points", "percentage points")
    games = counted(training.fresh_games, "game")
    change = f"over {games} on fresh deals, its win rate differs from a fair share by {gain}"
    if training.improved:
        return f"It is stronger than {training.start}: {change}."
    if training.gain.high < 0:
        return f"It is weaker than {training.start}, so keep to that, or train longer: {change}."
    return f"No gain over {training.start} is shown: {change}."
