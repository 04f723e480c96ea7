"""Cache a page's outputs until its code, a file that it used or a library changes."""

import json
import sys
from importlib.metadata import version
from typing import Any

from logreg_tools.files import write_file_atomically
from logreg_tools.site.paths import compute_hash, get_cache_directory, hash_source_files

LIBRARIES = ["ipython", "matplotlib", "numpy", "pandas", "scikit-learn", "scipy"]

Outputs = list[dict[str, Any]]  # one cell's outputs, in nbformat's schema


class OutputCache:
    def __init__(self) -> None:
        self.directory = get_cache_directory() / "outputs"
        self.file_hashes = hash_source_files()
        self.versions = [sys.version, *map(version, LIBRARIES)]

    def load(self, page_name: str, sources: list[str]) -> list[Outputs]:
        """Return the outputs of the cells in `sources` that precede the first changed one."""
        try:
            entry = json.loads((self.directory / f"{page_name}.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return []
        if entry["key"] != self._compute_key(entry["modules"]):
            return []
        valid_outputs = []
        for source, (cached_source, outputs) in zip(sources, entry["cells"], strict=False):
            if source != cached_source:
                break
            valid_outputs.append(outputs)
        return valid_outputs

    def store(
        self, page_name: str, sources: list[str], outputs: list[Outputs], modules: list[str]
    ) -> None:
        cells = list(zip(sources, outputs, strict=True))
        entry = {"key": self._compute_key(modules), "modules": modules, "cells": cells}
        write_file_atomically(self.directory / f"{page_name}.json", json.dumps(entry).encode())

    def _compute_key(self, modules: list[str]) -> str:
        modules = [*modules, "logreg_tools.site.execute"]
        hashes = {f: value for f, value in self.file_hashes.items() if _is_dependency(f, modules)}
        return compute_hash([self.versions, hashes])


def _is_dependency(file: str, modules: list[str]) -> bool:
    """A module counts if it was imported, and a runtime data file if its package was."""
    if file.endswith(".py"):
        return file.removesuffix(".py").removesuffix("/__init__").replace("/", ".") in modules
    if file.endswith((".css", ".js")):  # these reach the site as files, never through a cell
        return False
    return file.startswith("logreg_book/") and ".".join(file.split("/")[:-1][:2]) in modules
