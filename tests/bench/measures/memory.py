"""The peak memory of the buffers that a run makes for itself."""

import math
from pathlib import Path

from . import product, rival
from .table import Measure, Row, Tally

OVER_LIVE = Measure("Peak memory of buffers, ours held over Halide's live, worst", 1.0)
OVER_HELD = Measure("The same over Halide's held", 1.0)


def ratio(ours: int, theirs: int) -> float:
    """To the nearest percent: a few bytes on one side's stack are a whole cache line on the other's heap."""
    return round(ours / theirs, 2) if theirs else math.inf if ours else 1


def measure(sources: list[Path], target: str) -> list[Row]:
    def ratios(source: Path) -> tuple[tuple[float, float], str]:
        ours = product.bench(source, target)
        threads = ours["threads"]
        theirs = rival.run(source, target, "--bench", "--memory", threads=threads)
        held = ours["heap_bytes"] + threads * ours["stack_bytes"]
        live, touched = (theirs[key] + threads * theirs["stack_bytes"] for key in ("heap_bytes", "touched_bytes"))
        over_live, over_held = ratio(held, live), ratio(held, touched)
        return (over_live, over_held), f"{held:>11,} / {live:>11,}, {touched:>11,} = {over_live:.2f}, {over_held:.2f}"

    print("Peak memory of buffers: bytes of heap and stacks, ours held / Halide's live, and held")
    tally = Tally()
    figures = tally.each(sources, ratios)
    return [
        tally.worst(OVER_LIVE, {name: pair[0] for name, pair in figures.items()}),
        tally.worst(OVER_HELD, {name: pair[1] for name, pair in figures.items()}),
    ]
