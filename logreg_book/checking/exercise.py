"""An exercise is defined by its solution, from which its stub and its check are derived."""

import ast
import contextlib
import inspect
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from logreg_book.checking.attempts import (
    Inputs,
    Outcome,
    call_function,
    ignore_warnings,
    run_attempt,
)
from logreg_book.checking.dependencies import find_dependencies, get_qualified_name
from logreg_book.checking.judging import DEFAULT_TOLERANCE, Case, Verdict, judge_outcome
from logreg_book.checking.mistakes import FLIPPED_SIGN
from logreg_book.checking.values import Value, contains_none, normalize_value

type Function = Callable[..., Any]

_RANDOM_CALL_COUNT = 20


@dataclass(frozen=True)
class CodingExercise:
    """The learner writes a function. `docs/exercises.md` describes the fields."""

    solution: Function
    inputs: Callable[[np.random.Generator], Sequence[tuple[Any, ...]]]
    mistakes: Mapping[str, Function]
    alternatives: Sequence[Function] = ()
    properties: Callable[..., Mapping[str, Any]] | None = None
    forbidden: Sequence[str] = ()
    tolerance: float = DEFAULT_TOLERANCE
    equivalent_mutants: Mapping[str, str] = field(default_factory=dict)

    def build_cases(self, seed: int = 0) -> list[Case]:
        with ignore_warnings():
            all_arguments = self.inputs(np.random.default_rng(seed))
        return [self._build_case(arguments) for arguments in all_arguments]

    def judge(self, attempt: Any, seed: int = 0) -> Verdict:
        try:
            cases = self.build_cases(seed)
        except Exception as error:
            message = (
                f"The check itself failed before it ran your code, with {error!r}. "
                "Restart Python and try again."
            )
            return Verdict("error", message)
        return self.judge_on_cases(attempt, cases)

    def judge_on_cases(self, attempt: Any, cases: Sequence[Case]) -> Verdict:
        if self.forbidden:
            used = find_dependencies(attempt) | {get_qualified_name(attempt)}
            if names := [name for name in self.forbidden if f"logreg_core.{name}" in used]:
                return Verdict("wrong", f"Write this one yourself, without calling `{names[0]}`.")
        all_inputs = [case.inputs for case in cases]
        outcome = run_attempt(attempt, all_inputs, self._call_count, self._convert_attempt)
        return judge_outcome(cases, outcome)

    def stub(self, name: str) -> str:
        docstring = textwrap.indent(f'"""{inspect.getdoc(self.solution)}"""', "    ")
        body = "    raise NotImplementedError  # your code here"
        return "\n".join([self._format_header(name), docstring, body])

    def answer(self, name: str) -> str:
        source = inspect.getsource(self.solution)
        function = ast.parse(source).body[0]
        assert isinstance(function, ast.FunctionDef)
        after_docstring = source.splitlines()[function.body[0].end_lineno :]
        return "\n".join([self._format_header(name), *after_docstring])

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.solution).parameters)

    @property
    def _call_count(self) -> int:
        return _RANDOM_CALL_COUNT if self.properties else 1

    def _format_header(self, name: str) -> str:
        """Without type annotations, which a beginner has not met."""
        return f"def {name}({', '.join(self.parameters)}):"

    def _build_case(self, arguments: tuple[Any, ...]) -> Case:
        inputs = dict(zip(self.parameters, arguments, strict=True))

        def evaluate(function: Function) -> Value:
            return self._convert(call_function(function, inputs, self._call_count), inputs)

        mistakes = {message: evaluate(function) for message, function in self.mistakes.items()}
        alternatives = [evaluate(function) for function in self.alternatives]
        return Case(inputs, evaluate(self.solution), mistakes, alternatives, self.tolerance)

    @ignore_warnings()
    def _convert(self, results: list[Any], inputs: Inputs) -> Value:
        return normalize_value(
            self.properties(results, *inputs.values()) if self.properties else results[0]
        )

    def _convert_attempt(self, results: list[Any], inputs: Inputs) -> Value:
        first_result = normalize_value(results[0])
        if self.properties and first_result is not None and not contains_none(first_result):
            # If `properties` cannot read this form, the learner's code still did not raise.
            with contextlib.suppress(Exception):
                return self._convert(results, inputs)
        return first_result


@dataclass(frozen=True)
class ByHandExercise:
    """The learner gives a number or a list. `mistakes` maps feedback to the value that earns it."""

    solution: Any
    mistakes: Mapping[str, Any]
    tolerance: float = 0.0075  # two decimal places, allowing for rounded intermediate values

    def judge(self, attempt: Any, seed: int = 0) -> Verdict:
        if attempt is ...:
            return Verdict("waiting", "Waiting for your answer: put it in place of the three dots.")
        mistakes = {message: normalize_value(value) for message, value in self.mistakes.items()}
        case = Case({}, normalize_value(self.solution), mistakes, tolerance=self.tolerance)
        return judge_outcome([case], Outcome([normalize_value(attempt)]))

    def stub(self, name: str) -> str:
        return f"{name} = ..."

    def answer(self, name: str) -> str:
        return f"{name} = {np.round(self.solution, 3).tolist()}"

    def get_comparison(self) -> dict[str, Any]:
        """JSON with which the page judges a typed answer, without starting Python."""
        expected = np.ravel(self.solution).astype(float)
        mistakes = [*self.mistakes.items(), (FLIPPED_SIGN, -expected)]
        is_list = np.ndim(self.solution) > 0
        form = f"a list of {expected.size} numbers" if is_list else "a single number"
        return {
            "expected": expected.tolist(),
            "isList": is_list,
            "tolerance": self.tolerance,
            "mistakes": [
                {"values": np.ravel(value).astype(float).tolist(), "message": message}
                for message, value in mistakes
            ],
            "messages": {
                "passed": "Correct.",
                "waiting": "Waiting for your answer.",
                "wrong": "Not yet. Check your working, or open the hint.",
                "wrongCount": f"The answer should be {form}.",
            },
        }


Exercise = CodingExercise | ByHandExercise


def define_exercise(**fields: Any) -> Callable[[Function], CodingExercise]:
    """Decorate a solution. The keyword arguments are the other fields of `CodingExercise`."""
    return lambda solution: CodingExercise(solution, **fields)
