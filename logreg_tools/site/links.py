"""Turn the links in a page's source into the site's URLs."""

import re
from dataclasses import replace

from logreg_tools.site.assemble import create_heading
from logreg_tools.source.claims import strip_claims
from logreg_tools.source.links import Link, replace_links
from logreg_tools.source.pages import Block


def map_slugs_to_anchors(blocks: list[Block]) -> dict[str, str]:
    """A source link names "Newton's method" `newtons-method`; its id is `newton-s-method`."""
    prose = strip_claims("\n".join(block.text for block in blocks if block.kind == "prose"))
    headings = map(create_heading, re.findall(r"(?m)^#+ .*", prose))
    return {re.sub(r"[^\w-]", "", h.text.lower().replace(" ", "-")): h.anchor for h in headings}


def resolve_links(
    page_name: str, blocks: list[Block], anchors: dict[str, dict[str, str]]
) -> tuple[list[Block], list[Link]]:
    """Return `blocks` with the site's URLs and without claims, and the links in them."""
    links = []

    def format_link(link: Link) -> str:
        anchor = anchors.get(link.page or page_name, {}).get(link.anchor, link.anchor)
        links.append(link := replace(link, anchor=anchor))
        return f"[{link.text}]({format_url(link)})"

    def resolve_block(block: Block) -> Block:
        return replace(block, text=replace_links(strip_claims(block.text), format_link))

    return [b if b.kind == "code-cell" else resolve_block(b) for b in blocks], links


def format_url(link: Link) -> str:
    parts = {"{}.html": link.page, "#{}": link.anchor, "?{}": link.query}
    return "".join(pattern.format(value) for pattern, value in parts.items() if value)
