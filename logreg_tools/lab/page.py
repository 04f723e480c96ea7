"""The lab as a page for the root of the kit's offline book. The public site never has it."""

import json
from collections.abc import Collection

import nbformat

from logreg_tools.lab.handouts import (
    SOURCE,
    build_lab_notebook,
    build_support_files,
    read_exercise_texts,
)
from logreg_tools.lab.tasks import TASKS
from logreg_tools.lab.templating import render_lab_template
from logreg_tools.site.assemble import split_prose
from logreg_tools.site.markdown import render_code
from logreg_tools.source.claims import strip_claims
from logreg_tools.source.pages import read_blocks, read_title


def build_lab_page_files(site_file_names: Collection[str]) -> dict[str, bytes]:
    """The files to add to the offline book: none if it was built without the page's Python."""
    if "_static/app/lab.js" not in site_file_names:
        return {}
    page_module = SOURCE.with_name("in_page.py").read_text(encoding="utf-8")
    html = render_lab_template(
        "lab.html",
        title=read_title(SOURCE),
        blocks=read_blocks(SOURCE),
        texts=read_exercise_texts(),
        stubs={name: task.stub(name) for name, task in TASKS.items()},
        render_prose=_render_prose,
        render_code=render_code,
        data={
            "notebook": json.loads(nbformat.writes(build_lab_notebook(solved=False))),
            "files": build_support_files() | {"lab_page.py": page_module},
        },
    )
    return {"lab.html": html.encode()}


def _render_prose(markdown: str) -> str:
    return "".join(getattr(block, "html", "") for block in split_prose(strip_claims(markdown)))
