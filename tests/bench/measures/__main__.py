"""Measures Loopwright against Halide and against its own limits. It wants an idle machine."""

import argparse
import os
import platform
import re
import sys
from collections.abc import Callable
from pathlib import Path

from . import chain, exported, live, memory, ranking, rival, shares, speed, window
from .pipelines import WORKLOADS, pipelines_in
from .processes import Failure
from .table import Row, print_table

PARTS: dict[str, Callable[[list[Path], str], list[Row]]] = {
    "speed": speed.measure,
    "live": live.measure,
    "chain": lambda _, target: chain.measure(target),
    "memory": memory.measure,
    "ranking": ranking.measure,
    "shares": shares.measure,
    "export": exported.measure,
    "window": lambda _sources, _target: window.measure(),
}
PARTS_FOR_FILES = ("speed", "live", "memory", "shares")
PARTS_FOR_VULKAN = ("speed", "live")


def read_arguments() -> tuple[list[str], list[Path], str]:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument(
        "words",
        nargs="*",
        metavar="PART|PATH",
        help=f"parts ({', '.join(PARTS)}), and generator files or folders to take in place of the workloads",
    )
    parser.add_argument("--target", default="host", help="one of Halide's strings, such as host-vulkan")
    arguments = parser.parse_intermixed_args()
    paths = [Path(word) for word in arguments.words if word not in PARTS]
    for path in paths:
        if not path.exists() or not pipelines_in([path]):
            parser.error(f"'{path}' is no part ({', '.join(PARTS)}), file, or folder of pipelines")
    sources = list(dict.fromkeys(pipelines_in(paths or [WORKLOADS])))
    on_vulkan = "vulkan" in arguments.target
    usual = PARTS_FOR_VULKAN if on_vulkan else PARTS_FOR_FILES if paths else PARTS
    parts = [part for part in PARTS if part in arguments.words] or list(usual)
    if on_vulkan and not set(parts) <= set(PARTS_FOR_VULKAN):
        parser.error(f"on Vulkan there are only the parts {' and '.join(PARTS_FOR_VULKAN)}")
    if "ranking" in parts and not ranking.with_schedules(sources):
        parser.error(f"ranking needs a workload that has a file in {ranking.SCHEDULES}")
    return parts, sources, arguments.target


def machine_text() -> str:
    facts = Path("/proc/cpuinfo").read_text()
    model = re.search(r"^model name\s*: (.*)$", facts, re.MULTILINE)
    words = facts.split()
    vectors = {"avx512bw": "AVX-512", "avx2": "AVX2", "asimd": "NEON"}
    traits = [model.group(1) if model else platform.machine(), f"{len(os.sched_getaffinity(0))} logical processors"]
    traits += [name for flag, name in vectors.items() if flag in words][:1]
    traits += ["a virtual machine"] * ("hypervisor" in words)
    if threads := os.environ.get("HL_NUM_THREADS"):
        traits.append(f"HL_NUM_THREADS={threads}")
    return ", ".join(traits)


def main() -> int:
    parts, sources, target = read_arguments()
    setting = f"{machine_text()}; target {target}; against Halide {rival.version()}"
    print(f"{setting}; load {os.getloadavg()[0]:.1f} at the start\n")
    rows: list[Row] = []
    for part in parts:
        rows += PARTS[part](sources, target)
        print()
    print_table(rows)
    failed = sum(not row.holds() for row in rows)
    print(f"\n{len(rows) - failed} of {len(rows)} hold. {setting}")
    return 1 if failed else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(f"bench: {failure}")
    except KeyboardInterrupt:
        sys.exit(130)
