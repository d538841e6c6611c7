"""The commands. Each declares its options, calls one public function, and prints the result.

The package imports each function on first use, and other imports wait too, so that `--help` starts
at once.
"""

import contextlib
import gc
import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import splendor_sim
from splendor_sim.cli import options
from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import InputError
from splendor_sim.files.values import printable

if TYPE_CHECKING:
    from splendor_sim.studies.results import Reported
    from splendor_sim.studies.run import Run


@click.group(
    "splendor-sim", cls=options.Group, context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(splendor_sim.__version__, message="%(prog)s %(version)s")
def program() -> None:
    """Monte Carlo studies of Splendor and Splendor Duel.

    \b
    Start with:
      splendor-sim simulate engine nobles -n 1M -o runs/first
      splendor-sim report runs/first
    """


def deliver(text: str, out: Path | None) -> None:
    """Prints the text, or says that it has been written to `out`."""
    if out is None:
        sys.stdout.write(text)
    else:
        print(f"Wrote {out}", file=sys.stderr)


def warn(cautions: Iterable[str], format: str, out: Path | None) -> None:
    """Prints a result's cautions on standard error, unless the reader sees them in the report."""
    if out is not None or format in ("csv", "json"):
        for caution in cautions:
            print(printable(caution), file=sys.stderr)


def emit_study(found: "Reported", settings: dict[str, Any]) -> None:
    """Prints a study's report, unless the study has written it to the `out` of its settings."""
    out = settings.get("out")
    deliver("" if out else found.report(), out)
    warn(found.document().all_cautions(), settings["format"], out)


def emit_run(run: "Run", sections: Sequence[str] | None, format: str, out: Path | None) -> None:
    """Prints these sections of a run's report, or writes them to `out`."""
    from splendor_sim.rendering.render import publish

    document = run.document(sections)
    deliver(publish(document, format, out), out)
    warn(document.all_cautions(), format, out)


def emit_new_run(run: "Run", main_sections: Sequence[str], format: str) -> None:
    """Prints the main sections of a run's report: as CSV only the first, and as JSON all."""
    from splendor_sim.runs.command_line import command_on

    more = command_on(run.path, "report")
    print(f"The games are stored. For the full report: {more}", file=sys.stderr)
    emit_run(run, {"json": None, "csv": main_sections[:1]}.get(format, main_sections), format, None)


@program.command("simulate", short_help="Play strategies against each other, and store the games.")
@click.argument("strategies", metavar="STRATEGY...", nargs=-1, required=True)
@click.option(
    "--position",
    metavar="FILE",
    help="Start every game from this position file, with the strategies in its seats.",
)
@options.stored_run
def simulate_command(strategies: tuple[str, ...], format: str, **settings: Any) -> None:
    """Play 2 to 4 strategies at one table, store the games, and print the main results.

    A strategy is a built-in name, a .toml, .py or .npz file, or exec:COMMAND. It may have
    parameters, as in engine:switch_turn=14. `splendor-sim strategies` lists the built-in ones.

    The same command continues an interrupted run, and a larger -n extends a finished one.
    """
    run = splendor_sim.simulate(strategies, progress=True, **settings)
    emit_new_run(run, ["win-rate", "first-player"], format)


@program.command("tournament", short_help="Play every table of many strategies, and rate them.")
@click.argument("strategies", metavar="STRATEGY...", nargs=-1, required=True)
@options.players
@options.stored_run
def tournament_command(strategies: tuple[str, ...], format: str, **settings: Any) -> None:
    """Play every table of --players from these strategies, store the games, and print ratings.

    Where the tables are too many, a balanced sample of them is played. -n is the total, rounded
    up so that every table has the same number of deals.

    The same command continues an interrupted run, and a larger -n extends a finished one.
    """
    run = splendor_sim.tournament(strategies, progress=True, **settings)
    emit_new_run(run, ["ratings", "win-rate"], format)


@program.command("report")
@click.argument("folder", metavar="RUN", type=options.PATH)
@click.argument("sections", metavar="[SECTION]...", nargs=-1)
@options.report_file
@options.jobs
def report_command(
    folder: Path, sections: tuple[str, ...], format: str, out: Path | None, jobs: int | None
) -> None:
    """Report what the games of a run show.

    \b
    Sections (default: all that apply; csv takes one):
      win-rate      which strategy wins most
      first-player  what each seat is worth
      ratings       Elo, allowing for seats and opponents
      head-to-head  each pair, and rock-paper-scissors cycles
      timing        when nobles, royals, cities or posts come
      length        turns, and what winners own
      endings       how games end
      highlights    games worth watching
      move-time     how long bots and programs take
    """
    from splendor_sim.studies.results import check_report

    check_report(format, out)
    emit_run(splendor_sim.load(folder, jobs=jobs), sections, format, out)


_OBJECTS_BETWEEN_COLLECTIONS = 200_000


@contextlib.contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Runs the garbage collector less often. Records are many small objects, and slow it down."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@program.command("replay")
@click.argument("source", metavar="RUN|RECORD_FILE", type=options.PATH)
@click.argument("games", required=False)
@options.formats(*options.TEXT_FORMATS, "html", "parquet", "position", "notation")
@options.out("Write to this file.")
@click.option(
    "--move", type=int, metavar="N", help="With --format position: the move about to be made."
)
@click.option("--check", is_flag=True, help="Only check the games, and show none.")
@click.option(
    "--state", is_flag=True, help="With csv or parquet: add how the game stood before each move."
)
@options.trust_code
@options.jobs
def replay_command(source: Path, games: str | None, out: Path | None, **settings: Any) -> None:
    """Show games turn by turn, or check a file of them.

    GAMES is 17, 0-999 or 3,17,40-49. A run's games are played again from its seed. Those of a
    record file, by default all, are first checked against the rules.

    \b
    Formats:
      table, markdown  the game in words
      html             a page that steps through it
      json             a record on each line
      notation         a record as short text, such as you can type during play
      csv, parquet     a row for each turn
      position         the table before --move, for `advise`
    """
    from splendor_sim.viewer.replay import is_run

    if games is None and is_run(source):
        raise InputError(f"say which games of {source} to replay, such as 17 or 0-999")
    destination = out if settings["check"] else out or sys.stdout
    # A progress bar would garble games that are shown in the same terminal.
    settings["progress"] = not (sys.stdout.isatty() and destination is sys.stdout)
    with _collecting_seldom():
        sys.stdout.write(splendor_sim.replay(source, games, out=destination, **settings) or "")
    if out is not None:
        print(f"Wrote {out}", file=sys.stderr)


@program.group(
    "strategies",
    invoke_without_command=True,
    short_help="List the built-in strategies; show, start or check one.",
)
@options.game_or("both")
@options.format
@click.pass_context
def strategies_command(context: click.Context, game: str | None, format: str) -> None:
    """List the built-in strategies, or work on one of your own."""
    if name := context.invoked_subcommand:
        # Options that were given before the subcommand are meant for it.
        typed = {"game": game, "format": None if format == options.TEXT_FORMATS[0] else format}
        context.default_map = {name: {key: value for key, value in typed.items() if value}}
        return
    sys.stdout.write(splendor_sim.builtin_strategies(game, format=format))


@strategies_command.command()
@click.argument("strategy", metavar="NAME")
@options.game
def show(strategy: str, game: str | None) -> None:
    """Print a strategy's file."""
    sys.stdout.write(splendor_sim.strategy_text(strategy, game).rstrip("\n") + "\n")


@strategies_command.command()
@options.game_or("both")
@options.format
def features(game: str | None, format: str) -> None:
    """List all the words that a strategy file can use."""
    sys.stdout.write(splendor_sim.vocabulary(game, format=format))


@strategies_command.command()
@click.argument("path", metavar="FILE", type=options.PATH)
@options.game
@click.option("--from", "source", metavar="STRATEGY", help="Start from a copy of this rule list.")
def new(path: Path, game: str | None, source: str | None) -> None:
    """Write a commented strategy file to start from."""
    from splendor_sim.runs.command_line import path_word, shell_line

    splendor_sim.new_strategy(path, game=game, source=source)
    check = shell_line(["splendor-sim", "strategies", "check", path_word(path)])
    print(f"Wrote {path}. Edit it, then try: {check}", file=sys.stderr)


@strategies_command.command(short_help="Validate and play a strategy, and show which rules fired.")
@click.argument("strategy")
@options.study
def check(strategy: str, **settings: Any) -> None:
    """Validate a strategy, play it, and show how often each rule and the fallback fired.

    The opponents are by default greedy.
    """
    emit_study(splendor_sim.check_strategy(strategy, progress=True, **settings), settings)


@program.command("compare", short_help="Play two strategies until it is clear which is better.")
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.option(
    "--margin",
    type=float,
    default=0.02,
    show_default=True,
    help="A difference in win share that is too small to matter.",
)
@options.study
def compare_command(first: str, second: str, **settings: Any) -> None:
    """Play A and B until one is better, they are equal within --margin, or -n games are played.

    Two players meet head to head. With --against, or at a larger table, each plays the same deals
    from the same seats against the same opponents, by default greedy.
    """
    emit_study(splendor_sim.compare(first, second, progress=True, **settings), settings)


@program.command("tune", short_help="Fit a strategy's parameters against other strategies.")
@click.argument("strategy")
@options.out("The tuned strategy file. It may be the one that is tuned.", required=True)
@click.option("--force", is_flag=True, help="Replace another file of that name.")
@options.against
@click.option(
    "--players", type=int, multiple=True, help="Players at a table; repeatable.  [default: 2]"
)
@click.option("--only", metavar="NAME", multiple=True, help="Tune this parameter; repeatable.")
@click.option(
    "--spread",
    type=float,
    help="How far the first tries stray, as a share of each range.  [default: 0.15]",
)
@options.playing
@options.format
def tune_command(strategy: str, out: Path, **settings: Any) -> None:
    """Fit the [parameters] of a rule list by CMA-ES, and measure the gain on fresh deals.

    The opponents are by default greedy and the untuned strategy. -n is the whole budget, 2M by
    default. The file keeps its comments, and keeps its old values unless the new ones did better.
    """
    from splendor_sim.progress import note

    tuning = splendor_sim.tune(strategy, out, progress=True, **settings)
    note(f"Wrote {tuning.path}" + ("" if tuning.adopted else ", with the old values"))
    emit_study(tuning, settings)


@program.command("train", short_help="Teach master a house rule, a deck or a habit, by self-play.")
@click.argument("strategy", default="master")
@options.out("The weights file, ending in .npz.", required=True)
@click.option("--fresh", is_flag=True, help="Start from random weights.")
@click.option("--general", is_flag=True, help="Learn a mixture of rules, decks and modules.")
@click.option("--players", type=int, help="Players at a table.  [default: as the weights, or 2]")
@click.option(
    "-n",
    "--num-games",
    metavar="COUNT",
    help="The games in all, such as 2M.  [default: about five minutes' worth on two cores]",
)
@options.together(options.game, options.seed, options.rule, options.components, options.jobs)
@options.format
def train_command(strategy: str, out: Path, **settings: Any) -> None:
    """Learn by self-play, then measure the gain on fresh deals.

    STRATEGY is master, a weights file, or a file that extends either and forbids some moves.
    The same command carries on after an interruption, and a larger -n trains on.

    \b
      splendor-sim train --rule target_points=21 -o long.npz
      splendor-sim simulate long.npz master --rule target_points=21
    """
    from splendor_sim.progress import note

    training = splendor_sim.train(strategy, out, progress=True, **settings)
    note(f"Wrote {out}")
    emit_study(training, settings)


@program.command("cards", short_help="Measure what each card is worth to a strategy.")
@click.argument("strategy", default="master")
@options.only_components
@options.study
def cards_command(strategy: str, **settings: Any) -> None:
    """Forbid the strategy each card in turn, replay the same deals, and see what it loses.

    STRATEGY is by default master, and the opponents are its unrestricted twins. Nobles and royals
    are measured by cancelling their reward. -n is the number of games for each card.

    To learn whether new cards are fair, use `balance`.
    """
    emit_study(splendor_sim.card_values(strategy, progress=True, **settings), settings)


@program.command("balance", short_help="Find the cards that are too strong or weak, and fix them.")
@options.only_components
@click.option(
    "--fixed", type=options.PATH, metavar="FILE.csv", help="Write the deck with the suggestions."
)
@click.option("--force", is_flag=True, help="Let --fixed replace a file.")
@click.option(
    "--judge",
    metavar="WEIGHTS",
    help="Who plays, such as mine.npz from `train`.  [default: master, trained on the variant]",
)
@click.option(
    "-n", "--num-games", metavar="COUNT", help="The most games for one card.  [default: 16k]"
)
@options.together(options.game_or("splendor"), options.players, options.seed, options.rule)
@options.together(options.components, options.jobs, options.workers, options.report_file)
def balance_command(**settings: Any) -> None:
    """Judge each new or changed card against the printed ones, and suggest what it should cost.

    It also says what the deck or the house rules do to the whole game. The same command carries
    on after an interruption. With --only, it reuses the judge of the deck's earlier draft.

    \b
      splendor-sim balance --cards printed --cards new.csv -o balance.html --fixed fixed.csv
      splendor-sim balance --cards printed --cards new.csv --only 124
      splendor-sim balance --rule target_points=21 --players 3
    """
    emit_study(splendor_sim.balance(progress=True, **settings), settings)


@program.command("advise", short_help="Rank the moves of a position by win rate.")
@click.argument("source", metavar="POSITION|RUN|RECORD_FILE", type=options.PATH)
@options.move_of_a_game
@options.judge
@click.option(
    "--assume",
    metavar="STRATEGY",
    help="In place of a search, play games out with this rule list or master in every seat.",
)
@click.option(
    "-n",
    "--num-games",
    metavar="COUNT",
    help="The positions searched in all, or with --assume the playouts.  "
    "[default: 120k, but 16k playouts of master]",
)
@click.option(
    "--top",
    type=int,
    metavar="N",
    default=10,
    show_default=True,
    help="The moves that a table shows. JSON and CSV have all.",
)
@options.trust_code
@options.seed
@options.jobs
@options.report_file
def advise_command(source: Path, **settings: Any) -> None:
    """Rank the moves of a position by master's search, and say why, and what to aim for.

    \b
      splendor-sim advise table.toml
      splendor-sim advise runs/first --number 17 --move 12
      splendor-sim advise game.json --move 12
      splendor-sim advise table.toml --assume expert
    """
    emit_study(splendor_sim.advise(source, **settings), settings)


@program.command("review", short_help="Find the moves, habits and rules that lose games.")
@click.argument("source", metavar="RUN|RECORD_FILE|FOLDER", type=options.PATH)
@click.argument("games", required=False)
@click.option(
    "-n",
    "--num-games",
    metavar="COUNT",
    help="In place of GAMES, how many to review.  [default: about 3,000 moves' worth]",
)
@options.game_or("in a folder with records of both, the one with more")
@options.judge
@options.trust_code
@options.seed
@options.jobs
@options.report_file
def review_command(source: Path, games: str | None, **settings: Any) -> None:
    """Rate every move of some games against the one that master would have made.

    GAMES is 17, 0-99 or 3,17,40-49. One game shows where it turned and why, and as HTML it is a
    page to step through. Several show each player's costliest habits and, for a rule list, which
    rules lose the most and which to add.

    \b
      splendor-sim review runs/first
      splendor-sim review runs/first 17 -o game.html
      splendor-sim review my-games/
      splendor-sim review game.txt --judge master:think=10000
    """
    emit_study(splendor_sim.review(source, games, progress=True, **settings), settings)


@program.command("play", short_help="Play a game yourself, against any strategies.")
@click.argument("strategies", metavar="[STRATEGY]...", nargs=-1)
@click.option(
    "--from",
    "source",
    metavar="SOURCE",
    type=options.PATH,
    help="Play on from this record file, run or position file.",
)
@options.move_of_a_game
@options.trust_code
@click.option("--seat", type=int, help="Yours; 0 starts.  [default: 0, or with --from the mover's]")
@click.option("--name", default="Human", show_default=True, help="Yours, for the record.")
@options.game
@click.option("--seed", type=check_seed, metavar="N", help="Fixes the cards.  [default: random]")
@click.option("--deal", type=int, default=0, metavar="N", help="Which deal of the seed, from 0.")
@options.rule
@options.components
@options.jobs
@options.time_limit
@options.out("The record.  [default: under runs/]")
@click.option(
    "--format",
    type=click.Choice(("json", "notation"), case_sensitive=False),
    help="That of the record.  [default: notation for .txt, else json]",
)
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def play_command(strategies: tuple[str, ...], **settings: Any) -> None:
    """Play against 1 to 3 strategies, typing moves such as `take red blue green` or `buy red 2`.

    Also type help, hint, undo, resign or quit. The record is saved after every move. The
    opponents are by default master.

    \b
      splendor-sim play expert -o game.json
      splendor-sim play --from game.json --move 12
    """
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    splendor_sim.play(strategies, **settings)


@program.command("serve", short_help="Play, follow a real game or review one, in a browser.")
@click.argument("source", metavar="[SOURCE]", type=options.PATH, required=False)
@click.option("--port", type=int, metavar="N", help="0 picks a free one.  [default: 8470, if free]")
@click.option(
    "--host",
    metavar="[ADDRESS]",
    is_flag=False,
    flag_value="0.0.0.0",
    help="Listen on the network, or on this address of it, and print a secret link and QR code.",
)
@click.option("--seed", type=check_seed, metavar="N", help="Fixes the cards.  [default: random]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@options.against
@options.together(options.game, options.rule, options.components, options.judge)
@options.together(options.trust_code, options.jobs, options.time_limit)
@options.out("Where games are saved.  [default: runs/games]", "FOLDER")
def serve_command(source: Path | None, **settings: Any) -> None:
    """Open a table in your browser: play, get advice in a real game, and learn why you lost.

    It runs until Ctrl-C, and needs no network. SOURCE is a run, a record file, a folder of them
    or a position, to review or to play on from.

    \b
      splendor-sim serve
      splendor-sim serve --host              # for a phone on the same network
      splendor-sim serve runs/first
      splendor-sim serve --against mine.toml --cards my-cards.csv
    """
    from splendor_sim.app.serve import serve

    serve(source, **settings)


@program.command("run", short_help="Take an experiment file from games to report.")
@click.argument("files", nargs=-1, required=True, type=options.PATH, metavar="EXPERIMENT.toml...")
@click.option("--study", metavar="NAME", multiple=True, help="Only this study; repeatable.")
@click.option("--quick", is_flag=True, help="Tiny samples, to try a file out.")
@click.option("--seed", type=check_seed, metavar="N", help="In place of the file's seed.")
@options.jobs
@options.backend
@options.formats("table", "json", "markdown", "csv", "html")
@options.out("Write to this file, with Markdown's charts and further pages beside it.")
def run_command(files: tuple[Path, ...], **settings: Any) -> None:
    """Check experiment files, play their games, and answer their questions.

    A folder stands for the .toml files in it. Games are kept under runs/, so the same command
    carries on after an interruption and never plays a game twice.
    """
    emit_study(splendor_sim.run_experiment(files, progress=True, **settings), settings)


@program.command("components")
@click.argument("kind")
@options.game_or("splendor, or duel for royals")
@options.out("Write to this CSV file.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def components_command(kind: str, game: str | None, out: Path | None, force: bool) -> None:
    """Export the printed components as CSV.

    KIND is cards, nobles, royals, orient, cities or posts. Edit the file, then play with it:

    \b
      splendor-sim components cards -o my-cards.csv
      splendor-sim simulate engine points --cards my-cards.csv
    """
    deliver(splendor_sim.export_components(kind, game=game, out=out, force=force), out)
