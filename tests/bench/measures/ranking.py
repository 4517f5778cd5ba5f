"""Whether our times put different schedules of one pipeline in the order that Halide's do."""

import re
from pathlib import Path
from statistics import StatisticsError, correlation

from . import product, rival
from .outputs import expected_of
from .pipelines import BENCH, BUILD, WORKLOADS, copy_of, replaced_once
from .processes import Report
from .table import Measure, Row, Tally, best_of, pair_text

SCHEDULES = BENCH / "schedules"
# Below this, noise may decide the verdict, which is worth the minutes that a second round takes.
CLEAR = 0.93


def ranks(values: list[float]) -> list[float]:
    """Equal values share the mean of their ranks."""
    return [sum(other < value for other in values) + (values.count(value) - 1) / 2 for value in values]


def spearman(pairs: list[tuple[float, float]]) -> float:
    try:
        return correlation(ranks([ours for ours, _ in pairs]), ranks([theirs for _, theirs in pairs]))
    except StatisticsError:
        return 0


def spliced(workload: Path, schedules: Path) -> tuple[Path, list[str]]:
    """A copy of the workload whose GeneratorParam `variant` names its schedule, so that g++ builds it only once."""
    common, *parts = re.split(r"^// schedule: *(\w+)\n", schedules.read_text(), flags=re.MULTILINE)
    bodies = dict(zip(parts[::2], parts[1::2], strict=True))
    branches = "".join(f'if (variant.value() == "{name}") {{\n{body.strip()}\n}}\n' for name, body in bodies.items())
    members = (
        'GeneratorParam<std::string> variant{"variant", "tuned"};\n\n'
        f"void schedule() {{\n{common}{branches}}}\n\nvoid own_schedule() {{"
    )
    folder = BUILD / "bench"
    folder.mkdir(parents=True, exist_ok=True)
    return copy_of(workload, folder, replaced_once(workload.read_text(), "void schedule() {", members)), list(bodies)


def rank(workload: Path, schedules: Path, target: str) -> Row:
    source, names = spliced(workload, schedules)
    ours: dict[str, list[Report]] = {name: [] for name in names}
    theirs: dict[str, list[Report]] = {name: [] for name in names}

    def times(name: str) -> tuple[tuple[float, float], str]:
        if not ours[name]:
            expected.require_of_product(target, f"variant={name}")
        ours[name].append(product.bench(source, target, f"variant={name}"))
        theirs[name].append(rival.run(source, target, "--bench", "--param", "variant", name))
        pair = best_of(ours[name], "run_ms"), best_of(theirs[name], "run_ms")
        return pair, f"{pair_text(*pair)} = {pair[0] / pair[1]:.2f}"

    tally = Tally()
    with expected_of(source) as expected:
        for title in (f"Schedules of {workload.stem}", "The same, best of two rounds"):
            print(f"{title}: ms, ours / Halide's")
            coefficient = spearman(list(tally.each(names, times).values()))
            if coefficient >= CLEAR or tally.failed:
                break
    agreement = Measure(f"Ranking of {len(names)} schedules of {workload.stem}, Spearman", 0.9, at_least=True)
    return tally.row(agreement, [coefficient], min)


def with_schedules(sources: list[Path]) -> dict[Path, Path]:
    files = {source: SCHEDULES / f"{source.stem}.inc" for source in sources if source.parent == WORKLOADS}
    return {source: schedules for source, schedules in files.items() if schedules.exists()}


def measure(sources: list[Path], target: str) -> list[Row]:
    return [rank(source, schedules, target) for source, schedules in with_schedules(sources).items()]
