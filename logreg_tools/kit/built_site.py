"""The built site as the kit uses it: the pages of its manifest, and its files."""

from pathlib import Path

from logreg_tools.errors import UserError
from logreg_tools.site.manifest import Page, read_manifest

# notebooks/ is excluded because it may hold a user's edits.
_BROWSER_FILE_PATTERNS = ["*.html", "book/*.html", "notebooks.zip", "_*/**/*"]


class BuiltSite:
    """`pages` maps a name such as `08-sgd` to its page, in reading order."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.pages = read_manifest(directory)

    def get_page(self, name: str) -> Page:
        if name not in self.pages:
            raise UserError(f"The book has no page named '{name}'.")
        return self.pages[name]

    def read_files(self) -> dict[str, bytes]:
        """Return every file that a browser needs, by relative path."""
        paths = [p for pattern in _BROWSER_FILE_PATTERNS for p in self.directory.glob(pattern)]
        return {
            path.relative_to(self.directory).as_posix(): path.read_bytes()
            for path in sorted(paths)
            if path.is_file() and not path.name.startswith(".")
        }
