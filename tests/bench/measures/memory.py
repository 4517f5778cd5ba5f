"""The peak memory of the buffers that a run makes for itself."""

import math
from pathlib import Path

from . import product, rival
from .table import Measure, Row, Tally

PEAK = Measure("Peak memory of buffers, ours over Halide's, worst workload", 1.0)


def measure(sources: list[Path], target: str) -> list[Row]:
    def ratio(source: Path) -> tuple[float, str]:
        ours = product.bench(source, target)
        threads = ours["threads"]
        theirs = rival.run(source, target, "--bench", "--memory", threads=threads)
        our_bytes, their_bytes = (side["heap_bytes"] + threads * side["stack_bytes"] for side in (ours, theirs))
        value = our_bytes / their_bytes if their_bytes else math.inf if our_bytes else 1.0
        parts = (f"{side['heap_bytes']:>11,} + {threads} × {side['stack_bytes']:<7,}" for side in (ours, theirs))
        # To the nearest percent: a few bytes on one side's stack are a whole cache line on the other's heap.
        return round(value, 2), f"{' / '.join(parts)} = {value:.4f}"

    print("Peak memory of buffers: bytes on the heap + threads × stack, ours / Halide's")
    tally = Tally()
    return [tally.worst(PEAK, tally.each(sources, ratio))]
