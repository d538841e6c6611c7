"""Progress and notes, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

SECONDS_BETWEEN_LOG_LINES = 10
listener: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("listener", default=None)
"""If set, it is told each bar's description, steps just done and total, in place of the bar."""


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@contextmanager
def note_on_interrupt(so_far: Callable[[], str]) -> Iterator[None]:
    """On Ctrl-C in the block, adds the findings so far to the exception, for the user to see."""
    try:
        yield
    except KeyboardInterrupt as interrupt:
        interrupt.add_note(so_far())
        raise


@contextmanager
def progress_bar(total: int, description: str, enabled: bool) -> Iterator[Callable[[int], None]]:
    """A bar with the rate and the time left. Gives `advance(n)`.

    A terminal gets a live bar. A file or pipe gets a line now and then, and one at the end.
    """
    if tell := listener.get():
        tell(description, 0, total)
        yield lambda count: tell(description, count, total)
        return
    if not enabled:
        yield lambda count: None
        return

    console = Console(stderr=True)
    bar = Progress(
        TextColumn("{task.description}", markup=False),
        *([BarColumn()] if console.is_terminal else []),
        TextColumn("{task.completed:,.0f}/{task.total:,.0f}"),
        TextColumn("{task.fields[rate]}"),
        TimeRemainingColumn(),
        TextColumn("left"),
        console=console,
        refresh_per_second=4,
        redirect_stdout=False,
        speed_estimate_period=120,
    )
    task = bar.add_task(description, total=total, rate="")
    started = logged = time.perf_counter()
    done = 0

    def advance(count: int) -> None:
        nonlocal done, logged
        done += count
        now = time.perf_counter()
        rate = done / max(now - started, 1e-6)
        bar.update(task, advance=count, rate=f"{rate:,.{0 if rate >= 100 else 1}f}/s")
        if not console.is_terminal and now - logged >= SECONDS_BETWEEN_LOG_LINES:
            console.print(bar.get_renderable())
            logged = now

    with bar:
        yield advance
        bar.update(task, total=done)  # Play may have stopped early, with its question answered.
