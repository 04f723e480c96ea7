"""Bundle the TypeScript and CSS under `web/src` with esbuild."""

import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from logreg_tools.errors import UserError
from logreg_tools.web.cache import read_directory
from logreg_tools.web.downloads import WEB_DIRECTORY, install_node_modules

SOURCE_DIRECTORY = WEB_DIRECTORY / "src"
# The oldest browsers with DecompressionStream and module workers.
BROWSER_TARGETS = "chrome111,firefox114,safari16.4"


def run_esbuild(
    entry_points: Sequence[str], module_format: str, constants: Mapping[str, object]
) -> dict[str, bytes]:
    """Bundle `entry_points`, which are globs relative to `web/src`. Return the output by name."""
    node_modules = install_node_modules()
    # The native binary runs without Node.js.
    [esbuild] = [path for path in node_modules.glob("@esbuild/*/**/esbuild*") if path.is_file()]
    with tempfile.TemporaryDirectory() as temporary_directory:
        # A copy, so that imports resolve to the locked packages and never to web/node_modules.
        source_directory = shutil.copytree(SOURCE_DIRECTORY, Path(temporary_directory, "src"))
        output_directory = Path(temporary_directory, "output")
        command = [str(esbuild), *entry_points, "--bundle", "--minify", "--log-level=error"]
        command += [f"--format={module_format}", f"--target={BROWSER_TARGETS}"]
        command += [f"--outdir={output_directory}"]
        command += [f"--define:{name}={json.dumps(value)}" for name, value in constants.items()]
        result = subprocess.run(
            command,
            cwd=source_directory,
            env=os.environ | {"NODE_PATH": str(node_modules)},
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        if result.returncode:
            raise UserError(f"esbuild could not bundle {SOURCE_DIRECTORY}:\n{result.stderr}")
        return read_directory(output_directory)
