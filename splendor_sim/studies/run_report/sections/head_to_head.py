"""Who beats whom, and where that goes round in a ring."""

from collections import Counter

from splendor_sim.analysis.findings import Findings
from splendor_sim.analysis.stats.cycles import find_cycles
from splendor_sim.analysis.wins import HeadToHead, count_wins
from splendor_sim.notation.wording import counted, listed
from splendor_sim.rendering.charts import Matrix
from splendor_sim.rendering.document import Grid, GridColumn, Row, Section
from splendor_sim.studies.run_report.sections import SectionResult

COUNTERS = (count_wins,)
TITLE = "Head to head"
MOST_CYCLES_SHOWN = 10
MOST_CHARTED = 30
WIDEST_HEADINGS = 64
HeadToHeads = dict[tuple[int, int], HeadToHead]


def build(findings: Findings) -> SectionResult:
    wins, labels = findings.wins(), findings.shape.labels
    meetings = wins.meetings()
    if not meetings:
        answer = "There is nothing to compare: no game was won at a table of different strategies."
        columns = {"strategy": str, "opponent": str, "rate": float, "low": float, "high": float}
        columns |= {"games": int, "significant": bool}
        section = Section("head-to-head", TITLE, answer, rows=[], empty_columns=columns)
        return section, {"head_to_head": [], "cycles": []}
    rows: list[Row] = [
        {"strategy": labels[one], "opponent": labels[other], **meeting.share.row("rate")}
        | {"games": meeting.games, "significant": meeting.clear}
        for (one, other), meeting in meetings.items()
    ]
    beats = [pair for pair, met in meetings.items() if met.clear and met.share.value > 0.5]
    rings = [[labels[who] for who in ring] for ring in find_cycles(beats)]
    ranked = sorted(wins.strategies, key=lambda who: -wins.rate(who).value)
    beats.sort(key=lambda pair: ranked.index(pair[0]))
    names = [labels[who] for who in ranked]
    shares = [
        [meetings[one, other].share.value if (one, other) in meetings else None for other in ranked]
        for one in ranked
    ]
    cycles = Grid(
        [GridColumn("cycle", "Each beats the next")],
        [{"cycle": " > ".join([*ring, ring[0]])} for ring in rings[:MOST_CYCLES_SHOWN]],
        "Rock-paper-scissors cycles",
    )
    top = MOST_CHARTED
    chart = Matrix(
        "Head to head" + (f", the top {top}" if len(names) > top else ""),
        "The row's share of the wins that went to the row or the column",
        names[:top],
        [row[:top] for row in shares[:top]],
    )
    answer = f"{_leader(beats, labels, meetings)} {_cycles(rings)}"
    grids = [_matrix(names, shares), cycles]
    notes = _notes(meetings, labels)
    section = Section("head-to-head", TITLE, answer, grids, [chart], notes, rows=rows)
    return section, {"head_to_head": rows, "cycles": [{"strategies": ring} for ring in rings]}


def _matrix(names: list[str], shares: list[list[float | None]]) -> Grid:
    """Where the names are too long to be headings, the columns are numbered as the rows are."""
    numbered = sum(max(len(name), 5) + 2 for name in names) > WIDEST_HEADINGS
    heads = [str(place) if numbered else name for place, name in enumerate(names, 1)]
    digits = 0 if numbered else 1
    columns = [GridColumn(str(place), head, "percent", digits) for place, head in enumerate(heads)]
    rows = [
        {"strategy": f"{head}. {name}" if numbered else name}
        | {str(place): share for place, share in enumerate(row)}
        for head, name, row in zip(heads, names, shares, strict=True)
    ]
    return Grid([GridColumn("strategy", "Row against column"), *columns], rows)


def _leader(beats: list[tuple[int, int]], labels: tuple[str, ...], meetings: HeadToHeads) -> str:
    if not beats:
        return "Every pairing is too close to call."
    best, victims = Counter(winner for winner, _ in beats).most_common(1)[0]
    opponents = [other for one, other in meetings if one == best]
    if len(opponents) == 1:
        return f"{labels[best]} beats {labels[opponents[0]]}."
    if victims == len(opponents):
        return f"{labels[best]} beats all {victims} of its opponents."
    record = f"{victims} of its {len(opponents)} opponents"
    return f"{labels[best]} clearly beats {record}, and none beats more."


def _cycles(rings: list[list[str]]) -> str:
    if not rings:
        return "No rock-paper-scissors cycle shows."
    first, *rest = rings[0]
    chain = f"{first} beats {', which beats '.join([*rest, first])}"
    count = counted(len(rings), "rock-paper-scissors cycle")
    return f"One rating each hides {count}{', such as this' if rings[1:] else ''}: {chain}."


def _notes(meetings: HeadToHeads, labels: tuple[str, ...]) -> list[str]:
    notes = [
        "Each figure is the row's share of the wins that went to either, seat for seat, where both "
        "sat at the table. A win counts as clear only after Holm's correction for the number of "
        "pairs. JSON and CSV give each pair's interval."
    ]
    close = [pair for pair, met in meetings.items() if pair[0] < pair[1] and not met.clear]
    if 0 < len(close) <= 3:
        pairs = [f"{labels[one]} against {labels[other]}" for one, other in close]
        notes.append(f"Too close to call: {listed(pairs)}.")
    elif close:
        notes.append(f"Too close to call: {len(close)} of the {len(meetings) // 2} pairs.")
    return notes
