"""The context of chapter 16's app, which fits a model to the reader's own file."""

from pathlib import Path
from typing import Any

from logreg_book.own_data import analysis, markup, page


def get_context() -> dict[str, Any]:
    return {
        "report_css": Path(markup.__file__).with_name("report.css").read_text(encoding="utf-8"),
        "file_types": analysis.FILE_TYPES,
        "settings": analysis.SETTINGS,
        "scales": markup.SCALES,
        "max_cells": page.MAX_PAGE_CELLS,
        "max_megabytes": page.MAX_PAGE_MEGABYTES,
    }
