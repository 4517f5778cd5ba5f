"""The peak memory of the buffers that a run makes for itself."""

import math
from pathlib import Path

from . import product, rival
from .table import Measure, Row, Tally

LIVE = Measure("Peak memory of buffers, ours over Halide's, worst", 1.0)
HELD = Measure("The same with the gaps between them", 1.0)


def ratio(ours: int, theirs: int) -> float:
    """To the nearest percent: a few bytes on one side's stack are a whole cache line on the other's heap."""
    return round(ours / theirs, 2) if theirs else math.inf if ours else 1


def measure(sources: list[Path], target: str) -> list[Row]:
    def ratios(source: Path) -> tuple[tuple[float, float], str]:
        ours = product.bench(source, target)
        threads = ours["threads"]
        theirs = rival.run(source, target, "--bench", "--memory", threads=threads)
        figures = [
            (ours[our_key] + threads * ours["stack_bytes"], theirs[their_key] + threads * theirs["stack_bytes"])
            for our_key, their_key in (("live_bytes", "heap_bytes"), ("heap_bytes", "touched_bytes"))
        ]
        text = "   ".join(f"{mine:>11,} / {other:>11,} = {ratio(mine, other):.2f}" for mine, other in figures)
        return (ratio(*figures[0]), ratio(*figures[1])), text

    print("Peak memory of buffers: bytes of heap and stacks, ours / Halide's, live and then held")
    tally = Tally()
    figures = tally.each(sources, ratios)
    return [
        tally.worst(LIVE, {name: pair[0] for name, pair in figures.items()}),
        tally.worst(HELD, {name: pair[1] for name, pair in figures.items()}),
    ]
