"""How a strategy did, and which of its rules did the work."""

from collections.abc import Sequence

from splendor_sim.language.model import AIMS
from splendor_sim.notation.wording import counted, listed
from splendor_sim.rendering.document import Document, Grid, GridColumn, Row, Section
from splendor_sim.rendering.numbers import adding_up, figure, with_interval
from splendor_sim.studies.check.study import Check, RuleUse
from splendor_sim.studies.field_report import opponents, setting, setting_data, unfinished_notes

_USE = [GridColumn("fired", "Turns", "count"), GridColumn("share", "Share", "percent")]


def document(found: Check) -> Document:
    label, turns = found.strategy.label, max(found.turns, 1)
    rules, fallback = _rows(found.rules, turns), _rows(found.fallback, turns)
    never = [row["number"] for row in rules if not row["fired"]]
    fell_back = sum(firing.turns for firing in found.fallback)
    actions = [
        {"action": name, "fired": count, "share": count / turns}
        for name, count in sorted(found.actions.items(), key=lambda item: -item[1])
    ]
    sections = [
        Section(
            "actions",
            "Moves",
            f"It takes {figure(found.turns / found.games)} turns in an average game.",
            [Grid([GridColumn("action", "Move"), *_USE], actions)],
        )
    ]
    data = {
        "strategy": label,
        **setting_data(found.field),
        "players": found.field.variant.players,
        "games": found.games,
        "unfinished": found.unfinished,
        **found.rate.row("rate"),
        "turns": found.turns,
        "actions": found.actions,
    }
    if found.forbids:
        data["forbids"] = forbids = [
            {"name": each.name or None, "do": each.do, "forbid": each.text}
            for each in found.forbids
        ]
        sections.insert(0, _forbids(forbids))
    if found.fallback:
        sections.insert(0, _rules(rules, fallback, never, fell_back))
        data |= {"rules": rules, "never_fired": never}
        data["fallback"] = {"fired": fell_back, "share": fell_back / turns, "rules": fallback}
    rate = with_interval(found.rate, noun="of " + counted(found.games, "game"))
    notes = [
        setting(found.field),
        f"{label} is valid. Against {opponents(found.field)}, it wins {rate}.",
    ]
    return Document(f"Checking {label}", notes, sections, data, unfinished_notes(found.unfinished))


def _rows(firings: Sequence[RuleUse], turns: int) -> list[Row]:
    return [
        {"number": number, "name": rule.name or None, "do": rule.do, "rule": rule.text}
        | {"fired": fired, "share": fired / turns}
        for number, (rule, fired) in enumerate(firings, 1)
    ]


def _forbids(rows: Sequence[Row]) -> Section:
    shown = [{"forbid": ": ".join(filter(None, [row["name"], row["forbid"]]))} for row in rows]
    answer = "These moves are played only when nothing else is legal."
    grid = Grid([GridColumn("forbid", "Forbidden")], shown)
    return Section("forbids", "Forbids", answer, [grid], rows=rows)


def _rules(rules: list[Row], fallback: list[Row], never: list[int], fell_back: int) -> Section:
    answer = "Every rule fired." if rules else "It has no rules."
    if never:
        answer = (
            f"Rule{'s' * (len(never) > 1)} {listed([str(each) for each in never])} never fired."
        )
    rows = [{**row, "fallback": False} for row in rules]
    rows += [{**row, "fallback": True} for row in fallback]
    # Between them, the two grids account for every move.
    shown = [{**row, "rule": ": ".join(filter(None, [row["name"], row["rule"]]))} for row in rows]
    moves = [row for row in shown if row["do"] not in AIMS]
    for row, part in zip(moves, adding_up([row["share"] for row in moves]), strict=True):
        row["share"] = part
    used = [row for row in shown if row["fallback"] and row["fired"]]
    if fell_back:
        share = figure(sum(row["share"] for row in used), "percent")
        answer += f" The fallback played {counted(fell_back, 'turn')} ({share})."
    else:
        answer += " The fallback never played."
    columns = [GridColumn("number", "No.", "count"), GridColumn("rule", "Rule"), *_USE]
    grids = [Grid(columns, shown[: len(rules)]), Grid(columns[1:], used, "The fallback")]
    notes = []
    if any(row["do"] in AIMS for row in rules):
        notes.append("An aim rule makes no move: it is counted on each turn that it names a card.")
    return Section("rules", "Rules", answer, grids, notes=notes, rows=rows)
