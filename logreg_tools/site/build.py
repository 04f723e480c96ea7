"""`logreg-book build`: build the site into a directory."""

import argparse
import tempfile
import time
from pathlib import Path

from logreg_tools.errors import UserError
from logreg_tools.site.paths import MARKER, get_build_directory, hash_site_sources
from logreg_tools.source.pages import ROOT, list_pages


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "directory",
        metavar="DIR",
        type=Path,
        nargs="?",
        help="a new or empty directory, or a built site (default: _build/html in a checkout)",
    )
    parser.add_argument(
        "--only",
        metavar="PAGE",
        nargs="+",
        default=[],
        help="a draft: only pages with these name prefixes (08 index); warnings do not stop it",
    )


def run(args: argparse.Namespace) -> None:
    start = time.perf_counter()
    site_directory = build_site(args.directory, only=args.only)
    print(f"Built in {time.perf_counter() - start:.0f} s: {site_directory / 'index.html'}")


def get_default_site_directory() -> Path:
    return get_build_directory() / "html"


def ensure_site_built() -> Path:
    """Return the default site's directory, after building it if any source has changed."""
    marker = get_default_site_directory() / MARKER
    if marker.is_file() and marker.read_text("utf-8") == hash_site_sources():
        return get_default_site_directory()
    return build_site()


def build_site(output_directory: Path | None = None, only: list[str] | None = None) -> Path:
    """Build the site with Jupyter Book, and return its directory."""
    site_directory = (output_directory or get_default_site_directory()).expanduser().resolve()
    _validate_output_directory(site_directory)
    for prefix in only or []:
        if not any(path.name.startswith(prefix) for path in list_pages()):
            raise UserError(f"--only {prefix}: no page in _toc.yml has a name with that prefix.")
    print("Building the book", flush=True)

    from jupyter_book.sphinx import build_sphinx

    with tempfile.TemporaryDirectory() as temporary_directory:
        is_incremental = site_directory == get_default_site_directory().resolve() and not only
        error = build_sphinx(
            ROOT,
            site_directory,
            noconfig=True,
            path_config=ROOT / "_config.yml",
            doctreedir=get_build_directory() / ".doctrees"
            if is_incremental
            else temporary_directory,
            confoverrides={
                "external_toc_path": (ROOT / "_toc.yml").as_posix(),
                "latex_individualpages": False,
                "only_pages": only or [],
            },
            quiet=True,
        )
    if isinstance(error, KeyboardInterrupt):
        raise error
    if error:
        raise UserError("The build failed with the error above.")
    return site_directory


def _validate_output_directory(path: Path) -> None:
    if path.exists() and not path.is_dir():
        raise UserError(f"{path} is a file. Name a new or empty directory.")
    if path.exists() and any(path.iterdir()) and not (path / MARKER).exists():
        raise UserError(
            f"{path} is not empty, and is not a site that this command built. "
            "Nothing was changed. Name a new or empty directory."
        )
