"""A learner's edited `logreg_core.py` never reaches an expected answer."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import logreg_core
from logreg_tools.files import write_files
from logreg_tools.notebooks.export import read_runtime_files

CORE = Path(logreg_core.__file__)
LEARNER_SCRIPT = """
import json, sys
import numpy as np
import logreg_core
from logreg_book.practice import check

assert logreg_core.sigmoid(2) < 0.5
check("my_sigmoid", lambda z: 1 / (1 + np.exp(-z)))
check("chance_at_three", 0.73)
check("chance_at_three", 0.27)
check("feature_for", lambda p, bias, weight: logreg_core.sigmoid(p))
print(json.dumps([name for name in sys.modules if name.startswith("logreg_book.")]))
"""


@pytest.mark.parametrize("is_exported", [True, False], ids=["exported", "installed"])
def test_a_flipped_sign_in_the_learners_core_changes_no_verdict(tmp_path, is_exported):
    if is_exported:
        write_files(tmp_path, read_runtime_files())
        for stray_name in ["sigmoid-Copy1.py", "left_over.py"]:
            (tmp_path / "logreg_book/exercises" / stray_name).write_text("import removed_module")
    edited_core = CORE.read_text(encoding="utf-8") + "\nsigmoid = lambda z: 1 / (1 + np.exp(z))\n"
    (tmp_path / CORE.name).write_text(edited_core, encoding="utf-8")
    output = subprocess.check_output(
        [sys.executable, "-X", "utf8", "-c", LEARNER_SCRIPT],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": "" if is_exported else str(CORE.parent)},
        encoding="utf-8",
    ).splitlines()
    assert [line[0] for line in output if line[0] in "✓✗"] == ["✓", "✓", "✗", "✗"]
    assert ["differs from the book" in line for line in output].count(True) == 1
    chapters = [name for name in json.loads(output[-1]) if ".exercises." in name]
    assert chapters == ["logreg_book.exercises.sigmoid"]
