"""Exported C and object code, built as their CMakeLists.txt says, in turns with the JIT."""

import tempfile
from pathlib import Path
from statistics import geometric_mean

from . import product
from .outputs import expected_of
from .processes import json_object, output_of
from .table import Measure, Row, Tally, best_of, figure_text

# The name of each build, with its format and its C compiler.
BUILDS = {"C, gcc": ("c", "gcc"), "C, clang": ("c", "clang-19"), "object code": ("object", "gcc")}
ROUNDS = 3
RUNS = 40


def built(source: Path, target: str, folder: Path, kind: str, compiler: str) -> Path:
    paths = product.call("export", source, target, "--to", kind, "--form", "executable", "--output", folder)
    name = next(Path(path).stem for path in paths.splitlines() if path.endswith("_main.c")).removesuffix("_main")
    output_of(["cmake", "-S", folder, "-B", folder / "build", f"-DCMAKE_C_COMPILER={compiler}"], {})
    output_of(["cmake", "--build", folder / "build"], {})
    return folder / "build" / name


def run_ms(program: Path) -> float:
    return float(json_object(output_of([program, "--extents", "estimate", "--runs", RUNS, "--json"], {}))["run_ms"])


def measure(sources: list[Path], target: str) -> list[Row]:
    def ratios(source: Path) -> tuple[dict[str, float], str]:
        with tempfile.TemporaryDirectory() as folder, expected_of(source) as expected:
            programs = {
                name: built(source, target, Path(folder) / str(number), *build)
                for number, (name, build) in enumerate(BUILDS.items())
            }
            for program in programs.values():
                expected.require_of_program(program)
            rounds = [
                {"JIT": product.bench(source, target, "--extents", "estimate", "--runs", RUNS)["run_ms"]}
                | {name: run_ms(program) for name, program in programs.items()}
                for _ in range(ROUNDS)
            ]
        jit = best_of(rounds, "JIT")
        found = {name: best_of(rounds, name) / jit for name in BUILDS}
        return found, f"{figure_text(jit):>6}  " + "  ".join(f"{name} {ratio:.2f}" for name, ratio in found.items())

    print("Export: the JIT's ms, and each build's time over that")
    tally = Tally()
    figures = tally.each(sources, ratios)
    rows = []
    for build in BUILDS:
        times = {name: found[build] for name, found in figures.items()}
        mean = Measure(f"Exported {build}, over the JIT, geometric mean", 1.5, 1.1)
        rows += [
            tally.row(mean, list(times.values()), geometric_mean),
            tally.worst(Measure("The same, worst workload", 1.5), times),
        ]
    return rows
