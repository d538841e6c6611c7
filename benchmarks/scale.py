"""Time and memory as a run grows, on two cores. The largest needs about 2.5 GB of disk.

python benchmarks/scale.py [GAMES...]
"""

import sys
import tempfile
from pathlib import Path

from measuring import heading, run, show

FASTEST = ("greedy", "twin=greedy")
"""The quickest games make the hardest test of the report."""


def measure(games: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "run")
        played = run("simulate", *FASTEST, "-n", games, "-j", 2, "-o", out)
        report = run("report", out, "-j", 2)
        stored = sum(part.stat().st_size for part in out.rglob("*.parquet"))
    costs = (f"{cost.wall:.1f} s, {cost.peak_megabytes:.0f} MB" for cost in (played, report))
    show(games, *costs, f"{report.wall / played.wall:.2f}", f"{stored / 1e6:,.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as warm_up:
        run("simulate", *FASTEST, "-n", 2, "-o", Path(warm_up, "run"))
    heading("Games", "`simulate`", "Full `report`", "Report over simulate", "On disk")
    for size in sys.argv[1:] or ("1M", "10M", "100M"):
        measure(size)
