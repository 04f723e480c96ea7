"""Parse a `{quiz}` fence."""

import random
import re
from dataclasses import dataclass

OPTION_LETTERS = "ABCDEF"


@dataclass(frozen=True)
class OptionText:
    text: str
    is_correct: bool
    explanation: str


@dataclass(frozen=True)
class QuizText:
    question: str
    options: list[OptionText]


def parse_quiz(source: str) -> QuizText:
    """A question, then for each option a `- [ ]` or `- [x]` line with its explanation below."""
    question, *parts = re.split(r"^- \[([ x])\] ", source, flags=re.MULTILINE)
    options = []
    for checkbox, body in zip(parts[::2], parts[1::2], strict=True):
        text, _, explanation = body.partition("\n")
        options.append(OptionText(text.strip(), checkbox == "x", " ".join(explanation.split())))
    if sum(o.is_correct for o in options) != 1 or not all(o.explanation for o in options):
        raise ValueError(f"A quiz needs one `- [x]` option and an explanation of each: {question}")
    if len(options) > len(OPTION_LETTERS):
        raise ValueError(f"A quiz may have at most {len(OPTION_LETTERS)} options: {question}")
    # Shuffling removes the author's position bias; the seed keeps builds reproducible.
    random.Random(question).shuffle(options)
    return QuizText(question.strip(), options)
