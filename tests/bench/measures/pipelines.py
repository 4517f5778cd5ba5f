"""Finding pipeline files, and making changed copies of them."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from .processes import Failure

BENCH = Path(__file__).resolve().parents[1]
BUILD = BENCH.parents[1] / "build"
WORKLOADS = BENCH / "workloads"


def pipelines_in(paths: Iterable[Path]) -> list[Path]:
    found = [source for path in paths for source in (sorted(path.rglob("*.cpp")) if path.is_dir() else [path])]
    # A folder that is named after a pipeline holds that pipeline's further sources.
    return [source.resolve() for source in found if not any(Path(f"{up}.cpp") in found for up in source.parents)]


def header(source: Path, key: str) -> str | None:
    """The text after '// key:'."""
    found = re.search(rf"^// {key}: *(.*)$", source.read_text(errors="replace"), re.MULTILINE)
    return found.group(1).strip() if found else None


def replaced_once(text: str, old: str, new: str) -> str:
    if text.count(old) != 1:
        raise Failure(f"'{old}' occurs {text.count(old)} times, and must occur once")
    return text.replace(old, new)


def copy_of(source: Path, folder: Path, text: str) -> Path:
    """Writes text as the source in another folder, beside the headers that it may include."""
    for included in source.parent.glob("*.h"):
        shutil.copyfile(included, folder / included.name)
    copy = folder / source.name
    copy.write_text(text)
    return copy
