"""What `balance` found, and its report: verdicts first, then the game, then every peer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from splendor_sim.notation.wording import counted, listed, printed_name, shown_name
from splendor_sim.rendering.document import (
    INTERVAL,
    Document,
    Grid,
    GridColumn,
    Panel,
    Row,
    Scale,
    Section,
)
from splendor_sim.rendering.labels import setting_of
from splendor_sim.rendering.numbers import Unit, figure, span, with_interval
from splendor_sim.studies.balance.judge import Schooling
from splendor_sim.studies.balance.peers import (
    OUT_OF_LINE,
    SLACK,
    Verdict,
    Yardstick,
)
from splendor_sim.studies.balance.proofreading import called, some_of
from splendor_sim.studies.balance.suggestions import Suggestion
from splendor_sim.studies.balance.trials import Worth
from splendor_sim.studies.balance.whole_game import GameMeasure
from splendor_sim.studies.bans import CARDS, Component
from splendor_sim.studies.results import Reported
from splendor_sim.variants.variant import Variant

_IN_WORDS: dict[Verdict, str] = {
    "strong": "too strong",
    "weak": "too weak",
    "unclear": "unclear",
    "fair": "fair",
}
"""Each verdict for a sentence, in the order in which a report lists them."""
_GAME_TABLES: dict[Unit, str] = {"number": "On average", "percent": "Share of"}
_MOST_PANELS = 30
"""With more components than this to judge, the fair ones are shown only among their peers."""
_TAKES_OVER = 1.5
"""A colour or an ending takes over if it leads, at so many times its share of the printed game."""


@dataclass(frozen=True)
class Rating:
    """One component's verdict, and the measurements behind it."""

    component: Component
    row: Row
    group: str
    is_new: bool
    is_judged: bool
    """If not, it was measured only as a peer."""
    worth: Worth
    verdict: Verdict
    peers: Yardstick
    suggestion: Suggestion | None

    @property
    def got(self) -> str:
        return "bought" if self.component.kind == CARDS else "taken"


@dataclass(frozen=True, repr=False)
class Balance(Reported):
    """What `balance` found: see `cards`, `others`, `game` and `findings`."""

    variant: Variant
    seed: int
    judge: str
    schooling: Schooling | None
    """What the judge was trained on, unless the user named it."""
    caveats: Sequence[str]
    ratings: Sequence[Rating]
    is_recheck: bool
    """Whether only some components were asked for."""
    measures: Sequence[GameMeasure]
    findings: Sequence[str]
    """What shows without playing, a sentence each."""
    games: int

    @property
    def cards(self) -> list[Row]:
        """A row for each card that was judged or was a peer, as in the JSON."""
        return [row for row in self._rows if row["kind"] == CARDS]

    @property
    def others(self) -> list[Row]:
        """Likewise for nobles, royals, cities and trading posts."""
        return [row for row in self._rows if row["kind"] != CARDS]

    @property
    def game(self) -> list[Row]:
        """A row for each figure about whole games, as in the JSON."""
        return [
            {"measure": each.measure, "printed": each.printed.value, **each.estimate.row("value")}
            | {"printed_low": each.printed.low, "printed_high": each.printed.high}
            | {"changed": each.is_changed}
            for each in self.measures
        ]

    @property
    def _rows(self) -> list[Row]:
        shown = [each for each in self.ratings if each.is_judged or not self.is_recheck]
        return [_row(each) for each in sorted(shown, key=lambda each: each.component)]

    def document(self) -> Document:
        kinds = dict.fromkeys([CARDS, *(row["kind"] for row in self.others)])
        data = {
            "variant": {key: self.variant.to_json()[key] for key in ("game", "players", "rules")},
            "seed": self.seed,
            "judge": self.judge,
            "training_games": self.schooling.games if self.schooling else 0,
            "games": self.games,
            "summary": _summary(self),
            **{kind: [row for row in self._rows if row["kind"] == kind] for kind in kinds},
            "game": self.game,
            "findings": list(self.findings),
        }
        sections = [
            _verdicts(self),
            _whole_game(self),
            _findings(self),
            _peers(self),
            _method(self),
        ]
        setting = setting_of([self.variant], self.seed) + "."
        return Document("Is it balanced?", [setting], sections, data, self.caveats)


def _row(rating: Rating) -> dict[str, Any]:
    worth, found = rating.worth, rating.suggestion
    low, high = rating.peers.ends if rating.peers.suffices else (None, None)
    return {
        "id": rating.component.id,
        "name": rating.row.get("name", ""),
        "text": shown_name(rating.row),
        "kind": rating.component.kind,
        "level": rating.row.get("level"),
        "new": rating.is_new,
        **worth.effect.row("effect"),
        "verdict": rating.verdict,
        "suggestion": dict(found.change) if found else None,
        "recheck": {**found.worth.effect.row("effect"), "verdict": found.verdict}
        if found
        else None,
        "peers_low": low,
        "peers_high": high,
        **worth.taken.row(rating.got, f"{rating.got}_"),
        "turn": worth.turn,
        "games": worth.games,
    }


def _judged(found: Balance) -> list[Rating]:
    """The components that were to be judged, those out of line first."""
    order = list(_IN_WORDS)
    judged = (each for each in found.ratings if each.is_judged)
    return sorted(judged, key=lambda each: (order.index(each.verdict), -each.worth.effect.value))


def _are(count: int) -> str:
    return f"{count} {'is' if count == 1 else 'are'}"


def _summary(found: Balance) -> str:
    """Gives the whole result in a few sentences."""
    return " ".join([*_about_verdicts(found), _about_game(found)])


def _about_verdicts(found: Balance) -> Iterator[str]:
    judged = _judged(found)

    def names(ratings: Sequence[Rating]) -> str:
        return some_of([each.component for each in ratings], found.variant)

    noun = "card" if all(each.component.kind == CARDS for each in judged) else "component"
    all_of = counted(len(judged), f"new {noun}" if all(each.is_new for each in judged) else noun)
    by_verdict = {key: list(each) for key, each in groupby(judged, lambda each: each.verdict)}
    if len(judged) == 1:
        yield f"{_title(judged[0])} is {_IN_WORDS[judged[0].verdict]}."
    elif list(by_verdict) == ["fair"]:
        yield f"All {all_of} are fair."
    else:
        counts = [f"{_are(len(each))} {_IN_WORDS[key]}" for key, each in by_verdict.items()]
        yield f"Of {all_of}, {listed(counts)}."
        for key in OUT_OF_LINE:
            if key in by_verdict:
                yield f"{_IN_WORDS[key].capitalize()}: {names(by_verdict[key])}."
    wrong = [each for each in judged if each.verdict in OUT_OF_LINE]
    if stuck := [each for each in wrong if not each.suggestion]:
        yield f"No change of cost or points was found that brings {names(stuck)} into line."
    elif wrong:
        is_sure = all(each.suggestion and each.suggestion.verdict == "fair" for each in wrong)
        who, how = ("Each", "the change below") if wrong[1:] else ("It", _change_text(wrong[0]))
        yield f"{who} {'comes' if is_sure else 'seems to come'} into line with {how}."
    if any(each.peers.suffices for each in by_verdict.get("unclear", ())):
        yield "More games (-n) may settle what is unclear."


def _title(rating: Rating) -> str:
    return rating.row.get("name") or called(rating.component, rating.row).capitalize()


def _change_text(rating: Rating) -> str:
    """Says a suggestion in words: `1 point in place of 3`, or `3 red in place of 1`."""
    change = dict(rating.suggestion.change if rating.suggestion else ())

    def amounts(row: Row) -> str:
        return ", ".join(
            counted(row[column], "point") if column == "points" else f"{row[column]} {column}"
            for column in change
        )

    before = amounts(rating.row)
    return f"{amounts(change)} in place of {before if len(change) > 1 else before.split()[0]}"


def _unit(measure: GameMeasure) -> Unit:
    return "percent" if measure.is_share else "number"


def _about_game(found: Balance) -> str:
    """Says how whole games differ from printed ones, and whether anything takes over."""
    if found.variant.unnamed == Variant(found.variant.game, found.variant.players):
        return "This is the printed game."
    # One figure of each topic: that which has moved furthest.
    changed = [each for each in found.measures if each.is_changed]
    changed.sort(key=lambda each: each.estimate.value - each.printed.value)
    changes = [
        f"{each.measure} go from {figure(each.printed.value, _unit(each))} "
        f"to {figure(each.estimate.value, _unit(each))}"
        for topic in ("length", "seat", "ending", "prize")
        for each in [each for each in changed if each.topic == topic][-1:]
    ]
    game = (
        f"Beside the printed game, {listed(changes)}."
        if changes
        else "Length, seats and endings are much as in the printed game."
    )
    return f"{game} {_about_takeovers(found.measures)}"


def _about_takeovers(measures: Sequence[GameMeasure]) -> str:
    leaders = []
    for topic in ("colour", "ending"):
        shares = [each for each in measures if each.topic == topic]
        top = max(shares, key=lambda each: each.estimate.value, default=None)
        if top and top.is_changed and top.estimate.low > _TAKES_OVER * top.printed.value > 0:
            leaders.append(f"{top.measure} ({figure(top.estimate.value, 'percent', 0)})")
    if not leaders:
        return "No colour or way of winning takes over."
    return f"What takes over: {listed(leaders)}."


def _points(value: float) -> str:
    return figure(value, "points")


def _effect_text(worth: Worth) -> str:
    return with_interval(worth.effect, "points", most_digits=1)


def _range_text(peers: Yardstick) -> str:
    return span(*peers.ends, "points", 1) if peers.suffices else "too few"


def _use_text(rating: Rating) -> str:
    """Says how often and when a component is bought: `bought in 93% of games, on turn 4`."""
    worth = rating.worth
    digits = int(0 < worth.taken.value < 0.01)
    when = "" if worth.turn is None else f", on turn\N{NO-BREAK SPACE}{worth.turn:.0f}"
    return f"{rating.got} in {figure(worth.taken.value, 'percent', digits)} of games{when}"


def _panel(rating: Rating, scale: Scale) -> Panel:
    """Describes a judged component in full, with its suggestion."""
    worth, found, peers = rating.worth, rating.suggestion, rating.peers
    whose = "Printed peers" if peers.is_printed else "In line"
    lines = [
        f"Win rate {_effect_text(worth)}. {whose}: {_range_text(peers)}.",
        f"{_use_text(rating).capitalize()}.",
    ]
    if rating.verdict == "weak" and peers.is_printed:
        least = figure(peers.least_taken, "percent", 0)
        lines.append(f"The least wanted printed peer is {rating.got} in {least}.")
    advice = []
    if found:
        outcome = "fair" if found.verdict == "fair" else "but too few games to confirm it"
        advice = [
            f"Try {_change_text(rating)}.",
            f"On fresh deals {_effect_text(found.worth)}, {outcome}.",
        ]
    elif rating.verdict in OUT_OF_LINE:
        advice = ["No change of cost or points was found that brings it into line."]
    mended = {**rating.row, **dict(found.change)} if found else None
    return Panel(
        rating.row,
        shown_name(rating.row),
        _title(rating),
        [rating.verdict, *["new"] * rating.is_new],
        f"{rating.group}, id {rating.component.id}",
        lines,
        Scale(
            scale.low,
            scale.high,
            worth.effect,
            [each.effect.value for each in peers.worths],
            peers.ends if peers.suffices else None,
            found.worth.effect.value if found else None,
        ),
        advice,
        (mended, printed_name(mended)) if mended else None,
    )


def _verdicts(found: Balance) -> Section:
    judged = _judged(found)
    if len(judged) > _MOST_PANELS:
        judged = [each for each in judged if each.verdict != "fair"]
    ends = [end for each in judged for end in (*each.worth.effect, *_peer_ends(each))]
    scale = Scale(min([0, *ends]), max([SLACK, *ends]))
    columns = [
        GridColumn("id", "Id", "count"),
        GridColumn("text", "Component"),
        GridColumn("verdict", "Verdict"),
        GridColumn("effect", "Effect", "points", interval=INTERVAL),
        GridColumn("range", "Peers"),
        GridColumn("got", "Bought", "percent", 0),
        GridColumn("turn", "On turn", "number", 0),
    ]
    rows = [
        _row(each) | {"range": _range_text(each.peers), "got": each.worth.taken.value}
        for each in judged
    ]
    advice = [
        GridColumn("title", "Component"),
        GridColumn("change", "Change"),
        GridColumn("effect", "On fresh deals", "points", interval=INTERVAL),
        GridColumn("verdict", "Verdict"),
    ]
    changes = [
        {"title": _title(each), "change": _change_text(each), **_row(each)["recheck"]}
        for each in judged
        if each.suggestion
    ]
    return Section(
        "verdict",
        "Verdict",
        _summary(found),
        [Grid(columns, rows), Grid(advice, changes, "Suggestions")],
        rows=[*found.cards, *found.others],
        panels={"": [_panel(each, scale) for each in judged]},
    )


def _peer_ends(rating: Rating) -> list[float]:
    peers = rating.peers
    return [*(each.effect.value for each in peers.worths), *(peers.ends if peers.suffices else ())]


def _whole_game(found: Balance) -> Section:
    grids = []
    for unit, title in _GAME_TABLES.items():
        rows = [
            {**row, "measure": each.measure.capitalize(), "change": _direction(each)}
            for each, row in zip(found.measures, found.game, strict=True)
            if _unit(each) == unit
        ]
        columns = [
            GridColumn("measure", title),
            GridColumn("printed", "Printed", unit),
            GridColumn("value", "This variant", unit, interval=INTERVAL),
            GridColumn("change", "Change"),
        ]
        grids.append(Grid(columns, rows))
    note = (
        "A change is named only if it is clear, and large enough to notice. Each game has a player "
        "that was trained for it, so a small change may be one of style."
    )
    return Section("game", "The whole game", _about_game(found), grids, notes=[note])


def _direction(measure: GameMeasure) -> str:
    if not measure.is_changed:
        return ""
    return "up" if measure.estimate.value > measure.printed.value else "down"


def _findings(found: Balance) -> Section:
    rows = [{"finding": each} for each in found.findings]
    answer = (
        f"The components alone show {counted(len(rows), 'thing')} to look at."
        if rows
        else "The components alone show nothing amiss: the colours are even, and no new one "
        "beats another in every way."
    )
    return Section(
        "findings", "Without playing", answer, [Grid([GridColumn("finding", "Finding")], rows)]
    )


def _peers(found: Balance) -> Section:
    """Shows every component that was measured, from the best of its group to the worst."""
    panels, rows = {}, []
    for title, members in groupby(found.ratings, lambda each: each.group):
        ranked = sorted(members, key=lambda each: -each.worth.effect.value)
        panels[title] = [
            Panel(
                each.row,
                f"{shown_name(each.row)}: {_use_text(each)}",
                _points(each.worth.effect.value),
                [*[each.verdict] * (each.is_new or each.verdict != "fair"), *["new"] * each.is_new],
                f"\N{PLUS-MINUS SIGN}{each.worth.reach * 100:.1f}",
            )
            for each in ranked
        ]
        peers = [each for each in ranked if not (each.is_new and each.peers.is_printed)]
        best, worst = (f"{shown_name(peers[end].row)}" for end in (0, -1))
        rows.append(
            {"group": title, "range": _range_text(peers[0].peers), "best": best, "worst": worst}
        )
    titles = {"group": "Group", "range": "In line", "best": "Best peer", "worst": "Worst peer"}
    answer = (
        "Each component among its peers, by what it adds to a win rate in percentage points. "
        "Peers are measured only as closely as the verdicts need, so their order is rough."
    )
    grid = Grid([GridColumn(*each) for each in titles.items()], rows)
    return Section("peers", "Among their peers", answer, [grid], panels=panels)


def _method(found: Balance) -> Section:
    judge = found.judge
    if schooling := found.schooling:
        draft = "this variant" if schooling.variant == found.variant.unnamed else "an earlier draft"
        judge += f", trained on {draft} for {counted(schooling.games, 'game')},"
    answer = f"The learned player {judge} played {counted(found.games, 'game')} against itself."
    notes = [
        "A component's effect is the win rate that a player gains by being the only one who may "
        "have it, in games that start with it on the table. How often it is bought, and on which "
        "turn on average, is from those games too.",
        "It is strong or weak if it is clearly outside the range of its peers, and fair if it is "
        f"clearly less than {SLACK * 100:g} points outside. It is also weak if it is clearly "
        "dearer than any printed peer and seldom bought, or is almost never bought where they are.",
        "Peers are the printed components of the same kind and level. Where few are left, or "
        "nothing is new, they are all the others, and only an outlier among them is out of line.",
        "The intervals of effects allow for all the verdicts at once. People play differently, so "
        "take a verdict as a reason for a playtest.",
    ]
    return Section("method", "How it was judged", answer, notes=notes)
