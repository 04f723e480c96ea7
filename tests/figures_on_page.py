"""Helpers for tests of pages that have explorers."""

from playwright.sync_api import expect


def wait_until_ready(figure):
    """Scroll `figure` into view, wait for its frames to load, and return it."""
    figure.scroll_into_view_if_needed()
    expect(figure).to_contain_class("ready")
    return figure
