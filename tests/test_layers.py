"""The package's shape: who may import whom."""

import ast
import re
from functools import cache
from pathlib import Path

import splendor_sim
from splendor_sim.players.registry import KINDS
from splendor_sim.variants import GAME_NAMES

ROOT = Path(splendor_sim.__file__).parent
LAYERS = (
    *(
        "version",
        "errors",
        "arithmetic",
        "progress",
        "files",
        "arguments",
        "simd",
        "variants",
        "games",
        "engine",
        "language",
    ),
    *("notation", "interface", "players", "runs", "analysis", "rendering", "viewer"),
    *("studies", "experiments", "app", "environments", "cli"),
)
SOLE_IMPORTER = {"matplotlib": "rendering", "click": "cli", "joblib": "runs", "llvmlite": "simd"}


@cache
def modules():
    places = {path.relative_to(ROOT).with_suffix("").parts: path for path in ROOT.rglob("*.py")}
    del places["__init__",], places["__main__",]
    return [(place, ast.parse(path.read_bytes())) for place, path in sorted(places.items())]


def imports():
    """Each module's place in the package, with each dotted name that it imports, split up."""
    for place, tree in modules():
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                yield from ((place, alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{place} has a relative import"
                yield from ((place, [*node.module.split("."), alias.name]) for alias in node.names)


def own_imports():
    return [
        (place, name[1:]) for place, name in imports() if name[0] == "splendor_sim" and name[1:]
    ]


def test_every_module_is_in_a_layer():
    assert {place[0] for place, _ in modules()} == set(LAYERS)


def test_imports_point_only_to_earlier_layers():
    wrong = [
        (place, name)
        for place, name in own_imports()
        if name[0] not in LAYERS[: LAYERS.index(place[0]) + 1]
    ]
    assert wrong == []


def test_only_a_games_own_modules_import_its_modules():
    wrong = [
        (place, name)
        for place, name in own_imports()
        if not set(name[:-1]) & set(GAME_NAMES) <= set(place)
    ]
    assert wrong == []


def test_kinds_of_player_are_named_only_by_the_players():
    """Others ask a kind for its traits. Rule lists are what the language is about."""
    wrong = [
        (place, node.lineno)
        for place, tree in modules()
        if place[0] != "players"
        for test in ast.walk(tree)
        if isinstance(test, ast.Compare)
        for node in ast.walk(test)
        if isinstance(node, ast.Constant) and node.value in set(KINDS) - {"rules"}
    ]
    assert wrong == []


def test_nothing_asks_which_game_it_is():
    wrong = [
        (place, node.lineno)
        for place, tree in modules()
        for test in ast.walk(tree)
        if isinstance(test, ast.Compare | ast.MatchValue)
        for node in ast.walk(test)
        if isinstance(node, ast.Constant) and node.value in GAME_NAMES
    ]
    assert wrong == []


def test_some_libraries_belong_to_one_layer():
    wrong = [
        (place, name)
        for place, name in imports()
        if SOLE_IMPORTER.get(name[0], place[0]) != place[0]
    ]
    assert wrong == []


def test_the_manual_lists_the_layers_and_quotes_a_real_kernel():
    page = (Path(__file__).parents[1] / "docs" / "architecture.md").read_text(encoding="utf-8")
    first_cells = re.findall(r"^\| (`.*?) \|", page.split("\n## ")[1], re.MULTILINE)
    assert tuple(re.findall(r"\w+", " ".join(first_cells))) == LAYERS[3:]
    quoted = ast.unparse(ast.parse(page.split("```python\n")[1].split("```")[0]))
    rules = ast.parse((ROOT / "games" / "splendor" / "rules.py").read_bytes())
    for function in ast.walk(rules):  # The page has comments in place of docstrings.
        if isinstance(function, ast.FunctionDef) and ast.get_docstring(function):
            del function.body[0]
    assert quoted in ast.unparse(rules)
