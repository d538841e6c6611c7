"""The built-in strategies, and the words that strategy files can use."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from splendor_sim.games.ruleset import ruleset_of
from splendor_sim.language.vocabulary import TABLE, Vocabulary, vocabulary_of
from splendor_sim.notation.wording import listed
from splendor_sim.rendering.document import Document, Grid, GridColumn, Row, Section
from splendor_sim.variants import GAME_NAMES

_NAME, _MEANING = GridColumn("name", "Name", "code"), GridColumn("meaning", "Meaning")
_SCOPE = GridColumn("scope", "Scope")


def builtins_document(rows: Sequence[Row]) -> Document:
    grids = [
        Grid(
            [_NAME, GridColumn("description", "Plays")],
            [row for row in rows if row["game"] == game],
            f"{ruleset_of(game).title} (--game {game})",
        )
        for game in dict.fromkeys(row["game"] for row in rows)
    ]
    answer = "Read one with: splendor-sim strategies show NAME. Start your own with: "
    answer += "splendor-sim strategies new mine.toml"
    section = Section("strategies", "Built in", answer, grids, rows=rows)
    return Document("Strategies", sections=[section], data={"strategies": rows})


def words_of(games: Sequence[str]) -> dict[str, list[Row]]:
    """A word that means the same in several games is listed once."""

    def merged(entries: Callable[[Vocabulary], Iterable[dict[str, Any]]]) -> list[Row]:
        found: dict[tuple[tuple[str, Any], ...], list[str]] = {}
        for game in games:
            for entry in entries(vocabulary_of(game)):
                found.setdefault(tuple(entry.items()), []).append(game)
        rows = [{**dict(entry), "games": owners} for entry, owners in found.items()]
        places = [(row["name"], row.get("scope")) for row in rows]
        return sorted(rows, key=lambda row: places.index((row["name"], row.get("scope"))))

    return {
        "features": merged(lambda words: _described(words.features)),
        "actions": merged(lambda words: _described(words.actions)),
        "choices": merged(lambda words: _described(words.choices, "default")),
        "constants": merged(
            lambda words: (
                {"name": name, "value": value} for name, value in words.constants.items()
            )
        ),
        "fallback": merged(
            lambda words: ({"name": do, "best": best} for do, best in words.fallback)
        ),
        "forbids": merged(lambda words: _described(words.forbiddable)),
        "functions": merged(lambda words: _described(words.lookups)),
    }


def vocabulary_document(words: Mapping[str, list[Row]]) -> Document:
    features, actions, choices, constants, fallback, forbids, functions = words.values()
    games = [game for game in GAME_NAMES if any(game in row["games"] for row in features)]

    def grid(columns: list[GridColumn], rows: Sequence[Row], title: str = "") -> Grid:
        only = [GridColumn("only", "Game")] if len(games) > 1 else []
        return Grid([columns[0], *only, *columns[1:]], [_shown(row) for row in rows], title)

    sections = [
        Section(
            f"features-{scope}",
            f"Features: {scope}",
            _where(scope, actions, choices),
            [grid([_NAME, _MEANING], [row for row in features if row["scope"] == scope])],
            rows=features,
        )
        for scope in dict.fromkeys(row["scope"] for row in features)
    ]
    sections += [
        Section(
            "functions",
            "Functions of a colour",
            "As in cost_in(aim_colour). For a number that is no kind of token, they give 0.",
            [grid([_NAME, _SCOPE, _MEANING], functions)],
        ),
        Section(
            "actions",
            "Actions",
            'What "do" can be. The rule\'s "when" and "best" use the features of its scope.',
            [grid([_NAME, _SCOPE, _MEANING], actions)],
        ),
        Section(
            "forbids",
            "Forbids",
            'What the "do" of a [[forbid]] can be. Its "when" uses the features of its scope.',
            [grid([_NAME, _SCOPE, _MEANING], forbids)],
        ),
        Section(
            "choices",
            "Choices",
            "The keys of [choose], which settle the smaller decisions.",
            [
                grid([_NAME, _SCOPE, _MEANING], choices),
                grid([_NAME, GridColumn("default", "Default", "code")], choices, "Defaults"),
            ],
        ),
        Section(
            "constants",
            "Constants",
            "Names to compare with, as in colour == red.",
            [grid([_NAME, GridColumn("value", "Value", "count")], constants)],
        ),
        Section(
            "fallback",
            "Fallback",
            "These rules are tried, in order, when none of a file's own matches.",
            [
                grid(
                    [GridColumn("name", "do", "code"), GridColumn("best", "best", "code")], fallback
                )
            ],
        ),
    ]
    options = "" if len(games) > 1 else f" --game {games[0]}"
    return Document(
        f"The words of strategy files: {listed([ruleset_of(game).title for game in games])}",
        [f"Written by: splendor-sim strategies features{options}. A true feature is 1, a false 0."],
        sections,
        words,
    )


def _described(words: Iterable[Any], *more: str) -> Iterable[dict[str, Any]]:
    keys = ("name", "scope", "meaning", *more)
    return ({key: getattr(word, key) for key in keys} for word in words)


def _shown(row: Row) -> Row:
    only = "both" if len(row["games"]) == len(GAME_NAMES) else listed(row["games"])
    return {**row, "only": only, "meaning": row.get("meaning", "").replace("`", '"')}


def _where(scope: str, actions: Sequence[Row], choices: Sequence[Row]) -> str:
    if scope == TABLE:
        return "These can be used in every expression."
    uses = []
    for kind, rows in (("in rules that do", actions), ("in [choose] for", choices)):
        if names := list(dict.fromkeys(row["name"] for row in rows if row["scope"] == scope)):
            uses.append(f"{kind} {listed(names)}")
    return f"These can be used {'; and '.join(uses)}."
