"""The manifest: every page of the built book as typed blocks. Search and the kit read it.

A field named `html` or `*_html` is rendered HTML, in which a link to a page is `NAME.html#anchor`.
`markdown` is what Sphinx reads. Every other string is plain text.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args
from urllib.parse import parse_qsl

from logreg_tools.errors import UserError

MANIFEST_FILE = "manifest.json"
MANIFEST_VERSION = 1


@dataclass(frozen=True)
class Heading:
    """Starts a section. The page's title is the heading of level 1."""

    level: int
    anchor: str
    text: str
    html: str
    markdown: str


@dataclass(frozen=True)
class Prose:
    """`text` is what search indexes, and `terms` are the phrases set in bold."""

    html: str
    text: str
    terms: list[str]
    markdown: str


@dataclass(frozen=True)
class Prediction:
    """`figure_name` is the next figure on the page, or "" if another prediction comes first."""

    html: str
    figure_name: str = ""


@dataclass(frozen=True)
class Code:
    """A visible cell, a folded cell ("figure" or "setup"), or a listing of `logreg_core.py`."""

    role: Literal["cell", "figure", "setup", "core", "core-file"]
    source: str
    html: str
    output_html: str = ""


@dataclass(frozen=True)
class Figure:
    """An explorer, or a picture if it has no `controls`. Its frames are in `_frames/`.

    `controls` maps each control's name to its values, as a link spells them. An embedded figure
    is defined on another page.
    """

    name: str
    html: str
    caption: str = ""
    panel_count: int = 1
    controls: dict[str, list[str]] = field(default_factory=dict)
    frames_file: str = ""
    is_embedded: bool = False

    def validate_setting(self, query: str) -> None:
        """Raise `UserError` unless the controls can show `query`, such as `rate=20&epoch=30`."""
        for control, value in parse_qsl(query, keep_blank_values=True):
            if control not in self.controls:
                raise UserError(
                    f"'{self.name}' has no control '{control}', only {', '.join(self.controls)}."
                )
            if value not in self.controls[control]:
                raise UserError(
                    f"'{control}' of '{self.name}' has no value '{value}', "
                    f"only {', '.join(self.controls[control])}."
                )


@dataclass(frozen=True)
class Option:
    html: str
    is_correct: bool
    explanation_html: str


@dataclass(frozen=True)
class Quiz:
    """`options` are in display order."""

    question: str
    question_html: str
    options: list[Option]


@dataclass(frozen=True)
class Exercise:
    """`solution_html` is the explanation; `answer` is the code that passes the check."""

    name: str
    title: str
    task_html: str
    hint_html: str
    solution_html: str
    stub: str
    stub_html: str
    answer: str
    answer_html: str


@dataclass(frozen=True)
class App:
    """An `{app}` fence. It works only in a browser."""

    name: str


Block = Heading | Prose | Prediction | Code | Figure | Quiz | Exercise | App
_BLOCK_TYPES = {block_type.__name__: block_type for block_type in get_args(Block)}
BlockT = TypeVar("BlockT", bound=Block)


@dataclass(frozen=True)
class Page:
    """`name` is the file's stem, such as `08-sgd`; `part` is its caption in `_toc.yml`.

    `links` holds the URL of each link within the book, in order.
    """

    name: str
    title: str
    part: str
    blocks: list[Block]
    links: list[str] = field(default_factory=list)

    def get_blocks(self, block_type: type[BlockT]) -> list[BlockT]:
        return [block for block in self.blocks if isinstance(block, block_type)]


def write_manifest(site_directory: Path, pages: dict[str, Page]) -> None:
    records = [
        vars(page) | {"blocks": [{"type": type(b).__name__, **asdict(b)} for b in page.blocks]}
        for page in pages.values()
    ]
    content = json.dumps({"version": MANIFEST_VERSION, "pages": records}, ensure_ascii=False)
    (site_directory / MANIFEST_FILE).write_text(content, encoding="utf-8")


def read_manifest(site_directory: Path) -> dict[str, Page]:
    """Return the pages by name, in reading order."""
    records = json.loads((site_directory / MANIFEST_FILE).read_bytes())["pages"]
    return {
        record["name"]: Page(**record | {"blocks": list(map(_load_block, record["blocks"]))})
        for record in records
    }


def _load_block(record: dict[str, Any]) -> Block:
    block_type = _BLOCK_TYPES[record.pop("type")]
    if block_type is Quiz:
        record["options"] = [Option(**option) for option in record["options"]]
    return block_type(**record)
