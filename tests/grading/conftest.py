"""The command with a stand-in for marking, so that tests of its files start no Python."""

import re

import pytest

from logreg_book.checking.judging import Verdict
from logreg_tools.cli import main
from logreg_tools.grading import command
from logreg_tools.grading.marking import Marks
from logreg_tools.lab.tasks import TASKS


class StubGrader:
    """Every task passes, except for a `weighted_gradient` with FLIPPED_GRADIENT's sign."""

    def __init__(self, capsys):
        self.capsys = capsys
        self.on_mark = lambda name: None

    async def mark_submission(self, submission, worker, limits):
        self.marked_names.append(submission.student.name)
        self.on_mark(submission.student.name)
        if not submission.notebooks:
            return Marks(submission.path, problems=submission.problems)
        verdicts = dict.fromkeys(TASKS, Verdict("passed", "Correct."))
        if any(re.search(r"\(y - sigmoid", cell.source) for cell in submission.notebooks[0].cells):
            verdicts["weighted_gradient"] = Verdict("wrong", "A flipped sign.")
        return Marks(submission.path, verdicts)

    def run(self, *arguments, exit_code=0):
        """Return what the command printed."""
        self.marked_names = []
        actual_code = main(["grade", *arguments, "--no-sandbox", "--jobs=1"])
        output = self.capsys.readouterr().err
        assert actual_code == exit_code, output
        return output


@pytest.fixture
def grader(tmp_path, monkeypatch, capsys):
    stub = StubGrader(capsys)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(command, "mark_submission", stub.mark_submission)
    return stub
