"""Copies of one position, on which its mover tries things out."""

from collections.abc import Iterator, Sequence

import numpy as np

from splendor_sim.engine.batch import VERDICT, Pause, Session, Sitter
from splendor_sim.engine.compiled import Kit, blocks_for
from splendor_sim.engine.recording import Recording
from splendor_sim.games.mechanics import Numbers
from splendor_sim.games.state import IDLE, WAITING
from splendor_sim.players.rule_list.program import Compiled
from splendor_sim.simd.values import WIDTH

Choice = tuple[int, int]
"""A step, and an option at it."""
ROOT = 0
TURN_OVER = 0
"""The step at which a lane waits between turns."""


class Bench:
    """Every lane waits at every decision. Lane `ROOT` holds what the mover knows, and no more."""

    def __init__(self, kit: Kit, program: Compiled) -> None:
        self._sitters = [Sitter(program, kit.decisions | {TURN_OVER})] * kit.variant.players
        self._kit, self._used, self._seed, self.seat = kit, 0, 0, 0
        self.session = self._new_session(1)

    def load(self, source: Session, lane: int, seed: int) -> None:
        """Takes up a game that waits at a decision. `seed` is for all the luck that follows."""
        self._seed = seed
        self._keep(0)
        copy_handicaps(source, self.session)
        root = self._copy(source, np.array([lane]), np.zeros(1))
        self.seat = int(self.session.read("progress.seat", root)[0])
        self.forget(root)

    def copy(self, lanes: Numbers, samples: Numbers | None = None) -> Numbers:
        """New lanes like these. Each sample has its own hidden cards and its own luck."""
        if self._used + len(lanes) > len(self.session.tables) * WIDTH:
            old, self.session = self.session, self._new_session(self._used + len(lanes))
            self.session.tables[: len(old.tables)] = old.tables
            copy_handicaps(old, self.session)
        return self._copy(self.session, lanes, np.zeros(len(lanes)) if samples is None else samples)

    def go_on(self, lanes: Numbers, choices: Numbers) -> None:
        """Makes a choice in each lane, and takes it to its next decision or the end of the turn."""
        self._decide(lanes, choices)
        self._advance(lanes)

    def follow(
        self, scripts: Sequence[Sequence[Choice]], which: Numbers, samples: Numbers
    ) -> Numbers:
        """Clears the bench, and gives lanes that are about to apply the last choice of a script."""
        self._keep(1)
        lanes = self.copy(np.full(len(which), ROOT), samples)
        lengths = np.array([len(script) for script in scripts])
        longest = lengths.max()
        padded = [[*[(0, 0)] * (longest - len(script)), *script] for script in scripts]
        choices, starts = np.array(padded)[which], (longest - lengths)[which]
        for nth in range(starts.min(), longest - 1):
            self.go_on(lanes[starts <= nth], choices[starts <= nth, nth])
        self._decide(lanes, choices[:, -1])
        return lanes

    def played(self, scripts: Sequence[Sequence[Choice]]) -> Numbers:
        """As `follow`, with a lane for each script, and its last choice applied."""
        lanes = self.follow(scripts, np.arange(len(scripts)), np.zeros(len(scripts)))
        self._advance(lanes)
        return lanes

    def forget(self, lanes: Numbers) -> None:
        """Puts the opponents' blind cards back in the decks, and sorts the decks.

        The lanes must have seen the same cards. Afterwards nothing in them tells where the
        unseen ones were, and every copy draws the blind cards afresh.
        """
        session, tables = self.session, self.session.tables
        blocks, places = np.divmod(lanes, WIDTH)
        block, place = blocks[0], places[0]
        secrets, starts = tables["secrets"], tables["house"]["deck_starts"][0]
        cards, sizes = secrets["cards"][block, place].copy(), secrets["sizes"][block, place].copy()
        reserves = tables["players"]["reserve"]
        for seat, slot in np.argwhere(reserves["hidden"][block, ..., place]):
            card = reserves[block, seat, slot]
            number, level = card["number"].view(np.uint8)[place], card["level"][place] - 1
            if seat != self.seat and number:
                cards[starts[level] + sizes[level]] = number
                sizes[level] += 1
                for field in set(reserves.dtype.names or ()) - {"level", "hidden"}:
                    session.write(f"players.{seat}.reserve.{slot}.{field}", lanes, 0)
        unseen = np.zeros_like(cards)
        for start, size in zip(starts.tolist(), sizes.tolist(), strict=True):
            unseen[start : start + size] = np.sort(cards[start : start + size])
        secrets["cards"][blocks, places], secrets["sizes"][blocks, places] = unseen, sizes

    def pauses(self, lanes: Numbers) -> Iterator[tuple[Pause, Numbers]]:
        """These lanes by the step that they wait at, each time with their places in `lanes`."""
        yield from self._by_step(lanes, self.session.read("progress.step", lanes))

    def _by_step(self, lanes: Numbers, steps: Numbers) -> Iterator[tuple[Pause, Numbers]]:
        for step in np.flatnonzero(np.bincount(steps)):
            places = np.flatnonzero(steps == step)
            yield Pause(self.seat, int(step), lanes[places]), places

    def _decide(self, lanes: Numbers, choices: Numbers) -> None:
        for pause, places in self._by_step(lanes, choices[:, 0]):
            self.session.decide(pause, choices[places, 1])

    def _advance(self, lanes: Numbers) -> None:
        self.session.advance()
        # A game that has ended keeps its lane.
        self.session.write("progress.status", lanes, WAITING)

    def _copy(self, source: Session, lanes: Numbers, samples: Numbers) -> Numbers:
        # Idle lanes are filled in order, and a copy of a waiting lane goes on waiting.
        self.session.play_out(source.tables, lanes, self._seed, samples)
        self.session.advance()
        self._used += len(lanes)
        return np.arange(self._used - len(lanes), self._used)

    def _keep(self, lanes: int) -> None:
        self.session.write("progress.status", np.arange(lanes, self._used), IDLE)
        self._used = lanes

    def _new_session(self, lanes: int) -> Session:
        session = Session(self._kit, blocks_for(lanes))
        session.seat(self._sitters)
        session.record_results(Recording(self._kit.mechanics, VERDICT, len(self._sitters)), 0, 0)
        return session


def copy_handicaps(source: Session, target: Session) -> None:
    for field in ("house.banned_card", "house.void_prize"):
        target.field(field)[:] = source.field(field)[0]
