"""Host the runner in a subprocess, for `--no-sandbox`. This contains accidents, not attacks."""

import asyncio
import contextlib
import json
import os
import signal
import site
import sys
import tempfile
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any

import psutil

from logreg_tools.grading.workers import (
    MAX_RESPONSE_BYTES,
    RUNNER_MODULE,
    Limits,
    Worker,
    WorkerStoppedError,
    get_runner_files,
)
from logreg_tools.notebooks.export import read_runtime_files

# What Python needs in order to start and to find its packages.
_INHERITED_VARIABLES = ["PATH", "PYTHONPATH", "PYTHONHOME", "LD_LIBRARY_PATH", "SYSTEMROOT"]


class ProcessWorker:
    """Each process has its own process group, temporary directory and environment."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._files = read_runtime_files() | {
            name: text.encode() for name, text in get_runner_files().items()
        }
        self._cleanup = contextlib.AsyncExitStack()

    async def restart(self) -> None:
        await self.stop()
        temporary = tempfile.TemporaryDirectory(prefix="logreg-grade-", ignore_cleanup_errors=True)
        directory = Path(self._cleanup.enter_context(temporary))
        for name, content in self._files.items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            (directory / name).write_bytes(content)
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, f"{RUNNER_MODULE}.py", str(self._limits.memory_megabytes)),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            cwd=directory,
            env=_build_environment(directory),
            start_new_session=True,
            limit=MAX_RESPONSE_BYTES,
        )
        self._cleanup.push_async_callback(_kill_process_tree, self._process)

    async def call(self, function_name: str, timeout_seconds: float, **arguments: Any) -> Any:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(json.dumps([function_name, arguments]).encode() + b"\n")
        try:
            async with asyncio.timeout(timeout_seconds):
                return json.loads(await self._process.stdout.readline())
        except TimeoutError:
            raise WorkerStoppedError("timeout", timeout_seconds) from None
        except (ValueError, RecursionError):
            raise WorkerStoppedError("crash") from None

    async def stop(self) -> None:
        await self._cleanup.aclose()


@contextlib.asynccontextmanager
async def open_process_host(limits: Limits) -> AsyncIterator[Callable[[], Worker]]:
    yield lambda: ProcessWorker(limits)


async def _kill_process_tree(process: asyncio.subprocess.Process) -> None:
    if process.returncode is None:
        with contextlib.suppress(psutil.Error):  # children may have left the process group
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
    with contextlib.suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    with contextlib.suppress(TimeoutError):  # an escaped child may hold the pipes open
        await asyncio.wait_for(process.communicate(), 5)


def _build_environment(directory: Path) -> dict[str, str]:
    homes = ["HOME", "USERPROFILE", "APPDATA", "TMPDIR", "TEMP", "TMP", "MPLCONFIGDIR"]
    threads = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"]
    return {
        **{name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ},
        **dict.fromkeys(homes, str(directory)),
        **dict.fromkeys([*threads, "PYTHONUTF8", "PIP_NO_INDEX"], "1"),
        "PYTHONUSERBASE": site.getuserbase(),
        "MPLBACKEND": "agg",
    }
