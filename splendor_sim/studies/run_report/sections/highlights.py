"""Games worth watching."""

from splendor_sim.analysis.findings import Findings
from splendor_sim.analysis.highlights import RECORDS, Highlight, count_highlights
from splendor_sim.games.ruleset import Ruleset
from splendor_sim.notation.wording import counted, listed
from splendor_sim.rendering.document import Grid, GridColumn, Row, Section
from splendor_sim.runs.command_line import command_on
from splendor_sim.studies.run_report.sections import SectionResult

COUNTERS = (count_highlights,)


def build(findings: Findings) -> SectionResult:
    found = findings.highlights()
    rows: list[Row] = [
        {
            "highlight": name,
            "game": game.game,
            "strategies": list(game.strategies),
            "points": list(game.points),
            "winners": list(game.winners),
            "moves": game.moves,
            "ending": game.ending,
            "command": command_on(findings.run.path, "replay", str(game.game)),
        }
        for name, game in found.items()
    ]
    shown = [
        {**row, "highlight": _title(name, findings.shape.game), "score": _score(game)}
        for row, (name, game) in zip(rows, found.items(), strict=True)
    ]
    columns = [
        GridColumn("highlight", "Highlight"),
        GridColumn("game", "Game"),
        GridColumn("score", "Seats (points)"),
        GridColumn("moves", "Moves", "count"),
    ]
    grids = [Grid(columns, shown), Grid([GridColumn("command", "To watch one", "code")], rows[:1])]
    section = Section("highlights", "Games worth watching", _answer(found), grids, rows=rows)
    return section, {"highlights": rows}


def _title(name: str, game: Ruleset) -> str:
    if name in RECORDS:
        return name.replace("_", " ").capitalize()
    return f"Win by {name}" if name in game.victories else name.capitalize()


def _score(game: Highlight) -> str:
    seats = zip(game.strategies, game.points, strict=True)
    return ", ".join(f"{label} ({points})" for label, points in seats)


def _answer(found: dict[str, Highlight]) -> str:
    game = found.get("shortest_win")
    if game is None:
        return f"No game was played to a victory; game {min(found.values()).game} shows why."
    winners = listed([game.strategies[seat] for seat in game.winners])
    return (
        f"The shortest win is game {game.game}, which {winners} won in "
        f"{counted(game.moves, 'move')}, counting everyone's turns."
    )
