"""A review as a report, and one game's as the page that steps through it."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields, replace
from itertools import groupby
from statistics import fmean
from typing import TYPE_CHECKING

from splendor_sim.analysis.stats.intervals import Estimate
from splendor_sim.notation.checking import variant_of
from splendor_sim.notation.wording import counted, listed
from splendor_sim.players.registry import caveats_of
from splendor_sim.rendering.charts import Curve, Curves, Dot, Intervals
from splendor_sim.rendering.document import Document, Grid, GridColumn, Row, Section
from splendor_sim.rendering.labels import played_with
from splendor_sim.rendering.numbers import figure, with_interval
from splendor_sim.runs.command_line import command_on
from splendor_sim.studies.review.blame import RuleLoss
from splendor_sim.studies.review.habits import CHEAP, Habit
from splendor_sim.studies.review.rating import ReviewedMove
from splendor_sim.studies.review.situations import FEWEST_MOVES, Situation
from splendor_sim.viewer.page import NOTABLE_LOSS, Commentary, MoveRating, replay_page
from splendor_sim.viewer.story import Story, story_of

if TYPE_CHECKING:
    from splendor_sim.studies.review.study import Review

TURNING_POINTS = 8
_RULES_SHOWN, _RULES_WITH_CASES, _PLAYERS_SHOWN, _HABITS_NAMED = 8, 3, 6, 3
_LEAST_SHARE, _LEAST_GAP = 0.15, 0.2
"""A habit is named if it has such a share of the loss, and its counts differ by such a share."""
_GAME, _MOVE = GridColumn("game", "Game", "code"), GridColumn("move", "Move", "code")
_PLAYER = GridColumn("player", "Player")
_CHOICES = (GridColumn("played", "Played"), GridColumn("better", "Better"))


def document(review: "Review") -> Document:
    games, has_rules = len(review.records), any(rule.rule for rule in review.rules)
    if games == 1:
        story = story_of(review.records[0])
        title, notes = story.title, [story.result]
        sections = [_one_games_turns(review, story), _habits(review)]
        sections += [_rules(review)] if has_rules else []
    elif has_rules:
        title, notes = f"Review of {games:,} games", []
        sections = [_rules(review), _situations(review), _habits(review), _worst_cases(review)]
    else:
        title, notes = f"Review of {games:,} games", []
        habits = replace(_habits(review), rows=list(map(_rule_row, review.rules)))
        sections = [habits, _turning_points(review, [_GAME, _MOVE, _PLAYER])]
    settings = dict.fromkeys(played_with(variant_of(record)) for record in review.records)
    notes += [*filter(None, settings), review.judgement]
    origins = {record["number"]: review.origins.get(record["number"]) for record in review.records}
    data = {
        "games": games,
        "judge": review.judge.label,
        "think": review.think,
        "notes": notes + review.notes,
        "headline": review.headline,
        "lesson": review.lesson,
        **{
            key: list(map(asdict, getattr(review, key)))
            for key in ("turning_points", "habits", "situations", "rules", "moves", "unrated")
        },
        "files": [
            {"game": game, "file": origin.path.name, "number": origin.number}
            for game, origin in origins.items()
            if origin and origin.path.is_file()
        ],
    }
    return Document(title, notes, sections, data, review.notes)


def page(review: "Review") -> str:
    """Builds the replay page of a single game, with its ratings."""
    return replay_page(review.records, commentary(review))


def commentary(review: "Review") -> Commentary:
    """Gives what the page of a single game says of it."""
    ratings: dict[int, MoveRating | str] = {each.move: each.why for each in review.unrated}
    for move in review.moves:
        reason = (move.reason.text, move.reason.cards, move.reason.prizes) if move.reason else ()
        best = move.best_rate, move.best_text, move.best_move
        ratings[move.move] = MoveRating(move.rate, *best, *reason)
    judgement = f"Judged by {review.judge.label}, searching {review.think:,} positions a move."
    cautions = caveats_of([review.judge], variant_of(review.records[0]))
    habits = list(map(asdict, review.habits))
    return Commentary(review.headline, judgement, ratings, review.lesson, cautions, habits)


# Turning points.


def headline(review: "Review") -> str:
    if not review.turning_points:
        return f"No move lost as much as {NOTABLE_LOSS:.0%} of win chance."
    worst = review.turning_points[0]
    if len(review.records) > 1:
        place = f"The costliest move is move {worst.move} of game {worst.game}"
    else:
        place = f"The game turned most at move {worst.move}"
    return (
        f"{place}, where {_mover(review, worst)} had a chance of {worst.best_rate:.0%} and kept "
        f"{worst.rate:.0%}."
    )


def _mover(review: "Review", move: ReviewedMove) -> str:
    """Names a move's player, with the seat if another in the game has the same name."""
    record = next(each for each in review.records if each["number"] == move.game)
    is_unique = move.strategy.strip() and record["strategies"].count(move.strategy) == 1
    return move.strategy if is_unique else f"{move.strategy} (seat {move.seat})".lstrip()


def _turning_points(review: "Review", leading: Sequence[GridColumn]) -> Section:
    notable = review.turning_points
    shown = notable[:TURNING_POINTS]
    title = f"The {len(shown)} largest of {len(notable):,}" if notable != shown else "By size"
    columns = (*leading, GridColumn("loss", "Lost", "percent", digits=0), *_CHOICES)
    grids = [Grid(columns, _move_rows(review, shown), title), *_commands(review, shown[:1])]
    return Section("turning-points", "Turning points", review.headline, grids)


def _one_games_turns(review: "Review", story: Story) -> Section:
    """The turning points, with a chart of the whole game, and all its moves for CSV."""
    names = [player.name for player in story.start.players]
    own = ([move for move in review.moves if move.seat == seat] for seat in range(len(names)))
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
    keys = [field.name for field in fields(ReviewedMove) if field.name != "best_move"]
    rows = [
        {key: getattr(move, key) for key in keys} | {"reason": move.reason and move.reason.text}
        for move in review.moves
    ]
    return replace(
        _turning_points(review, [_MOVE, _PLAYER]),
        answer=f"{review.headline} {review.lesson}".strip(),
        charts=[chart] * bool(curves),
        rows=rows,
        empty_columns=dict.fromkeys(keys, object),
    )


def _move_rows(review: "Review", moves: Iterable[ReviewedMove]) -> list[Row]:
    return [
        {
            **{key: getattr(move, key) for key in ("game", "move", "loss")},
            "player": _mover(review, move),
            "played": f"{move.rate:.0%}: {move.text}.",
            "better": f"{move.best_rate:.0%}: {move.best_text}."
            + (f" {move.reason.text}" if move.reason else ""),
        }
        for move in moves
    ]


def _commands(review: "Review", moves: Iterable[ReviewedMove]) -> Iterable[Grid]:
    """Gives, for each move that a file holds, the commands that show more of it."""
    for move in moves:
        if origin := review.origins.get(move.game):
            path, game = origin.path, str(origin.number)
            commands = (
                command_on(path, "advise", "--number", game, "--move", str(move.move)),
                command_on(path, "replay", game),
                command_on(path, "review", game, "-o", "game.html"),
            )
            column = GridColumn("command", "To look closer", "code")
            yield Grid([column], [{"command": command} for command in commands])


# Habits.


def lesson(review: "Review") -> str:
    losers = {
        name
        for record in review.records
        for seat, name in enumerate(record["strategies"])
        if seat not in ((record.get("result") or {}).get("winners") or ())
    }
    lessons = (_lesson(review, name) for name in _players(review) if name in losers)
    return " ".join(filter(None, lessons))


def _players(review: "Review") -> list[str]:
    """Lists the players whose habits are shown, the one with the costliest habit first."""
    return list(dict.fromkeys(habit.strategy for habit in review.habits))[:_PLAYERS_SHOWN]


def _lesson(review: "Review", name: str) -> str:
    def is_telling(habit: Habit) -> bool:
        less, more = sorted((habit.value, habit.judge_value))
        return habit.share >= _LEAST_SHARE and more - less >= max(_LEAST_GAP * more, 1)

    habits = [habit for habit in review.habits if habit.strategy == name and is_telling(habit)]
    if not (habits and any(move.strategy == name for move in review.turning_points)):
        return ""
    faults = [
        f"too {'many' if each.value > each.judge_value else 'few'} "
        f"{'cards without points' if each.habit == CHEAP else each.habit} "
        f"({round(each.value, 1):g}, against the judge's {round(each.judge_value, 1):g})"
        for each in habits[:_HABITS_NAMED]
    ]
    each_game = "In a mean game, " * (len(review.records) > 1)
    return f"{each_game}{name} lost most by {listed(faults)}."


def _habits(review: "Review") -> Section:
    columns = (
        GridColumn("habit", "Habit"),
        GridColumn("value", "In a game", "number"),
        GridColumn("judge_value", "The judge", "number"),
        GridColumn("share", "Share of the loss", "percent", digits=0),
    )
    grids = [
        Grid(
            columns, [asdict(h) for h in review.habits if h.strategy == name], _total(review, name)
        )
        for name in _players(review)
    ]
    note = (
        "The judge's counts are from its games against itself, on the same set-ups. A habit is "
        "charged with the moves in which the player erred in that direction, so a move can count "
        "for several habits, or for none. A cheap card has no points or crowns, and a token is "
        "wasted if it is given back."
    )
    answer = review.lesson or "No habit stands out."
    if len(review.records) == 1 and review.lesson:
        answer = "These are ranked by the win chance that they lost."
    return Section("habits", "Habits", answer, grids, notes=[note])


def _total(review: "Review", name: str) -> str:
    losses = [move.loss for move in review.moves if move.strategy == name]
    notable = sum(loss >= NOTABLE_LOSS for loss in losses)
    return (
        f"{name} loses {figure(fmean(losses), 'percent')} of win chance in a mean move, and "
        f"{NOTABLE_LOSS:.0%} or more in {notable:,} of {counted(len(losses), 'move')}"
    )


# Rule lists.


def _rules(review: "Review") -> Section:
    has_intervals = len(review.records) > 1
    interval = ("low_per_move", "high_per_move") if has_intervals else None
    columns = (
        GridColumn("rule", "Rule"),
        GridColumn("share", "Share", "percent", digits=0),
        GridColumn("loss_per_move", "Lost in a move", "percent", interval=interval),
        GridColumn("phase", "Most in"),
        GridColumn("instead", "Instead"),
    )
    grids, firsts = [], [rule for rule in _first_rules(review) if rule.rule or rule.share < 1]
    for name in (rule.strategy for rule in firsts):
        own = [rule for rule in review.rules if rule.strategy == name]
        shown = [
            _rule_row(r) | {"rule": f"{r.rule or 'any'} [{counted(r.moves, 'move')}]"} for r in own
        ]
        some = f"; the first {_RULES_SHOWN} of {len(own)} rules" * (len(own) > _RULES_SHOWN)
        grids.append(Grid(columns, shown[:_RULES_SHOWN], _total(review, name) + some))
    dots = [
        Dot(_short_name(r, review), r.loss_per_move, r.low_per_move, r.high_per_move, r.strategy)
        for r in sorted(review.rules, key=lambda rule: -rule.loss)[:_RULES_SHOWN]
    ]
    charts = [Intervals("Win chance lost in a move", "Loss", dots)] * has_intervals
    notes = [
        "Share is a rule's part of all that the strategy loses. Instead is the kind of move that "
        "would have saved the most, which may be another of the same kind."
        + " A rule whose moves are clearly worse than the rest is listed first."
        * any(rule.stands_out for rule in review.rules)
        + " The 95% intervals are over deals." * has_intervals
    ]
    answer, rows = " ".join(map(_loss_text, firsts[:2])), list(map(_rule_row, review.rules))
    return Section("rules", "Rules", answer, grids, charts, notes, rows=rows)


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
        **{key: getattr(rule, key) for key in ("share", "low_per_move", "high_per_move")},
    }


def _largest(parts: dict[str, float]) -> str:
    return max(parts, key=parts.__getitem__)


def _first_rules(review: "Review") -> list[RuleLoss]:
    """Gives the first listed rule of each strategy."""
    return [next(own) for _, own in groupby(review.rules, lambda rule: rule.strategy)]


def _loss_text(rule: RuleLoss) -> str:
    if not rule.loss:
        return f"{rule.strategy} loses nothing."
    name, each = rule.rule or "moves without a rule", figure(rule.loss_per_move, "percent")
    verdict = "has a rule that stands out," if rule.stands_out else "loses most by"
    return (
        f"{rule.strategy} {verdict} {name}. Its moves lose {each} of win chance each, and make up "
        f"{rule.share:.0%} of the loss."
    )


def _situations(review: "Review") -> Section:
    firsts = (next(own) for _, own in groupby(review.situations, lambda each: each.strategy))
    answer = " ".join(map(_advice, firsts)) or (
        "No simple rule to add was found. It takes at least "
        f"{FEWEST_MOVES} moves of a strategy, and more games find more."
    )
    lines = []
    for each in review.situations:
        gain = with_interval(Estimate(each.gain, each.low, each.high))
        lines += [f"# {each.strategy}: {each.times:.1f} times a game, gaining {gain} each time."]
        if each.wins and each.wins_low and each.wins_high:
            wins = with_interval(Estimate(each.wins, each.wins_low, each.wins_high))
            lines += [f"# With it, it wins {wins} against itself without."]
        lines += [*each.toml.splitlines(), ""]
    note = (
        "Put a rule before the strategy's others, or in a file that extends it. Each is measured "
        "alone, on games that did not suggest it. The gain is in win chance, as the judge sees it."
        + " The strategy may not follow such a move up, so test each with compare."
        * any(each.wins is None for each in review.situations)
    )
    return Section(
        "situations", "Rules to add", answer, notes=[note] * bool(lines), drawing=lines[:-1]
    )


def _advice(situation: Situation) -> str:
    should = "should not" if situation.kind == "forbid" else "should"
    return f'{situation.strategy} {should} {situation.do} a card when "{situation.when}".'


def _worst_cases(review: "Review") -> Section:
    losing = [rule for rule in review.rules if rule.worst]
    if not losing:
        return Section("worst", "Worst cases", "No move lost anything.")
    first = _first_rules(review)
    grids = [
        Grid((_GAME, _MOVE, *_CHOICES), _move_rows(review, rule.worst), _short_name(rule, review))
        for rule in sorted(losing, key=lambda rule: rule not in first)[:_RULES_WITH_CASES]
    ]
    worst, name = losing[0].worst[0], _short_name(losing[0], review)
    answer = f"The worst case of {name} is move {worst.move} of game {worst.game}."
    return Section("worst", "Worst cases", answer, [*grids, *_commands(review, [worst])])
