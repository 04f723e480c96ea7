"""The Jinja macros in `templates/`, which produce all of a figure's HTML."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from logreg_book.palette import DARK, LIGHT, format_css_variables

_ENVIRONMENT = Environment(
    loader=PackageLoader("logreg_book.explorer"),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    undefined=StrictUndefined,
)
_ENVIRONMENT.globals.update(
    light_variables=format_css_variables(LIGHT), dark_variables=format_css_variables(DARK)
)


def render_macro(host: str, macro_name: str, *arguments: Any) -> str:
    """Call the macro `macro_name` of `templates/<host>.html`."""
    return str(getattr(_ENVIRONMENT.get_template(f"{host}.html").module, macro_name)(*arguments))
