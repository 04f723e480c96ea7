"""Split a notebook into top-level statements, so that one fault loses no other code."""

import ast
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from IPython.core.inputtransformer2 import TransformerManager

from logreg_tools.grading.notebooks import Cell

# These magics run the code that follows them. The runner ignores all others.
_WRAPPING_MAGIC = re.compile(r"^([ \t]*)(?:%%(?:time|capture|prun)\b.*|%time +)", re.MULTILINE)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Statement:
    cell_label: str
    source: str  # after enough blank lines to keep the cell's line numbers
    is_essential: bool = False  # a definition or a check, which runs even past the soft deadline
    bound_names: frozenset[str] = frozenset()
    used_names: frozenset[str] = frozenset()


def split_statements(cells: Sequence[Cell]) -> list[Statement]:
    """Untouched stubs are left out, so that a copy of one cannot replace an answer."""
    statements: list[Statement] = []
    sources = [cell.source for cell in cells if cell.cell_type == "code"]
    for number, source in enumerate(sources, start=1):
        first_line = source.strip().partition("\n")[0]
        label = f"Code cell {number} (“{first_line[:40].strip()}”)"
        try:
            with warnings.catch_warnings(action="ignore"):
                code, module = _parse_cell(source)
            statements += [_build_statement(label, code, n) for n in module.body if not _is_stub(n)]
        except (SyntaxError, ValueError, RuntimeError, MemoryError):
            statements.append(Statement(label, source))  # the runner describes the error
    return statements


def trace_packages(statements: Sequence[Statement], missing: Mapping[int, str]) -> dict[str, str]:
    """Map each name that depends on a missing package to it. `missing` is by statement index."""
    packages = {name: missing[index] for index in missing for name in statements[index].bound_names}
    pending = list(packages)
    while pending:
        used_name = pending.pop()
        for statement in statements:
            if used_name in statement.used_names:
                new_names = statement.bound_names - packages.keys()
                packages |= dict.fromkeys(new_names, packages[used_name])
                pending += new_names
    return packages


def _parse_cell(source: str) -> tuple[str, ast.Module]:
    try:
        return source, ast.parse(source)
    except SyntaxError:
        code = TransformerManager().transform_cell(_WRAPPING_MAGIC.sub(r"\1", source))
        return code, ast.parse(code)


def _build_statement(label: str, code: str, node: ast.stmt) -> Statement:
    if decorators := getattr(node, "decorator_list", None):
        line_index = decorators[0].lineno - 1
        source = "\n".join(code.split("\n")[line_index : node.end_lineno])
    else:
        line_index, source = node.lineno - 1, ast.get_source_segment(code, node) or ""
    bound_names = frozenset(_iterate_bound_names(node))
    used_names = {child.id for child in ast.walk(node) if isinstance(child, ast.Name)} - bound_names
    used_names -= {child.arg for child in ast.walk(node) if isinstance(child, ast.arg)}
    if isinstance(node, _DEFINITIONS):
        bound_names = frozenset([node.name])  # the others are its locals
    is_essential = _is_definition(node) or source.startswith("check(")
    padded_source = "\n" * line_index + source
    return Statement(label, padded_source, is_essential, bound_names, frozenset(used_names))


def _iterate_bound_names(node: ast.stmt) -> Iterator[str]:
    for child in ast.walk(node):
        match child:
            case ast.Name(id=name, ctx=ast.Store()) | ast.FunctionDef(name=name):
                yield name
            case ast.alias(name=name, asname=alias):
                yield alias or name.partition(".")[0]


def _is_stub(node: ast.stmt) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    body = node.body[1:] if ast.get_docstring(node) else node.body
    return len(body) == 1 and ast.unparse(body[0]).startswith("raise NotImplementedError")


def _is_definition(node: ast.stmt) -> bool:
    """Whether `node` is an import, a function, a class, or an assignment that calls nothing."""
    if isinstance(node, ast.Assign):
        has_call = any(isinstance(child, ast.Call) for child in ast.walk(node))
        return isinstance(node.value, ast.Lambda) or not has_call
    return isinstance(node, (ast.Import, ast.ImportFrom, *_DEFINITIONS))
