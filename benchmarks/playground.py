"""The playground: from a pointer move to the painted boundary, and the lag after a fast drag."""

from pathlib import Path

import numpy as np
from playwright.sync_api import Browser

from benchmarks.built_site import prepare_site, serve_isolated
from benchmarks.report import format_milliseconds, print_progress, print_table
from logreg_book.playground.presets import MAX_POINT_COUNT
from logreg_tools.browser import launch_chromium

MOVE_COUNT = 60
SETTINGS = {
    "SGD, as the page opens": "",
    "Newton": "&method=newton",
    "Newton, degree 3, validation": "&method=newton&degree=3&validation=0.3",
    "SGD, one row a step": "&batch=1",
}


def encode_points(point_count: int) -> str:
    rng = np.random.default_rng(0)
    labels = np.arange(point_count) % 2
    coordinates = np.clip(rng.normal(100 * labels[:, None] - 50, 90, (point_count, 2)), -290, 290)
    coordinates[0] = -320, -320  # the dragged point, clear of the others
    digits = np.vectorize(lambda value: np.base_repr(int(value) + 340, 36).lower().zfill(2))
    points = "".join(
        f"{x}{y}{label}" for (x, y), label in zip(digits(coordinates), labels, strict=True)
    )
    return f"v=1&data=blank&n={point_count}&points={points}"


def measure_drag(browser: Browser, url: str) -> list[float]:
    """Milliseconds: the median and p95 of single moves, then the lag after an unpaced drag."""
    with browser.new_page(viewport={"width": 1280, "height": 900}) as page:
        page.goto(url)
        page.wait_for_selector("figure.playground[data-weights]:not([aria-busy])")
        page.add_script_tag(path=Path(__file__).with_name("drag.js"))
        box = page.locator("[data-point='0']").bounding_box()
        assert box is not None
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        latencies = []
        for index in range(1, MOVE_COUNT + 1):
            page.evaluate("watchNextPaint()")
            page.mouse.move(x + 4 + 3 * index, y - 2 * index)
            latencies.append(page.evaluate("window.nextPaint"))
        page.mouse.move(x + 10, y - 200, steps=MOVE_COUNT)
        lag = page.evaluate("measureBacklog()")
        return [*np.percentile(latencies, [50, 95]), lag]


def main() -> None:
    rows = []
    with (
        prepare_site(["playground"]) as directory,
        serve_isolated(directory) as site_url,
        launch_chromium() as browser,
    ):
        for point_count in (200, MAX_POINT_COUNT):
            for name, query in SETTINGS.items():
                print_progress(f"playground, {point_count} points, {name}")
                url = f"{site_url}/book/playground.html#{encode_points(point_count)}{query}"
                timings = map(format_milliseconds, measure_drag(browser, url))
                rows.append([f"{point_count:,}", name, *timings])
    columns = ["Points", "Settings", "Median", "p95", "Lag after a fast drag"]
    print_table("The playground, from a pointer move to the painted boundary", columns, rows)
