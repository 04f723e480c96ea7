"""Execute pages in real kernels, in parallel, unless their outputs are cached."""

import asyncio
import json
import os
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat.v4 import new_code_cell, new_notebook

from logreg_tools.errors import UserError
from logreg_tools.site.cache import OutputCache, Outputs
from logreg_tools.site.paths import PACKAGE
from logreg_tools.source.claims import find_claims
from logreg_tools.source.exercise import get_exercise_code
from logreg_tools.source.pages import Block, attribute_errors_to

CELL_TIMEOUT_SECONDS = 600
KERNEL_ENVIRONMENT = {
    "LOGREG_BOOK_SITE": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONPATH": str(PACKAGE.parent),
}
_SET_DISPLAY_MODE = "%config InteractiveShell.ast_node_interactivity = {!r}"
_CALL_REPORT = "from logreg_tools.site import in_kernel; in_kernel.report_page(globals(), {}, {})"


@dataclass(frozen=True)
class ExecutedPage:
    """`outputs` has one item for each code cell. The rest is from `in_kernel.report_page`."""

    outputs: list[Outputs] = field(default_factory=list)
    claim_values: dict[str, Any] = field(default_factory=dict)
    modules: list[str] = field(default_factory=list)


def execute_pages(pages: dict[Path, list[Block]]) -> dict[Path, ExecutedPage]:
    cache = OutputCache()
    sources = {path: _list_cell_sources(path, blocks) for path, blocks in pages.items()}
    outputs = {path: cache.load(path.stem, sources[path]) for path in pages}

    def refresh_page(path: Path) -> float:
        start = time.perf_counter()
        with attribute_errors_to(path):
            outputs[path] = execute_cells(sources[path], outputs[path])
        cache.store(path.stem, sources[path], outputs[path], _parse_report(outputs[path]).modules)
        return time.perf_counter() - start

    if outdated := [path for path in pages if len(outputs[path]) < len(sources[path])]:
        # On a new machine this builds the font cache, which a kernel would report on stderr.
        import matplotlib.font_manager  # noqa: F401

        print(f"Running {len(outdated)} of {len(pages)} pages", flush=True)
    errors = []
    pool = ThreadPoolExecutor(min(os.process_cpu_count() or 1, 8))
    try:
        futures = {pool.submit(refresh_page, path): path for path in outdated}
        for count, future in enumerate(as_completed(futures), start=1):
            try:
                status = f"{future.result():.1f} s"
            except UserError as error:
                errors.append(str(error))
                status = "failed"
            print(f"  [{count}/{len(futures)}] {futures[future].name}: {status}", flush=True)
    finally:
        pool.shutdown(cancel_futures=True)
    if errors:
        raise UserError("\n\n".join(errors))
    return {path: _parse_report(outputs[path]) for path in pages}


def execute_cells(sources: list[str], cached_outputs: list[Outputs]) -> list[Outputs]:
    """Return the outputs of each cell in `sources`, or raise `UserError`.

    Cells with `cached_outputs` run but display nothing, so their frames are not computed again.
    """
    cells = [new_code_cell(source) for source in sources]
    replayed, fresh = cells[: len(cached_outputs)], cells[len(cached_outputs) :]
    mute, unmute = (new_code_cell(_SET_DISPLAY_MODE.format(m)) for m in ["none", "last_expr"])
    notebook = new_notebook()
    notebook.cells = [mute, *replayed, unmute, *fresh]
    with tempfile.TemporaryDirectory() as directory:
        # With no `kernel_dirs`, "python3" can only mean this interpreter.
        manager = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        if os.name == "posix":  # kernels that start together can race for a TCP port
            manager.transport, manager.ip = "ipc", f"{directory}/kernel"
        client = NotebookClient(
            notebook, manager, timeout=CELL_TIMEOUT_SECONDS, coalesce_streams=True
        )
        environment = os.environ | KERNEL_ENVIRONMENT | {"IPYTHONDIR": directory}
        try:
            # zmq needs a selector loop, and warns about the proactor loop that Windows defaults to.
            execution = client.async_execute(cwd=directory, env=environment, cleanup_kc=True)
            asyncio.run(execution, loop_factory=asyncio.SelectorEventLoop)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            message = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
            raise UserError(f"a cell failed.\n{message}") from error
    for cell in fresh:
        for output in cell.outputs:
            if output.get("name") == "stderr":
                raise UserError(f"a cell wrote to stderr.\n{cell.source}\n\n{output.text}")
            if output.output_type == "error":  # IPython continues after a display method raises
                raise UserError(f"a cell failed.\n{cell.source}\n\n{output.evalue}")
    return cached_outputs + [cell.outputs for cell in fresh]


def _list_cell_sources(path: Path, blocks: list[Block]) -> list[str]:
    sources = [block.text for block in blocks if block.kind == "code-cell"]
    exercises = [block.argument for block in blocks if block.kind == "exercise"]
    claims = find_claims([block.text for block in blocks if block.kind != "code-cell"])
    with attribute_errors_to(path):
        for name in exercises:
            get_exercise_code(name)  # an unknown name fails before a kernel starts
    return [*sources, _CALL_REPORT.format(exercises, claims)] if sources or claims else []


def _parse_report(outputs: list[Outputs]) -> ExecutedPage:
    if not outputs:
        return ExecutedPage()
    return ExecutedPage(outputs[:-1], **json.loads(outputs[-1][-1]["data"]["text/plain"]))
