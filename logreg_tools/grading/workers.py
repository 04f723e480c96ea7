"""What the two hosts of the runner share."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from logreg_tools.lab.handouts import build_student_files

RUNNER_MODULE = "grader_runner"
START_TIMEOUT_SECONDS = 120
MAX_RESPONSE_BYTES = 1_000_000


@dataclass(frozen=True)
class Limits:
    timeout_seconds: int = 10  # for one statement, or for one function on all its inputs
    memory_megabytes: int = 2048


class WorkerStoppedError(Exception):
    """The worker needs a restart. The message completes the sentence "This code …"."""

    def __init__(self, kind: str, timeout_seconds: float = 0, details: str = "") -> None:
        self.details = details  # for diagnosing a worker that does not start
        messages = {
            "timeout": f"was stopped after {timeout_seconds:g} s",
            "memory": "ran out of memory",
        }
        super().__init__(messages.get(kind, "crashed Python"))


class Worker(Protocol):
    async def restart(self) -> None:
        """Discard all state, and start a fresh Python that holds `get_runner_files()`."""

    async def call(self, function_name: str, timeout_seconds: float, **arguments: Any) -> Any:
        """Call a function of the runner. Raises WorkerStoppedError if it does not return."""

    async def stop(self) -> None: ...


@cache
def get_runner_files() -> dict[str, str]:
    runner_source = Path(__file__).with_name("runner.py").read_text(encoding="utf-8")
    return build_student_files() | {f"{RUNNER_MODULE}.py": runner_source}
