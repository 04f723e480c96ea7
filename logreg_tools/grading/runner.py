"""Run a submission's statements and call its functions, in the sandbox or in a subprocess.

This file is copied beside the students' files. It receives inputs, and never a solution or an
expected value. The submission shares its process, so the grader trusts nothing that it returns.
"""

import contextlib
import importlib
import json
import os
import sys
from typing import Any

from logreg_book.checking.transport import run_encoded
from logreg_book.error_reports import describe_error
from logreg_book.page.execution import capture_output, evaluate_source

MAX_FILE_BYTES = 100 * 2**20


class _IgnoredCall:
    """Accepts every call and attribute, for magics, shell commands and `display`."""

    def __call__(self, *arguments: Any, **keywords: Any) -> "_IgnoredCall":
        return self

    def __getattr__(self, name: str) -> "_IgnoredCall":
        return self


_namespace: dict[str, Any] = {
    **dict.fromkeys(["get_ipython", "display"], _IgnoredCall()),
    **dict.fromkeys(["exit", "quit"], sys.exit),
}
_latest_functions: dict[str, Any] = {}  # so that `best_rate = best_rate(...)` loses nothing
_checked_functions: dict[str, Any] = {}  # by the last statement


def initialize(source: str, task_names: list[str]) -> None:
    """Make `check` record its function and `ready` skip the experiments, then run `source`."""
    lab_checks = vars(importlib.import_module("lab_checks"))
    lab_checks["check"] = lambda name, attempt: _checked_functions.update({name: attempt})
    lab_checks["ready"] = lambda *names: False
    evaluate_source(source, _namespace, "<lab>")
    _latest_functions.update({name: _namespace[name] for name in task_names})


def run_statement(source: str, filename: str) -> dict[str, Any]:
    _checked_functions.clear()
    message = package = ""
    with capture_output(flood_limit=None):
        try:
            evaluate_source(source, _namespace, filename)
        except BaseException as error:
            message = describe_error(error, filename).message
            if isinstance(error, ImportError):
                package = error.name or "another package"
    for name in _latest_functions:
        if callable(_namespace.get(name)):
            _latest_functions[name] = _namespace[name]
    checked_names = [name for name in _latest_functions if name in _checked_functions]
    return {"error": message, "missing_package": package, "checked_names": checked_names}


def call_task(name: str, inputs: str, is_check: bool) -> str:
    """Call the function that was just checked, or else the one that the notebook ends with."""
    if not is_check:
        _namespace.update(_latest_functions)  # they may call one another
    function = (_checked_functions if is_check else _latest_functions)[name]
    with capture_output(flood_limit=None):
        return run_encoded(function, inputs, check_imports=False)


def serve_requests(memory_megabytes: int) -> None:
    """Answer each line of JSON on standard input with one on standard output."""
    requests, responses = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    for descriptor in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    if sys.platform != "win32":
        import resource

        for kind, limit in [
            (resource.RLIMIT_DATA, memory_megabytes * 2**20),
            (resource.RLIMIT_FSIZE, MAX_FILE_BYTES),
            (resource.RLIMIT_CORE, 0),
        ]:
            with contextlib.suppress(ValueError, OSError):  # macOS, or a lower limit already set
                resource.setrlimit(kind, (limit, limit))
    for line in requests:
        function_name, arguments = json.loads(line)
        print(json.dumps(globals()[function_name](**arguments)), file=responses, flush=True)


if __name__ == "__main__":
    serve_requests(int(sys.argv[1]))
