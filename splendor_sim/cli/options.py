"""How command lines are read, and the options that several commands share.

Each option is a decorator. Nothing here imports a heavy library.
"""

import difflib
import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import InputError, unknown
from splendor_sim.files.saving import format_for
from splendor_sim.files.values import whole_number
from splendor_sim.players.external.hosting import DEFAULT_TIME_LIMIT
from splendor_sim.runs import BACKENDS, MAX_JOBS
from splendor_sim.runs.counts import parse_count
from splendor_sim.variants import GAME_NAMES, ComponentOptions


class Command(click.Command):
    """A command that refuses a second value for an option, where Click would drop the first."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        *_, typed = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(typed).items():
            if not isinstance(option, click.Option) or option.multiple or option.is_flag:
                continue
            # A group hands on what was typed before the subcommand as its default.
            times += option.name in (ctx.default_map or ())
            if times > 1 and not ctx.resilient_parsing:
                names = "/".join(option.opts)
                raise InputError(f"{names} takes one value, but is given {times} times")
        return super().parse_args(ctx, args)


class Group(Command, click.Group):
    """A group that lists its commands in their own order, and suggests one for a misspelt name."""

    command_class = Command
    group_class = type

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.commands or ctx.resilient_parsing or cmd_name.startswith("-"):
            return self.commands.get(cmd_name)
        if ctx.parent is None:
            if cmd_name in ("help", "version"):
                raise InputError(f"{cmd_name!r} is not a command; did you mean --{cmd_name}?")
            raise unknown("command", cmd_name, self.commands)
        if difflib.get_close_matches(cmd_name, self.commands):
            raise unknown("subcommand", cmd_name, self.commands, str(self.name))
        raise InputError(
            f"{self.name}: unknown subcommand {cmd_name!r}; give none to list the {self.name}, "
            f"or one of {', '.join(self.commands)}"
        )


Decorated = TypeVar("Decorated", bound=Callable[..., Any])

TEXT_FORMATS = ("table", "json", "markdown", "csv")


class _UserPath(click.Path):
    """A path in which `~` is expanded, as shells do not in `--out=~/runs`, or on Windows."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111 (never raises)


PATH = _UserPath(path_type=Path, readable=False)


def together(*options: Callable[[Any], Any]) -> Callable[[Decorated], Decorated]:
    """Combines several option decorators into one."""

    def decorate(command: Decorated) -> Decorated:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _rules(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> Any:
    from splendor_sim.variants.house_rules import parse_rules

    return parse_rules(texts)


def _limit_pools(context: click.Context, option: click.Parameter, jobs: int | None) -> int | None:
    """Limits the thread pools of Polars and Arrow, which read this when they are imported."""
    if jobs is not None:
        for variable in ("POLARS_MAX_THREADS", "OMP_NUM_THREADS", "ARROW_IO_THREADS"):
            os.environ[variable] = str(min(jobs, os.cpu_count() or 1))
    return jobs


def game_or(default: str) -> Callable[[Decorated], Decorated]:
    choice = click.Choice(GAME_NAMES, case_sensitive=False)
    return click.option("--game", type=choice, help=f"The game.  [default: {default}]")


def out(help: str, metavar: str = "FILE", **settings: Any) -> Callable[[Decorated], Decorated]:
    return click.option("-o", "--out", type=PATH, metavar=metavar, help=help, **settings)


game = game_or("splendor, or the one that the strategy files name")
trust_code = click.option(
    "--trust-code", is_flag=True, help="Execute the run's stored Python strategies."
)
move_of_a_game = together(
    click.option("--number", type=int, metavar="N", help="Which game of the run or record file."),
    click.option(
        "--move",
        type=int,
        metavar="N",
        help="The move about to be made in it, from 1. In a game in progress, by default the next.",
    ),
)
"""Gives `number` and `move`."""
judge = click.option(
    "--judge",
    metavar="WEIGHTS",
    help="Who rates the moves, such as mine.npz from `train`.  [default: master]",
)
num_games = click.option(
    "-n",
    "--num-games",
    metavar="COUNT",
    type=parse_count,
    help="How many games, such as 5000, 250k or 1M.  [default: a few seconds' worth]",
)
players = click.option(
    "--players", type=int, default=2, show_default=True, help="Players at a table."
)
against = click.option(
    "--against", metavar="STRATEGY", multiple=True, help="An opponent; repeatable."
)
only_components = click.option(
    "--only",
    metavar="ID",
    multiple=True,
    help="Measure just this card, by id or name, or one such as noble:3; repeatable.",
)
seed = click.option(
    "--seed",
    type=check_seed,
    default=0,
    metavar="N",
    show_default=True,
    help="The same seed gives the same games.",
)
jobs = click.option(
    "-j",
    "--jobs",
    type=lambda text: whole_number(text, 1, MAX_JOBS, "jobs"),
    metavar="N",
    callback=_limit_pools,
    is_eager=True,
    help="Cores to use.  [default: all]",
)
run_folder = out("The run folder.  [default: under runs/, named from the settings]", "FOLDER")
rule = click.option(
    "--rule",
    "rules",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_rules,
    help="A house rule, such as target_points=21; repeatable.",
)
"""Gives `rules`, a dict."""

components = together(
    *(
        click.option(
            f"--{kind}",
            type=os.path.expanduser,
            metavar="FILE",
            multiple=True,
            callback=lambda context, option, sources: list(sources) or None,
            help=f"Your own {kind}: CSV, JSON, a workbook as FILE[:SHEET], or `printed`. "
            "Repeat it to join them.",
        )
        for kind in ComponentOptions.__annotations__
    )
)
"""Gives a keyword for each kind of component, such as `cards`: a list of sources, or None."""

time_limit = click.option(
    "--time-limit",
    type=float,
    metavar="SECONDS",
    help="How long a Python strategy or a program may take over one answer; 0 for no limit.  "
    f"[default: {DEFAULT_TIME_LIMIT.seconds:g}; a batch that takes longer is split]",
)
workers = together(
    click.option(
        "--backend",
        type=click.Choice(BACKENDS, case_sensitive=False),
        help="Where games are played.  [default: threads, or processes for slow strategies]",
    ),
    click.option(
        "--scheduler",
        metavar="ADDRESS",
        help="A Dask scheduler.  [default: --backend dask starts a local cluster]",
    ),
)
"""Gives `backend` and `scheduler`."""
backend = together(workers, time_limit)
"""Gives `backend`, `scheduler` and `time_limit`."""


def formats(*names: str) -> Callable[[Decorated], Decorated]:
    """Makes the `--format` option of a command whose `-o` can set the default by its suffix."""

    def chosen(context: click.Context, option: click.Parameter, format: str | None) -> str:
        # Click handles the options that were typed first, so `out` is known if it is needed.
        return format_for(format, context.params.get("out"), names)

    return click.option(
        "--format",
        type=click.Choice(names, case_sensitive=False),
        callback=chosen,
        help=f"How results are written.  [default: by the suffix of -o, else {names[0]}]",
    )


format = click.option(
    "--format",
    type=click.Choice(TEXT_FORMATS, case_sensitive=False),
    default=TEXT_FORMATS[0],
    show_default=True,
    help="How results are written.",
)


report_file = together(
    formats(*TEXT_FORMATS, "html"), out("Write to this file, with Markdown's charts beside it.")
)
"""Gives `format` and `out`."""

playing = together(game, num_games, seed, rule, components, jobs, backend)
"""What every command that plays games takes. `studies.options` has the same keywords."""
stored_run = together(playing, run_folder, format)
study = together(against, players, playing, report_file)
