"""Runs a chapter's cells in this process, without precomputing any explorer's frames."""

import ast
import contextlib
import io

from threadpoolctl import threadpool_limits

from logreg_book.explorer import Picture
from logreg_tools.source.pages import read_blocks


def read_cells(chapter):
    blocks = read_blocks(chapter)
    return [b.text for b in blocks if b.kind == "code-cell" and "notebook-only" not in b.tags]


@threadpool_limits.wrap(limits=1)  # as in the build: the thread count changes rounding
def run_cells(cells):
    """Return the figures that the cells display, by name."""
    namespace, figures = {"__name__": "__main__"}, {}
    for index, source in enumerate(cells):
        module = ast.parse(source)
        last = module.body.pop() if isinstance(module.body[-1], ast.Expr) else None
        with contextlib.redirect_stdout(io.StringIO()):
            exec(compile(module, f"cell {index}", "exec"), namespace)
            value = last and eval(compile(ast.Expression(last.value), "cell", "eval"), namespace)
        if isinstance(value, Picture):
            figures[value.name] = value
    return figures
