"""Holding outputs against Halide's on the CPU, since the time of a wrong run says nothing."""

import contextlib
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import product, rival
from .pipelines import header
from .processes import Failure, output_of

# Relative to the largest expected magnitude: leaves room for fused and reordered arithmetic.
FLOAT_TOLERANCE = 1e-4
# On Vulkan, Halide may get a few values at a buffer's end wrong and still be timed.
RIVAL_WRONG_SHARE = 0.001


def differences(got: NDArray[Any], want: NDArray[Any], slack: float) -> NDArray[np.bool_]:
    if want.dtype.kind == "f":
        scale = np.abs(want[np.isfinite(want)]).max(initial=0)
        return ~np.isclose(got, want, rtol=0, atol=max(slack, FLOAT_TOLERANCE * scale), equal_nan=True)
    distance: NDArray[np.uint64] = np.maximum(got, want).astype(np.uint64) - np.minimum(got, want).astype(np.uint64)
    return distance > slack


class Expected:
    """A folder with the inputs that Halide was given, as in.NAME.npy, and its outputs, as out.NAME.npy."""

    def __init__(self, source: Path, folder: Path) -> None:
        self.source = source
        self.slack = float(header(source, "tolerance") or 0)
        self.inputs = {path.stem.removeprefix("in."): path for path in folder.glob("in.*.npy")}
        self.outputs = {path.stem.removeprefix("out."): np.load(path) for path in folder.glob("out.*.npy")}
        if not self.outputs:
            raise Failure("Halide wrote no output")

    def require_of_product(self, target: str, *bindings: str) -> None:
        self.require_of(lambda words: product.call("run", self.source, target, *words, *bindings))

    def require_of_program(self, exported: Path) -> None:
        self.require_of(lambda words: output_of([exported, *words], {}))

    def require_of(self, run: Callable[[list[str]], str]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            files = {name: Path(folder) / f"{name}.npy" for name in self.outputs}
            words = (header(self.source, "args") or "--extents estimate").split()
            words += [f"{name}={path}" for name, path in (self.inputs | files).items()]
            run(words)
            for name, path in files.items():
                self.compare(name, path)

    def require_of_rival(self, target: str) -> None:
        with tempfile.TemporaryDirectory() as folder:
            rival.run(self.source, target, "--dump", folder)
            for name, want in self.outputs.items():
                share = differences(np.load(Path(folder) / f"out.{name}.npy"), want, self.slack).mean()
                if share > RIVAL_WRONG_SHARE:
                    raise rival.NoRival(f"{share:.0%} of Halide's output is wrong")

    def compare(self, name: str, file: Path) -> None:
        want = self.outputs[name]
        try:
            got = np.load(file)
        except (OSError, ValueError, EOFError) as error:
            raise Failure(f"{name} was not written as a .npy file: {error}") from None
        if got.dtype != want.dtype or got.shape != want.shape:
            raise Failure(f"{name} is {got.dtype}{got.shape}, expected {want.dtype}{want.shape}")
        wrong = differences(got, want, self.slack)
        if wrong.any():
            at = tuple(int(i) for i in np.argwhere(wrong)[0])
            raise Failure(f"{name}{at[::-1]} is {got[at]}, expected {want[at]} ({wrong.sum()} of {want.size} differ)")


@contextlib.contextmanager
def expected_of(source: Path) -> Iterator[Expected]:
    with tempfile.TemporaryDirectory() as folder:
        rival.run(source, "host", "--dump", folder)
        yield Expected(source, Path(folder))
