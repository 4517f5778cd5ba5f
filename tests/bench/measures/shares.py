"""Each stage's share of the time on one thread, against Halide's profiler."""

import re
from collections import defaultdict
from pathlib import Path

from . import product, rival
from .processes import Report
from .table import Measure, Row, Tally

GAP = Measure("A stage's share against Halide's profiler, points, worst", 10)
LEAST_PERCENT = 10
# Rows of Halide's profile that count toward its total.
NO_STAGES = ("halide_malloc", "halide_free")
# Halide's profiler takes under one sample a millisecond, and so needs longer than ours.
RIVAL_MS = 2000
KEEPING_PAGES = ("env", "MALLOC_MMAP_MAX_=0", f"MALLOC_TRIM_THRESHOLD_={1 << 32}")


def func_of(stage: str) -> str:
    """Halide's profiler counts a Func's updates with it, and numbers the Funcs that it makes."""
    return re.sub(r"(\.update\(\d*\)|\$\d+)+$", "", stage)


def percentages(report: Report, total_ms: float) -> dict[str, float]:
    found: dict[str, float] = defaultdict(float)
    for stage in report["stages"]:
        found[func_of(stage["name"])] += 100 * stage["ms"] / total_ms
    return found


def rival_percentages(source: Path, target: str, wrapper: tuple[str, ...] = ()) -> dict[str, float]:
    report = rival.run(source, f"{target}-profile", "--bench-ms", RIVAL_MS, threads=1, wrapper=wrapper)
    return percentages(report, sum(stage["ms"] for stage in report["stages"]))


def compared(ours: dict[str, float], theirs: dict[str, float]) -> tuple[float, str]:
    stages = [name for name in ours | theirs if name not in NO_STAGES]
    large = [name for name in stages if max(ours[name], theirs[name]) > LEAST_PERCENT]
    text = ", ".join(f"{name} {ours[name]:.0f} / {theirs[name]:.0f}" for name in large)
    return max((abs(ours[name] - theirs[name]) for name in large), default=0), text or "no stage takes over a tenth"


def measure(sources: list[Path], target: str) -> list[Row]:
    def widest_gap(source: Path) -> tuple[float, str]:
        report = product.bench(source, target, threads=1)
        ours = percentages(report, report["run_ms"])
        gap, text = compared(ours, rival_percentages(source, target))
        if gap > GAP.must:
            _, explained = compared(ours, rival_percentages(source, target, KEEPING_PAGES))
            text += f"\n{'':21}with Halide's freed pages kept: {explained}"
        return gap, text

    print("Stages that take over a tenth on either side, on one thread: percent, ours / Halide's")
    tally = Tally()
    return [tally.worst(GAP, tally.each(sources, widest_gap))]
