"""The window's figures, which the program in tests/bench/window takes on a virtual screen."""

from .pipelines import BUILD
from .processes import Failure, Word, json_object, output_of
from .table import Measure, Row

# By the program's field, with the factor that gives the measure's unit.
MEASURES = {
    "start_ms": (Measure("Start to first measured result, ms", 2000, 1000), 1),
    "longest_pause_ms": (Measure("Longest pause of the UI thread while editing pyramid_blend, ms", 33, 16), 1),
    "memory_mb": (Measure("Window and worker together, MB", 500), 1),
    "growth": (Measure("Their growth over 1,000 edits, percent", 10), 100),
}


def measure() -> list[Row]:
    print("The window, on a virtual screen")
    command: list[Word] = ["xvfb-run", "-a", "-s", "-screen 0 1920x1080x24", BUILD / "tests" / "window_bench"]
    try:
        report = json_object(output_of(command, {}, seconds=900))
    except Failure as failure:
        print(f"  FAILED: {failure}")
        report = {}
    for key, value in report.items():
        print(f"  {key:18} {value}")
    return [Row(each, report[key] * factor if key in report else None) for key, (each, factor) in MEASURES.items()]
