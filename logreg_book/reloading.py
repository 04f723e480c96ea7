"""Make Run All use a saved change to `logreg_core.py`. Each notebook's first cell calls this.

IPython's `%autoreload` is no use here: in Colab's version 7.34 it imports `imp`, which Python 3.12
removed.
"""

import importlib
import sys


def reload_core() -> None:
    """Reload `logreg_core`, and rebind the names that the book's modules imported from it."""
    importlib.invalidate_caches()  # a new copy may have been saved beside the notebook
    core = importlib.reload(importlib.import_module("logreg_core"))
    for module_name, module in list(sys.modules.items()):
        if module_name.startswith("logreg_book.") and module_name != "logreg_book.reference_core":
            for name, value in list(vars(module).items()):
                if callable(value) and getattr(value, "__module__", None) == "logreg_core":
                    setattr(module, name, getattr(core, name, value))
