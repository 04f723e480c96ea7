"""Loading Python over HTTP, under a subpath, from a server that can be made to fail."""

import contextlib
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePosixPath
from urllib.parse import quote, urlsplit

import pytest

REQUIRED_ARCHIVES = ["book.js", "interpreter.js", "numpy.js", "stdlib.js"]


class FaultyHandler(SimpleHTTPRequestHandler):
    """Applies the server's `fault` to NumPy's archive."""

    def do_GET(self):
        path = PurePosixPath(urlsplit(self.path).path)
        if path.parent.name == "python":
            self.server.requested_archives.append(path.name)
        self.fault = self.server.fault if path.name == "numpy.js" else None
        with contextlib.suppress(ConnectionError):
            if self.fault == "missing":
                self.send_error(404)
            else:
                super().do_GET()

    def end_headers(self):
        self.send_header("Cache-Control", "no-store")
        super().end_headers()

    def copyfile(self, source, output):
        content = source.read()
        midpoint = len(content) // 2
        if self.fault == "corrupt":
            content = content[:midpoint] + b"AAAAAAAA" + content[midpoint + 8 :]
        output.write(content[:midpoint] if self.fault in ("truncated", "stalled") else content)
        if self.fault == "stalled":
            self.server.is_finished.wait()

    def log_message(self, *_):
        pass


@pytest.fixture
def server(page_directory):
    handler = partial(FaultyHandler, directory=page_directory.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.fault, server.requested_archives, server.is_finished = None, [], threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.is_finished.set()
        server.shutdown()


@pytest.fixture
def page(browser, server, page_directory):
    with browser.new_page() as page:
        page.goto(f"http://127.0.0.1:{server.server_port}/{quote(page_directory.name)}/")
        yield page


def test_archives_are_downloaded_on_demand_once_with_progress(page, server):
    assert server.requested_archives == []
    assert page.evaluate("runSource('1 + 1')")["value"]["output"] == "2\n"
    progress = page.evaluate("progress")
    assert progress == sorted(progress) and (progress[0], progress[-1]) == (0, 1)
    assert len(set(progress)) > len(REQUIRED_ARCHIVES)

    page.evaluate("session.stop(); session = new PythonSession({ packages: ['contourpy'] }); null")
    assert page.evaluate("runSource('import contourpy')")["value"]["error"] is None
    assert sorted(server.requested_archives) == sorted([*REQUIRED_ARCHIVES, "contourpy.js"])


def test_a_failed_download_is_explained_and_only_that_archive_is_retried(page, server):
    for server.fault in ["missing", "truncated", "corrupt", "stalled"]:
        response = page.evaluate("runSource('1')")
        assert response["kind"] == "download", server.fault
        assert "Check your connection" in response["message"]
    server.fault = None
    assert page.evaluate("runSource('1 + 1')")["value"]["output"] == "2\n"
    assert sorted(server.requested_archives) == sorted(REQUIRED_ARCHIVES + ["numpy.js"] * 4)


def test_stop_works_during_a_download(page, server):
    server.fault = "stalled"
    script = """async () => {
      const response = runSource("1");
      while (!progress.at(-1)) await new Promise((resolve) => setTimeout(resolve, 10));
      session.stop();
      return response;
    }"""
    assert page.evaluate(script)["kind"] == "stopped"


def test_a_partly_unzipped_book_is_explained(browser, page_directory, tmp_path):
    shutil.copytree(page_directory, tmp_path / "book", ignore=shutil.ignore_patterns("numpy.js"))
    with browser.new_page() as page:
        page.goto((tmp_path / "book/index.html").as_uri())
        assert "unzip the whole folder" in page.evaluate("runSource('1')")["message"]
