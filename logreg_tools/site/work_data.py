"""Write the data that a page loads only for a reader with saved work."""

import json
from pathlib import Path
from typing import Any

from logreg_tools.site.manifest import Exercise, Page, Quiz
from logreg_tools.site.templating import render_template


def write_work_data(site_directory: Path, pages: dict[str, Page]) -> None:
    """Write each chapter's exercise names and quiz count, and each published notebook."""
    data: dict[str, Any] = {
        f"notebooks/{path.stem}": json.loads(path.read_bytes())
        for path in site_directory.glob("notebooks/*.ipynb")
    }
    data["contents"] = {
        name: {
            "exercises": [exercise.name for exercise in page.get_blocks(Exercise)],
            "quizCount": len(page.get_blocks(Quiz)),
        }
        for name, page in pages.items()
    }
    for name, value in data.items():
        path = site_directory / f"_static/work/{name}.js"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(render_template("work-data.js", data=value), encoding="utf-8")
