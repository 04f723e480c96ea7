"""Find the library code that a learner's function uses, from its bytecode."""

import dis
import functools
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_LAB_PACKAGES = {"numpy", "logreg_core", "logreg_book", "lab_checks", "__main__"}


def is_allowed_module(name: str) -> bool:
    """Whether an answer to a lab task may use the module `name`: the grader has no others."""
    package = name.partition(".")[0]
    return package in _LAB_PACKAGES or package in sys.stdlib_module_names


def find_dependencies(function: Any) -> set[str]:
    """Qualified names, such as "logreg_core.logit", used by `function` or by its helpers."""
    namespace = getattr(function, "__globals__", None)
    names, pending, visited = set(), [function], set()
    while pending:
        value = pending.pop()
        if id(value) in visited:
            continue
        visited.add(id(value))
        if isinstance(value, functools.partial):
            pending.append(value.func)
        elif isinstance(value, FunctionType) and value.__globals__ is namespace:
            pending += [*(value.__defaults__ or ()), *_read_closure(value)]
            for instruction, attributes in _walk_instructions(value.__code__):
                if instruction.opname == "IMPORT_NAME":
                    names.add(instruction.argval)
                elif instruction.opname == "LOAD_GLOBAL":
                    used = value.__globals__.get(instruction.argval)
                    pending.append(used)
                    if isinstance(used, ModuleType):
                        names |= {f"{used.__name__}.{a}" for a in attributes if a in vars(used)}
        else:
            names.add(get_qualified_name(value))
    return names


def get_qualified_name(value: Any) -> str:
    if isinstance(value, ModuleType):
        return value.__name__
    name = getattr(value, "__name__", "")
    if isinstance(value, np.ufunc) and getattr(sys.modules.get("scipy.special"), name, 0) is value:
        return f"scipy.special.{name}"  # SciPy's ufuncs have no __module__
    return f"{getattr(value, '__module__', None) or type(value).__module__}.{name}"


def _read_closure(function: FunctionType) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:  # the variable is unbound
            continue


def _walk_instructions(code: CodeType) -> Iterator[tuple[dis.Instruction, tuple[str, ...]]]:
    for instruction in dis.get_instructions(code):
        yield instruction, code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _walk_instructions(constant)
