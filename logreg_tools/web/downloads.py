"""Fetch the pinned npm packages and WebAssembly wheels, once, into the cache."""

import re
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from logreg_tools.errors import UserError
from logreg_tools.web.cache import ensure_cached

_PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]
_INSTALLED_SOURCES = _PACKAGE_DIRECTORY / "sources" / "web"
WEB_DIRECTORY = (
    _INSTALLED_SOURCES if _INSTALLED_SOURCES.is_dir() else _PACKAGE_DIRECTORY.parent / "web"
)
PACKAGE_LOCK = WEB_DIRECTORY / "package-lock.json"
WHEEL_PINS = WEB_DIRECTORY / "wheels.txt"
PYTHON_VERSION = "3.14"  # Pyodide's
WHEEL_TAGS = [f"--python-version={PYTHON_VERSION}", "--platform=pyemscripten_2026_0_wasm32"]


class WebAssetsError(UserError):
    """A program or a download is unavailable. The message is one line."""

    def __init__(self, reason: str) -> None:
        super().__init__(f"Python in the page is unavailable: {reason}")


def find_node_program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise WebAssetsError(f"{name} was not found. Install Node.js 26, then run this again.")


def install_node_modules() -> Path:
    """Return a `node_modules` directory with the locked production dependencies."""

    def install(output_directory: Path) -> None:
        shutil.copy(PACKAGE_LOCK, output_directory)
        shutil.copy(WEB_DIRECTORY / "package.json", output_directory)
        flags = ["--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"]
        flags += ["--fetch-retries=0", "--fetch-timeout=30000"]  # or being offline takes minutes
        _run_download("npm", [find_node_program("npm"), "ci", *flags], output_directory)

    # esbuild's binary is specific to the platform, and a home directory may be shared.
    inputs = [PACKAGE_LOCK.read_bytes(), sysconfig.get_platform().encode()]
    return ensure_cached("npm", inputs, install) / "node_modules"


def download_wheels() -> Path:
    """Return a directory with the wheels of `wheels.txt`, verified against their hashes."""
    command = [sys.executable, "-m", "pip", "download", "--requirement", str(WHEEL_PINS)]
    command += ["--require-hashes", "--no-deps", "--only-binary=:all:", "--retries=1", *WHEEL_TAGS]
    return ensure_cached(
        "wheels", [WHEEL_PINS.read_bytes()], lambda output: _run_download("pip", command, output)
    )


def _run_download(client: str, command: list[str], output_directory: Path) -> None:
    result = subprocess.run(
        command, cwd=output_directory, capture_output=True, text=True, errors="replace"
    )
    if result.returncode:
        raise WebAssetsError(
            f"{client} could not download its packages ({summarize_failure(result)}). "
            "Run this again when online."
        )


def summarize_failure(result: subprocess.CompletedProcess[str]) -> str:
    errors = re.findall(r"^\s*([\w. ]*error\b.*)", result.stderr, re.IGNORECASE | re.MULTILINE)
    return errors[0][:120] if errors else f"exit status {result.returncode}"
