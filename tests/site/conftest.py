"""Tests here take `address` to run on every page, and open pages with `visit`."""

import threading

import pytest

from logreg_tools.site.serve import open_server
from logreg_tools.source.pages import list_pages


def pytest_generate_tests(metafunc):
    if "address" in metafunc.fixturenames:
        addresses = [f"book/{page.stem}.html" for page in list_pages()]
        metafunc.parametrize("address", [*addresses, "search.html"])


@pytest.fixture(scope="session")
def served(site):
    """The site's URL under a subpath, as on GitHub Pages."""
    with open_server(site.parent, port=0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{site.name}"
        server.shutdown()


@pytest.fixture
def visit(browser, site):
    """Opens a page under `base`, or `file://`. An outside request or an error fails the test."""
    contexts, errors = [], []

    def open_page(address, base=None, **options):
        base = base or site.as_uri()
        context = browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options)
        contexts.append(context)

        def abort_request(route):
            errors.append(f"outside request: {route.request.url}")
            route.abort()

        context.route(lambda url: not url.startswith(f"{base}/"), abort_request)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("console", lambda line: line.type == "error" and errors.append(line.text))
        page.goto(f"{base}/{address}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
