"""Decide which code cells the page's Python can run: those that need only NumPy."""

import ast
import json
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import logreg_book
from logreg_book.page.dependencies import find_prerequisites
from logreg_book.page.statements import parse_statements
from logreg_tools.files import write_file_atomically
from logreg_tools.site.paths import compute_hash, get_cache_directory

_PACKAGE_PARENT = Path(logreg_book.__file__).parents[1]
_ANALYSIS_FILES = [Path(__file__), *sorted(_PACKAGE_PARENT.glob("logreg_book/page/*.py"))]
_ANALYSIS_HASH = compute_hash(b"".join(path.read_bytes() for path in _ANALYSIS_FILES))
_AVAILABLE_PACKAGES = {"numpy", "logreg_core", "logreg_book", *sys.stdlib_module_names}


def find_missing_packages(earlier_sources: Sequence[str], source: str) -> list[str]:
    """The packages that `source` or its prerequisites import, and that the page lacks."""
    # Analysing the whole book takes half a second, which every rebuild would repeat.
    key = compute_hash([_ANALYSIS_HASH, earlier_sources, source])
    cache_path = get_cache_directory() / "cell-imports" / f"{key}.json"
    if not cache_path.exists():
        content = json.dumps(_find_required_imports(earlier_sources, source))
        write_file_atomically(cache_path, content.encode())
    modules = _expand_imports(json.loads(cache_path.read_bytes()))
    return sorted({module.partition(".")[0] for module in modules} - _AVAILABLE_PACKAGES)


def _find_required_imports(earlier_sources: Sequence[str], source: str) -> list[str]:
    try:
        earlier = [statement for text in earlier_sources for statement in parse_statements(text)]
        cell = parse_statements(source)
    except SyntaxError:  # the kernel ran it, so it is IPython's syntax, such as a magic
        return ["IPython"]
    required = [*(earlier[index] for index in find_prerequisites(earlier, cell)), *cell]
    return [module for statement in required for module in statement.modules]


def _expand_imports(modules: Iterable[str]) -> set[str]:
    """`modules`, their parent packages, and all that importing those of `logreg_book` imports."""
    expanded, pending = set(), list(modules)
    while pending:
        if (module := pending.pop()) and module not in expanded:
            expanded.add(module)
            pending += [module.rpartition(".")[0], *_read_top_level_imports(module)]
    return expanded


@cache
def _read_top_level_imports(module: str) -> list[str]:
    path = _PACKAGE_PARENT.joinpath(*module.split("."))
    path = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    if not module.startswith("logreg_book") or not path.is_file():
        return []
    nodes = ast.parse(path.read_bytes()).body
    imports = [ast.unparse(n) for n in nodes if isinstance(n, ast.Import | ast.ImportFrom)]
    return [name for each in parse_statements("\n".join(imports)) for name in each.modules]
