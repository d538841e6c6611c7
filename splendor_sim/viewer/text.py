"""Lays out a recorded game as plain text for a terminal, or as Markdown."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from splendor_sim.files.values import printable
from splendor_sim.notation.position import (
    Position,
    Totals,
    cards_by_id,
    components_by_id,
    from_the_top,
)
from splendor_sim.notation.wording import (
    Board,
    board_rows,
    card_texts,
    cell_name,
    counted,
    deck_name,
    legend,
    listed,
    shown_name,
    tokens_text,
)
from splendor_sim.rendering.markdown import escape
from splendor_sim.viewer.story import Move, Story

WIDTH = 88
_LABEL_WIDTH = 12
_LONGEST_NAME_COLUMN = 20
_RULE_NUMBER = re.compile(r"rule \d+( \(.*?\))?(?=: )")
_NO_BREAK = re.compile(r"(?<=\d) (?=[a-z])|(?<=\[rule) ")
"""The spaces between a number and what it counts or names, where no line is broken."""
_CARD_KEY = "A card is written as its colour and points, a colon, then its cost."

Facts = list[tuple[str, list[str]]]
"""Labels, each with its items."""


def replay_text(story: Story) -> str:
    """Writes the set-up, each move and the result, in lines of at most `WIDTH`."""
    lines = [*_wrapped(story.title), *_wrapped(story.settings), "", "Set-up"]
    lines += [*_fact_lines(_set_up(story)), *_wrapped(_CARD_KEY, "  ")]
    if story.start.board:
        lines += ["", *_indented(drawn_board(story.start.board), 2)]
        lines += _wrapped(_legend(story), "  ")
    for heading, facts in _earlier_gains(story):
        lines += ["", *_wrapped(heading), *_fact_lines(facts)]
    lines += ["", "Moves"]
    names = max(len(player.name) for player in story.start.players)
    digits, names = len(str(len(story.moves))) + 2, min(names, _LONGEST_NAME_COLUMN)
    margin = " " * (digits + names + 4)
    for move, reason, remarks in _annotated_moves(story):
        lead = f"{move.number:>{digits}}  {move.player:<{names}}  "
        lines += _wrapped(f"{move.text} {reason}", lead, margin)
        if board := _replenished(story, move):
            lines += _indented(board, len(margin))
        for remark in remarks:
            lines += _wrapped(remark, margin)
    lines += ["", "Result", *_wrapped(story.result, "  ")]
    for seat, player in enumerate(story.end.players):
        lines += ["", *_wrapped(player.name), *_fact_lines(_holdings(story, story.end, seat))]
    return "\n".join(lines) + "\n"


def replay_markdown(story: Story) -> str:
    blocks = [f"# {escape(story.title)}", escape(story.settings), "## Set-up"]
    blocks += [_fact_list(_set_up(story)), _CARD_KEY]
    if story.start.board:
        blocks += ["\n".join(_fenced(drawn_board(story.start.board))), escape(_legend(story))]
    for heading, facts in _earlier_gains(story):
        blocks += [f"### {escape(heading)}", _fact_list(facts)]
    moves = "\n".join(line for each in _annotated_moves(story) for line in _item(story, *each))
    blocks += ["## Moves", moves, "## Result", escape(story.result)]
    for seat, player in enumerate(story.end.players):
        blocks += [f"### {escape(player.name)}", _fact_list(_holdings(story, story.end, seat))]
    return "\n\n".join(filter(None, blocks)) + "\n"


def move_lines(story: Story, since: int) -> Iterator[str]:
    """Tells the moves after the first `since`, for a game that is told as it goes on."""
    for move, _, remarks in islice(_annotated_moves(story), since, None):
        lead, text = f"{move.number}. ", " ".join([f"{move.player}: {move.text}", *remarks])
        yield from _wrapped(text, lead, " " * len(lead))


def _item(story: Story, move: Move, reason: str, remarks: list[str]) -> Iterator[str]:
    lead, words = f"{move.number}. ", filter(None, [move.text, reason, *remarks])
    yield f"{lead}**{escape(move.player)}:** {escape(' '.join(words))}"
    if board := _replenished(story, move):
        yield from _indented(_fenced(board), len(lead))


def _set_up(story: Story) -> Facts:
    start, facts = story.start, [_prizes(story, story.start.prizes)]
    facts += [_named(story, "cities", start.cities)] if start.cities else []
    if "trading_posts" in start.variant.modules:
        facts.append(_named(story, "posts", components_by_id(start.variant, "posts")))
    for deck in from_the_top(start.variant):
        facts.append((deck_name(deck).title(), _named(story, "cards", start.market[deck - 1])[1]))
    privileges = [f"{each.name} has {each.privileges}" for each in start.players if each.privileges]
    spare = story.notation.spare.title(), [tokens_text(start.spare)]
    if start.moves:
        return [*facts, spare, ("Privileges", privileges)]
    handicaps = [
        f"{player.name} has {', '.join(given)}"
        for seat, player in enumerate(start.players)
        if (given := _head_start(story, seat))
    ]
    return [*facts, spare, ("Privileges", privileges), ("Handicaps", handicaps)]


def _head_start(story: Story, seat: int) -> list[str]:
    points, tokens = story.start.totals(seat).points, story.start.players[seat].tokens
    return [counted(points, "point")] * bool(points) + [tokens_text(tokens)] * bool(tokens)


def _prizes(story: Story, prizes: Sequence[int]) -> tuple[str, list[str]]:
    return _named(story, story.notation.ruleset.prizes, prizes)


def _named(story: Story, kind: str, ids: Collection[int]) -> tuple[str, list[str]]:
    """Names some components of one kind, after a label for that kind."""
    return kind.title(), [shown_name(components_by_id(story.start.variant, kind)[n]) for n in ids]


def _earlier_gains(story: Story) -> Iterator[tuple[str, Facts]]:
    """Yields what each player already has, in a game that starts from a position."""
    for seat, player in enumerate(story.start.players if story.start.moves else ()):
        heading = f"{player.name}, after {counted(player.turns, 'turn')}"
        yield heading, _holdings(story, story.start, seat)


def _holdings(story: Story, table: Position, seat: int) -> Facts:
    player, totals, cards = table.players[seat], table.totals(seat), cards_by_id(table.variant)
    reserved = [
        deck_name(each.deck) if each.card is None else shown_name(cards[each.card])
        for each in player.reserved
    ]
    strongholds = [
        f"{count} on {shown_name(cards[card])}"
        for card, (holder, count) in table.strongholds.items()
        if holder == seat
    ]
    has_doubles = table.variant.is_expanded and totals.counts != totals.bonuses
    return [
        ("Score", [f"{_score(totals, _goals(story))}, from {counted(len(player.cards), 'card')}"]),
        ("Bonuses", [tokens_text(totals.bonuses)]),
        ("Cards", [tokens_text(totals.counts)] * has_doubles),
        ("Gold cards", [str(totals.gold_cards or "")]),
        _prizes(story, player.prizes),
        _named(story, "posts", player.posts),
        ("Strongholds", strongholds),
        ("Tokens", [tokens_text(player.tokens)]),
        ("Reserved", reserved),
    ]


def _score(totals: Totals, goals: Collection[str]) -> str:
    details = [counted(totals.crowns, "crown")] if totals.crowns else []
    if "colour_points" in goals and (most := max(totals.colour_points.values())):
        colour = next(each for each, points in totals.colour_points.items() if points == most)
        details.append(f"{most} in {colour}")
    return counted(totals.points, "point") + (f" ({', '.join(details)})" if details else "")


def _annotated_moves(story: Story) -> Iterator[tuple[Move, str, list[str]]]:
    """Yields each move with the rule that chose it, and remarks on what follows from it.

    A rule is given by its number once its player has used it.
    """
    start, used, goals = story.start, set(), _goals(story)
    cards, printed = card_texts(start.variant), cards_by_id(start.variant)
    totals = [start.totals(seat) for seat in range(len(start.players))]
    for move in story.moves:
        turn, seat, remarks = move.turn, move.before.seat, []
        if revealed := [cards[part.revealed] for part in turn.parts if part.revealed is not None]:
            remarks.append(f"Turned up: {listed(revealed)}.")
        bought = printed[turn.card] if turn.action == "buy" and turn.card is not None else {}
        won_a_prize = move.after.prizes != move.before.prizes
        if won_a_prize or bought.get("points") or bought.get("crowns") or start.variant.is_expanded:
            before, totals[seat] = totals[seat], move.after.totals(seat)
            if (score := _score(totals[seat], goals)) != _score(before, goals):
                others = [str(each.points) for other, each in enumerate(totals) if other != seat]
                remarks.append(f"Now on {score}, against {listed(others)}.")
        if story.earns_another_turn(move):
            remarks.append(f"{move.player} plays again.")
        rule = turn.rule or ""
        number = _RULE_NUMBER.match(rule) if (seat, rule) in used else None
        used.add((seat, rule))
        yield move, rule and f"[{number[0] if number else rule}]", remarks


def _goals(story: Story) -> Collection[str]:
    return story.notation.goals(story.start.variant)


def _replenished(story: Story, move: Move) -> list[str]:
    if not move.turn.replenished:
        return []
    board = story.notation.board_for_action(move.turn, move.before)
    return ["The board once replenished:", *drawn_board(board)]


def drawn_board(board: Board) -> list[str]:
    """Draws a board in a frame, with its columns lettered and its rows numbered."""
    letters = " ".join(cell_name((0, column))[0] for column in range(len(board)))
    edge = f"  +{'-' * (len(letters) + 2)}+"
    rows = (f"{number} | {row} |" for number, row in enumerate(board_rows(board), 1))
    return [f"    {letters}", edge, *rows, edge]


def _legend(story: Story) -> str:
    return f"On the board: {legend(story.notation.ruleset.tokens)}"


def _wrapped(text: str, lead: str = "", margin: str | None = None) -> list[str]:
    """Wraps text, with `lead` before the first line and `margin` before the others.

    `textwrap.wrap` would take a quarter of the time of a whole replay.
    """
    lines, margin = [], lead if margin is None else margin
    rest = (text if text.isprintable() else printable(text)).strip(" ")
    while len(rest) > (room := max(WIDTH - len(lead), 1)):
        cut = rest.rfind(" ", 0, room + 1)
        while cut > 0 and _NO_BREAK.match(rest, cut):
            cut = rest.rfind(" ", 0, cut)
        cut = cut if cut > 0 else room
        lines.append(lead + rest[:cut].rstrip(" "))
        lead, rest = margin, rest[cut:].lstrip(" ")
    return [*lines, lead + rest] if rest else lines


def _indented(lines: Sequence[str], spaces: int) -> list[str]:
    return [" " * spaces + line for line in lines]


def _fenced(lines: Sequence[str]) -> list[str]:
    return ["```text", *lines, "```"]


def _fact_lines(facts: Facts) -> Iterator[str]:
    for label, items in facts:
        for nth, item in enumerate(filter(None, items)):
            yield from _wrapped(item, f"  {'' if nth else label:<{_LABEL_WIDTH}}")


def _fact_list(facts: Facts) -> str:
    return "\n".join(
        f"- **{label}:** {'; '.join(map(escape, items))}" for label, items in facts if any(items)
    )
