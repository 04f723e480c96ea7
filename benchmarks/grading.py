"""`logreg-book grade` in its sandbox, against release 1.0's grader and against nbconvert."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import nbformat

from benchmarks.report import format_ratio, print_progress, print_table
from logreg_tools.lab.handouts import build_support_files
from logreg_tools.source.pages import ROOT
from logreg_tools.web.assets import build_web_assets
from tests.grading.mixed_submissions import read_rows, write_submissions
from tests.lab_files import write_lab_directory

BASELINE_COMMIT = "c5bc5c5"
TIMEOUT_SECONDS = 3  # for every grader. One submission in ten has an endless loop
NBCONVERT_COUNT = 10  # one of each kind, since it takes several seconds for each


def extract_baseline(directory: Path) -> Path:
    archive = subprocess.check_output(["git", "-C", ROOT, "archive", BASELINE_COMMIT])
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(directory, filter="data")
    return directory


def time_grader(package: str, root: Path, directory: Path, scores: dict[str, int | None]) -> float:
    grades_path = directory.with_name(f"{package}.csv")
    command = [sys.executable, "-m", package, "grade", str(directory), f"--out={grades_path}"]
    environment = os.environ | {"PYTHONPATH": str(root)}
    start = time.perf_counter()
    subprocess.run(
        [*command, f"--timeout={TIMEOUT_SECONDS}"], cwd=root, env=environment, check=True
    )
    seconds = time.perf_counter() - start
    actual = {name: row["score"] for name, row in read_rows(grades_path).items()}
    if actual != {name: "" if score is None else str(score) for name, score in scores.items()}:
        raise RuntimeError(f"{package} gave wrong scores: {actual}")
    return seconds


def time_nbconvert(directory: Path, scores: dict[str, int | None]) -> float:
    write_lab_directory(directory, build_support_files())
    output_directory = directory.with_name("executed")
    command = [
        *(sys.executable, "-m", "nbconvert", "--to=notebook", "--execute", "--allow-errors"),
        f"--output-dir={output_directory}",
        f"--ExecutePreprocessor.timeout={TIMEOUT_SECONDS}",
        "--ExecutePreprocessor.interrupt_on_timeout=True",
    ]
    start = time.perf_counter()
    for name, score in scores.items():
        print_progress(f"nbconvert {name}")
        result = subprocess.run([*command, directory / f"{name}.ipynb"], capture_output=True)
        if result.returncode and score is not None:
            raise RuntimeError(f"nbconvert failed on {name}: {result.stderr.decode()[-2000:]}")
    seconds = time.perf_counter() - start
    notebook = nbformat.read(output_directory / f"{next(iter(scores))}.ipynb", as_version=4)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    if errors := [output for output in outputs if "ename" in output]:
        raise RuntimeError(f"nbconvert did not run the right submission in full: {errors[0]}")
    return seconds


def main(submissions: int = 120) -> None:
    build_web_assets()  # so that no download is timed
    with tempfile.TemporaryDirectory() as temporary:
        directory = Path(temporary, "submissions")
        baseline_root = extract_baseline(Path(temporary, "baseline"))
        scores = write_submissions(directory, submissions)
        sample = dict(list(scores.items())[:NBCONVERT_COUNT])
        timings = {
            "`logreg-book grade`": (
                submissions,
                time_grader("logreg_tools", ROOT, directory, scores),
            ),
            "Release 1.0, with no sandbox": (
                submissions,
                time_grader("logreg_book", baseline_root, directory, scores),
            ),
            "nbconvert, one by one": (len(sample), time_nbconvert(directory, sample)),
        }
    our_seconds = timings["`logreg-book grade`"][1] / submissions
    print_table(
        "Grading",
        ["Grader", "Submissions", "Time", "For each", "Relative to ours"],
        [
            [name, count, f"{s:.0f} s", f"{s / count:.2f} s", format_ratio(s / count / our_seconds)]
            for name, (count, s) in timings.items()
        ],
    )
