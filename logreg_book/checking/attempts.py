"""Call an attempt on a check's inputs. Nothing here knows an expected value."""

import contextlib
import copy
import inspect
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from logreg_book.checking.dependencies import is_allowed_module
from logreg_book.checking.mistakes import OVERFLOW
from logreg_book.checking.values import Value, normalize_value
from logreg_book.error_reports import describe_error

type Inputs = dict[str, Any]
type Status = Literal["passed", "waiting", "wrong", "error"]


@dataclass(frozen=True)
class Failure:
    """Why an attempt has no result. `input_index` is None if the cause is not one input."""

    status: Status
    message: str
    input_index: int | None = None
    missing_package: str | None = None


@dataclass(frozen=True)
class Outcome:
    """One result for each input, or a failure."""

    results: list[Value] = field(default_factory=list)
    failure: Failure | None = None


@contextlib.contextmanager
def ignore_warnings() -> Iterator[None]:
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield


def call_function(function: Callable[..., Any], inputs: Inputs, call_count: int = 1) -> list[Any]:
    """Call `function` on fresh copies of `inputs`. The calls share each random generator."""
    arguments = list(inputs.values())
    generators = {id(a): copy.deepcopy(a) for a in arguments if isinstance(a, np.random.Generator)}
    with ignore_warnings():
        return [function(*copy.deepcopy(arguments, dict(generators))) for _ in range(call_count)]


def run_attempt(
    attempt: Any,
    all_inputs: Sequence[Inputs],
    call_count: int = 1,
    convert: Callable[[list[Any], Inputs], Value] = lambda results, _: normalize_value(results[0]),
) -> Outcome:
    """Call `attempt` on each input until it raises. `convert` reduces one input's results."""
    if failure := _check_signature(attempt, list(all_inputs[0])):
        return Outcome(failure=failure)
    values = []
    for index, inputs in enumerate(all_inputs):
        try:
            results = call_function(attempt, inputs, call_count)
        except (Exception, SystemExit) as error:
            return Outcome(failure=_describe_exception(error, attempt, index))
        values.append(convert(results, inputs))
    return Outcome(values)


def _check_signature(attempt: Any, parameters: list[str]) -> Failure | None:
    if not callable(attempt):
        return Failure("error", "That name holds a value, and not a function. Was it used again?")
    try:
        inspect.signature(attempt).bind(*parameters)
    except TypeError:
        return Failure(
            "error", f"Your function must take these arguments: {', '.join(parameters)}."
        )
    except ValueError:  # some built-in functions have no signature
        pass
    return None


def _describe_exception(error: BaseException, attempt: Any, input_index: int) -> Failure:
    # The innermost frame that shares the attempt's globals, in whichever cell it was defined.
    namespace = getattr(attempt, "__globals__", None)
    frames = [f for f, _ in traceback.walk_tb(error.__traceback__) if f.f_globals is namespace]
    code = frames[-1].f_code if frames else None
    if isinstance(error, NotImplementedError):
        subject = "your code"
        if code and code is not getattr(attempt, "__code__", None):
            subject = f"`{code.co_name}`, which this function calls"
        return Failure("waiting", f"Waiting for {subject}: replace the line that says `raise`.")
    if isinstance(error, OverflowError):
        return Failure("wrong", OVERFLOW, input_index)
    message = describe_error(error, code.co_filename if code else "").message
    return Failure("error", message, input_index, _get_missing_package(error))


def _get_missing_package(error: BaseException) -> str | None:
    if not isinstance(error, ImportError) or not error.name:
        return None
    # `from numpy import typo` and `import numpy.typo` are mistakes, and not a missing package.
    package = error.name.partition(".")[0]
    return None if sys.modules.get(package) and is_allowed_module(package) else package
