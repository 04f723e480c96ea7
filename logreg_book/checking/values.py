"""Convert a result to plain data, and compare it with an expected value."""

import reprlib
from collections.abc import Mapping
from numbers import Number
from typing import Any

import numpy as np

# A number is a 0-d array. A tuple holds several results, or rows of unequal length.
type Value = np.ndarray | tuple[Value, ...] | dict[str, Value] | str | None

_MAX_SIZE = 10_000
_MAX_DEPTH = 4
_RELATIVE_TOLERANCE = 1e-6


def normalize_value(result: Any, depth: int = 0) -> Value:
    """Return `result` as a `Value`. Any other type, or an oversized result, becomes its repr."""
    if result is None:
        return None
    if isinstance(result, str):
        return result[:_MAX_SIZE]
    if not isinstance(result, tuple) and (array := _convert_to_array(result)) is not None:
        return array if array.size <= _MAX_SIZE else f"<an array of shape {array.shape}>"
    if isinstance(result, np.ndarray):
        result = result.tolist()
    if isinstance(result, Mapping | tuple | list) and depth < _MAX_DEPTH and len(result) <= 100:
        if isinstance(result, Mapping):
            return {str(key): normalize_value(part, depth + 1) for key, part in result.items()}
        return tuple(normalize_value(part, depth + 1) for part in result)
    return reprlib.repr(result)


def _convert_to_array(result: Any) -> np.ndarray | None:
    try:
        array = np.array(result)
        if array.dtype == object and all(isinstance(item, Number) for item in array.flat):
            array = array.astype(float)
    except Exception:  # ragged rows, or any failure in a learner's own class
        return None
    return array if array.dtype.kind in "biuf" else None


def contains_none(value: Value) -> bool:
    return isinstance(value, tuple) and any(part is None for part in value)


def is_close(actual: Value, expected: Value, tolerance: float, equal_nan: bool = False) -> bool:
    """Whether both have one structure and agree within the absolute `tolerance`.

    A one-element array equals a number, and a tuple equals an array of the same parts.
    """
    if isinstance(actual, np.ndarray) and isinstance(expected, np.ndarray):
        same_shape = actual.shape == expected.shape or actual.size == expected.size == 1
        return same_shape and np.allclose(
            actual, expected, _RELATIVE_TOLERANCE, tolerance, equal_nan
        )
    if isinstance(actual, dict) and isinstance(expected, dict):
        return actual.keys() == expected.keys() and all(
            is_close(actual[key], expected[key], tolerance, equal_nan) for key in expected
        )
    if isinstance(actual, tuple) or isinstance(expected, tuple):
        actual_parts, expected_parts = _split_parts(actual), _split_parts(expected)
        return len(actual_parts) == len(expected_parts) and all(
            is_close(*pair, tolerance, equal_nan)
            for pair in zip(actual_parts, expected_parts, strict=True)
        )
    return type(actual) is type(expected) and bool(actual == expected)


def _split_parts(value: Value) -> tuple[Value, ...]:
    if isinstance(value, np.ndarray) and value.ndim:
        return tuple(np.asarray(part) for part in value)
    return value if isinstance(value, tuple) else (value,)
