"""The measures with their limits, and the table that says which hold."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from .processes import Failure, Report
from .rival import NoRival

Figure = TypeVar("Figure")
Subject = TypeVar("Subject")


@dataclass(frozen=True)
class Measure:
    name: str
    must: float
    aim: float | None = None
    at_least: bool = False

    def within(self, value: float, limit: float) -> bool:
        return value >= limit if self.at_least else value <= limit

    def limit_text(self, limit: float | None) -> str:
        return "" if limit is None or math.isinf(limit) else f"{'≥' if self.at_least else '≤'} {limit:g}"


@dataclass(frozen=True)
class Row:
    measure: Measure
    # None if some figure that it needs could not be taken.
    value: float | None
    remark: str = ""

    def holds(self) -> bool:
        return self.value is not None and self.measure.within(self.value, self.measure.must)

    def verdict(self) -> str:
        if self.value is None:
            return "NOT MEASURED"
        if not self.holds():
            return "FAILS"
        aim = self.measure.aim
        return "holds, and the aim" if aim is not None and self.measure.within(self.value, aim) else "holds"

    def cells(self) -> list[str]:
        measure = self.measure
        value = "" if self.value is None else figure_text(self.value)
        limits = [measure.limit_text(measure.must), measure.limit_text(measure.aim)]
        return [measure.name, value, *limits, self.verdict(), self.remark]


def figure_text(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 100 else f"{value:#.3g}"


def pair_text(ours: float, theirs: float) -> str:
    return f"{figure_text(ours):>6} / {figure_text(theirs):<6}"


def best_of(reports: Iterable[Report], key: str) -> float:
    return min(float(report[key]) for report in reports)


def print_table(rows: list[Row]) -> None:
    lines = [["Measure", "Now", "Must reach", "Aim", "", ""], *(row.cells() for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


@dataclass
class Tally:
    """Takes one figure of each subject, and remembers those that failed: a row over the rest would flatter."""

    failed: list[str] = field(default_factory=list)

    def each(self, subjects: Iterable[Subject], take: Callable[[Subject], tuple[Figure, str]]) -> dict[str, Figure]:
        figures: dict[str, Figure] = {}
        for subject in subjects:
            name = subject.stem if isinstance(subject, Path) else str(subject)
            if name in figures:
                name = str(subject)
            try:
                figures[name], text = take(subject)
            except NoRival as reason:
                text = f"left out: {reason}"
            except Failure as failure:
                self.failed.append(name)
                text = f"FAILED: {failure}"
            print(f"  {name:18} {text}".rstrip())
        return figures

    def row(self, measure: Measure, values: list[float], summary: Callable[[list[float]], float]) -> Row:
        if self.failed or not values:
            return Row(measure, None, f"failed: {', '.join(self.failed)}" if self.failed else "nothing to measure")
        return Row(measure, summary(values))

    def worst(self, measure: Measure, values: dict[str, float]) -> Row:
        row = self.row(measure, list(values.values()), min if measure.at_least else max)
        return Row(measure, row.value, row.remark or next(name for name in values if values[name] == row.value))
