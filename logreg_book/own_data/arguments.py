"""The arguments of `from_file`, and the notes and questions that suggest values for them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

Arguments = dict[str, Any]  # holds only those that differ from the defaults
ALL_COLUMNS = "*"  # as a key of `missing`
ROLE_ARGUMENTS = ("drop", "categories", "numbers")
_FORMS = {"delimiter": "one character", "decimal": "'.' or ','"}
_FORMS |= dict.fromkeys(ROLE_ARGUMENTS, "a list of column names")
_FORMS |= dict.fromkeys(["count_column", "sheet", "encoding"], "a name")
_FORMS |= {"target": "a column name or index", "positive": "a value or a list of values"}
_FORMS |= {"missing": "a list, or a dict of lists", "baselines": "a dict of categories"}
_FORMS |= {"header": "the number of rows above the names, or 'none'", "quotes": "True or False"}


@dataclass(frozen=True)
class Finding:
    """A note or a question. `remedies` maps actions to arguments, the least lossy first."""

    text: str
    remedies: dict[str, Arguments] = field(default_factory=dict)
    is_question: bool = False

    def __str__(self) -> str:
        advice = (f" To {k}, pass {format_arguments(v)}." for k, v in self.remedies.items())
        return self.text + "".join(advice)


class QuestionError(ValueError):
    """An ambiguity that prevents reading the file. Its argument is the `Finding`."""


def format_values(values: Iterable[str], limit: int = 8) -> str:
    quoted = [repr(value if len(value) <= 60 else value[:60] + "…") for value in values]
    return ", ".join(quoted[:limit]) + f" and {len(quoted) - limit:,} more" * (len(quoted) > limit)


def format_arguments(arguments: Arguments) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in arguments.items())


def merge_arguments(arguments: Arguments, changes: Arguments) -> Arguments:
    """Apply a remedy. Lists of columns and of missing values grow, and a column has one role."""
    merged = arguments | changes
    moved = [column for name in ROLE_ARGUMENTS for column in changes.get(name, [])]
    for name in ROLE_ARGUMENTS:
        kept = [column for column in arguments.get(name, []) if column not in moved]
        merged[name] = kept + changes.get(name, [])
    merged["baselines"] = arguments.get("baselines", {}) | changes.get("baselines", {})
    old, new = arguments.get("missing", {}), changes.get("missing", {})
    merged["missing"] = {k: old.get(k, []) + new.get(k, []) for k in old | new}
    return {name: value for name, value in merged.items() if value not in (None, [], {})}


def validate_arguments(arguments: Arguments) -> Arguments:
    """The arguments in canonical form. Cell values become text, as they are in the file."""
    if unknown := sorted(set(arguments) - set(_FORMS)):
        raise TypeError(f"Unknown arguments {unknown}. Choose from {list(_FORMS)}.")
    converted = {k: _convert_argument(k, v) for k, v in arguments.items() if v is not None}
    return merge_arguments(converted, {})


def _convert_argument(name: str, value: Any) -> Any:
    def convert_list(value: Any) -> list[str]:
        values = list(value) if np.iterable(value) and not isinstance(value, str) else [value]
        if isinstance(value, Mapping) or not all(map(np.isscalar, values)):
            raise error
        return list(map(str, values))

    error = ValueError(f"{name} must be {_FORMS[name]}, got {value!r}.")
    match name, value.item() if isinstance(value, np.generic) else value:
        case "missing", _:
            by_column = value if isinstance(value, Mapping) else {ALL_COLUMNS: value}
            return {str(k): values for k, v in by_column.items() if (values := convert_list(v))}
        case "baselines", Mapping():
            return dict(zip(map(str, value), convert_list(value.values()), strict=True))
        case "drop" | "categories" | "numbers" | "positive", _:
            return convert_list(value)
        case "target" | "header", int(index) if not isinstance(index, bool):
            return index
        case "delimiter", str() if len(value) == 1 and value not in '"\r\n':
            return value
        case "target" | "count_column" | "sheet" | "encoding", str():
            return str(value)
        case ("header", "none") | ("decimal", "." | ",") | ("quotes", bool()):
            return value
    raise error
