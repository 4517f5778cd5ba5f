"""Running Halide, through reference/halide-reference."""

from pathlib import Path

from .pipelines import BENCH
from .processes import Failure, Report, Word, json_object, output_of, thread_setting

RUNNER = BENCH / "reference" / "halide-reference"
# Halide's Vulkan back end uses only the types that its target names.
VULKAN_FEATURES = "-vk_int8-vk_int16-vk_int64-vk_float64-vk_v13"


class NoRival(Exception):
    """Halide's Vulkan back end fails or is wrong on this pipeline, so it stays out of the ratios."""


def version() -> str:
    return output_of([RUNNER, "--version"], {}).strip()


def run(source: Path, target: str, *words: Word, threads: int | None = None, wrapper: tuple[str, ...] = ()) -> Report:
    on_vulkan = "vulkan" in target
    command: list[Word] = [*wrapper, RUNNER, source, "--target", target + VULKAN_FEATURES * on_vulkan, *words]
    try:
        printed = output_of(command, thread_setting(threads))
    except Failure as failure:
        raise (NoRival if on_vulkan else Failure)(f"Halide fails: {failure}") from None
    return json_object(printed.rstrip().rpartition("\n")[2])
