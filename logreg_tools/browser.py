"""Headless Chromium, for printing PDFs, grading, the tests and the benchmarks."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright import async_api
from playwright.sync_api import Browser, Error, sync_playwright

from logreg_tools.errors import UserError

ENVIRONMENT_VARIABLE = "LOGREG_BOOK_CHROMIUM"
EXECUTABLES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"]
CHANNELS = ["chrome", "msedge"]  # Playwright knows where their installers put them
NO_BACKGROUND_TRAFFIC = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]
NOT_FOUND_MESSAGE = (
    "No Chromium was found. Run `python -m playwright install chromium`, "
    f"or set {ENVIRONMENT_VARIABLE} to the path of Chrome, Chromium or Edge."
)


def find_chromium() -> str | None:
    """Return the executable in `ENVIRONMENT_VARIABLE`, or else the first on PATH."""
    if configured := os.environ.get(ENVIRONMENT_VARIABLE):
        if path := shutil.which(configured):
            return path
        raise UserError(f"{ENVIRONMENT_VARIABLE} must name an executable, got {configured}.")
    return next(filter(None, map(shutil.which, EXECUTABLES)), None)


@contextmanager
def launch_chromium() -> Iterator[Browser]:
    """Yield a running browser. Each thread can have one at a time."""
    with sync_playwright() as playwright:
        for candidate in _list_candidates(playwright.chromium.executable_path):
            with _skip_missing_channel():
                browser = playwright.chromium.launch(**candidate, args=NO_BACKGROUND_TRAFFIC)
                break
        else:
            raise UserError(NOT_FOUND_MESSAGE)
        try:
            yield browser
        finally:
            browser.close()


async def launch_chromium_async(
    playwright: async_api.Playwright, *, args: list[str], **options: Any
) -> async_api.Browser:
    """Return a running browser. `args` and `options` go to Playwright's `launch`."""
    for candidate in _list_candidates(playwright.chromium.executable_path):
        with _skip_missing_channel():
            return await playwright.chromium.launch(
                **candidate, args=NO_BACKGROUND_TRAFFIC + args, **options
            )
    raise UserError(NOT_FOUND_MESSAGE)


def _list_candidates(playwright_executable: str) -> list[dict[str, Any]]:
    """Prefer `find_chromium`, then Playwright's own download, then `CHANNELS`."""
    if (path := find_chromium()) or Path(playwright_executable).exists():
        return [{"executable_path": path}]
    return [{"channel": channel} for channel in CHANNELS]


@contextmanager
def _skip_missing_channel() -> Iterator[None]:
    try:
        yield
    except Error as error:
        if "' is not found" not in error.message:
            raise UserError(f"Chromium did not start: {error.message}") from error
