"""The geometry of the board. Cells are numbered row by row."""

import csv

from splendor_sim.variants.duel.catalogue import DATA

SIDE = 5
CELLS = SIDE * SIDE
_DIRECTIONS = ((0, 1), (1, 0), (1, 1), (1, -1))


def _lines(size: int) -> list[tuple[int, ...]]:
    found = []
    for down, across in _DIRECTIONS if size > 1 else _DIRECTIONS[:1]:
        for row, column in (divmod(cell, SIDE) for cell in range(CELLS)):
            places = [(row + down * step, column + across * step) for step in range(size)]
            if all(0 <= each < SIDE for place in places for each in place):
                found.append(tuple(row * SIDE + column for row, column in places))
    return found


def _spiral() -> tuple[int, ...]:
    with (DATA / "spiral.csv").open(encoding="utf-8", newline="") as file:
        steps = sorted(csv.DictReader(file), key=lambda step: int(step["step"]))
    return tuple(int(step["row"]) * SIDE + int(step["col"]) for step in steps)


LINES = (*_lines(1), *_lines(2), *_lines(3))
"""D11. Line n is cell n for the first 25, and each longer line extends an earlier one."""
FIRST_TRIPLE = CELLS + len(_lines(2))
LINE_COUNT = len(LINES)
SPIRAL = _spiral()
"""D2: the cells in the order in which they are filled."""
