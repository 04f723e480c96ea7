"""The contents of the `{core}` and `{reference}` fences, taken from `logreg_core`."""

import inspect

import logreg_core


def get_core_source(names: list[str]) -> str:
    """Return the source of the named definitions, or of the whole file if `names` is empty."""
    for name in names:
        if name not in vars(logreg_core):
            raise ValueError(f"logreg_core has no function called '{name}'.")
    definitions = [getattr(logreg_core, name) for name in names] or [logreg_core]
    return "\n\n".join(map(inspect.getsource, definitions)).strip()


def format_core_reference() -> str:
    """Return Markdown with a section for each public name: its signature and docstring."""
    paragraphs = []
    for name, value in vars(logreg_core).items():
        if getattr(value, "__module__", None) == "logreg_core" and not name.startswith("_"):
            signature = format_python_fence(_format_signature(name))
            paragraphs += [f"## {name}", signature, inspect.cleandoc(value.__doc__)]
    return "\n\n".join([*paragraphs, "## The whole file"])


def format_python_fence(code: str) -> str:
    return f"```python\n{code}\n```"


def _format_signature(name: str) -> str:
    value = getattr(logreg_core, name)
    if isinstance(value, type) and issubclass(value, Exception):
        return f"class {name}({value.__bases__[0].__name__})"
    parameters = inspect.signature(value).parameters.values()
    return f"{name}{inspect.Signature([p.replace(annotation=p.empty) for p in parameters])}"
