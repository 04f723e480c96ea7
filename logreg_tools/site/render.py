"""Render a page of the manifest as the MyST source that Sphinx reads."""

import importlib
from importlib.util import find_spec

from jinja2 import TemplateNotFound

from logreg_tools.errors import UserError
from logreg_tools.site import practice
from logreg_tools.site.manifest import App, Block, Code, Exercise, Heading, Page, Prose, Quiz
from logreg_tools.site.templating import render_template

_RAW_HTML_FENCE = "``````{{raw}} html\n{}\n``````"


def render_page(page: Page) -> str:
    """Headings and prose stay Markdown. Every other block becomes raw HTML."""
    return "\n\n".join(
        block.markdown
        if isinstance(block, Heading | Prose)
        else _RAW_HTML_FENCE.format(render_block(block, page))
        for block in page.blocks
    )


def render_block(block: Block, page: Page) -> str:
    match block:
        case Quiz():
            return practice.render_quiz(block, page)
        case Exercise():
            return practice.render_exercise(block, page)
        case Code(role="cell"):
            return practice.render_cell(block, page)
        case Code():
            return render_template("listing-block.html", code=block)
        case App():
            return _render_app(block.name)
        case _:
            return block.html


def _render_app(name: str) -> str:
    module_name = f"logreg_tools.site.apps.{name.replace('-', '_')}"
    context = importlib.import_module(module_name).get_context() if find_spec(module_name) else {}
    try:
        return render_template(f"apps/{name}.html", **context)
    except TemplateNotFound as error:
        raise UserError(f"The app '{name}' has no template site/templates/{error.name}.") from error
