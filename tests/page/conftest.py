"""Fixtures that open the built book from `file://`, with the network off."""

import pytest

PYTHON_ARCHIVES = "**/_static/python/**"


@pytest.fixture
def context(browser):
    """A browser profile in which an uncaught error fails the test."""
    errors = []
    with browser.new_context(offline=True, viewport={"width": 1366, "height": 768}) as context:
        context.on("weberror", lambda error: errors.append(str(error.error)))
        yield context
    assert errors == []


@pytest.fixture
def open_page(context, site):
    """Python is blocked unless `with_python` is true: starting it costs seconds."""

    def open_named_page(name, with_python=False, site_directory=site):
        page = context.new_page()
        if not with_python:
            page.route(PYTHON_ARCHIVES, lambda route: route.abort())
        page.goto((site_directory / f"book/{name}.html").as_uri())
        return page

    return open_named_page
