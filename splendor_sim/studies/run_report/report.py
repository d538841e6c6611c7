"""A run's report: its sections, under a heading that says what was played."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from splendor_sim.analysis.findings import Findings
from splendor_sim.analysis.games import (
    count_endings,
    count_highlights,
    count_length,
    count_victories,
)
from splendor_sim.analysis.timing import count_timing
from splendor_sim.analysis.wins import count_wins
from splendor_sim.errors import InputError, unknown
from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.notation.position import Position
from splendor_sim.notation.wording import counted, listed
from splendor_sim.rendering.document import Document
from splendor_sim.rendering.labels import played_with
from splendor_sim.runs.command_line import command_on
from splendor_sim.studies.run_report import games, timing, wins

SECTIONS = {
    "win-rate": (wins.win_rate_section, count_wins),
    "first-player": (wins.first_player_section, count_wins),
    "ratings": (wins.ratings_section, count_wins),
    "head-to-head": (wins.head_to_head_section, count_wins),
    "timing": (timing.timing_section, count_timing),
    "length": (games.length_section, count_length),
    "endings": (games.endings_section, count_victories),
    "highlights": (games.highlights_section, count_highlights),
    "move-time": (games.move_time_section, count_endings),
}
"""What builds each section, and the tally that it reads. All are counted in one pass."""
MOST_NAMED = 4
"""A title names the strategies of a tournament only if they are so few."""


def run_document(findings: Findings, sections: Iterable[str] | None = None) -> Document:
    """Builds a run's report: these sections, or by default all that have something to say."""
    run = findings.run
    barred = _barred_sections(run.settings.position)
    usual = [name for name in _default_sections(len(findings.shape.labels)) if name not in barred]
    if not run.move_times:
        usual.remove("move-time")
    names = section_names(sections) or usual
    for name in filter(barred.__contains__, names):
        raise InputError(f"{run.path} starts from a position, so it has no {name}: {barred[name]}")
    findings.count([count_endings, *(SECTIONS[name][1] for name in names)])
    data: dict[str, Any] = {
        "games": run.games,
        "deals": run.deals,
        "complete": run.complete,
        "unfinished": findings.endings().unfinished,
        "planned_games": run.planned_games,
        "problems": list(run.problems),
        "custom": list(run.settings.variant.custom),
    }
    built = []
    for name in names:
        section, rows = SECTIONS[name][0](findings)
        data |= rows
        command = f"{run.command}\n{command_on(run.path, 'report', name)}"
        built.append(replace(section, command=command))
    warnings = [*run.notes, *cautions(findings)]
    return Document(_title(findings), [_played(findings)], built, data, warnings)


def section_names(sections: Iterable[str] | None) -> list[str]:
    """Checks the names of sections, and drops repeats. `win_rate` is as good as `win-rate`."""
    words = [sections] if isinstance(sections, str) else sections or ()
    names = list(dict.fromkeys(word.lower().replace("_", "-") for word in words))
    for name in names:
        if name not in SECTIONS:
            raise unknown("section", name, SECTIONS)
    return names


def cautions(findings: Findings) -> list[str]:
    """Warns of missing, damaged and unfinished games, a sentence each."""
    run, notes = findings.run, []
    if not run.complete:
        notes.append(
            f"This run is partial: it has {run.games:,} of its {run.planned_games:,} games. "
            f"To finish it: {run.command}"
        )
    notes += [f"{problem}." for problem in run.problems]
    if unfinished := findings.endings().unfinished:
        limit = counted(run.settings.variant.rule("max_turns"), "turn")
        notes.append(
            f"{counted(unfinished, 'game')} stopped unfinished at the limit of {limit} in "
            "all. Nobody wins such a game."
        )
    return notes


def _default_sections(strategies: int) -> list[str]:
    # Between two strategies, the matrix would only repeat the win rate.
    least = {"ratings": 2, "head-to-head": 3}
    return [name for name in SECTIONS if strategies >= least.get(name, 1)]


def _barred_sections(position: Position | None) -> dict[str, str]:
    """Names the sections that would mislead for a run from this position, each with its reason."""
    barred = {"ratings": "the strategies never change seats"} if position else {}
    if position and any(player.prizes for player in position.players):
        prizes = ruleset_of(position.variant).prizes
        barred["timing"] = f"some {prizes} were taken before it, at turns that are not known"
    return barred


def _start(position: Position | None) -> str:
    """Says where the games start, if that is a position."""
    if position is None:
        return ""
    return (
        f"Every game starts from one position, on turn {position.players[position.seat].turns + 1} "
        f"of seat {position.seat}. The strategies keep their seats, so win rates measure the "
        "position as well. Turns, cards and points include those before it."
    )


def _title(findings: Findings) -> str:
    shape = findings.shape
    if len(shape.lineups) == 1:
        first, *others = (shape.labels[who] for who in shape.lineups[0])
        return f"{shape.game.title}: {first} against {listed(others)}"
    field = listed(shape.labels) if len(shape.labels) <= MOST_NAMED else None
    return f"{shape.game.title}: a tournament of {field or f'{len(shape.labels)} strategies'}"


def _played(findings: Findings) -> str:
    run, shape = findings.run, findings.shape
    variant = run.settings.variant
    tables = f" at {len(shape.lineups):,} tables" if len(shape.lineups) > 1 else ""
    text = (
        f"{counted(run.games, 'game')} for {shape.players} players{tables}: "
        f"{counted(run.deals, 'deal')} in {counted(shape.seatings, 'seating')}, "
        f"seed {run.settings.seed}."
    )
    start = _start(run.settings.position)
    sentences = text, start, played_with(variant), "Ranges in brackets are 95% intervals."
    return " ".join(filter(None, sentences))
