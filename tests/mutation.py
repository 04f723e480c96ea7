"""Generate the variants of a function that differ from it in one place."""

import ast
import copy
import sys
from contextlib import contextmanager

OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult, ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
FUNCTION_PAIRS = [
    ("mean", "sum"),
    ("min", "max"),
    ("minimum", "maximum"),
    ("argmin", "argmax"),
    ("nanargmin", "argmin"),
    ("any", "all"),
    ("zeros", "ones"),
    ("std", "var"),
    ("log", "log10"),
    ("permutation", "choice"),
]
FUNCTIONS = {new: old for old, new in FUNCTION_PAIRS} | dict(FUNCTION_PAIRS)
REMOVABLE_CALLS = {"abs", "exp", "log", "sqrt", "sign", "sort", "sigmoid", "logit", "odds"}


def generate_replacements(node):
    match node:
        case ast.BinOp() | ast.AugAssign() | ast.BoolOp():
            for operator in OPERATORS.get(type(node.op), []):
                yield copy.replace(node, op=operator())
            if isinstance(node, ast.BinOp):
                yield from (node.left, node.right)
        case ast.Compare(ops=[first, *others]):
            for operator in OPERATORS.get(type(first), []):
                yield copy.replace(node, ops=[operator(), *others])
        case ast.UnaryOp():
            yield node.operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(value=float(value)):
            for new_value in (value * 1.1, value * 0.9) if value else (0.1, -0.1):
                yield ast.Constant(float(f"{new_value:.6g}"))
        case ast.Attribute(attr=name) if name in FUNCTIONS:
            yield copy.replace(node, attr=FUNCTIONS[name])
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=[argument]):
            if name in REMOVABLE_CALLS:
                yield argument
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr):
        yield ast.Expr(ast.Constant(f"deleted: {ast.unparse(node)}"))


def generate_trees(node):
    yield from generate_replacements(node)
    for field, value in ast.iter_fields(node):
        if isinstance(value, ast.AST):
            for tree in generate_trees(value):
                yield copy.replace(node, **{field: tree})
        elif isinstance(value, list):
            for index, child in enumerate(value):
                for tree in generate_trees(child) if isinstance(child, ast.AST) else ():
                    yield copy.replace(node, **{field: [*value[:index], tree, *value[index + 1 :]]})


def generate_mutants(source):
    """Yield each mutant of `source` as its first changed line and its whole source."""
    module = ast.parse(source)
    original_lines = ast.unparse(module).splitlines()
    for tree in generate_trees(module):
        mutant = ast.unparse(tree)
        line_pairs = zip(mutant.splitlines(), original_lines, strict=False)
        if changed_lines := [new for new, old in line_pairs if new != old]:
            yield changed_lines[0].strip(), mutant


@contextmanager
def limit_lines(filename, line_limit=100_000):
    """Raise TimeoutError in code from `filename` after `line_limit` lines: a mutant may loop."""
    remaining = line_limit

    def trace(frame, event, argument):
        nonlocal remaining
        if frame.f_code.co_filename != filename:
            return None
        remaining -= 1
        if remaining < 0:
            raise TimeoutError(f"More than {line_limit} lines were executed.")
        return trace

    previous_trace = sys.gettrace()
    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(previous_trace)
