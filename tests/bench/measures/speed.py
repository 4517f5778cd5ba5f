"""Run time and cold compile time, in turns with Halide."""

import math
import time
from pathlib import Path
from statistics import geometric_mean

from . import product, rival
from .outputs import expected_of
from .processes import Failure, Report
from .table import Measure, Row, Tally, best_of, pair_text

RUN = Measure("Run time, ours over Halide's, geometric mean", 1.05, 0.9)
WORST_RUN = Measure("The same, worst workload", 1.3, 1.05)
COMPILE = Measure("Cold compile, times faster", 2.5, 5, at_least=True)
ROUNDS = 3
KEYS = ("lower_ms", "compile_ms", "run_ms")


def in_turns(source: Path, target: str) -> tuple[Report, Report]:
    """The best of alternating rounds for each side, so that both see the same noise."""
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(product.bench(source, target))
        theirs.append(rival.run(source, target, "--bench"))
    return {key: best_of(ours, key) for key in KEYS}, {key: best_of(theirs, key) for key in KEYS}


def confirm_by_clock(source: Path, target: str, ours: Report, theirs: Report) -> None:
    """Holds the reported times against a clock outside the program, with wide margins and three tries."""

    def wall_ms(runs: int) -> float:
        start = time.perf_counter()
        product.bench(source, target, "--runs", runs)
        return (time.perf_counter() - start) * 1000

    def cold_compile_ms() -> float:
        with product.watching(source, "Var x; Func f; f(x) = x;\n", target) as watch:
            watch.save(source.read_text())
            watch.expect("lowered")
            return watch.expect("compiled")

    runs = math.ceil(1000 / max(ours["run_ms"], theirs["run_ms"]))
    if all(wall_ms(1 + runs) - wall_ms(1) > 1.5 * runs * ours["run_ms"] + 100 for _ in range(3)):
        raise Failure(f"{runs} more runs take far longer than a run_ms of {ours['run_ms']:.3g} says")
    if all(cold_compile_ms() > 2 * ours["compile_ms"] + 20 for _ in range(3)):
        raise Failure(f"a cold compile under watch takes far longer than a compile_ms of {ours['compile_ms']:.3g} says")


def measure(sources: list[Path], target: str) -> list[Row]:
    def ratios(source: Path) -> tuple[tuple[float, float], str]:
        with expected_of(source) as expected:
            expected.require_of_product(target)
            if "vulkan" in target:
                expected.require_of_rival(target)
        ours, theirs = in_turns(source, target)
        confirm_by_clock(source, target, ours, theirs)
        run = ours["run_ms"] / theirs["run_ms"]
        text = "  ".join(f"{key.removesuffix('_ms')} {pair_text(ours[key], theirs[key])}" for key in KEYS)
        return (run, theirs["compile_ms"] / ours["compile_ms"]), f"{text} = {run:.2f}"

    print("Speed: ms, ours / Halide's")
    tally = Tally()
    figures = tally.each(sources, ratios)
    runs = {name: run for name, (run, _) in figures.items()}
    return [
        tally.row(RUN, list(runs.values()), geometric_mean),
        tally.worst(WORST_RUN, runs),
        tally.row(COMPILE, [gain for _, gain in figures.values()], geometric_mean),
    ]
