"""Render the Jinja templates in `templates/`. Values are escaped unless marked `|safe`."""

from pathlib import Path
from typing import Any

import jinja2

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render_template(template_name: str, /, **context: Any) -> str:
    return _ENVIRONMENT.get_template(template_name).render(context)
