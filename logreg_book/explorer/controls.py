"""Controls. Each has a finite list of values, so that the site can precompute every frame."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np


def format_minus_signs(text: str) -> str:
    """Replace a hyphen before a number with U+2212, and remove the sign of "-0.00"."""
    text = re.sub(r"(?<![\w)])-(?=0(\.0*)?(?![\d.]*[1-9]))", "", text)
    return re.sub(r"(?<![\w)])-(?=\d)", "−", text)


class Control:
    """`url_values` holds each value as a link spells it, and `value_labels` as it is displayed."""

    kind = "choice"
    play = False

    def __init__(self, label: str, values: Sequence[Any], start: Any, unit: str = "") -> None:
        self.label = label
        self.values = list(values)
        self.url_values = [_format_value(value) for value in self.values]
        self.value_labels = [format_minus_signs(text) + unit for text in self.url_values]
        if len(set(self.url_values)) != len(self.values) or len(self.values) < 2:
            raise ValueError(
                f"Control {label!r}: values must be two or more distinct items, got {self.values}."
            )
        if start is not None and start not in self.values:
            raise ValueError(
                f"Control {label!r}: start must be one of values ({self.url_values[0]} to "
                f"{self.url_values[-1]}), got {start}."
            )
        self.start_index = 0 if start is None else self.values.index(start)
        self.start_value = self.values[self.start_index]


class Slider(Control):
    """A slider with one step for each value. With `play`, a button animates it."""

    kind = "slider"

    def __init__(
        self,
        label: str,
        values: Iterable[float],
        start: float | None = None,
        *,
        unit: str = "",
        play: bool = False,
    ) -> None:
        # Rounding turns arange's 0.30000000000000004 into 0.3, and adding 0 turns -0.0 into 0.0.
        numbers = [round(value, 10) + 0 for value in np.asarray(list(values)).tolist()]
        super().__init__(label, numbers, start, unit)
        self.play = play


class LogSlider(Slider):
    """A slider from `low` to `high` with the values 1, 2, 5, 10, 20, 50 and so on."""

    def __init__(self, label: str, low: float, high: float, start: float | None = None) -> None:
        values = [float(f"{digit}e{power}") for power in range(-9, 10) for digit in (1, 2, 5)]
        super().__init__(label, [value for value in values if low <= value <= high], start)


class Choice(Control):
    """A group of radio buttons."""

    def __init__(self, label: str, values: Sequence[Any], start: Any = None) -> None:
        super().__init__(label, values, start)


class Toggle(Control):
    """A checkbox."""

    kind = "toggle"

    def __init__(self, label: str, start: bool = False) -> None:
        super().__init__(label, [False, True], start)


def _format_value(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, float):
        return np.format_float_positional(value, trim="-")
    return str(value)
