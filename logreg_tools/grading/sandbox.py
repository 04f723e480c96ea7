"""Host the runner in the page's Python, in a worker of headless Chromium with no network."""

import asyncio
import contextlib
import json
import os
import sys
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from playwright.async_api import Browser, Error, Page, Route, async_playwright

from logreg_tools.browser import launch_chromium_async
from logreg_tools.errors import UserError
from logreg_tools.grading.workers import (
    MAX_RESPONSE_BYTES,
    RUNNER_MODULE,
    START_TIMEOUT_SECONDS,
    Limits,
    Worker,
    WorkerStoppedError,
    get_runner_files,
)
from logreg_tools.web.assets import build_web_assets
from logreg_tools.web.downloads import WebAssetsError

# Playwright answers for this origin from memory. A file:// page could load the instructor's files.
_ORIGIN = "https://grader.invalid"
_PAGE = Path(__file__).with_name("templates") / "sandbox.html"
_WASM_PAGES_PER_MEGABYTE = 16
_NO_SANDBOX_CHOICE = (
    "Or add --no-sandbox, which runs the students' code as you, with your files and your network."
)


class SandboxWorker:
    """One page, which starts a fresh worker at each restart."""

    def __init__(self, browser: Browser, assets: dict[str, bytes]) -> None:
        self._browser, self._assets = browser, assets
        self._page: Page | None = None

    async def restart(self) -> None:
        try:
            if self._page is None:
                self._page = await self._browser.new_page(offline=True, service_workers="block")
                await self._page.context.route("**", self._serve_asset)
                await self._page.goto(_ORIGIN, timeout=START_TIMEOUT_SECONDS * 1000)
        except Error as error:
            await self.stop()
            raise WorkerStoppedError("crash", details=error.message) from None
        await self._send_request(0, {"type": "restart", "files": get_runner_files()})

    async def call(self, function_name: str, timeout_seconds: float, **arguments: Any) -> Any:
        request = {
            "type": "call",
            "target": f"{RUNNER_MODULE}:{function_name}",
            "arguments": arguments,
            "timeoutMs": timeout_seconds * 1000,
            "maxLength": MAX_RESPONSE_BYTES,
        }
        return await self._send_request(timeout_seconds, request)

    async def stop(self) -> None:
        page, self._page = self._page, None
        if page:
            with contextlib.suppress(Error):
                await page.close()

    async def _send_request(self, timeout_seconds: float, request: dict[str, Any]) -> Any:
        assert self._page
        try:
            # The page enforces `timeout_seconds`. This deadline is for a page that hangs.
            async with asyncio.timeout(timeout_seconds + START_TIMEOUT_SECONDS):
                text = await self._page.evaluate("handleGraderRequest", json.dumps(request))
            response = json.loads(text)
        except (Error, TimeoutError, RecursionError):
            await self.stop()
            raise WorkerStoppedError("crash") from None
        if "errorKind" in response:
            raise WorkerStoppedError(response["errorKind"], timeout_seconds, response["details"])
        return response.get("value")

    async def _serve_asset(self, route: Route) -> None:
        path = urlsplit(route.request.url).path[1:]
        if route.request.url.startswith(f"{_ORIGIN}/") and path in self._assets:
            content_type = "text/javascript" if path else "text/html"
            await route.fulfill(body=self._assets[path], content_type=content_type)
        else:
            await route.abort()


@contextlib.asynccontextmanager
async def open_sandbox_host(limits: Limits) -> AsyncIterator[Callable[[], Worker]]:
    """Yield a function that creates workers, all in one browser."""
    try:
        assets = build_web_assets() | {"": _PAGE.read_bytes()}
    except WebAssetsError as error:
        raise UserError(
            f"The sandbox cannot be built. {error}\nInstall Node.js, which includes npm, and run "
            f"this command once with a network. {_NO_SANDBOX_CHOICE}"
        ) from None
    memory_pages = min(limits.memory_megabytes, 2048) * _WASM_PAGES_PER_MEGABYTE
    async with async_playwright() as playwright:
        try:
            browser = await launch_chromium_async(
                playwright,
                args=[
                    "--host-resolver-rules=MAP * ~NOTFOUND",
                    "--no-proxy-server",
                    f"--js-flags=--wasm-max-mem-pages={memory_pages}",
                ],
                # Chromium refuses to start its own sandbox as root.
                chromium_sandbox=sys.platform == "win32" or os.geteuid() != 0,
                handle_sigint=False,
                handle_sigterm=False,
            )
        except UserError as error:
            raise UserError(f"{error}\n{_NO_SANDBOX_CHOICE}") from None
        try:
            yield lambda: SandboxWorker(browser, assets)
        finally:
            await browser.close()
