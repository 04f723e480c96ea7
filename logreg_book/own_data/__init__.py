"""What chapter 16 needs to work on the reader's own file."""

from typing import Any

from logreg_book.own_data.fitting import fit

__all__ = ["Picker", "fit"]


def __getattr__(name: str) -> Any:
    """Import `Picker` on first use: it needs ipywidgets, which the page's Python lacks."""
    if name == "Picker":
        from logreg_book.own_data.picker import Picker

        return Picker
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
