"""Convert LaTeX to MathML, which browsers typeset with no script and no network."""

import html
import re
from xml.etree import ElementTree

from math_core import LatexError, LatexToMathML

from logreg_tools.errors import UserError
from logreg_tools.site.templating import render_template

_CONVERTER = LatexToMathML(fancy_error=False)
# The font's prime is already small and raised; Chromium would shrink it again as a superscript.
_PRIME = re.compile(r"<msup>(<mi>.</mi>)<mo>([′″])</mo></msup>")
# MathML counts text as space, and omits the spacing of an operator that has only space around it.
_TEXT = re.compile(r"<mtext>[^<]*</mtext>")
_RELATIONS, _SIGNS = set("=≈≤≥⟶⟹"), set("+−×")
_BRACKET_DEPTHS = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)


def render_mathml(latex: str, *, display: bool = False) -> str:
    """Return an inline `<math>` element, or with `display` an equation on its own line."""
    try:
        mathml = _CONVERTER.convert_with_local_state(latex, displaystyle=display)
    except LatexError as error:
        raise UserError(f"Cannot typeset ${latex}$: {error}") from error
    mathml = _PRIME.sub(r'<mrow>\1<mo lspace="0.08em" rspace="0">\2</mo></mrow>', mathml)
    mathml = _TEXT.sub(r"<mrow>\g<0><mi></mi></mrow>", mathml)
    return (
        render_template("equation.html", statements=_split_formula(mathml)) if display else mathml
    )


def _split_formula(mathml: str) -> list[list[list[str]]]:
    """Return the terms of each clause of each statement: a browser cannot wrap within `<math>`.

    Outside brackets, a statement ends at a `\\quad`, a clause at a relation and a term at a sign.
    """
    statements, depth, is_after_operator = [[[""]]], 0, True
    xml = re.sub(r"&\w+;", lambda entity: html.escape(html.unescape(entity[0])), mathml)
    for element in ElementTree.fromstring(xml):
        clauses, operator = statements[-1], (element.text or "") if element.tag == "mo" else ""
        depth += _BRACKET_DEPTHS.get(operator, 0)
        if depth == 0 and not is_after_operator and operator in _RELATIONS | _SIGNS:
            element.set("form", "infix")  # first in its row, it would be spaced as a prefix
            if operator in _RELATIONS:
                clauses.append([])
            clauses[-1].append("")
        clauses[-1][-1] += ElementTree.tostring(element, "unicode", short_empty_elements=False)
        is_after_operator = operator in _RELATIONS | _SIGNS
        if depth == 0 and element.tag == "mspace" and element.get("width") in ("1em", "2em"):
            statements.append([[""]])
            is_after_operator = True
    return statements
