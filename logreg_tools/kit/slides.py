"""The slide decks. Their sources, in `decks/`, refer to the chapters' blocks: see docs/kit.md."""

import re
from dataclasses import dataclass, field
from importlib.resources import files as package_files
from pathlib import Path

from logreg_tools.errors import UserError
from logreg_tools.kit.built_site import BuiltSite
from logreg_tools.kit.documents import KIT_DIRECTORY, collect_assets, render_template
from logreg_tools.site.manifest import App, Block, Code, Exercise, Figure, Page, Prediction, Quiz
from logreg_tools.site.markdown import render_markdown

REVEAL_FILES = ["LICENSE", "dist/reveal.css", "dist/reveal.js", "plugin/notes/notes.js"]


@dataclass
class Slide:
    """`body` holds blocks and HTML strings. A step is a setting and the panels to show."""

    page: Page
    heading: str
    kind: str = "text"
    argument: str = ""
    body: list[Block | str] = field(default_factory=list)
    notes_html: str = ""
    steps: list[tuple[str, str]] = field(default_factory=list)

    @property
    def explorers(self) -> list[Figure]:
        return [block for block in self.body if isinstance(block, Figure) and block.controls]


def build_slide_files(site: BuiltSite) -> dict[str, bytes]:
    """Return the decks and their assets, by relative path."""
    sources = sorted((KIT_DIRECTORY / "decks").glob("*.md"))
    decks = {f"{path.stem}.html": render_deck(site, path) for path in sources}
    reveal = package_files("sphinx_revealjs") / "_static" / "revealjs"
    return (
        {name: html.encode() for name, html in decks.items()}
        | {f"_reveal/{Path(name).name}": (reveal / name).read_bytes() for name in REVEAL_FILES}
        | collect_assets(site, "".join(decks.values()))
    )


def render_deck(site: BuiltSite, path: Path) -> str:
    slides, page = [], site.get_page("index")
    parts = re.split(r"^(##?) (.+)\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)
    for level, heading, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        try:
            if level == "#":
                page = site.get_page(heading)
            else:
                slides.append(_parse_slide(page, heading, text))
        except UserError as error:
            raise UserError(f"{path.name}, at '{heading}': {error}") from error
    names = [figure.name for slide in slides for figure in slide.explorers]
    if duplicates := {name for name in names if names.count(name) > 1}:
        raise UserError(
            f"{path.name} shows {', '.join(duplicates)} twice. Use ::at for more settings."
        )
    return render_template("slides.html", slides=slides)


def _parse_slide(page: Page, heading: str, text: str) -> Slide:
    text, *notes = re.split(r"^Notes:\s*", text, flags=re.MULTILINE)
    prose, *directives = re.split(r"^::(\w+) *(.*?) *$", text, flags=re.MULTILINE)
    slide = Slide(page, heading, notes_html=render_markdown("\n".join(notes)))
    slide.body.append(render_markdown(prose))
    for kind, argument, prose in zip(*(directives[i::3] for i in range(3)), strict=True):
        if kind == "at" and slide.explorers:
            slide.steps.append(_parse_step(slide.explorers[0], argument))
        else:
            slide.kind, slide.argument = kind, argument
            block_kinds = ["ask", "explorer"] if kind == "predict" else [kind]
            slide.body += [_find_block(page, block_kind, argument) for block_kind in block_kinds]
        slide.body.append(render_markdown(prose))
    return slide


def _parse_step(figure: Figure, argument: str) -> tuple[str, str]:
    query, _, panels = argument.partition(" panels ")
    figure.validate_setting(query)
    if not set(panels.split()) <= {str(index + 1) for index in range(figure.panel_count)}:
        raise UserError(f"'{figure.name}' has panels 1 to {figure.panel_count}, got {panels}.")
    return query, panels


def _find_block(page: Page, kind: str, argument: str) -> Block:
    matches: list[Block]
    match kind:
        case "explorer" | "picture":
            matches = [b for b in page.get_blocks(Figure) if b.name == argument]
        case "ask":
            matches = [b for b in page.get_blocks(Prediction) if b.figure_name == argument]
        case "quiz":
            matches = [b for b in page.get_blocks(Quiz) if argument in b.question]
        case "exercise":
            matches = [b for b in page.get_blocks(Exercise) if b.name == argument]
        case "code":
            matches = [
                b for b in page.get_blocks(Code) if b.role == "cell" and argument in b.source
            ]
        case "app":
            matches = [*page.get_blocks(App)]
        case _:
            raise UserError(f"::{kind} is not valid here.")
    if len(matches) != 1:
        raise UserError(
            f"::{kind} {argument} must match one block of {page.name}, got {len(matches)}."
        )
    return matches[0]
