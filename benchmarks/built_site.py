"""The built site, serve_isolated on loopback."""

import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from logreg_tools.site.build import build_site, ensure_site_built
from logreg_tools.source.pages import list_pages


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        # Chromium gives an isolated page a clock that ticks every 5 µs, not every 100.
        self.send_header("Cross-Origin-Opener-Policy", "same-origin")
        self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
        super().end_headers()

    def log_message(self, *_: object) -> None:
        pass


@contextmanager
def serve_isolated(directory: Path) -> Iterator[str]:
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(Handler, directory=str(directory))
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def prepare_site(only: list[str]) -> Iterator[Path]:
    """The whole site, up to date, or a draft of the pages whose names start with `only`."""
    with tempfile.TemporaryDirectory() as draft_directory:
        with redirect_stdout(sys.stderr):
            directory = build_site(Path(draft_directory), only) if only else ensure_site_built()
        yield directory


def select_pages(only: list[str]) -> list[Path]:
    return [page for page in list_pages() if not only or page.name.startswith(tuple(only))]


def get_page_url(site_url: str, page: Path) -> str:
    return f"{site_url}/book/{page.stem}.html"
