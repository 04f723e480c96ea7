"""Render Markdown and code as HTML, and extract the plain text of Markdown."""

import re
from html import escape, unescape

import pygments
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from logreg_tools.site.mathml import render_mathml
from logreg_tools.site.templating import render_template

_INLINE_MATH = r"<math>(?:(?!</math>).)*</math>"
# The lookbehinds make these idempotent: a page holds fragments that are processed already.
_SUBSTITUTIONS = [
    # A line must not break between a formula and its punctuation.
    (
        rf'(?<!unbroken">)(?<!unbroken">\()(?:\(?{_INLINE_MATH}[.,;:?)]+|\({_INLINE_MATH})',
        r'<span class="unbroken">\g<0></span>',
    ),
    (r'(?<!"scrolls">)<table\b.*?</table>', r'<div class="scrolls">\g<0></div>'),
    (r"<h1>(\d+)\. ", r'<h1><span class="chapter-number">Chapter \1</span> '),
    (r'<span class="(?:n|nb|nn|o|p|w)">([^<]*)</span>', r"\1"),  # tokens that have no colour
    (r"<th></th>", "<td></td>"),  # pandas leaves its corner heading empty
    (r"<style scoped>.*?</style>", ""),  # the theme styles pandas' tables
]


def render_code(source: str, language: str = "python") -> str:
    """Return a highlighted listing. A MyST directive, such as `{note}`, is set as plain text."""
    lexer = get_lexer_by_name("text" if language.startswith("{") else language)
    html = pygments.highlight(source, lexer, HtmlFormatter())
    return postprocess_html(render_template("listing.html", language=language, html=html))


def render_markdown(markdown: str) -> str:
    return postprocess_html(_PARSER.render(markdown))


def parse_markdown(markdown: str) -> list[Token]:
    return _PARSER.parse(markdown)


def extract_text(markdown: str) -> str:
    """Return the words of `markdown`, with inline code and formulas but no block of either."""
    words = []
    for inline in parse_markdown(markdown):
        for token in inline.children or []:
            if token.type == "math_inline":
                words.append(re.sub(r"<[^>]*>", "", render_mathml(token.content)))
            elif token.type != "html_inline":
                words.append("\n" if token.type == "softbreak" else escape(token.content))
        words.append("\n")
    return " ".join(unescape("".join(words)).split())


def postprocess_html(html: str) -> str:
    """Apply the changes to markup that CSS cannot make alone."""
    for pattern, replacement in _SUBSTITUTIONS:
        html = re.sub(pattern, replacement, html, flags=re.DOTALL)
    return html


_PARSER = MarkdownIt("commonmark", {"typographer": True}).enable(["table", "smartquotes"])
_PARSER.use(dollarmath_plugin)
_PARSER.add_render_rule("math_inline", lambda _, tokens, i, *rest: render_mathml(tokens[i].content))
_PARSER.add_render_rule(
    "math_block", lambda _, tokens, i, *rest: render_mathml(tokens[i].content, display=True)
)
_PARSER.add_render_rule(
    "fence", lambda _, tokens, i, *rest: render_code(tokens[i].content, tokens[i].info or "text")
)
