"""Render the lab's templates. Values are escaped in HTML, and not in Markdown."""

from pathlib import Path
from typing import Any

import jinja2

_TOOLS = Path(__file__).parents[1]
_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader([_TOOLS / "lab/templates", _TOOLS / "site/theme"]),
    autoescape=jinja2.select_autoescape(["html"]),
    undefined=jinja2.StrictUndefined,
)


def render_lab_template(template_name: str, /, **context: Any) -> str:
    return _ENVIRONMENT.get_template(template_name).render(context)
