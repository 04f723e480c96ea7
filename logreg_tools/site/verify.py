"""Verify the executed pages: the numbers in the prose, the headings and the links."""

import itertools
from collections.abc import Iterator
from typing import Any
from urllib.parse import parse_qsl

from logreg_tools.errors import UserError
from logreg_tools.site.manifest import App, Figure, Heading, Page
from logreg_tools.source.claims import verify_claims
from logreg_tools.source.links import Link
from logreg_tools.source.pages import Block

OFF_PLOT_TITLE = "off the plot"


def verify_numbers(blocks: list[Block], claim_values: dict[str, Any]) -> None:
    """Raise `ValueError` if a number in the prose is wrong, or if nothing verifies it."""
    prose = [block.text for block in blocks if block.kind != "code-cell"]
    # Folded plotting code has so many literals that it would match the prose's by accident.
    code = [b.text for b in blocks if b.kind == "code-cell" and "hide-input" not in b.tags]
    verify_claims(prose, " ".join(code), claim_values)


def find_broken_references(
    page_name: str,
    blocks: list[Block],
    links: list[Link],
    pages: dict[str, Page],
    bundles: dict[str, dict[str, Any]],
) -> Iterator[str]:
    """Yield a message for each ambiguous anchor, unknown explorer and broken link of a page."""
    anchors = _list_anchors(pages[page_name])
    for anchor in sorted({anchor for anchor in anchors if anchors.count(anchor) > 1}):
        yield f"Two headings or figures have the anchor '{anchor}'. Rename one."
    for block in blocks:
        if block.kind == "explorer" and block.argument not in bundles:
            yield f"No chapter has an explorer called '{block.argument}'."
    for link in links:
        try:
            if link.page and link.page not in pages:
                raise UserError(f"{link.page}.md is not in _toc.yml.")
            _verify_link(link, pages[link.page or page_name], bundles)
        except UserError as error:
            yield f"In the link “{link.text}”: {error}"


def _verify_link(link: Link, target: Page, bundles: dict[str, dict[str, Any]]) -> None:
    """Raise `UserError` unless `target` has the link's anchor, and can show its setting."""
    figures = {figure.name: figure for figure in target.get_blocks(Figure)}
    if link.anchor in figures:
        figures[link.anchor].validate_setting(link.query)
        if link.title != OFF_PLOT_TITLE and _is_off_plot(link.query, bundles[link.anchor]):
            raise UserError(
                f"{link.anchor}?{link.query} puts a moving point outside its axes. "
                f'If the text means it to, give the link the title "{OFF_PLOT_TITLE}".'
            )
    elif target.get_blocks(App):
        pass  # an app defines its own fragments
    elif link.query or (link.anchor and link.anchor not in _list_anchors(target)):
        kind = "explorer" if link.query else "heading or figure"
        raise UserError(f"{target.name}.md has no {kind} called '{link.anchor}'.")


def _list_anchors(page: Page) -> list[str]:
    return [h.anchor for h in page.get_blocks(Heading)] + [f.name for f in page.get_blocks(Figure)]


def _is_off_plot(query: str, bundle: dict[str, Any]) -> bool:
    if not query or not bundle["off_plot_frames"]:
        return False
    setting = bundle["start"] | dict(parse_qsl(query))
    frames = list(itertools.product(*bundle["controls"].values()))
    frame_index = frames.index(tuple(setting[name] for name in bundle["controls"]))
    return frame_index in bundle["off_plot_frames"]
