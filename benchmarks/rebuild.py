"""A cold build of a copy of the book, then rebuilds after editing one chapter."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.report import format_ratio, print_progress, print_table
from logreg_tools.source.pages import ROOT

CHAPTER = "08-sgd"
# Each edit adds a marker that the rebuilt page must show.
EDITS = {
    "prose": ("\n## ", "\nEditedProse\n\n## ", "EditedProse"),
    "code": ("import numpy as np\n", "import numpy as np  # EditedCode\n", "EditedCode"),
}


def time_build(directory: Path) -> tuple[float, float]:
    """Return the elapsed seconds and the mean number of busy cores."""
    start, before = time.perf_counter(), os.times()
    # From `directory`, Python imports the copied packages, which build the book beside them.
    command = [sys.executable, "-m", "logreg_tools", "build"]
    subprocess.run(command, cwd=directory, check=True, stdout=sys.stderr)
    seconds, after = time.perf_counter() - start, os.times()
    cpu_seconds = after.children_user + after.children_system
    return seconds, (cpu_seconds - before.children_user - before.children_system) / seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as directory:
        copy = Path(directory)
        for name in ("book", "logreg_book", "logreg_tools", "web"):
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("node_modules"))
        for name in ("logreg_core.py", "_config.yml", "_toc.yml"):
            shutil.copy(ROOT / name, copy)

        cold_seconds, cores = time_build(copy)
        rows = [["Cold", f"{cold_seconds:.1f} s", f"{cores:.1f}", ""]]
        chapter = copy / f"book/{CHAPTER}.md"
        for kind, (old, new, marker) in EDITS.items():
            print_progress(f"editing the {kind} of {CHAPTER}")
            chapter.write_text(chapter.read_text("utf-8").replace(old, new, 1), "utf-8")
            seconds, cores = time_build(copy)
            if marker not in (copy / f"_build/html/book/{CHAPTER}.html").read_text("utf-8"):
                raise RuntimeError(f"The edit to the {kind} did not reach the page.")
            cells = [f"{seconds:.1f} s", f"{cores:.1f}", format_ratio(cold_seconds / seconds)]
            rows.append([f"After editing the {kind} of {CHAPTER}", *cells])
    print_table("Building the site", ["Build", "Time", "Busy cores", "Faster than cold"], rows)
