"""The Sphinx adapter that `_config.yml` loads, so that every way of building gives one site."""

import itertools
import sys
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import SphinxError
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

from logreg_tools import hosts
from logreg_tools.errors import UserError
from logreg_tools.notebooks.published import publish_notebooks
from logreg_tools.site.assets import write_assets
from logreg_tools.site.book import compile_book
from logreg_tools.site.manifest import App, Heading
from logreg_tools.site.markdown import postprocess_html
from logreg_tools.site.mathml import render_mathml
from logreg_tools.site.paths import MARKER, compute_hash, hash_site_sources, hash_source_files
from logreg_tools.site.render import render_page
from logreg_tools.site.work_data import write_work_data
from logreg_tools.source.pages import (
    attribute_errors_to,
    list_chapters,
    list_pages,
    split_chapter_number,
)
from logreg_tools.web.assets import write_web_assets
from logreg_tools.web.downloads import WebAssetsError

logger = logging.getLogger(__name__)


class BookError(SphinxError):
    """Sphinx prints a `SphinxError` without a traceback."""

    category = "The book did not build"


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("only_pages", [], "env")
    app.add_html_theme("logreg_book", str(Path(__file__).with_name("theme")))
    app.add_html_math_renderer("mathml", (visit_math, None), (visit_math, None))
    adapter = SphinxAdapter()
    app.connect("config-inited", adapter.configure)
    app.connect("builder-inited", adapter.compile_pages, priority=900)
    app.connect("env-get-outdated", adapter.list_outdated_pages)
    app.connect("source-read", adapter.replace_source)
    app.connect("doctree-read", unescape_urls)
    app.connect("html-page-context", adapter.update_page_context)
    app.connect("build-finished", adapter.write_remaining_files)
    return {"parallel_read_safe": False}


def visit_math(translator: HTML5Translator, node: nodes.Element) -> None:
    translator.body.append(render_mathml(node.astext(), display=isinstance(node, nodes.math_block)))
    raise nodes.SkipNode


def unescape_urls(app: Sphinx, doctree: nodes.document) -> None:
    """MyST escapes `&` in a link's URL, and the HTML writer would escape it a second time."""
    for reference in doctree.findall(nodes.reference):
        if "refuri" in reference:
            reference["refuri"] = reference["refuri"].replace("&amp;", "&")


class SphinxAdapter:
    """Holds the compiled book between events. Sphinx's name for a page is `book/NAME`."""

    def configure(self, app: Sphinx, config: Config) -> None:
        config.include_patterns = [f"book/{path.name}" for path in list_pages()]
        if not config.only_pages:
            app.warningiserror, app.keep_going = True, False

    def compile_pages(self, app: Any) -> None:
        marker = Path(app.outdir, MARKER)
        if not (marker.exists() and marker.read_bytes()):  # the last build failed or was a draft
            app.env.page_hashes = {}
        marker.write_bytes(b"")
        app.builder.search = False  # Sphinx's own search cannot show excerpts from file://
        self.source_hash = hash_site_sources()
        self.chapters = {path.stem for path in list_chapters()}
        try:
            self.web_assets = write_web_assets(Path(app.outdir))
        except WebAssetsError as error:
            print(error, file=sys.stderr)
            self.web_assets, self.source_hash = [], "incomplete"
        try:
            self.book, self.sources = compile_book(app.config.only_pages), {}
            for path in list_pages():
                with attribute_errors_to(path):
                    self.sources[f"book/{path.stem}"] = render_page(self.book.pages[path.stem])
            if self.book.warnings and not app.config.only_pages:
                raise UserError("\n".join(self.book.warnings))
        except UserError as error:
            raise BookError(str(error)) from error
        for warning in self.book.warnings:
            logger.warning("%s", warning)

    def list_outdated_pages(
        self, app: Sphinx, env: Any, added: set, changed: set, removed: set
    ) -> list[str]:
        for docname in removed:
            Path(app.outdir, f"{docname}.html").unlink(missing_ok=True)
        contents = [[page.name, page.title, page.part] for page in self.book.pages.values()]
        common = [hash_source_files(), contents, self.web_assets, hosts.get_launch_links("any")]
        previous = getattr(env, "page_hashes", {})
        env.page_hashes = {
            name: compute_hash([common, text]) for name, text in self.sources.items()
        }
        return [name for name, value in env.page_hashes.items() if previous.get(name) != value]

    def replace_source(self, app: Sphinx, docname: str, source: list[str]) -> None:
        source[0] = self.sources[docname]

    def update_page_context(
        self, app: Sphinx, docname: str, template: str, context: dict, doctree: Any
    ) -> None:
        _, *pages = self.book.pages.values()  # the masthead links to the root page
        page = self.book.pages.get(Path(docname).name)  # None for the search page
        context.update(
            body=postprocess_html(context.get("body", "")),
            page=page,
            parts=[(part, list(g)) for part, g in itertools.groupby(pages, lambda p: p.part)],
            split_chapter_number=split_chapter_number,
            web_assets=self.web_assets,
        )
        if page:
            context["sections"] = [h for h in page.get_blocks(Heading) if h.level == 2]
            context["app_files"] = [
                name
                for block in page.get_blocks(App)
                for suffix in ["css", "js"]
                if (name := f"_static/app/{block.name}.{suffix}") in self.web_assets
            ]
        if page and page.name in self.chapters:
            context["notebook"] = f"notebooks/{page.name}.ipynb"
            context["launch_links"] = hosts.get_launch_links(page.name)

    def write_remaining_files(self, app: Sphinx, error: Exception | None) -> None:
        if error is None:
            write_assets(Path(app.outdir), self.book)
            if not app.config.only_pages:
                publish_notebooks(Path(app.outdir))
                write_work_data(Path(app.outdir), self.book.pages)
                Path(app.outdir, MARKER).write_text(self.source_hash, encoding="utf-8")
