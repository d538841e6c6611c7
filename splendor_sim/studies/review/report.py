"""A review as a report, and one game's as the page that steps through it."""

from collections.abc import Sequence
from dataclasses import asdict, fields
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.notation.checking import variant_of
from splendor_sim.notation.wording import counted
from splendor_sim.rendering.charts import Curve, Curves, Dot, Intervals
from splendor_sim.rendering.document import INTERVAL, Document, Grid, GridColumn, Row, Section
from splendor_sim.rendering.labels import played_with
from splendor_sim.rendering.numbers import figure, with_interval
from splendor_sim.runs.command_line import command_on
from splendor_sim.studies.review.blame import RuleLoss
from splendor_sim.studies.review.rating import ReviewedMove
from splendor_sim.viewer.page import NOTABLE_LOSS, MoveRating, replay_page
from splendor_sim.viewer.story import story_of

if TYPE_CHECKING:
    from splendor_sim.studies.review.study import Review

_RULES_SHOWN, _RULES_WITH_CASES, _TURNING_POINTS = 8, 3, 8
_MOVE_COLUMNS = (GridColumn("played", "Played"), GridColumn("better", "Better"))


def document(review: "Review", source: Path | None, left_out: list[str]) -> Document:
    """Builds the report. `source` is the games' run or file, and `left_out` a caution or none."""
    moves, games = [asdict(move) for move in review.moves], len(review.records)
    notes = []
    if games > 1:
        title = f"Review of {counted(games, 'game')}"
        sections = [_rules(review), _worst_cases(review, source)]
    else:
        story = story_of(review.records[0])
        title, names = story.title, [player.name for player in story.start.players]
        notes = [story.result]
        sections = [_turning_points(review, moves, names, source)]
        sections += [_rules(review)] * any(rule.rule for rule in review.rules)
    settings = dict.fromkeys(played_with(variant_of(record)) for record in review.records)
    notes = [
        *notes,
        *filter(None, settings),
        f"Each chance of winning is the estimate of the judge, {review.judge.label}, from what the "
        f"mover could see, after a search of {review.think:,} positions. A move's loss is how far "
        "it falls short of the judge's own move.",
    ]
    cautions = [*left_out, *review.notes]
    data = {
        "games": games,
        "judge": review.judge.label,
        "think": review.think,
        "notes": notes + cautions,
        "rules": [asdict(rule) for rule in review.rules],
        "moves": moves,
    }
    return Document(title, notes, sections, data, cautions)


def page(review: "Review") -> str:
    """Builds the replay page of a single game, with its ratings."""
    (record,) = review.records
    rated = {m.move: MoveRating(m.rate, m.best_rate, m.best_text) for m in review.moves}
    return replay_page([record], [[rated.get(n + 1) for n in range(len(record["turns"]))]])


def _rules(review: "Review") -> Section:
    has_intervals = len(review.records) > 1
    interval = INTERVAL if has_intervals else None
    columns = (
        GridColumn("rule", "Rule"),
        GridColumn("loss", "Lost in a game", "percent", digits=0, interval=interval),
        GridColumn("loss_per_move", "In a move", "percent"),
        GridColumn("phase", "Most in"),
        GridColumn("instead", "Instead"),
    )
    grids = []
    for strategy in (rule.strategy for rule in _first_rules(review)):
        own = [rule for rule in review.rules if rule.strategy == strategy]
        shown = [
            _rule_row(r) | {"rule": f"{r.rule or 'any'} [{counted(r.moves, 'move')}]"} for r in own
        ]
        lost = figure(sum(rule.loss for rule in own), "percent")
        some = f"; the first {_RULES_SHOWN} of {len(own)} rules" * (len(own) > _RULES_SHOWN)
        grids.append(Grid(columns, shown[:_RULES_SHOWN], f"{strategy}: {lost} in all{some}"))
    dots = [
        Dot(_short_name(rule, review), rule.loss, rule.low, rule.high, rule.strategy)
        for rule in sorted(review.rules, key=lambda rule: -rule.loss)[:_RULES_SHOWN]
    ]
    charts = [Intervals("Win chance lost in a game", "Loss", dots)] * (has_intervals and bool(dots))
    notes = [
        "Losses can add up to more than 100%, since opponents give chances back. Each is charged "
        "to the rule that chose the turn's action. Instead is the kind of move that would have "
        "saved the most, which may be another of the same kind."
        + " A rule whose moves are clearly worse than the rest is listed first."
        * any(rule.stands_out for rule in review.rules)
        + " The 95% intervals are over deals." * has_intervals
    ]
    answer = " ".join(_loss_text(rule, has_intervals) for rule in _first_rules(review)[:2])
    rows = list(map(_rule_row, review.rules))
    return Section(
        "rules", "Rules", answer or "No move could be rated.", grids, charts, notes, rows=rows
    )


def _short_name(rule: RuleLoss, review: "Review") -> str:
    """Names a rule without its text, where its number tells it from the others."""
    if rule.rule is None:
        return rule.strategy
    head = rule.rule.partition(":")[0]
    heads = [(r.rule or "").partition(":")[0] for r in review.rules if r.strategy == rule.strategy]
    return f"{rule.strategy}, {rule.rule if heads.count(head) > 1 else head}"


def _rule_row(rule: RuleLoss) -> dict[str, object]:
    """Flattens a rule's losses into a row of a table."""
    keys = ("strategy", "rule", "moves", "loss", "low", "high", "loss_per_move", "stands_out")
    worst = rule.worst[0] if rule.worst else None
    return {
        **{key: getattr(rule, key) for key in keys},
        **{f"loss_{phase}": loss for phase, loss in rule.phases.items()},
        "phase": worst and _largest(rule.phases),
        "instead": worst and _largest(rule.instead),
        "worst_game": worst and worst.game,
        "worst_move": worst and worst.move,
    }


def _largest(parts: dict[str, float]) -> str:
    return max(parts, key=parts.__getitem__)


def _first_rules(review: "Review") -> list[RuleLoss]:
    """Gives the first listed rule of each strategy."""
    return [next(own) for _, own in groupby(review.rules, lambda rule: rule.strategy)]


def _loss_text(rule: RuleLoss, has_interval: bool) -> str:
    if not rule.loss:
        return f"{rule.strategy} loses nothing."
    loss = figure(rule.loss, "percent")
    if has_interval:
        loss = with_interval(Estimate(rule.loss, rule.low, rule.high))
    if rule.rule is None:
        return f"{rule.strategy} loses {loss} of win chance in a game."
    if rule.stands_out:
        return (
            f"{rule.strategy} has a rule that stands out, {rule.rule}. Its moves lose "
            f"{figure(rule.loss_per_move, 'percent')} of win chance each, and {loss} in a game."
        )
    return f"{rule.strategy} loses most, {loss} of win chance in a game, by {rule.rule}."


def _worst_cases(review: "Review", source: Path | None) -> Section:
    losing = [rule for rule in review.rules if rule.worst]
    if not losing:
        return Section("worst", "Worst cases", "No move lost anything.")
    first = _first_rules(review)
    shown = sorted(losing, key=lambda rule: rule not in first)
    columns = GridColumn("game", "Game", "code"), GridColumn("move", "Move", "code"), *_MOVE_COLUMNS
    grids = [
        Grid(columns, list(map(_move_row, rule.worst)), _short_name(rule, review))
        for rule in shown[:_RULES_WITH_CASES]
    ]
    worst = losing[0].worst[0]
    name = _short_name(losing[0], review)
    answer = f"The worst case of {name} is move {worst.move} of game {worst.game}."
    return Section("worst", "Worst cases", answer, grids + _commands(source, worst))


def _move_row(move: ReviewedMove) -> dict[str, object]:
    played, better = f"{move.rate:.0%}: {move.text}", f"{move.best_rate:.0%}: {move.best_text}"
    return {"game": move.game, "move": move.move, "played": played, "better": better}


def _commands(source: Path | None, move: ReviewedMove) -> list[Grid]:
    if source is None:
        return []
    game = str(move.game)
    commands = (
        command_on(source, "advise", "--number", game, "--move", str(move.move)),
        command_on(source, "replay", game),
        command_on(source, "review", game, "-o", "game.html"),
    )
    column = GridColumn("command", "To look closer", "code")
    return [Grid([column], [{"command": command} for command in commands])]


def _turning_points(
    review: "Review", rows: Sequence[Row], names: list[str], source: Path | None
) -> Section:
    notable = sorted((m for m in review.moves if m.loss >= NOTABLE_LOSS), key=lambda m: -m.loss)
    shown = sorted(notable[:_TURNING_POINTS], key=lambda move: move.move)
    columns = GridColumn("move", "Move", "code"), GridColumn("player", "Player"), *_MOVE_COLUMNS
    grid = Grid(columns, [{**_move_row(move), "player": names[move.seat]} for move in shown])
    answer = f"No move lost as much as {NOTABLE_LOSS:.0%} of win chance."
    if notable:
        worst = notable[0]
        answer = (
            f"The game turned most at move {worst.move}, where {names[worst.seat]} had a chance "
            f"of {worst.best_rate:.0%} and kept {worst.rate:.0%}."
        )
    own = [[move for move in review.moves if move.seat == seat] for seat in range(len(names))]
    curves = [
        Curve(name, [move.move for move in moves], [move.rate for move in moves])
        for name, moves in zip(names, own, strict=True)
        if moves
    ]
    chart = Curves(
        "Each player's win chance after their own moves",
        "Move",
        "Win chance",
        curves,
        reference=1 / len(names),
        reference_label="A fair share",
    )
    totals = (
        f"{name} {sum(m.loss for m in moves):.0%}" for name, moves in zip(names, own, strict=True)
    )
    return Section(
        "turning-points",
        "Turning points",
        answer,
        [grid, *_commands(source, notable[0])] if notable else [],
        [chart] * bool(curves),
        [f"Win chance lost over all moves: {', '.join(totals)}."],
        rows=rows,
        empty_columns={field.name: object for field in fields(ReviewedMove)},
    )
