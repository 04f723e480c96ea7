"""Read the cells and the written answers of a submitted notebook."""

import json
import re
from dataclasses import dataclass
from functools import cache, cached_property

from logreg_tools.lab.handouts import build_lab_notebook, get_questions
from logreg_tools.lab.tasks import TASKS

MAX_CODE_CHARACTERS = 1_000_000
MAX_CELL_CHARACTERS = 2_000_000  # the rest of a longer Markdown cell, such as a picture, is dropped
MAX_ANSWER_CHARACTERS = 20_000
_HINT = re.compile(r"<details><summary>Hint.{0,2000}?</details>", re.DOTALL)
_TASK_DEFINITION = r"\b(def\s+({0})\b|check\(.({0})\b|({0})\s*=\s*lambda)".format("|".join(TASKS))


class UnreadableNotebookError(Exception):
    """The message is the reason that the instructor and the student are given."""


@dataclass(frozen=True)
class Cell:
    cell_type: str
    source: str


@dataclass(frozen=True)
class Notebook:
    path: str  # inside the export
    cells: tuple[Cell, ...]

    @cached_property
    def answers(self) -> dict[str, str]:
        """The text under each question's heading. A question with no heading has no entry."""
        titles = {name: _simplify_heading(text.title) for name, text in get_questions().items()}
        boundaries = {*titles.values(), *_get_lab_headings()}
        sections: dict[str, list[str]] = {}
        section: list[str] = []
        for cell in self.cells:
            if cell.cell_type == "code":
                if cell.source not in _get_lab_sources():
                    section.append(cell.source)
                continue
            for paragraph in re.split(r"\n\s*\n", _HINT.sub("", cell.source).strip()):
                first_line, _, other_lines = paragraph.partition("\n")
                heading = _simplify_heading(first_line)
                if heading in boundaries:
                    section, paragraph = sections.setdefault(heading, []), other_lines
                section.append(_remove_lab_text(paragraph))
        return {
            name: "\n\n".join(filter(str.strip, sections[title]))[:MAX_ANSWER_CHARACTERS]
            for name, title in titles.items()
            if title in sections
        }


def parse_notebook(path: str, content: bytes) -> Notebook:
    """Keep only the cells' sources, so that faults in outputs or metadata cost nothing."""
    try:
        cells = tuple(
            Cell(cell["cell_type"], _normalize_source("".join(cell["source"])))
            for cell in json.loads(content)["cells"]
        )
    except (ValueError, RecursionError) as error:
        raise UnreadableNotebookError(f"is damaged: it is not valid JSON ({error})") from None
    except (KeyError, TypeError):
        raise UnreadableNotebookError("is JSON, but not a notebook in Jupyter's format 4") from None
    if not any(re.search(_TASK_DEFINITION, cell.source) for cell in cells):
        raise UnreadableNotebookError("is not the lab: it defines none of the lab's functions")
    if sum(len(cell.source) for cell in cells if cell.cell_type == "code") > MAX_CODE_CHARACTERS:
        raise UnreadableNotebookError(f"has more than {MAX_CODE_CHARACTERS:,} characters of code")
    return Notebook(path, cells)


def _normalize_source(source: str) -> str:
    return source[:MAX_CELL_CHARACTERS].encode(errors="replace").decode().replace("\r\n", "\n")


def _simplify_heading(line: str) -> str:
    """Drop the markup, the number and the points, which differ between releases of the lab."""
    return re.sub(r"^[#*\s]*(\d+\. )?|(\(\d+ points?\))?[*\s]*$", "", line[:300])


def _remove_lab_text(paragraph: str) -> str:
    for lab_paragraph in _get_lab_paragraphs():
        paragraph = paragraph.replace(lab_paragraph, "")
    return paragraph.strip("\n")


@cache
def _get_lab_sources() -> list[str]:
    return [cell.source for cell in build_lab_notebook(solved=False).cells]


@cache
def _get_lab_paragraphs() -> list[str]:
    """Only those that are too long to be part of an answer by chance."""
    cells = [cell for cell in build_lab_notebook(solved=False).cells if cell.cell_type != "code"]
    paragraphs = {part.strip() for cell in cells for part in cell.source.split("\n\n")}
    return sorted((text for text in paragraphs if len(text) > 30), key=len, reverse=True)


@cache
def _get_lab_headings() -> set[str]:
    lines = "\n".join(_get_lab_sources()).splitlines()
    return {_simplify_heading(line) for line in lines if line.startswith("##")}
