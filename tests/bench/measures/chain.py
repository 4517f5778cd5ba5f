"""How the time to lower grows with the length of a pipeline."""

from . import product
from .pipelines import BENCH, replaced_once
from .table import Measure, Row, Tally, pair_text

SHORT, LONG = 32, 320
GROWTH = Measure(f"Lowering a chain of {LONG} stages over one of {SHORT}", 15, 10)
SOURCE = BENCH / "chains" / "chain.cpp"
KINDS = ("root", "tiled", "sliding", "inlined")
ROUNDS = 5


def text_with(stages: int, turn: int) -> str:
    """The input's size differs from turn to turn, so that no text is one that was seen before."""
    text = replaced_once(SOURCE.read_text(), f'"stages", {SHORT}', f'"stages", {stages}')
    return replaced_once(text, "input.set_estimates({{0, 64}", f"input.set_estimates({{{{0, {64 + turn}}}")


def measure(target: str) -> list[Row]:
    def growth(kind: str) -> tuple[float, str]:
        times: dict[int, list[float]] = {SHORT: [], LONG: []}
        # One warm process does it all, as start-up would weigh on the short chain and flatter the ratio.
        with product.watching(SOURCE, text_with(SHORT, 0), target, f"kind={kind}", threads=1) as watch:
            for turn in range(1, ROUNDS + 1):
                for stages, taken in times.items():
                    watch.save(text_with(stages, turn))
                    watch.expect("lowered")
                    taken.append(watch.event["lower_ms"])
                    watch.expect("compiled")
        short, long = min(times[SHORT]), min(times[LONG])
        return long / short, f"{pair_text(long, short)} = {long / short:.1f}"

    print(f"Lowering a chain: ms, {LONG} stages / {SHORT}")
    tally = Tally()
    return [tally.worst(GROWTH, tally.each(KINDS, growth))]
