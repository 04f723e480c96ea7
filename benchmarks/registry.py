"""The benchmarks by name."""

import contextlib
import inspect
import io
import pkgutil
from typing import Any

# A function receives those of the options `only` and `submissions` that it has parameters for.
BENCHMARKS = {
    "newton": "solvers:benchmark_newton",
    "sgd": "solvers:benchmark_against_numpy",
    "own-data": "own_data:main",
    "rebuild": "rebuild:main",
    "weight": "weight:main",
    "sliders": "sliders:main",
    "grade": "grading:main",
    "page-python": "page_python:main",
    "playground": "playground:main",
}


def capture_benchmark(name: str, options: dict[str, Any]) -> str:
    function = pkgutil.resolve_name(f"benchmarks.{BENCHMARKS[name]}")
    parameters = inspect.signature(function).parameters
    with contextlib.redirect_stdout(io.StringIO()) as output:
        function(**{key: value for key, value in options.items() if key in parameters})
    return output.getvalue()
