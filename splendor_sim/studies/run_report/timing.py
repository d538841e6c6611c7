"""The section of a run's report on when nobles, royals, cities or posts come, and who gets them."""

from splendor_sim.analysis.deal_arrays import RunShape
from splendor_sim.analysis.findings import Findings
from splendor_sim.analysis.timing import Arrival, Timing
from splendor_sim.games.ruleset import Award
from splendor_sim.notation.wording import ordinal, shown_name
from splendor_sim.rendering.charts import Chart, Curve, Curves, Dot, Intervals
from splendor_sim.rendering.document import INTERVAL, Grid, GridColumn, Row, Section
from splendor_sim.rendering.numbers import with_interval
from splendor_sim.studies.run_report import STRATEGY, SectionResult

MOST_OVERLAID = 4
MOST_PANELS = 30
SETTLED = 0.995
"""The chart stops once every curve has made this much of its climb."""
MEDIAN = GridColumn("median_turn", "Median turn", "number", 0)
Arrivals = dict[tuple[str, int], Arrival]


def timing_section(findings: Findings) -> SectionResult:
    """Joins the timing of each kind of award. The JSON keys of later kinds have their name."""
    first, *later = findings.timings()
    section, data = _award_section(first, findings.shape)
    for timing in later:
        more, rows = _award_section(timing, findings.shape)
        name = timing.award.name
        data |= {key if name in key else f"{name}_{key}": each for key, each in rows.items()}
        section = Section(
            "timing",
            f"{section.title.removesuffix(' timing')} and {name} timing",
            f"{section.answer} {more.answer}",
            [*section.grids, *more.grids],
            [*section.charts, *more.charts],
            section.notes or more.notes,
            rows=[
                *({"kind": first.award.name, **row} for row in section.rows or ()),
                *({"kind": name, **row} for row in more.rows or ()),
            ],
        )
    return section, data


def _award_section(timing: Timing, shape: RunShape) -> SectionResult:
    prize = timing.award.name
    arrivals = {
        (shape.labels[who], nth): timing.arrival(who, nth)
        for who in timing.strategies
        for nth in timing.nths
    }
    curves: list[Row] = [
        {"strategy": label, "nth": nth, "turn": turn, **share.row("share")}
        for (label, nth), arrival in arrivals.items()
        for turn, share in enumerate(arrival.by_turn, 1)
    ]
    summary: list[Row] = [
        {"strategy": label, "nth": nth, **arrival.by_turn[-1].row("share")}
        | {"median_turn": arrival.median_turn}
        for (label, nth), arrival in arrivals.items()
    ]
    by_prize = _by_prize(timing)
    games, first_wins = timing.first_wins()
    data: dict[str, list[Row]] = {
        "timing": curves,
        "timing_summary": summary,
        f"timing_by_{prize}": by_prize,
        "first_to_get_one": [{**first_wins.row("rate"), "games": games}] if games else [],
    }
    title = f"{prize.capitalize()} timing"
    if not games:
        return Section("timing", title, f"Nobody got a {prize}.", rows=curves), data
    answer = (
        f"{_arrival_sentence(timing, arrivals, prize)} Whoever gets one first goes on to win "
        f"{with_interval(first_wins, noun='of the time')}: an association, not the worth of the "
        f"{prize}, since the player who is ahead tends to get there first."
    )
    notes = [
        "A turn is the player's own. Shares are of all seats, so a game that ends first counts "
        "as never; the median is among those who got one."
    ]
    grids = [_summary_grid(summary, prize), _prize_grid(by_prize, timing)]
    charts = [_curves(arrivals, timing.award), _prize_chart(by_prize, prize)]
    return Section("timing", title, answer, grids, charts, notes, rows=curves), data


def _arrival_sentence(timing: Timing, arrivals: Arrivals, prize: str) -> str:
    firsts = [(label, each.by_turn[-1]) for (label, nth), each in arrivals.items() if nth == 1]
    (most, top), *others = sorted(firsts, key=lambda first: -first[1].value)
    opening = f"A player's first {prize} typically comes on turn {timing.median_first_turn():g}"
    gets = f"{most} gets one in {with_interval(top, noun='of its games')}"
    if not others:
        return f"{opening}, and {gets}."
    second, share = others[0]
    rival = f"{second} in {with_interval(share)}"
    if share.high >= top.low:
        return f"{opening}. Who gets one most often is too close to call: {gets}, and {rival}."
    return f"{opening}; {gets}{', the most of any,' if others[1:] else ','} and {rival}."


def _by_prize(timing: Timing) -> list[Row]:
    rows: list[Row] = []
    for prize in timing.tiles:
        uptake = timing.uptake(prize["id"])
        rows.append(
            {"id": prize["id"], "text": shown_name(prize), "games": uptake.games}
            | (uptake.taken.row("share") if uptake.games else dict.fromkeys(("share", *INTERVAL)))
            | {"median_turn": uptake.median_turn}
        )
    return rows


def _summary_grid(summary: list[Row], prize: str) -> Grid:
    share = GridColumn("share", "Got it", "percent", interval=INTERVAL)
    rows = [{**row, "which": ordinal(row["nth"])} for row in summary]
    rows.sort(key=lambda row: row["nth"])
    return Grid([GridColumn("which", prize.capitalize()), STRATEGY, share, MEDIAN], rows)


def _prize_grid(rows: list[Row], timing: Timing) -> Grid:
    prize = timing.award.name
    columns = [
        GridColumn("id", "Id"),
        GridColumn("text", prize.capitalize(), drawn_from="printed"),
        GridColumn("share", "Taken", "percent", interval=INTERVAL),
        MEDIAN,
    ]
    shown = [{**row, "printed": each} for row, each in zip(rows, timing.tiles, strict=True)]
    return Grid(columns, shown, f"Each {prize}, in the games that had it")


def _prize_chart(rows: list[Row], prize: str) -> Chart:
    dealt = sorted((row for row in rows if row["games"]), key=lambda row: -row["share"])
    dots = [
        Dot(f"{row['id']}: {row['text']}", row["share"], row["low"], row["high"]) for row in dealt
    ]
    return Intervals(f"How often each {prize} is taken", "Share of the games that had it", dots)


def _curves(arrivals: Arrivals, award: Award) -> Chart:
    labels = list(dict.fromkeys(label for label, _ in arrivals))
    rising = [[share.value for share in each.by_turn] for each in arrivals.values()]
    highest = max(shares[-1] for shares in rising)
    unsettled = (1 - SETTLED) * highest
    end = 2 + max(sum(shares[-1] - share > unsettled for share in shares) for shares in rising)
    start = max(min(sum(share <= unsettled for share in shares) for shares in rising) - 3, 0)
    curves = []
    for (label, nth), arrival in arrivals.items():
        if label in labels[:MOST_PANELS]:
            which = f"{ordinal(nth).capitalize()} {award.name}"
            line, panel = (label, which) if len(labels) <= MOST_OVERLAID else (which, label)
            shares, lows, highs = zip(*arrival.by_turn[start:end], strict=True)
            turns = range(start + 1, start + 1 + len(shares))
            curves.append(Curve(line, turns, shares, lows, highs, panel))
    shown = f" (the first {MOST_PANELS} strategies)" if len(labels) > MOST_PANELS else ""
    return Curves(f"When {award.kind} come{shown}", "Turn", "Share of its games", curves)
