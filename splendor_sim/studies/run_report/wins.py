"""The sections of a run's report on who wins: by strategy, by seat, as ratings and pair by pair."""

from collections import Counter

from splendor_sim.analysis.deal_arrays import RunShape
from splendor_sim.analysis.findings import Findings
from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.analysis.stats.ratings import find_cycles
from splendor_sim.analysis.wins import HeadToHead, Wins
from splendor_sim.notation.wording import counted, listed, ordinal
from splendor_sim.rendering.charts import Dot, Intervals, Matrix
from splendor_sim.rendering.document import INTERVAL, Grid, GridColumn, Row, Section
from splendor_sim.rendering.numbers import figure, rounded_together, with_interval
from splendor_sim.studies.run_report import GAMES, STRATEGY, SectionResult

SCALE = (
    "Ratings have mean 0 and allow for seats and opponents. A lead of 100 Elo means 64 wins for "
    "the other's 36. A game that nobody won counts as a draw."
)
MOST_CYCLES_SHOWN = 10
MOST_CHARTED = 30
WIDEST_HEADINGS = 64
HeadToHeads = dict[tuple[int, int], HeadToHead]


def win_rate_section(findings: Findings) -> SectionResult:
    wins, shape = findings.wins(), findings.shape
    rates = {strategy: wins.rate(strategy) for strategy in wins.strategies}
    by_strategy: dict[int, Row] = {
        who: {"strategy": shape.labels[who], **rate.row("rate"), "games": wins.games(who)}
        for who, rate in rates.items()
    }
    ranked = dict(sorted(rates.items(), key=lambda item: -item[1].value))
    columns = [STRATEGY, GridColumn("rate", "Win rate", "percent", interval=INTERVAL), GAMES]
    chart = Intervals(
        "Win rate of each strategy",
        "Win rate, with its 95% interval",
        [Dot(shape.labels[who], *rate) for who, rate in ranked.items()],
        reference=wins.fair_share(),
        reference_label="A fair share",
    )
    rows = list(by_strategy.values())
    if len(shape.labels) == 1:
        answer = f"Every seat plays {shape.labels[0]}, so there are no win rates to compare."
        return Section("win-rate", "Win rate", answer, rows=rows), {"win_rate": rows}
    notes = []
    if any(len(set(lineup)) < shape.players for lineup in shape.lineups.tolist()):
        notes.append("A strategy with several seats has the mean win rate of its seats.")
    if (fair := figure(wins.fair_share(), "percent")) != figure(1 / shape.players, "percent"):
        notes.append(f"Nobody won some of the games, so a fair share is {fair}.")
    grid = Grid(columns, [by_strategy[who] for who in ranked])
    answer = _win_rate_answer(wins, shape, ranked)
    section = Section("win-rate", "Win rate", answer, [grid], [chart], notes, rows=rows)
    return section, {"win_rate": rows}


def _win_rate_answer(wins: Wins, shape: RunShape, ranked: dict[int, Estimate]) -> str:
    (best, second, *others), labels = ranked, shape.labels
    shown, digits = rounded_together(list(ranked.values()))
    rate = with_interval(shown[0], "percent", "of its games", digits, digits)
    rival = f"{labels[second]} wins {with_interval(shown[1], digits=digits, most_digits=digits)}"
    if _is_tournament(shape):
        return f"In these games, {labels[best]} wins {rate}. Next, {rival}."
    if not wins.clearly_beats(best, second):
        lead = "The lead is" if others else "It is"
        return f"{lead} too close to call: {labels[best]} wins {rate}, and {rival}."
    if others:
        return f"{labels[best]} wins most often: {rate}. Next, {rival}."
    return f"{labels[best]} beats {labels[second]}: it wins {rate}."


def _is_tournament(shape: RunShape) -> bool:
    """Whether the strategies meet at several tables, so that opponents have to be allowed for.

    Only one test says who is best, or a close case could get two verdicts: that of the ratings
    in a tournament, and otherwise that of the top two head to head.
    """
    return len(shape.lineups) > 1


def first_player_section(findings: Findings) -> SectionResult:
    wins, players = findings.wins(), findings.shape.players
    rates = [wins.seat_rate(seat) for seat in range(players)]
    rows: list[Row] = [{"seat": seat, **rate.row("rate")} for seat, rate in enumerate(rates)]
    names = [f"{ordinal(seat + 1)} (seat {seat})" for seat in range(players)]
    title, answer = "First player", _first_player_answer(rates, wins.fair_share())
    if position := findings.run.settings.position:
        names = [f"{player.name} (seat {seat})" for seat, player in enumerate(position.players)]
        title, answer = "Seats", _chances(names, rates)
    grid = Grid(
        [
            GridColumn("order", "Player" if position else "Plays"),
            GridColumn("rate", "Win rate", "percent", interval=INTERVAL),
        ],
        [{"order": name, **row} for name, row in zip(names, rows, strict=True)],
    )
    chart = Intervals(
        "Win rate of each player" if position else "Win rate of each seat, whoever sits there",
        "Win rate, with its 95% interval",
        [Dot(name, *rate) for name, rate in zip(names, rates, strict=True)],
        reference=wins.fair_share(),
        reference_label="A fair share",
    )
    section = Section("first-player", title, answer, [grid], [chart], rows=rows)
    return section, {"first_player": rows}


def _chances(names: list[str], rates: list[Estimate]) -> str:
    shown, digits = rounded_together(rates)
    chances = [
        f"{name} wins {with_interval(rate, digits=digits, most_digits=digits)}"
        for name, rate in zip(names, shown, strict=True)
    ]
    return f"From this position, {listed(chances)}."


def _first_player_answer(rates: list[Estimate], fair: float) -> str:
    if not rates[0].excludes(fair):
        verdict = "Whether going first helps is too close to call"
    else:
        verdict = f"Going first {'helps' if rates[0].value > fair else 'hurts'}"
    (first, *others), digits = rounded_together(rates)
    rest = listed([figure(rate.value, "percent", digits) for rate in others])
    who = "the others" if others[1:] else "the second"
    wins = with_interval(first, "percent", "of games", digits, digits)
    return f"{verdict}: the first player wins {wins}, and {who} {rest}."


def ratings_section(findings: Findings) -> SectionResult:
    wins = findings.wins()
    labels = [findings.shape.labels[who] for who in wins.strategies]
    if len(labels) < 2:
        answer = f"Only {labels[0]} has played, so there is nothing to rate it against."
        columns = {"strategy": str} | dict.fromkeys(("elo", *INTERVAL), float)
        return Section("ratings", "Ratings", answer, rows=[], empty_columns=columns), {
            "ratings": []
        }
    ratings = wins.ratings()
    ranked = sorted(range(len(labels)), key=lambda place: -ratings.elo[place])
    elos = {labels[place]: ratings.of(place) for place in ranked}
    rows: list[Row] = [{"strategy": label, **elo.row("elo")} for label, elo in elos.items()]
    chart = Intervals(
        "Rating of each strategy",
        "Elo, with its 95% interval",
        [Dot(label, *elo) for label, elo in elos.items()],
        "signed",
        reference=0,
        reference_label="The mean",
    )
    notes = [SCALE]
    extremes = [
        findings.shape.labels[who] for who in wins.strategies if wins.rate(who).value in (0, 1)
    ]
    if extremes and wins.fair_share():
        notes.append(
            f"The games set no limit to the rating of {listed(extremes)}, having only wins or "
            "only losses. A small penalty keeps it finite, and the true gap may be wider."
        )
    grid = Grid([STRATEGY, GridColumn("elo", "Elo", "signed", 0, INTERVAL)], rows)
    best, second, *_ = ranked
    gap, pair = ratings.gap(best, second), (wins.strategies[best], wins.strategies[second])
    is_clear = gap.low > 0 if _is_tournament(findings.shape) else wins.clearly_beats(*pair)
    answer = _ratings_answer(labels[best], labels[second], gap, is_clear)
    return Section("ratings", "Ratings", answer, [grid], [chart], notes), {"ratings": rows}


def _ratings_answer(best: str, second: str, gap: Estimate, is_clear: bool) -> str:
    lead = with_interval(gap, "number", "Elo", digits=0)
    if gap.excludes(0) != is_clear:  # A close case, which the head-to-head test has decided.
        lead = f"{figure(gap.value, digits=0)} Elo"
    if is_clear:
        return f"{best} is the strongest, ahead of {second} by {lead}."
    return f"The top place is too close to call: {best} leads {second} by {lead}."


def head_to_head_section(findings: Findings) -> SectionResult:
    wins, labels = findings.wins(), findings.shape.labels
    meetings = wins.head_to_head()
    if not meetings:
        answer = "There is nothing to compare: no game was won at a table of different strategies."
        columns = {"strategy": str, "opponent": str, "rate": float, "low": float, "high": float}
        columns |= {"games": int, "significant": bool}
        section = Section("head-to-head", "Head to head", answer, rows=[], empty_columns=columns)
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
    notes = _head_to_head_notes(meetings, labels)
    section = Section("head-to-head", "Head to head", answer, grids, [chart], notes, rows=rows)
    return section, {"head_to_head": rows, "cycles": [{"strategies": ring} for ring in rings]}


def _matrix(names: list[str], shares: list[list[float | None]]) -> Grid:
    """Makes the head-to-head table. Long names get numbers, which then head the columns."""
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


def _head_to_head_notes(meetings: HeadToHeads, labels: tuple[str, ...]) -> list[str]:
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
