"""Isolates a figure from later changes to the notebook's global variables."""

import copy
import functools
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any


def snapshot_function(function: Callable[..., Any]) -> Callable[..., Any]:
    """Return `function` bound to a copy of the globals that it and its callees read.

    `update` runs long after its cell. Without the copy, rerunning a data cell would make it
    combine new data with artists and cached results from the old.
    """
    if not isinstance(function, FunctionType) or function.__globals__.get("__spec__"):
        return function  # defined in an imported module, whose globals no cell rebinds
    original_globals = function.__globals__
    copied_globals = dict(original_globals)
    copied_names: set[str] = set()
    memo: dict[int, Any] = {}

    def is_notebook_function(value: Any) -> bool:
        return isinstance(value, FunctionType) and value.__globals__ is original_globals

    def copy_value(value: Any) -> Any:
        if is_notebook_function(value):
            for name in _iter_names(value.__code__):
                if name in original_globals and name not in copied_names:
                    copied_names.add(name)
                    copied_globals[name] = copy_value(original_globals[name])
            rebound = FunctionType(
                value.__code__, copied_globals, None, value.__defaults__, value.__closure__
            )
            rebound.__kwdefaults__ = value.__kwdefaults__
            return functools.update_wrapper(rebound, value)
        if hasattr(value, "cache_parameters") and is_notebook_function(value.__wrapped__):
            # The copy starts with an empty cache: old entries may come from other data.
            return functools.lru_cache(**value.cache_parameters())(copy_value(value.__wrapped__))
        if type(value) is dict:
            return {key: copy_value(item) for key, item in value.items()}
        if type(value) in (list, tuple):
            return type(value)(map(copy_value, value))
        try:
            return copy.deepcopy(value, memo)
        except (TypeError, NotImplementedError, copy.Error):  # a module, an open file, a widget
            return value

    return copy_value(function)


def _iter_names(code: CodeType) -> Iterator[str]:
    """Yield the global and attribute names in `code` and in its nested functions."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _iter_names(constant)
