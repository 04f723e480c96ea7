"""Build the search index from the manifest. It is a script, because `file://` allows no `fetch`.

Quizzes, exercises and controls are not indexed, so no excerpt holds an answer or a button's label.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field

from logreg_tools.site.manifest import Code, Figure, Heading, Page, Prose
from logreg_tools.site.markdown import extract_text

GLOSSARY_HEADING = "Glossary"
_GLOSSARY_ROW = re.compile(r"^\| *\[(?P<term>.+?)\]\((?P<url>.+?)\) *\|(?P<cells>.*)\|$", re.M)


@dataclass
class Section:
    """`terms` are the phrases that the section sets in bold, where it defines them."""

    url: str
    title: str
    heading: str
    weight: float
    text: str = ""
    code: str = ""
    terms: list[str] = field(default_factory=list)


@dataclass
class GlossaryEntry:
    """`url` is that of the section that teaches the term."""

    terms: list[str]
    synonyms: list[str]
    definition: str
    url: str


def build_search_script(pages: dict[str, Page]) -> str:
    sections = [section for page in pages.values() for section in _list_sections(page)]
    index = {
        "sections": [asdict(section) for section in sections],
        "glossary": [asdict(entry) for entry in _read_glossary(pages, sections)],
    }
    return f"window.searchIndex={json.dumps(index, ensure_ascii=False)};\n"


def _list_sections(page: Page) -> list[Section]:
    sections: list[Section] = []
    weight = 1 if page.title[:1].isdigit() else 0.25  # chapters rank above reference pages
    for block in page.blocks:
        match block:
            case Heading():
                url = f"book/{page.name}.html" + (f"#{block.anchor}" if block.level > 1 else "")
                sections.append(Section(url, page.title, block.text, weight))
            case Prose():
                sections[-1].text += f"{block.text} "
                sections[-1].terms += block.terms
            case Figure(is_embedded=False):
                sections[-1].text += f"{block.caption} "
            case Code(role="cell" | "core"):
                sections[-1].code += f"{block.source}\n"
    return sections


def _read_glossary(pages: dict[str, Page], sections: list[Section]) -> Iterator[GlossaryEntry]:
    """Each row is `| [terms](link) | synonyms | definition |`, with lists separated by commas."""
    heading = ""
    for block in (block for page in pages.values() for block in page.blocks):
        if isinstance(block, Heading):
            heading = block.text
        elif heading == GLOSSARY_HEADING and isinstance(block, Prose):
            for row in _GLOSSARY_ROW.finditer(block.markdown):
                synonyms, _, definition = row["cells"].rpartition("|")
                terms = _split_names(row["term"])
                url = _find_teaching_section(f"book/{row['url']}", terms, sections)
                yield GlossaryEntry(terms, _split_names(synonyms), extract_text(definition), url)


def _split_names(markdown: str) -> list[str]:
    return [name.strip() for name in re.split(r"[,;()]", extract_text(markdown)) if name.strip()]


def _find_teaching_section(url: str, terms: list[str], sections: list[Section]) -> str:
    """For a link to a whole page, return its first section that sets one of `terms` in bold."""
    prefixes = tuple(term.lower() for term in terms)
    for section in sections:
        is_on_page = section.url.partition("#")[0] == url
        if is_on_page and any(term.lower().startswith(prefixes) for term in section.terms):
            return section.url
    return url if any(section.url == url for section in sections) else url.partition("#")[0]
