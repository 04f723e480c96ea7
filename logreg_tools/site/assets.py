"""The files beside the pages: styles, fonts, scripts, frames, the manifest and the search index."""

import re
import shutil
from pathlib import Path

from logreg_book import palette
from logreg_tools.site.book import Book
from logreg_tools.site.fonts import write_fonts
from logreg_tools.site.manifest import write_manifest
from logreg_tools.site.paths import PACKAGE
from logreg_tools.site.search import build_search_script
from logreg_tools.site.templating import render_template

RUNTIME_ASSETS = ["explorer/explorer.js", "explorer/explorer.css", "practice/practice.css"]


def write_assets(site_directory: Path, book: Book) -> None:
    static, frames = site_directory / "_static", site_directory / "_frames"
    for name in RUNTIME_ASSETS:
        shutil.copyfile(PACKAGE.parent / "logreg_book" / name, static / Path(name).name)

    scripts = {b["file"]: b["script"] for b in book.figure_bundles.values() if "file" in b}
    shutil.rmtree(frames, ignore_errors=True)
    frames.mkdir()
    for name, script in scripts.items():
        (frames / name).write_text(script, encoding="utf-8")

    write_manifest(site_directory, book.pages)
    (static / "search-index.js").write_text(build_search_script(book.pages), encoding="utf-8")
    root = next(iter(book.pages.values()))
    redirect = render_template("redirect.html", title=root.title, target=f"book/{root.name}.html")
    (site_directory / "index.html").write_text(redirect, encoding="utf-8")

    markup = "".join((site_directory / f"book/{n}.html").read_text("utf-8") for n in book.pages)
    escapes = set(re.findall(r"\\u(\w{4})", "".join(scripts.values())))
    font_css = write_fonts(static, markup + "".join(chr(int(code, 16)) for code in escapes))
    (static / "basics.css").write_text(font_css + build_palette_css(), encoding="utf-8")


def build_palette_css() -> str:
    """The palette: light or dark as the system prefers, unless the reader has chosen."""
    light = f"color-scheme:light;{palette.format_css_variables(palette.LIGHT)}"
    dark = f"color-scheme:dark;{palette.format_css_variables(palette.DARK)}"
    return (
        f":root{{{light}}}\n"
        f"@media screen{{:root[data-theme=dark]{{{dark}}}}}\n"
        f"@media screen and (prefers-color-scheme:dark){{:root:not([data-theme]){{{dark}}}}}\n"
    )
