"""Split a cell into top-level statements, each with the global names that it reads and writes."""

import ast
import copy
import dis
import io
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType

_CONFIGURING_CALLS = {"set_printoptions", "seterr", "seed", "filterwarnings", "simplefilter"}
_CONSUMING_METHODS = {"pop", "popitem", "setdefault"}
_ITERATOR_FACTORIES = {"default_rng", "RandomState", "Random", "iter"}


@dataclass(frozen=True)
class Statement:
    """`source` is preceded by blank lines, so that it keeps its line numbers in the cell."""

    source: str
    reads: frozenset[str] = frozenset()
    late_reads: frozenset[str] = frozenset()  # by function bodies, so resolved at each call
    binds: frozenset[str] = frozenset()
    mutates: frozenset[str] = frozenset()
    aliases: frozenset[str] = frozenset()  # whose data the bound names may share: `b = a[0]`
    modules: frozenset[str] = frozenset()  # `from a import b` gives "a.b"
    is_function: bool = False
    is_iterator: bool = False  # such as a random generator, which every use advances
    is_global: bool = False  # such as np.set_printoptions, which affects all later code


@lru_cache(maxsize=256)
def parse_statements(source: str) -> tuple[Statement, ...]:
    """Raise `SyntaxError` if `source` does not compile. An import is split by name."""
    with warnings.catch_warnings(action="ignore"):
        return tuple(
            _analyze_statement(node, "\n" * (line_number - 1) + text)
            for line_number, text, node in _split_source(source)
        )


def _split_source(source: str) -> Iterator[tuple[int, str, ast.stmt]]:
    lines = io.StringIO(source, None).readlines()
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                single = copy.copy(node)
                single.names = [alias]
                yield node.lineno, ast.unparse(single), single
        elif decorators := getattr(node, "decorator_list", None):
            start = decorators[0].lineno
            yield start, "".join(lines[start - 1 : node.end_lineno]), node
        else:
            yield node.lineno, ast.get_source_segment(source, node) or "", node


def _analyze_statement(node: ast.stmt, source: str) -> Statement:
    # Bytecode has the scopes resolved: parameters and comprehension variables are not global.
    code = compile(ast.Module([node], []), "<statement>", "exec")
    reads, binds, late_reads, late_binds = set(), set(), set(), set()
    for instruction in dis.get_instructions(code):
        name = instruction.argval
        if instruction.opname in ("LOAD_NAME", "LOAD_GLOBAL", "DELETE_NAME") and name not in binds:
            reads.add(name)
        if instruction.opname in ("STORE_NAME", "STORE_GLOBAL", "DELETE_NAME"):
            binds.add(name)
    for instruction in _walk_nested_instructions(code):
        if instruction.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            late_reads.add(instruction.argval)
        elif instruction.opname == "STORE_GLOBAL":
            late_binds.add(instruction.argval)

    is_function = isinstance(node, ast.FunctionDef)
    branches = (ast.If, ast.Try, ast.While, ast.Match)
    if not is_function and any(isinstance(child, branches) for child in ast.walk(node)):
        reads |= binds  # a branch that is not taken leaves the earlier value
    mutates = set(_find_mutated_names(node, include_arguments=not is_function))
    modules = set(_find_imported_modules(node))
    call_name = _get_call_name(getattr(node, "value", None))
    return Statement(
        source,
        frozenset(reads),
        frozenset(late_reads),
        frozenset(binds),
        frozenset(mutates & (reads | late_reads) | late_binds),
        frozenset(_find_root_names([node.value] if isinstance(node, ast.Assign) else [])),
        frozenset(modules),
        is_function,
        is_iterator=call_name in _ITERATOR_FACTORIES,
        is_global=call_name in _CONFIGURING_CALLS or any(m.endswith(".*") for m in modules),
    )


def _walk_nested_instructions(code: CodeType) -> Iterator[dis.Instruction]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from dis.get_instructions(constant)
            yield from _walk_nested_instructions(constant)


def _find_mutated_names(statement: ast.stmt, include_arguments: bool) -> Iterator[str]:
    """A call whose result is discarded is assumed to change its receiver and its arguments."""
    for node in ast.walk(statement):
        targets: list[ast.expr] = []
        match node:
            case ast.Subscript(ctx=context) | ast.Attribute(ctx=context):
                targets = [] if isinstance(context, ast.Load) else [node]
            case ast.AugAssign(target=target):
                targets = [target]
            case ast.Call(func=ast.Attribute(attr=method)) if method in _CONSUMING_METHODS:
                targets = [node.func]
            case ast.Expr(value=ast.Call() as call) if _get_call_name(call) != "print":
                targets = [call.func] if isinstance(call.func, ast.Attribute) else []
                targets += call.args if include_arguments else []
        yield from _find_root_names(targets)


def _find_root_names(expressions: list[ast.expr]) -> Iterator[str]:
    """For example, `a.b[0]` gives "a", and `a + 1` gives nothing."""
    for expression in expressions:
        match expression:
            case ast.Name(id=name):
                yield name
            case ast.Subscript(value=value) | ast.Attribute(value=value):
                yield from _find_root_names([value])
            case ast.Tuple(elts=elements) | ast.List(elts=elements):
                yield from _find_root_names(elements)


def _find_imported_modules(statement: ast.stmt) -> Iterator[str]:
    for node in ast.walk(statement):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _get_call_name(node: ast.AST | None) -> str | None:
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)):
            return name
    return None
