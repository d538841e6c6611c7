"""`strategies`: lists the built-in strategies and the words of strategy files, and starts files."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, overload

from splendor_sim.arguments import PathName, public
from splendor_sim.errors import InputError
from splendor_sim.files.saving import check_writable, save_text
from splendor_sim.files.text import read_text
from splendor_sim.games.ruleset import base_ruleset
from splendor_sim.language.rule_lists import rule_list
from splendor_sim.language.specs import parse_spec
from splendor_sim.language.strategy_files import (
    BUILTIN_FOLDER,
    FIRST_EXPERT,
    FIRST_EXPERT_DESCRIPTION,
    base_from,
    check_file_name,
    edited,
)
from splendor_sim.language.vocabulary import TABLE, Vocabulary, vocabulary_of
from splendor_sim.notation.wording import listed
from splendor_sim.players.loading import StrategyLike, load_strategies
from splendor_sim.players.registry import builtin_names, kind_of
from splendor_sim.rendering.document import Document, Grid, GridColumn, Row, Section
from splendor_sim.rendering.render import render
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.catalogue import catalogue_of

STARTER = BUILTIN_FOLDER.parent / "starter.toml"
_NAME, _MEANING = GridColumn("name", "Name", "code"), GridColumn("meaning", "Meaning")
_SCOPE = GridColumn("scope", "Scope")


@overload
def builtin_strategies(game: str | None = None, *, format: None = None) -> list[dict[str, Any]]: ...
@overload
def builtin_strategies(game: str | None = None, *, format: str) -> str: ...
@public
def builtin_strategies(
    game: str | None = None, *, format: str | None = None
) -> list[dict[str, Any]] | str:
    """The `name`, `game`, `description` and `parameters` of each, for one game or for all.

    With `format`, the text that the command prints.
    """
    rows = []
    for each in _games(game):
        for strategy in load_strategies(builtin_names(each), each)[1]:
            description, values = kind_of(strategy).builtin, dict(strategy.parameters)
            if not description:
                rules = rule_list(strategy, each)
                is_first = strategy.label == FIRST_EXPERT
                description = FIRST_EXPERT_DESCRIPTION if is_first else rules.description
                values = {key: parameter.value for key, parameter in rules.parameters.items()}
            row = {"name": strategy.label, "game": each, "description": description}
            rows.append({**row, "parameters": values})
    return rows if format is None else render(_builtins_document(rows), format)


@public
def strategy_text(strategy: StrategyLike, game: str | None = None) -> str:
    """A strategy's file, with any values given after its name, or else a comment describing it."""
    _, [loaded] = load_strategies([strategy], game)
    if kind_of(loaded).builtin:
        return f"# {loaded.kind} is not a rule list.\n# {kind_of(loaded).builtin}\n"
    text = loaded.texts[0]
    return edited(text, dict(loaded.parameters)) if loaded.kind == "rules" else text


@overload
def vocabulary(game: str | None = None, *, format: None = None) -> dict[str, list[Row]]: ...
@overload
def vocabulary(game: str | None = None, *, format: str) -> str: ...
@public
def vocabulary(game: str | None = None, *, format: str | None = None) -> dict[str, list[Row]] | str:
    """What strategy files can say.

    The keys are `features`, `actions`, `choices`, `constants`, `fallback`, `forbids` and
    `functions`. With `format`, the text that the command prints.
    """
    words = _words_of(_games(game))
    if format is None:
        return words
    document = _vocabulary_document(words)
    sections = document.sections[:1] if format == "csv" else document.sections
    return render(replace(document, sections=sections), format)


@public
def new_strategy(
    path: PathName,
    *,
    game: str | None = None,
    source: PathName | None = None,
) -> Path:
    """Writes a commented rule list to start from, or a copy of `source`. It replaces nothing."""
    path = Path(path)
    check_file_name(path)
    if os.path.lexists(path):
        raise InputError(f"{path} already exists; choose another name")
    check_writable(path)
    if source is None:
        text = edited(read_text(STARTER), {}, game=game and _games(game)[0])
    else:
        _, [loaded] = load_strategies([source], game)
        if loaded.kind != "rules":
            raise InputError(f"{loaded.label} is not a rule list, so it cannot start one")
        base = base_from(parse_spec(source).source, path)
        text = edited(loaded.texts[0], dict(loaded.parameters), extends=base, game=game)
    save_text(path, text)
    return path


def _games(game: str | None) -> tuple[str, ...]:
    if game is None:
        return GAME_NAMES
    catalogue_of(game)
    return (game,)


def _builtins_document(rows: Sequence[Row]) -> Document:
    grids = [
        Grid(
            [_NAME, GridColumn("description", "Plays")],
            [row for row in rows if row["game"] == game],
            f"{base_ruleset(game).title} (--game {game})",
        )
        for game in dict.fromkeys(row["game"] for row in rows)
    ]
    answer = "Read one with: splendor-sim strategies show NAME. Start your own with: "
    answer += "splendor-sim strategies new mine.toml"
    section = Section("strategies", "Built in", answer, grids, rows=rows)
    return Document("Strategies", sections=[section], data={"strategies": rows})


def _words_of(games: Sequence[str]) -> dict[str, list[Row]]:
    """Lists the words of these games by kind. One that means the same in several is listed once."""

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


def _vocabulary_document(words: Mapping[str, list[Row]]) -> Document:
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
        f"The words of strategy files: {listed([base_ruleset(game).title for game in games])}",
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
    """Says where the features of a scope can be used."""
    if scope == TABLE:
        return "These can be used in every expression."
    uses = []
    for kind, rows in (("in rules that do", actions), ("in [choose] for", choices)):
        if names := list(dict.fromkeys(row["name"] for row in rows if row["scope"] == scope)):
            uses.append(f"{kind} {listed(names)}")
    return f"These can be used {'; and '.join(uses)}."
