"""List the book's pages, and split a page into blocks."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import yaml

from logreg_tools.errors import UserError

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the book inside the package; a checkout has it alongside.
ROOT = _PACKAGE / "sources" if (_PACKAGE / "sources").is_dir() else _PACKAGE.parent

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_FENCE = re.compile(
    r"^(?P<ticks>`{3,})"
    r"\{(?P<kind>code-cell|quiz|exercise|core|reference|explorer|all-explorers|app)\}"
    r"(?P<argument>[^\n]*)\n(?::tags: \[(?P<tags>[^\n]*)\]\n)?(?P<text>.*?)^(?P=ticks)$",
    re.DOTALL | re.MULTILINE,
)


@dataclass(frozen=True)
class Block:
    """`kind` is "prose", or the name in a fence's braces; `argument` is what follows them."""

    kind: str
    text: str
    argument: str = ""
    tags: tuple[str, ...] = ()


def read_contents() -> dict[Path, str]:
    """Return the caption of each page's part, in reading order. The root page has none."""
    contents = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
    return {ROOT / f"{contents['root']}.md": ""} | {
        ROOT / f"{entry['file']}.md": part.get("caption") or ""
        for part in contents["parts"]
        for entry in part["chapters"]
    }


def list_pages() -> list[Path]:
    return list(read_contents())


def list_chapters() -> list[Path]:
    """Return the pages that have code cells, and so are also notebooks."""
    return [page for page in list_pages() if any(b.kind == "code-cell" for b in read_blocks(page))]


def read_title(page: Path) -> str:
    return read_blocks(page)[0].text.partition("\n")[0].removeprefix("# ")


def split_chapter_number(title: str) -> tuple[str, str]:
    """Return ("8", "Odds") for "8. Odds", and ("", title) for a title with no number."""
    match = re.fullmatch(r"(\d+)\. (.*)", title)
    return (match[1], match[2]) if match else ("", title)


def read_blocks(page: Path) -> list[Block]:
    text = _FRONT_MATTER.sub("", page.read_text(encoding="utf-8"))
    blocks, end = [], 0
    for fence in _FENCE.finditer(text):
        tags = tuple(re.findall(r"[\w-]+", fence["tags"] or ""))
        blocks += [
            Block("prose", text[end : fence.start()].strip()),
            Block(fence["kind"], fence["text"].strip("\n"), fence["argument"].strip(), tags),
        ]
        end = fence.end()
    blocks.append(Block("prose", text[end:].strip()))
    return [block for block in blocks if block.text or block.kind != "prose"]


@contextmanager
def attribute_errors_to(page: Path) -> Iterator[None]:
    """Re-raise a `ValueError` or `UserError` as a `UserError` that names `page`."""
    try:
        yield
    except (ValueError, UserError) as error:
        raise UserError(f"{page.name}: {error}") from error
