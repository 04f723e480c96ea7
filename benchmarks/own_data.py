"""`from_file` beside a bare `csv.reader` and calamine, as the rows and the columns grow.

Times are the best of three in processor time, which other work on the machine disturbs least.
"""

import csv
import io
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from contextlib import redirect_stderr
from functools import partial
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
from python_calamine import CalamineWorkbook

from benchmarks.report import format_milliseconds, format_ratio, print_progress, print_table
from logreg_book import datasets

TEXT_COLUMN_SHARE = 0.1
CASES = [  # format, rows, columns
    *[("CSV", 10_000, 50), ("CSV", 100_000, 50), ("CSV", 10_000, 500), ("CSV", 100_000, 5)],
    *[("CSV, decimal commas", 10_000, 50), ("CSV, text with NA", 2_000, 20)],
    *[("CSV, text with NA", 2_000, 200), ("xlsx", 1_000, 50), ("xlsx", 10_000, 50)],
    ("xlsx", 1_000, 500),
]


def create_frame(kind: str, row_count: int, column_count: int) -> pd.DataFrame:
    """Numbers that seldom repeat, then columns of three categories, the last being the outcome."""
    rng = np.random.default_rng(0)
    text_count = column_count - 1 if "NA" in kind else max(int(column_count * TEXT_COLUMN_SHARE), 1)
    numbers = rng.normal(size=(row_count, column_count - text_count)).round(6)
    labels = rng.choice(["red", "green", "blue"], (row_count, text_count - 1))
    frame = pd.concat([pd.DataFrame(numbers).add_prefix("x"), pd.DataFrame(labels)], axis=1)
    frame = frame.rename(columns=str).assign(y=rng.choice(["no", "yes"], row_count))
    if "NA" in kind:
        frame.iloc[::50, :-1] = None
    return frame


def write_frame(frame: pd.DataFrame, kind: str, path: Path) -> None:
    if kind != "xlsx":
        delimiter, mark = ";," if "commas" in kind else ",."
        frame.to_csv(path, index=False, sep=delimiter, decimal=mark, na_rep="NA")
        return
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in [list(frame.columns), *frame.itertuples(index=False)]:
        sheet.append(row)
    workbook.save(path)


def read_baseline(path: Path, kind: str, number_count: int) -> object:
    """The least that any importer does: split the rows, and convert the known numeric columns."""
    if kind == "xlsx":
        sheet = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False)
        return sheet.to_python()
    with path.open(newline="", encoding="utf-8") as file:
        next(rows := csv.reader(file, delimiter=";" if "commas" in kind else ","))
        if "commas" in kind:
            return np.array([[float(c.replace(",", ".")) for c in r[:number_count]] for r in rows])
        if "NA" in kind:
            return list(rows)
        return np.array([list(map(float, row[:number_count])) for row in rows])


def measure_milliseconds(function: Callable[[], object], repeat_count: int = 3) -> float:
    durations = []
    for _ in range(repeat_count):
        start = time.process_time()
        function()
        durations.append(1000 * (time.process_time() - start))
    return min(durations)


def measure_peak_megabytes(function: Callable[[], object]) -> float:
    """Python's and NumPy's allocations. Calamine's own are not traced."""
    tracemalloc.start()
    function()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def read_file(path: Path) -> str:
    with redirect_stderr(io.StringIO()):
        try:
            return f"{len(datasets.from_file(path, target='y').y):,} rows"
        except ValueError as error:
            if "Too large" not in str(error):
                raise
            return "refused"


def compare_with_baselines(directory: Path, cases: list[tuple[str, int, int]]) -> None:
    results = []
    for kind, row_count, column_count in cases:
        print_progress(f"own data: {kind}, {row_count:,} × {column_count}")
        path = directory / ("data.xlsx" if kind == "xlsx" else "data.csv")
        write_frame(frame := create_frame(kind, row_count, column_count), kind, path)
        number_count = frame.select_dtypes("number").shape[1]
        baseline = measure_milliseconds(partial(read_baseline, path, kind, number_count))
        duration = measure_milliseconds(partial(read_file, path))
        timings = [
            *map(format_milliseconds, (duration, baseline)),
            format_ratio(duration / baseline),
        ]
        peak = f"{measure_peak_megabytes(partial(read_file, path)):.0f} MB"
        results.append([kind, f"{row_count:,} × {column_count}", *timings, peak])
    columns = ["File", "Rows × columns", "`from_file`", "Baseline", "Ratio", "Peak memory"]
    print_table("A reader's own file", columns, results)


def measure_limit(directory: Path) -> None:
    path, results = directory / "limit.csv", []
    header, body = create_frame("CSV", 1_000, 50).to_csv(index=False).split("\n", 1)
    for thousands in [200, 201]:
        path.write_text(f"{header}\n{body * thousands}", encoding="utf-8")
        start, result = time.process_time(), read_file(path)
        duration = format_milliseconds(1000 * (time.process_time() - start))
        results.append([f"{thousands},000 × 50", result, duration])
    print_table("The size limit, in CSV", ["Rows × columns", "Result", "Time"], results)


def main() -> None:
    with tempfile.TemporaryDirectory() as directory:
        compare_with_baselines(Path(directory), CASES)
        measure_limit(Path(directory))
