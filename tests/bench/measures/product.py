"""Running Loopwright, each time with an empty cache."""

import contextlib
import math
import os
import queue
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from .pipelines import BUILD, copy_of
from .processes import Failure, Report, Word, json_object, output_of, started, thread_setting

PROGRAM = Path(os.environ.get("LOOPWRIGHT", BUILD / "loopwright")).absolute()
EVENT_SECONDS = 60


def call(command: str, source: Path, target: str, *words: Word, threads: int | None = None) -> str:
    with tempfile.TemporaryDirectory() as cache:
        settings = {"XDG_CACHE_HOME": cache} | thread_setting(threads)
        return output_of([PROGRAM, command, source, "--target", target, *words], settings, source.parent)


def with_figures(report: Report) -> Report:
    for key in ("lower_ms", "compile_ms", "run_ms", "best_ms"):
        if not isinstance(report.get(key), int | float) or not 0 < report[key] < math.inf:
            raise Failure(f"'{key}' is {report.get(key)}, expected a time above zero")
    return report


def bench(source: Path, target: str, *words: Word, threads: int | None = None) -> Report:
    return with_figures(json_object(call("bench", source, target, "--json", *words, threads=threads)))


class Watch:
    """A running `loopwright watch`: its file, and its events with the time of their arrival."""

    def __init__(self, file: Path, lines: Iterable[str]) -> None:
        self.file = file
        self.event: Report = {}
        self.saved = time.perf_counter()
        self.lines: queue.Queue[tuple[str, float] | None] = queue.Queue()
        threading.Thread(target=self.listen, args=[lines], daemon=True).start()

    def listen(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.lines.put((line, time.perf_counter()))
        self.lines.put(None)

    def save(self, text: str) -> None:
        """Saves as editors do, by renaming, from outside the watched folder."""
        draft = self.file.parent.with_name("draft")
        draft.write_text(text)
        time.sleep(0.2)
        self.saved = time.perf_counter()
        draft.replace(self.file)

    def expect(self, name: str) -> float:
        """Requires that this event is the next, and gives its milliseconds since the save."""
        deadline = time.perf_counter() + EVENT_SECONDS
        while True:
            try:
                arrival = self.lines.get(timeout=max(0, deadline - time.perf_counter()))
            except queue.Empty:
                raise Failure(f"no '{name}' event in {EVENT_SECONDS} s") from None
            if arrival is None:
                raise Failure(f"watch ended before its '{name}' event")
            line, when = arrival
            self.event = json_object(line)
            if self.event.get("event") == name and when > self.saved:
                return (when - self.saved) * 1000
            # An earlier figure may still be being refined.
            if self.event.get("event") != "measured":
                early = " before it" if when < self.saved else ""
                raise Failure(f"expected '{name}' after the save, got {line.strip()[:300]}{early}")


@contextlib.contextmanager
def watching(source: Path, text: str, target: str, *words: Word, threads: int | None = None) -> Iterator[Watch]:
    """Starts watch on a file that holds text, and waits for its first measurement."""
    with tempfile.TemporaryDirectory() as folder:
        watched = Path(folder) / "watched"
        watched.mkdir()
        file = copy_of(source, watched, text)
        settings = {"XDG_CACHE_HOME": folder} | thread_setting(threads)
        with started([PROGRAM, "watch", file, "--target", target, "--json", *words], settings) as process:
            assert process.stdout is not None
            watch = Watch(file, process.stdout)
            for name in ("lowered", "compiled", "measured"):
                watch.expect(name)
            yield watch
