"""Where a build reads and writes, and the hashes by which it detects changes."""

import hashlib
import json
import sys
from pathlib import Path

import platformdirs

from logreg_tools import hosts
from logreg_tools.source.pages import ROOT, list_pages

PACKAGE = Path(__file__).resolve().parents[1]
MARKER = (
    ".logreg-book-site"  # the file that identifies a built site; it holds the hash of its sources
)


def get_build_directory() -> Path:
    """`_build` in a checkout. An installed book builds in the user's cache."""
    if not ROOT.resolve().is_relative_to(PACKAGE):
        return ROOT / "_build"
    return platformdirs.user_cache_path("logreg-book") / compute_hash(str(PACKAGE))


def get_cache_directory() -> Path:
    return get_build_directory() / "cache"


def compute_hash(content: object) -> str:
    """A short hash of bytes, or of anything that JSON can hold."""
    data = content if isinstance(content, bytes) else json.dumps(content, sort_keys=True).encode()
    return hashlib.sha256(data).hexdigest()[:16]


def hash_source_files() -> dict[str, str]:
    """The hash of the core and of each file of the package, by its path as imports see it."""
    files = [PACKAGE.parent / "logreg_core.py", *PACKAGE.rglob("*")]
    files += (PACKAGE.parent / "logreg_book").rglob("*")
    return {
        file.relative_to(PACKAGE.parent).as_posix(): compute_hash(file.read_bytes())
        for file in files
        if file.is_file() and "__pycache__" not in file.parts
    }


def hash_site_sources() -> str:
    """The hash of everything that determines the built site."""
    files = [ROOT / "_config.yml", ROOT / "_toc.yml", *list_pages()]
    files += sorted([*ROOT.glob("web/*"), *ROOT.glob("web/src/**/*")])
    hashes = [compute_hash(file.read_bytes()) for file in files if file.is_file()]
    return compute_hash([sys.version, hash_source_files(), hashes, hosts.get_launch_links("any")])
