"""CPU time and memory as a run grows, on two cores. The largest needs about 2.5 GB of disk.

python benchmarks/scale.py [GAMES...]
"""

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from measuring import Cost, heading, run, show

SIZES = ("1M", "10M", "100M")
FASTEST = ("greedy", "twin=greedy")
"""The quickest games make the hardest test of the report."""


def measure(games: str) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "run")
        played = run("simulate", *FASTEST, "-n", games, "-j", 2, "-o", out)
        report = run("report", out, "-j", 2)
        stored = sum(part.stat().st_size for part in out.rglob("*.parquet"))
    costs = (f"{cost.cpu:.1f} s, {cost.peak_megabytes:.0f} MB" for cost in (played, report))
    show(games, *costs, f"{stored / 1e6:,.0f} MB")
    return played


def main(sizes: Sequence[str] = SIZES) -> None:
    with tempfile.TemporaryDirectory() as warm_up:
        run("simulate", *FASTEST, "-n", 2, "-o", Path(warm_up, "run"))
    heading("Games", "`simulate`", "Full `report`", "On disk")
    largest = [measure(size) for size in sizes][-1]
    print(f"\nThe last `simulate` kept {largest.cpu / largest.wall:.2f} cores busy.")


if __name__ == "__main__":
    main(sys.argv[1:] or SIZES)
