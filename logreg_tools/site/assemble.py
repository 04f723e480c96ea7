"""Combine a page's source blocks and its cells' outputs into the blocks of the manifest."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from docutils.nodes import make_id

from logreg_tools.site import manifest
from logreg_tools.site.cache import Outputs
from logreg_tools.site.manifest import Code, Figure, Heading, Prediction
from logreg_tools.site.markdown import (
    extract_text,
    parse_markdown,
    postprocess_html,
    render_code,
    render_markdown,
)
from logreg_tools.site.templating import render_template
from logreg_tools.source.core_listing import format_core_reference, get_core_source
from logreg_tools.source.exercise import get_exercise_code, parse_exercise
from logreg_tools.source.pages import Block
from logreg_tools.source.quiz import parse_quiz

# Importing this from logreg_book.explorer would load matplotlib.
FIGURE_MIME_TYPE = "application/vnd.logreg-book.explorer+json"


def find_figure_bundles(outputs: Outputs) -> list[dict[str, Any]]:
    """Return what each `Explorer` and `Picture` among `outputs` displayed."""
    return [o["data"][FIGURE_MIME_TYPE] for o in outputs if FIGURE_MIME_TYPE in o.get("data", {})]


def create_heading(markdown: str) -> Heading:
    """Its anchor is the id that docutils gives to its section."""
    level, text = len(markdown) - len(markdown.lstrip("#")), extract_text(markdown)
    anchor = make_id(text.replace("’", "'"))
    return Heading(level, anchor, text, render_markdown(markdown), markdown)


def assemble_blocks(
    blocks: list[Block], outputs: list[Outputs], bundles: dict[str, dict[str, Any]]
) -> list[manifest.Block]:
    """`outputs` has an item for each code cell; `bundles` has every figure of the book."""
    remaining_outputs = iter(outputs)
    result: list[manifest.Block] = []
    for block in blocks:
        match block.kind:
            case "prose":
                result += split_prose(block.text)
            case "code-cell":
                result += _assemble_cell(block, next(remaining_outputs))
            case "quiz":
                result.append(_assemble_quiz(block))
            case "exercise":
                result.append(_assemble_exercise(block))
            case "core":
                source = get_core_source(block.argument.split())
                result.append(Code("core", source, render_code(source)))
            case "reference":
                result += split_prose(format_core_reference())
                source = get_core_source([])
                result.append(Code("core-file", source, render_code(source)))
            case "explorer" if block.argument in bundles:
                result.append(_create_figure(bundles[block.argument], is_embedded=True))
            case "app":
                result.append(manifest.App(block.argument))
    return list(_pair_predictions(result))


def split_prose(markdown: str) -> Iterator[manifest.Block]:
    """Split `markdown` at its headings and its `> **Predict.**` quotations."""
    lines, start = markdown.splitlines(), 0
    for token in parse_markdown(markdown):
        if token.level > 0 or not token.map:
            continue
        text = "\n".join(lines[slice(*token.map)])
        is_prediction = token.type == "blockquote_open" and text.startswith("> **Predict.**")
        if is_prediction or token.type == "heading_open":
            yield from _assemble_prose("\n".join(lines[start : token.map[0]]))
            start = token.map[1]
        if is_prediction:
            html = render_markdown(re.sub(r"(?m)^> ?", "", text))
            yield Prediction(render_template("prediction.html", html=html))
        elif token.type == "heading_open":
            yield create_heading(text)
    yield from _assemble_prose("\n".join(lines[start:]))


def _assemble_prose(markdown: str) -> list[manifest.Prose]:
    terms = [extract_text(term) for term in re.findall(r"\*\*.+?\*\*", markdown, re.DOTALL)]
    prose = manifest.Prose(render_markdown(markdown), extract_text(markdown), terms, markdown)
    return [prose] if markdown.strip() else []


def _create_figure(bundle: dict[str, Any], is_embedded: bool = False) -> Figure:
    fields = {key: bundle[key] for key in ["name", "html", "caption", "panel_count"]}
    controls, frames_file = bundle.get("controls", {}), bundle.get("file", "")
    return Figure(**fields, controls=controls, frames_file=frames_file, is_embedded=is_embedded)


def _assemble_cell(block: Block, outputs: Outputs) -> list[manifest.Block]:
    figures = [_create_figure(bundle) for bundle in find_figure_bundles(outputs)]
    output_html = "".join(_render_output(o) for o in outputs if not find_figure_bundles([o]))
    code = Code("cell", block.text, render_code(block.text), output_html)
    if "hide-input" in block.tags:
        return [*figures, replace(code, role="setup" if "setup" in block.tags else "figure")]
    return [*figures] if "remove-cell" in block.tags else [code, *figures]


def _render_output(output: dict[str, Any]) -> str:
    data = output.get("data") or {"text/plain": output.get("text", "")}
    html = data.get("text/html") or render_markdown(data.get("text/markdown", ""))
    return render_template(
        "output.html",
        html=postprocess_html(html),
        png=data.get("image/png"),
        text=data.get("text/plain", ""),
    )


def _assemble_quiz(block: Block) -> manifest.Quiz:
    quiz = parse_quiz(block.text)
    options = [
        manifest.Option(render_markdown(o.text), o.is_correct, render_markdown(o.explanation))
        for o in quiz.options
    ]
    return manifest.Quiz(extract_text(quiz.question), render_markdown(quiz.question), options)


def _assemble_exercise(block: Block) -> manifest.Exercise:
    text = parse_exercise(block)
    stub, answer = get_exercise_code(text.name)
    return manifest.Exercise(
        name=text.name,
        title=text.title,
        task_html=render_markdown(text.task),
        hint_html=render_markdown(text.hint),
        solution_html=render_markdown(text.solution),
        stub=stub,
        stub_html=render_code(stub),
        answer=answer,
        answer_html=render_code(answer),
    )


def _pair_predictions(blocks: list[manifest.Block]) -> Iterator[manifest.Block]:
    for index, block in enumerate(blocks):
        if isinstance(block, Prediction):
            later = (b for b in blocks[index + 1 :] if isinstance(b, Figure | Prediction))
            if isinstance(figure := next(later, None), Figure):
                block = replace(block, figure_name=figure.name)
        yield block
