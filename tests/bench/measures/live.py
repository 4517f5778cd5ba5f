"""The time from saving an edit to its lowered code and its machine code."""

import math
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from . import product, rival
from .pipelines import copy_of, header, replaced_once
from .processes import Failure, Report
from .table import Measure, Row, Tally, best_of, pair_text

LOWERED = Measure("Saved edit to lowered code, times faster", 8, 20, at_least=True)
SLOWEST_LOWERED = Measure("The same in ms, worst workload", math.inf, 16)
COMPILED = Measure("Saved edit to machine code, times faster", 6, 10, at_least=True)
ROUNDS = 3


@dataclass(frozen=True)
class Edit:
    before: str
    after: str
    mistaken: str


@dataclass(frozen=True)
class Delays:
    lowered_ms: float
    lowered_gain: float
    compiled_gain: float


def edit_of(source: Path) -> Edit:
    old, _, new = (part.strip() for part in (header(source, "edit") or "").partition("=>"))
    if not new:
        raise Failure("needs a line '// edit: OLD => NEW'")
    text = re.sub(r"^// edit:.*$", "", source.read_text(), flags=re.MULTILINE)
    return Edit(text, replaced_once(text, old, new), replaced_once(text, old, f"{new}.no_such_directive()"))


def timed_save(source: Path, edit: Edit, target: str) -> Report:
    with product.watching(source, edit.before, target) as watch:
        watch.save(edit.after)
        delays = {"lower_ms": watch.expect("lowered"), "compile_ms": watch.expect("compiled")}
        watch.expect("measured")
        report = product.with_figures(watch.event)
        if any(report[key] > 1.5 * delay + 5 for key, delay in delays.items()):
            raise Failure("an event came sooner than the lower_ms or compile_ms of its own measurement allows")
        # Events that came without reading the text would not notice this.
        watch.save(edit.mistaken)
        watch.expect("error")
        return delays


def measure(sources: list[Path], target: str) -> list[Row]:
    def delays(source: Path) -> tuple[Delays, str]:
        edit = edit_of(source)
        ours = [timed_save(source, edit, target) for _ in range(ROUNDS)]
        with tempfile.TemporaryDirectory() as folder:
            edited = copy_of(source, Path(folder), edit.after)
            theirs = [rival.run(edited, target) for _ in range(ROUNDS)]
        lowered, compiled = ((best_of(ours, key), best_of(theirs, key)) for key in ("lower_ms", "compile_ms"))
        text = f"lowered {pair_text(*lowered)}  compiled {pair_text(*compiled)}"
        return Delays(lowered[0], lowered[1] / lowered[0], compiled[1] / compiled[0]), text

    print("After a saved edit: ms, ours / Halide's")
    tally = Tally()
    figures = tally.each(sources, delays)
    return [
        tally.row(LOWERED, [each.lowered_gain for each in figures.values()], geometric_mean),
        tally.worst(SLOWEST_LOWERED, {name: each.lowered_ms for name, each in figures.items()}),
        tally.row(COMPILED, [each.compiled_gain for each in figures.values()], geometric_mean),
    ]
