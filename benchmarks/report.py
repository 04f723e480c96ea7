"""Results go to standard output as Markdown; progress goes to standard error."""

import os
import platform
import sys
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

import psutil

PACKAGES = ["numpy", "scikit-learn", "statsmodels", "matplotlib", "ipywidgets", "jupyterlab"]


def print_table(heading: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"### {heading}\n")
    for cells in [columns, ["---"] * len(columns), *rows]:
        print("|", " | ".join(map(str, cells)), "|")
    print()


def print_progress(text: str) -> None:
    print(f"  {text}", file=sys.stderr, flush=True)


def format_milliseconds(milliseconds: float) -> str:
    decimal_count = 0 if milliseconds >= 100 else 1 if milliseconds >= 10 else 2
    return f"{milliseconds:,.{decimal_count}f} ms"


def format_ratio(ratio: float) -> str:
    return f"{ratio:.{0 if ratio >= 100 else 1 if ratio >= 10 else 2}f}×"


def describe_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text(encoding="utf-8").splitlines() if cpuinfo.exists() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return (
        f"{next(models, platform.processor())}, {os.cpu_count()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, {platform.system()}; "
        f"Python {platform.python_version()}, "
        + ", ".join(f"{package} {version(package)}" for package in PACKAGES)
    )
