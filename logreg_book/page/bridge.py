"""The Python end of `PythonSession.call`: JSON in, JSON out."""

import importlib
import json
import random
import sys
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

_message_handler: ContextVar[Callable[[str], None]] = ContextVar("message_handler")


def dispatch_call(target: str, arguments_json: str, message_handler: Callable[[str], None]) -> str:
    """Call `target`, given as "package.module:function", with JSON keyword arguments."""
    _message_handler.set(message_handler)
    module_name, function_name = target.split(":")
    function = getattr(importlib.import_module(module_name), function_name)
    return encode_json(function(**json.loads(arguments_json)))


def send_message(value: Any) -> None:
    """Pass `value` to the running call's `onMessage` at once. Outside the page, do nothing."""
    if handler := _message_handler.get(None):
        handler(encode_json(value))


def reseed_generators() -> None:
    """Workers that are restored from one snapshot would otherwise draw the same random numbers."""
    random.seed()
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()


def encode_json(value: Any) -> str:
    """Encode NumPy values and dataclasses too. NaN and infinity become null, as in JavaScript."""
    text = json.dumps(value, default=_convert_value)
    if "NaN" in text or "Infinity" in text:
        return json.dumps(json.loads(text, parse_constant=lambda _: None))
    return text


def _convert_value(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    raise TypeError(f"A value of type {type(value).__name__} cannot be encoded as JSON.")
