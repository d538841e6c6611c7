"""Makes SIGTERM act as Ctrl-C, and ends a command that takes too long to stop."""

import os
import signal
import socket
import threading
import time

from splendor_sim.files.saving import discard_drafts

INTERRUPTED = 130
SECONDS_TO_TIDY_UP = 1.0


def enforce_interrupts() -> None:
    """Ends the process soon after Ctrl-C, even if Python has not got round to it.

    Python would wait for the compiler, or for a thread that is deep in a slow strategy. Nothing
    is lost by not waiting, since a run folder is sound at every instant.
    """
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    listener, speaker = socket.socketpair()
    speaker.setblocking(False)
    signal.set_wakeup_fd(speaker.detach(), warn_on_full_buffer=False)

    def watch() -> None:
        while {signal.SIGINT, signal.SIGTERM}.isdisjoint(listener.recv(64)):
            pass
        time.sleep(SECONDS_TO_TIDY_UP)
        discard_drafts()
        os._exit(INTERRUPTED)

    threading.Thread(target=watch, daemon=True).start()
