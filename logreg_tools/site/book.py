"""The pipeline, with no Sphinx in it: parse, execute, assemble and verify every page."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from logreg_tools.errors import UserError
from logreg_tools.site.assemble import assemble_blocks, find_figure_bundles
from logreg_tools.site.execute import execute_pages
from logreg_tools.site.links import format_url, map_slugs_to_anchors, resolve_links
from logreg_tools.site.manifest import Page
from logreg_tools.site.verify import find_broken_references, verify_numbers
from logreg_tools.source.pages import (
    Block,
    attribute_errors_to,
    read_blocks,
    read_contents,
    read_title,
)


@dataclass(frozen=True)
class Book:
    """`pages` is the manifest. `warnings` fail a full build, but not a draft."""

    pages: dict[str, Page]
    figure_bundles: dict[str, dict[str, Any]]
    warnings: list[str]


def compile_book(only: list[str]) -> Book:
    """With `only`, a page whose name starts with none of those prefixes has only its title."""
    contents = read_contents()
    omitted = {path.stem for path in contents if only and not path.name.startswith(tuple(only))}
    sources = {path: _read_site_blocks(path, path.stem in omitted) for path in contents}
    executed = execute_pages(sources)

    bundles: dict[str, dict[str, Any]] = {}
    explorer_names: dict[Path, list[str]] = {}
    for path, result in executed.items():
        with attribute_errors_to(path):
            if result.outputs:
                verify_numbers(sources[path], result.claim_values)
            for bundle in find_figure_bundles([o for outputs in result.outputs for o in outputs]):
                if bundle["name"] in bundles:
                    raise UserError(f"The book already has a figure called '{bundle['name']}'.")
                bundles[bundle["name"]] = bundle
                if "controls" in bundle:
                    explorer_names.setdefault(path, []).append(bundle["name"])

    anchors = {path.stem: map_slugs_to_anchors(blocks) for path, blocks in sources.items()}
    pages, links = {}, {}
    for path, part in contents.items():
        name, blocks = path.stem, list(_expand_all_explorers(sources[path], explorer_names))
        blocks, links[name] = resolve_links(name, blocks, anchors)
        with attribute_errors_to(path):
            assembled = assemble_blocks(blocks, executed[path].outputs, bundles)
        pages[name] = Page(name, read_title(path), part, assembled, [*map(format_url, links[name])])

    warnings = []
    for path, blocks in sources.items():
        checked_links = [link for link in links[path.stem] if link.page not in omitted]
        messages = find_broken_references(path.stem, blocks, checked_links, pages, bundles)
        warnings += [f"{path.name}: {message}" for message in messages]
    return Book(pages, bundles, warnings)


def _read_site_blocks(path: Path, is_omitted: bool) -> list[Block]:
    if is_omitted:
        return [Block("prose", f"# {read_title(path)}")]
    return [block for block in read_blocks(path) if "notebook-only" not in block.tags]


def _expand_all_explorers(blocks: list[Block], names: dict[Path, list[str]]) -> Iterator[Block]:
    for block in blocks:
        if block.kind != "all-explorers":
            yield block
            continue
        for path in names:
            yield Block("prose", f"## [{read_title(path)}]({path.name})")
            yield from (Block("explorer", "", name) for name in names[path])
