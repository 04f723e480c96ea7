"""`logreg-book notebooks DIR`: a directory that runs offline, without the book installed."""

import argparse
from pathlib import Path

from logreg_tools.files import WriteResult, write_files
from logreg_tools.notebooks.chapter import build_chapter_notebooks

_CODE_ROOT = Path(__file__).resolve().parents[2]


def read_runtime_files() -> dict[str, bytes]:
    """Return the code and data that are exported beside the notebooks, by file name."""
    paths = [_CODE_ROOT / "logreg_core.py", *sorted((_CODE_ROOT / "logreg_book").rglob("*"))]
    names = [path.relative_to(_CODE_ROOT).as_posix() for path in paths if path.is_file()]
    included = [name for name in names if "/." not in name and "/__pycache__/" not in name]
    files = {name: (_CODE_ROOT / name).read_bytes() for name in included}
    return files | {"logreg_book/reference_core.py": files["logreg_core.py"]}


def build_notebook_files() -> dict[str, bytes]:
    """Return the whole directory, by file name."""
    return build_chapter_notebooks() | read_runtime_files()


def write_notebooks(directory: Path) -> WriteResult:
    # The lab of release 1.0 is stored beside the notebooks, and imports modules of `practice`.
    has_lab = Path(directory, "lab_checks.py").exists()

    def is_prunable(name: str) -> bool:
        if name.startswith("logreg_book/"):
            return not (has_lab and name.startswith("logreg_book/practice/"))
        return name[:1].isdigit() and name.endswith(".ipynb")

    return write_files(Path(directory), build_notebook_files(), prune=is_prunable)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("directory", type=Path, metavar="DIR", help="files you changed are kept")


def run(args: argparse.Namespace) -> None:
    print(write_notebooks(args.directory.expanduser()).summary())
