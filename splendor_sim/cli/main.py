"""The `splendor-sim` command: finds the subcommand, and turns failures into exit statuses."""

import glob
import importlib
import os
import sys
from collections.abc import Sequence

import click

from splendor_sim.cli.interrupts import INTERRUPTED, enforce_interrupts
from splendor_sim.cli.streams import harden_streams, restart_for_unreadable_names, silence
from splendor_sim.errors import InputError, RunError, SeveralFaults, unknown
from splendor_sim.files.typography import refuse_typography

PROGRAM = "splendor-sim"
COMMANDS = (
    "simulate",
    "tournament",
    "report",
    "replay",
    "strategies",
    "compare",
    "tune",
    "train",
    "cards",
    "advise",
    "review",
    "play",
    "run",
    "components",
)
DONE, FAILED, BAD_INPUT = 0, 1, 2


class Commands(click.Group):
    """Imports a command's module only when it is needed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            command: click.Command = importlib.import_module(f"{__package__}.{cmd_name}").command
            return command
        if ctx.resilient_parsing or cmd_name.startswith("-"):
            return None
        if cmd_name in ("help", "version"):
            raise InputError(f"{cmd_name!r} is not a command; did you mean --{cmd_name}?")
        raise unknown("command", cmd_name, COMMANDS)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name=PROGRAM, message="%(prog)s %(version)s")
def program() -> None:
    """Monte Carlo studies of Splendor and Splendor Duel.

    \b
    Start with:
      splendor-sim simulate engine nobles -n 1M -o runs/first
      splendor-sim report runs/first
    """


def run(arguments: Sequence[str]) -> int:
    """Runs a command line and returns its exit status."""
    try:
        refuse_typography(arguments)
        with program.make_context(PROGRAM, list(arguments) or ["--help"]) as context:
            program.invoke(context)
        sys.stdout.flush()
    except click.exceptions.Exit as stop:
        return stop.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return BAD_INPUT
    except click.ClickException as error:
        return _fail(error.format_message(), error.exit_code)
    except InputError as error:
        return _fail(error, BAD_INPUT)
    except RunError as error:
        return _fail(error, FAILED)
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        silence(sys.stdout)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"{place}{error.strerror or error}", FAILED)
    except MemoryError:
        return _fail("out of memory; fewer --jobs need less", FAILED)
    except (KeyboardInterrupt, click.Abort) as interrupt:
        print(*getattr(interrupt, "__notes__", ()), "Interrupted.", sep="\n", file=sys.stderr)
        return INTERRUPTED
    return DONE


def expand_wildcards(arguments: Sequence[str]) -> list[str]:
    """Does for `*` and `?` what the shells of Windows leave to the program."""
    expanded = []
    for word in arguments:
        pattern = os.path.expanduser(word).replace("[", "[[]")  # noqa: PTH111 (it stays text)
        matches = glob.glob(pattern) if "*" in word or "?" in word else []  # noqa: PTH207
        expanded += sorted(matches) or [word]
    return expanded


def _fail(cause: str | Exception, status: int) -> int:
    for message in cause.lines if isinstance(cause, SeveralFaults) else [str(cause)]:
        line = " ".join(part.strip() for part in message.splitlines())
        print(f"error: {line}", file=sys.stderr)
    return status


def main() -> None:
    restart_for_unreadable_names()
    # Nothing here multiplies large matrices, and idle BLAS threads spin when they start.
    for variable in ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    harden_streams()
    enforce_interrupts()
    if "_SPLENDOR_SIM_COMPLETE" in os.environ:
        program.main(prog_name=PROGRAM)
    status = run(expand_wildcards(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:
        silence(sys.stdout)
    sys.exit(status)
