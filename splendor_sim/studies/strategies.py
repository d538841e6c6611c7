"""Finding, reading and starting strategies."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any, overload

from splendor_sim.arguments import PathName, public
from splendor_sim.errors import InputError
from splendor_sim.files.saving import check_writable, save_text
from splendor_sim.files.text import read_text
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
from splendor_sim.players.loading import StrategyLike, load_strategies
from splendor_sim.players.registry import builtin_names, kind_of
from splendor_sim.rendering.document import Row
from splendor_sim.rendering.render import render
from splendor_sim.studies.listings import builtins_document, vocabulary_document, words_of
from splendor_sim.variants import GAME_NAMES
from splendor_sim.variants.catalogue import catalogue_of

STARTER = BUILTIN_FOLDER.parent / "starter.toml"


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
    return rows if format is None else render(builtins_document(rows), format)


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
    words = words_of(_games(game))
    if format is None:
        return words
    document = vocabulary_document(words)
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
