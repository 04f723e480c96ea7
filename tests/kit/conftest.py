from contextlib import contextmanager

import pytest

from logreg_tools.kit.built_site import BuiltSite


@pytest.fixture(scope="session")
def built_site(site):
    return BuiltSite(site)


@pytest.fixture
def open_offline(browser):
    """Opens a file with the network off. A network request or any error fails the test."""

    @contextmanager
    def open_file(path, fragment=""):
        errors = []
        with browser.new_context(offline=True, viewport={"width": 1280, "height": 720}) as context:
            context.on("request", lambda r: r.url.startswith("http") and errors.append(r.url))
            context.on("requestfailed", lambda r: "ABORTED" in r.failure or errors.append(r.url))
            context.on("weberror", lambda event: errors.append(event.error))
            tab = context.new_page()
            tab.goto(path.as_uri() + fragment)
            yield tab
        assert errors == []

    return open_file
