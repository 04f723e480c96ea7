"""Fixtures that every part of the suite shares."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from logreg_tools.browser import launch_chromium

expect.set_options(timeout=30_000)  # detects a hang; it does not measure speed


@pytest.fixture(scope="module")
def browser():
    """Playwright keeps an event loop running, which would stop the grader starting its own."""
    with launch_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="session")
def site():
    """The built site: the directory in LOGREG_BOOK_TEST_SITE, or else `_build/html`, up to date."""
    if directory := os.environ.get("LOGREG_BOOK_TEST_SITE"):
        return Path(directory).resolve()
    from logreg_tools.site.build import ensure_site_built

    return ensure_site_built()
