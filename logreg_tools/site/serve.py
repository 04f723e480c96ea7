"""`logreg-book serve`: the site, on this computer only."""

import argparse
import errno
import os
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from logreg_tools.errors import UserError
from logreg_tools.site.build import ensure_site_built, get_default_site_directory

LOOPBACK = "127.0.0.1"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 takes a free one")


def run(args: argparse.Namespace) -> None:
    # Bind first, so that a busy port is reported before a two-minute build.
    with open_server(get_default_site_directory(), args.port) as server:
        ensure_site_built()
        print(f"The book is at http://{LOOPBACK}:{server.server_port}/ (Ctrl+C stops)", flush=True)
        server.serve_forever()


def open_server(directory: Path, port: int) -> ThreadingHTTPServer:
    if not 0 <= port <= 65535:
        raise UserError(f"--port must be from 0 to 65535, got {port}.")
    try:
        return Server((LOOPBACK, port), partial(Handler, directory=str(directory)))
    except OSError as error:
        problem = "is in use" if error.errno == errno.EADDRINUSE else f"failed ({error.strerror})"
        raise UserError(
            f"Port {port} {problem}. Choose another: `logreg-book serve --port 8123`, "
            "or `make book PORT=8123`."
        ) from error


class Server(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # on Windows, reuse would share a busy port silently
    request_queue_size = 64  # a page requests all its fonts and styles at once


class Handler(SimpleHTTPRequestHandler):
    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # a reload shows a rebuilt page
        super().end_headers()

    def handle(self) -> None:
        with suppress(ConnectionError):  # the browser closed the connection during a response
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing, so that the URL stays on the screen."""
