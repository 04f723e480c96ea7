"""`python -m benchmarks [NAME ...]`: print the tables, and save them in _build/bench.md."""

import argparse
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import psutil

from benchmarks.registry import BENCHMARKS, capture_benchmark
from benchmarks.report import describe_machine, print_progress
from logreg_tools.site.paths import get_build_directory


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"from {', '.join(BENCHMARKS)}")
    parser.add_argument(
        "--only", nargs="+", default=[], metavar="PAGE", help="pages for weight and sliders (08)"
    )
    parser.add_argument("--submissions", type=int, default=120, help="for grade (default: 120)")
    args = parser.parse_args()
    if unknown := [name for name in args.names if name not in BENCHMARKS]:
        parser.error(f"NAME must be one of {', '.join(BENCHMARKS)}, got {unknown[0]}")

    report = f"{describe_machine()}.\n\n"
    print(report, end="", flush=True)
    report_path = get_build_directory() / "bench.md"
    report_path.parent.mkdir(parents=True, exist_ok=True)
    exit_code = 0
    for name in args.names or BENCHMARKS:
        if (load := psutil.cpu_percent(interval=1)) > 15:
            print_progress(f"Other programs are using {load:.0f}% of the CPU: expect noise.")
        start = time.perf_counter()
        # A separate process isolates each benchmark's memory and failures.
        with ProcessPoolExecutor(max_workers=1) as pool:
            future = pool.submit(capture_benchmark, name, vars(args))
        if error := future.exception():
            exit_code, tables = 1, f"**The benchmark `{name}` failed:** {error!r}\n\n"
        else:
            tables = future.result()
        print(tables, end="", flush=True)
        report += tables
        report_path.write_text(report, encoding="utf-8")
        print_progress(f"{name} took {time.perf_counter() - start:.0f} s")
    print_progress(f"The tables are in {report_path}")
    return exit_code


if __name__ == "__main__":
    sys.exit(main())
