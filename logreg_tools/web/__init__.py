"""Bundles the browser code under `web/`, and packs the Python that runs in the page."""
