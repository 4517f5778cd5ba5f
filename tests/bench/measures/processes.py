"""Starting programs, and reading what they print."""

import contextlib
import json
import os
import signal
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

Word = str | int | Path
Report = dict[str, Any]


class Failure(Exception):
    """A figure could not be taken, or cannot be believed."""


@contextlib.contextmanager
def started(
    command: Sequence[Word], settings: dict[str, str], stderr: int | None = None, folder: Path | None = None
) -> Iterator["subprocess.Popen[str]"]:
    """A process that is killed afterwards with its workers: one left behind would spoil every later timing."""
    try:
        process = subprocess.Popen(
            [str(word) for word in command],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stderr,
            env=os.environ | settings,
            cwd=folder,
            text=True,
            errors="replace",
            process_group=0,
        )
    except OSError as error:
        raise Failure(f"cannot start {command[0]}: {error.strerror}") from None
    try:
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def output_of(command: Sequence[Word], settings: dict[str, str], folder: Path | None = None, seconds: int = 300) -> str:
    with started(command, settings, subprocess.PIPE, folder) as process:
        try:
            printed, messages = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            raise Failure(f"no answer in {seconds} s") from None
    if process.returncode != 0:
        lines = messages.strip().splitlines() or [""]
        cause = next((line for line in lines if "error:" in line), " ".join(lines[:3]))
        raise Failure(f"exit {process.returncode}: {cause[:300]}")
    return printed


def json_object(text: str) -> Report:
    with contextlib.suppress(ValueError):
        if isinstance(found := json.loads(text), dict):
            return found
    raise Failure(f"not one JSON object: {text[:100]!r}")


def thread_setting(threads: int | None) -> dict[str, str]:
    return {} if threads is None else {"HL_NUM_THREADS": str(threads)}
