"""The sections of a run's report on whole games: length, endings, highlights and move times."""

import numpy as np

from splendor_sim.analysis.findings import Findings
from splendor_sim.analysis.games import (
    EXTREMES,
    Endings,
    Highlight,
    Length,
    measures,
)
from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.analysis.tallies import quantile
from splendor_sim.games.ruleset import Ruleset
from splendor_sim.notation.wording import counted, listed
from splendor_sim.rendering.charts import Chart, Dot, Histogram, Intervals, Shares
from splendor_sim.rendering.document import INTERVAL, Grid, GridColumn, Row, Section
from splendor_sim.rendering.numbers import (
    adding_up,
    digits_for,
    figure,
    rounded_together,
    with_interval,
)
from splendor_sim.runs.command_line import command_on
from splendor_sim.studies.run_report import GAMES, STRATEGY, SectionResult

CHARTED = 0.999


def length_section(findings: Findings) -> SectionResult:
    length, shape = findings.length(), findings.shape
    names = measures(shape)
    rows: list[Row] = [
        {"strategy": shape.labels[who]}
        | _length_columns({name: length.of_strategy(who, name) for name in names})
        for who in length.strategies
    ]
    groups = {"all players": {name: length.of_all(name) for name in names}}
    if length.has_winners:
        groups["winners"] = {name: length.of_winners(name) for name in names}
    overall: list[Row] = [
        {"group": group} | _length_columns(means) for group, means in groups.items()
    ]
    columns = [GridColumn("turns", "Turns", "number", interval=INTERVAL)]
    columns += [GridColumn(name, name.capitalize(), "number", 2) for name in names[1:]]
    grids = [Grid([GridColumn("group", "Mean of"), *columns], overall)]
    if rows[1:]:
        grids.append(Grid([STRATEGY, *columns], rows))
    seats = length.seats_by_turns
    shares = (seats / seats.sum()).tolist()
    histogram: list[Row] = [
        {"turns": turns, "share": share} for turns, share in enumerate(shares) if share
    ]
    answer = _length_answer(length, groups, names[-1])
    notes = ["Turns are each player's own, and cards are those owned at the end."]
    if findings.endings().unfinished:
        notes.append("Unfinished games are counted as they stood when they were stopped.")
    chart = _length_chart(length, shares, groups["all players"]["turns"].value)
    section = Section("length", "Length", answer, grids, [chart], notes, rows=rows)
    return section, {"length": rows, "length_overall": overall, "length_histogram": histogram}


def _length_columns(means: dict[str, Estimate]) -> dict[str, float]:
    """Flattens means into a row, with `low` and `high` for turns, `cards_low` for cards etc."""
    row: dict[str, float] = {}
    for name, mean in means.items():
        row |= mean.row(name, "" if name == "turns" else f"{name}_")
    return row


def _length_answer(length: Length, groups: dict[str, dict[str, Estimate]], prizes: str) -> str:
    turns = with_interval(groups["all players"]["turns"], "number", "turns")
    least, most = (quantile(length.seats_by_turns, share) for share in (0.05, 0.95))
    answer = f"Each player takes {turns} on average"
    answer += f", and {least} to {most} at least nine times in ten." if most > least else "."
    if winners := groups.get("winners"):
        answer += (
            f" The winner ends with {with_interval(winners['cards'], 'number', 'cards')} and "
            f"{figure(winners[prizes].value, digits=2)} {prizes}."
        )
    return answer


def _length_chart(length: Length, shares: list[float], mean: float) -> Histogram:
    first = next(turns for turns, share in enumerate(shares) if share)
    last = quantile(length.seats_by_turns, CHARTED)
    beyond = sum(shares[last + 1 :])
    axis = "Turns taken by one player"
    if beyond:
        axis += f" (under 0.1% take more, up to {len(shares) - 1})"
    turns = range(first, last + 1)
    return Histogram(
        "How long games last",
        axis,
        "Share of seats",
        turns,
        shares[first : last + 1],
        mean,
        "The mean",
    )


def endings_section(findings: Findings) -> SectionResult:
    endings, game = findings.endings(), findings.shape.game
    shares = {ending: endings.share(ending) for ending in game.endings}
    rows: list[Row] = [
        {"ending": ending, **share.row("share"), "games": endings.games(ending)}
        for ending, share in shares.items()
    ]
    columns = [
        GridColumn("ending", "Ending"),
        GridColumn("share", "Share", "percent", 1, INTERVAL),
        GAMES,
    ]
    grids = [Grid(columns, rows)]
    dots = [Dot(ending, *share) for ending, share in shares.items()]
    charts: list[Chart] = [
        Intervals("How games end", "Share of games, with its 95% interval", dots)
    ]
    data, notes = {"endings": rows}, []
    if game.victories:
        data["victories"] = _victories(findings)
    if data.get("victories"):
        grid, chart = _victories_shown(data["victories"], game.victories)
        grids.append(grid)
        charts.append(chart)
        notes.append(
            f"A game's ending is the first that holds of {listed(game.victories)}. One win can "
            "meet several of them, so a strategy's shares can add up to more than 100%."
        )
    answer = _endings_answer(endings, game.endings, game.victories)
    return Section("endings", "Endings", answer, grids, charts, notes), data


def _endings_answer(endings: Endings, names: tuple[str, ...], victories: tuple[str, ...]) -> str:
    def ends(ending: str) -> str:
        if ending == names[-1]:
            return "unfinished"
        return f"by {ending}" if ending in (names[0], *victories) else f"in {ending}"

    first, *rest = sorted(filter(endings.games, names), key=lambda name: -endings.games(name))
    if not rest:
        return f"Every game ends {ends(first)}."
    rounded, digits = rounded_together([endings.share(name) for name in names])
    shares = dict(zip(names, rounded, strict=True))
    others = [
        f"{figure(shares[name].value, 'percent', digits)} {ends(name)}"
        if shares[name].value
        else f"{counted(endings.games(name), 'game')} {ends(name)}"
        for name in rest
    ]
    commonest = with_interval(
        shares[first], "percent", f"of games end {ends(first)}", digits, digits
    )
    answer = listed([commonest, *others])
    if shares[rest[0]].high >= shares[first].low:
        return f"The commonest ending is too close to call: {answer}."
    return f"{answer}."


def _victories(findings: Findings) -> list[Row]:
    victories, shape = findings.victories(), findings.shape
    return [
        {"strategy": shape.labels[who], "victory": victory}
        | victories.share(who, victory).row("share")
        | {"wins": victories.wins(who, victory)}
        for who in victories.strategies
        for victory in shape.game.victories
    ]


def _victories_shown(rows: list[Row], victories: tuple[str, ...]) -> tuple[Grid, Shares]:
    by_label: dict[str, list[Row]] = {}
    for row in rows:
        by_label.setdefault(row["strategy"], []).append(row)
    shares = [[row["share"] for row in group] for group in by_label.values()]
    # The narrowest interval sets the decimals of every column, so that each row can add up.
    digits = digits_for(min(row["high"] - row["low"] for row in rows), "percent", 0)
    wide: list[dict[str, object]] = [{"strategy": label} for label in by_label]
    for cells, group, parts in zip(wide, by_label.values(), shares, strict=True):
        for name, row, part in zip(victories, group, adding_up(parts, digits), strict=True):
            cells |= {name: part, f"{name}_low": row["low"], f"{name}_high": row["high"]}
    columns = [
        GridColumn(name, f"By {name}", "percent", digits, (f"{name}_low", f"{name}_high"))
        for name in victories
    ]
    title = "How each strategy wins"
    chart = Shares(title, "Share of its wins", list(by_label), victories, shares)
    return Grid([STRATEGY, *columns], wide, title), chart


def highlights_section(findings: Findings) -> SectionResult:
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
        {
            **row,
            "highlight": _highlights_title(name, findings.shape.game),
            "score": _highlights_score(game),
        }
        for row, (name, game) in zip(rows, found.items(), strict=True)
    ]
    columns = [
        GridColumn("highlight", "Highlight"),
        GridColumn("game", "Game"),
        GridColumn("score", "Seats (points)"),
        GridColumn("moves", "Moves", "count"),
    ]
    grids = [Grid(columns, shown), Grid([GridColumn("command", "To watch one", "code")], rows[:1])]
    section = Section(
        "highlights", "Games worth watching", _highlights_answer(found), grids, rows=rows
    )
    return section, {"highlights": rows}


def _highlights_title(name: str, game: Ruleset) -> str:
    if name in EXTREMES:
        return name.replace("_", " ").capitalize()
    return f"Win by {name}" if name in game.victories else name.capitalize()


def _highlights_score(game: Highlight) -> str:
    seats = zip(game.strategies, game.points, strict=True)
    return ", ".join(f"{label} ({points})" for label, points in seats)


def _highlights_answer(found: dict[str, Highlight]) -> str:
    game = found.get("shortest_win")
    if game is None:
        return f"No game was played to a victory; game {min(found.values()).game} shows why."
    winners = listed([game.strategies[seat] for seat in game.winners])
    return (
        f"The shortest win is game {game.game}, which {winners} won in "
        f"{counted(game.moves, 'move')}, counting everyone's turns."
    )


def move_time_section(findings: Findings) -> SectionResult:
    """How long the bots, programs and batched strategies took, where the games were played."""
    rows: list[Row] = [
        {
            "strategy": label,
            "seconds": times.seconds / times.moves,
            "longest_answer": times.longest,
            "moves": times.moves,
        }
        for label, times in findings.run.move_times.items()
    ]
    if not rows:
        answer = "Only bots, programs and batched strategies are timed, and this run has no times."
        columns = {"strategy": str, "seconds": float, "longest_answer": float, "moves": int}
        section = Section("move-time", "Time for a move", answer, rows=[], empty_columns=columns)
        return section, {"move_time": rows}
    shown = [
        {**row, **{key: _duration(row[key]) for key in ("seconds", "longest_answer")}}
        for row in rows
    ]
    headings = [
        STRATEGY,
        GridColumn("seconds", "A move"),
        GridColumn("longest_answer", "Longest answer"),
        GridColumn("moves", "Moves timed", "count"),
    ]
    answer = listed([f"{row['strategy']} takes {row['seconds']}" for row in shown])
    note = "Times depend on the machine and its load. A batched answer is about many games."
    grids = [Grid(headings, shown)]
    section = Section(
        "move-time",
        "Time for a move",
        f"On average, {answer} a move.",
        grids,
        [],
        [note],
        rows=rows,
    )
    return section, {"move_time": rows}


def _duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:,.1f} s"
    return f"{np.format_float_positional(seconds * 1000, 2, fractional=False, trim='-')} ms"
