"""The files that a site needs under `_static/app` and `_static/python`."""

from pathlib import Path

from logreg_tools.files import write_file_atomically
from logreg_tools.notebooks.export import read_runtime_files
from logreg_tools.web.archives import build_runtime_archives, pack_archive
from logreg_tools.web.bundles import SOURCE_DIRECTORY, run_esbuild
from logreg_tools.web.cache import hash_contents, read_directory
from logreg_tools.web.downloads import PACKAGE_LOCK
from logreg_tools.web.licenses import collect_licenses


def build_web_assets() -> dict[str, bytes]:
    """Return every file by its path in the site.

    Raises WebAssetsError if the cache is cold and npm or the network is unavailable.
    """
    book_files = {f"book/{name}": content for name, content in read_runtime_files().items()}
    archives = build_runtime_archives() | {"book": pack_archive(book_files)}
    archive_index = {
        name: {"hash": hash_contents([content]), "size": len(content)}
        for name, content in archives.items()
    }
    sources = read_directory(SOURCE_DIRECTORY)
    constants = {
        "SOURCE_HASH": hash_contents([PACKAGE_LOCK.read_bytes(), *sources.values()]),
        "PYTHON_ARCHIVES": archive_index,
        "WORKER_SOURCE": run_esbuild(["python/worker.ts"], "esm", {})["worker.js"].decode(),
    }
    bundles = run_esbuild(["entries/*"], "iife", constants)
    return (
        {f"_static/app/{name}": content for name, content in bundles.items()}
        | {f"_static/python/{name}.js": content for name, content in archives.items()}
        | {"_static/python/LICENSES.txt": collect_licenses()}
    )


def write_web_assets(site_directory: Path) -> list[str]:
    """Write the files of `build_web_assets` that differ, and return the paths of all of them."""
    assets = build_web_assets()
    for name, content in assets.items():
        path = site_directory / name
        if not path.is_file() or path.read_bytes() != content:
            write_file_atomically(path, content)
    return list(assets)
