"""The command that plays a run, and the name of its default folder."""

import os
import re
import shlex
import sys
from pathlib import Path

from splendor_sim.engine import ENGINE_VERSION
from splendor_sim.files.values import plain_words, printable
from splendor_sim.language.model import Strategy
from splendor_sim.language.strategy_files import builtin_file, rule_list_names
from splendor_sim.players.registry import kind_of
from splendor_sim.runs.settings import RunSettings, digest
from splendor_sim.variants import DEFAULT_GAME

RUNS_FOLDER = Path("runs")
LONGEST_NAME = 60


def default_folder(settings: RunSettings) -> Path:
    """The folder for a run without `-o`. It is lower-case ASCII, to suit every file system."""
    labels = [strategy.label for strategy in settings.strategies]
    if len(settings.lineups) > 1:
        labels = ["tournament", str(len(labels))]
    words = [re.sub(r"[^a-z0-9]+", "-", plain_words(label)).strip("-") for label in labels]
    name = "-".join(filter(None, [settings.variant.game, *words]))[:LONGEST_NAME].rstrip("-")
    return RUNS_FOLDER / f"{name}-{digest([settings.to_json(), ENGINE_VERSION])[:8]}"


def command_line(settings: RunSettings, games: int, folder: Path) -> str:
    """The `simulate` or `tournament` command that plays this run."""
    variant = settings.variant
    single = len(settings.lineups) == 1
    specs = [
        settings.specs.get(strategy.label) or _likely_spec(strategy, variant.game)
        for strategy in (settings.seated(0) if single else settings.strategies)
    ]
    options = [] if single else ["--players", str(variant.players)]
    options += _game_options(settings)
    options += ["-n", str(games), "--seed", str(settings.seed), "-o", str(folder)]
    like_options = any(spec.startswith("-") for spec in specs)
    words = [*options, "--", *specs] if like_options else [*specs, *options]
    return shell_line(["splendor-sim", "simulate" if single else "tournament", *words])


def _game_options(settings: RunSettings) -> list[str]:
    if settings.position:
        return ["--position", settings.files.get("position", "position.toml")]
    variant, options = settings.variant, []
    if variant.game != DEFAULT_GAME:
        options += ["--game", variant.game]
    for setting in variant.rule_settings:
        options += ["--rule", setting]
    for kind in variant.custom:
        paths = [path for key, path in settings.files.items() if key.partition(".")[0] == kind]
        options += [word for path in paths or [f"{kind}.csv"] for word in (f"--{kind}", path)]
    return options


def command_on(folder: os.PathLike[str], name: str, *arguments: str) -> str:
    """A command line about a run, quoted for this system's shell."""
    return shell_line(["splendor-sim", name, path_word(folder), *arguments])


def path_word(path: os.PathLike[str]) -> str:
    """A path as an argument, written so that it cannot be taken for an option."""
    text = os.fspath(path)
    return f"./{text}" if text.startswith("-") else text


def shell_line(words: list[str]) -> str:
    """Joins arguments into a line, quoted for this system's shell."""
    return " ".join(map(_windows_word, words)) if sys.platform == "win32" else shlex.join(words)


def _windows_word(word: str) -> str:
    """Quotes for cmd.exe. `subprocess.list2cmdline` would leave `&`, `(` and the like bare."""
    if re.fullmatch(r"[\w./\\:=+-]+", word):
        return word
    # A quote is doubled, and so are the backslashes before a quote.
    return '"' + re.sub(r'(\\*)("|\Z)', r"\1\1\2\2", word) + '"'


def _likely_spec(strategy: Strategy, game: str) -> str:
    """Guesses how to type a strategy: by its built-in name, or as a file named after its label."""
    if not kind_of(strategy).suffix:  # A program. Its label is not always its command.
        return f"{strategy.label}={strategy.kind}:{printable(''.join(strategy.texts[:1]))}"
    values = strategy.typed_parameters
    head, _, typed_values = strategy.label.partition(":")
    name = _builtin_name(strategy, game)
    source = name or head + kind_of(strategy).suffix
    spec = f"{source}:{values}" if values else source
    labels_itself = (name or head) == head and typed_values == values
    return spec if labels_itself else f"{strategy.label}={spec}"


def _builtin_name(strategy: Strategy, game: str) -> str | None:
    if kind_of(strategy).builtin:
        return strategy.kind
    rule_lists = rule_list_names(game)
    texts = strategy.texts[:1]
    return next((name for name in rule_lists if (builtin_file(name, game).text,) == texts), None)
