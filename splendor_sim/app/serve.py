"""`serve`: the app's server, on this computer."""

import logging
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Unpack

import segno
import waitress

from splendor_sim.app.access import LOOPBACK, Access
from splendor_sim.app.offer import Offer, Source
from splendor_sim.app.web import MOST_BYTES, WebApp
from splendor_sim.arguments import PathName, public
from splendor_sim.engine.seeds import check_seed
from splendor_sim.errors import InputError
from splendor_sim.files.saving import check_writable
from splendor_sim.files.values import shown, whole_number
from splendor_sim.players.loading import StrategyLike, load_strategies
from splendor_sim.progress import note
from splendor_sim.runs.command_line import RUNS_FOLDER
from splendor_sim.runs.workers import count_jobs
from splendor_sim.studies.options import OpponentOptions, as_list, host_of, judge_of

USUAL_PORT = 8470
_THREADS = 16


@public
def serve(
    source: PathName | None = None,
    *,
    port: int | None = None,
    host: str | None = None,
    no_browser: bool = False,
    seed: int | None = None,
    against: StrategyLike | Sequence[StrategyLike] | None = None,
    judge: StrategyLike | None = None,
    out: PathName | None = None,
    trust_code: bool = False,
    jobs: int | None = None,
    **options: Unpack[OpponentOptions],
) -> None:
    """Prints the app's address, opens it in a browser, and serves it until it is interrupted.

    `source` is a run, some records or a position to review. Games are saved in the folder `out`.
    With a `host`, such as `0.0.0.0`, other devices can connect, by a link that holds a secret.
    With a `seed`, every new game has the same cards.
    """
    seed = None if seed is None else check_seed(seed)
    count_jobs(jobs)
    host_of(options)
    folder = RUNS_FOLDER / "games" if out is None else Path(out)
    check_writable(folder / "game.json")
    game, opponents = load_strategies(as_list(against, []), options["game"])
    opened = None if source is None else Source(Path(source), trust_code)
    offer = Offer.of(game, options, opponents, judge_of(judge, game), opened)
    app = WebApp(offer, folder, partial(host_of, options), jobs, seed)
    with closing(app), _listening(host or LOOPBACK, port) as listener:
        access = Access.on(host, listener.getsockname()[1])
        access.guard(app.flask)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = waitress.create_server(
            app.flask, sockets=[listener], threads=_THREADS, max_request_body_size=16 * MOST_BYTES
        )
        link, *others = access.links("/source/0/review" if opened and opened.count == 1 else "/")
        print(link, flush=True)
        if access.key:
            segno.make(link).terminal(compact=True, border=2)
            sys.stdout.flush()
            also = "".join(f"\nAlso at {other}" for other in others)
            note(f"Anybody with the link can play, and its traffic is not encrypted.{also}")
        note(f"Games are saved in {folder}. Ctrl-C stops the server.")
        if not no_browser:  # A browser that runs in the terminal would not return until it ends.
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
        server.run()
    raise KeyboardInterrupt  # Waitress returns only once it has caught one.


def _listening(host: str, port: int | None) -> socket.socket:
    """Opens the port. The usual one comes first, so that open tabs outlive a restart."""
    if port is None:
        with suppress(InputError):
            return _listening(host, USUAL_PORT)
    port = whole_number(port or 0, 0, 65535, "the port")
    try:
        return socket.create_server((host, port))
    except (OSError, TypeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot listen on {shown(host)}, port {port}: {cause}") from None
