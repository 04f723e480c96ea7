"""Build the notebook of a chapter, in Markdown that any notebook front end can show."""

import re
from pathlib import Path
from typing import Any

import jinja2
import nbformat
from markdown_it import MarkdownIt
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from logreg_book.palette import ACCENT
from logreg_tools import hosts
from logreg_tools.source.claims import strip_claims
from logreg_tools.source.core_listing import format_python_fence, get_core_source
from logreg_tools.source.exercise import get_exercise_code, parse_exercise
from logreg_tools.source.links import Link, replace_links
from logreg_tools.source.notebook import create_notebook
from logreg_tools.source.pages import Block, attribute_errors_to, list_chapters, read_blocks
from logreg_tools.source.quiz import OPTION_LETTERS, parse_quiz

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")), trim_blocks=True
)
_CARDS: Any = _TEMPLATES.get_template("cards.md").module
# Code, formulas, links and HTML, in which a character reference would not be decoded.
_LITERAL_SPAN = r"`[^`]*`|\$[^$]*\$|\[[^\]]*\]\([^)]*\)|<[a-z/][^>]*>|&\w+;"


def build_chapter_notebooks(is_colab: bool = False) -> dict[str, bytes]:
    """Return each chapter's `.ipynb` file by name. On Colab, links to chapters are absolute."""
    chapters = list_chapters()
    urls = {
        page.stem: hosts.get_launch_links(page.stem)["Colab"] if is_colab else f"{page.stem}.ipynb"
        for page in chapters
    }
    setup = _TEMPLATES.get_template("setup-cell.txt").render(repository=hosts.get_repository())

    def format_link(link: Link) -> str:
        if link.page in urls:
            return f"[{link.text}]({urls[link.page]})"
        # Only on the site can a link set a figure's controls.
        return f"**{link.text}**" if link.query and not link.page else link.text

    files = {}
    for page in chapters:
        cells = [new_code_cell(setup)]
        with attribute_errors_to(page):
            for block in read_blocks(page):
                cells += _create_cells(block, is_colab)
        for cell in cells:
            if cell.cell_type == "markdown":
                cell.source = replace_links(cell.source, format_link)
        files[f"{page.stem}.ipynb"] = f"{nbformat.writes(create_notebook(cells))}\n".encode()
    return files


def _create_cells(block: Block, is_colab: bool) -> list[NotebookNode]:
    match block.kind:
        case "prose":
            return [new_markdown_cell(strip_claims(block.text))]
        case "code-cell":
            return [_create_code_cell(block, is_colab)]
        case "core":
            return [new_markdown_cell(format_python_fence(get_core_source(block.argument.split())))]
        case "quiz":
            return [new_markdown_cell(_format_quiz(block))]
        case "exercise":
            return _create_exercise_cells(block)
        case _:  # apps and embedded explorers exist only on the site
            return []


def _create_code_cell(block: Block, is_colab: bool) -> NotebookNode:
    """A figure's code is folded, so that its prediction and its picture share a screen."""
    cell = new_code_cell(block.text, metadata={"tags": list(block.tags)} if block.tags else {})
    if "hide-input" in block.tags and "setup" not in block.tags:
        cell.metadata["jupyter"] = {"source_hidden": True}
        label = "The code for this figure. Click to read or change it."
        if is_colab:
            cell.metadata["cellView"], label = "form", "@title The code for this figure"
        cell.source = f"# {label}\n{cell.source}"
    return cell


def _create_exercise_cells(block: Block) -> list[NotebookNode]:
    text = parse_exercise(block)
    stub, answer = get_exercise_code(text.name)
    hint = _CARDS.fold("Hint", text.hint)
    solution = _CARDS.fold("Solution", f"{text.solution}\n\n{format_python_fence(answer)}")
    return [
        new_markdown_cell(f"### {text.title}\n\n{text.task}"),
        new_code_cell(f'{stub}\n\n\ncheck("{text.name}", {text.name})'),
        new_markdown_cell(f"{hint}\n\n{solution}"),
    ]


def _format_quiz(block: Block) -> str:
    quiz = parse_quiz(strip_claims(block.text))
    options = [
        (
            letter,
            # Markdown is not parsed on the line of a <summary>.
            re.sub(r"`.+?`", lambda span: MarkdownIt().renderInline(span[0]), option.text),
            _encode_characters(("Right." if option.is_correct else "Not quite.").ljust(10)),
            _encode_prose(option.explanation),
        )
        for letter, option in zip(OPTION_LETTERS, quiz.options, strict=False)
    ]
    return _CARDS.quiz(quiz.question, options, ACCENT)


def _encode_prose(markdown: str) -> str:
    """Write words as character references, so that the cell's source does not reveal the answer."""
    return re.sub(
        rf"({_LITERAL_SPAN})|[^\W_]+", lambda m: m[1] or _encode_characters(m[0]), markdown
    )


def _encode_characters(text: str) -> str:
    return "".join(f"&#{ord(character):03};" for character in text)
