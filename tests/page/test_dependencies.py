"""A cell that runs with only its prerequisites must behave as it does after every earlier cell."""

import random

import numpy as np
import pytest

from logreg_book.page.chapter import check_exercise, run_cell
from logreg_book.page.execution import execute_source
from logreg_tools.site.runnable import find_missing_packages

SETUP = "import numpy as np\nfrom logreg_book import datasets, plots"
FAILURE = "unused = 1 / 0"


def describe_cells(*sources):
    return [{"label": "cell", "text": source, "original": source} for source in sources]


def run_in_order(*sources):
    """The last source's result in one shared namespace, as in a notebook."""
    namespace = {}
    with np.printoptions():
        return [execute_source(source, namespace) for source in sources][-1]


@pytest.mark.parametrize(
    "sources",
    [
        ["a = 1", "a = a + 1", "a += 5", "print(a)"],
        ["def f():\n    return a", "a = 1", "a = 2", "print(f())"],
        ["a = 1", "g = {'f': lambda: a}", "a = 2", "print(g['f']())"],
        ["a = []", "a.append(1)", "a[0] += 1", "print(a)"],
        ["a = np.ones(3)", "b, c = a[:2], a", "b -= 1", "print(c)"],
        ["a = [1, 2]", "b = a.pop()", "print(a)"],
        ["a = []\ndef f():\n    a.append(1)", "b = f()", "print(a)"],
        ["def f():\n    global a\n    a = 2", "a = 1", "f()", "print(a)"],
        ["a = 1", "if False:\n    a = 2", "print(a)"],
        ["a = 1; b = 2; c = (a +\n b)", "c"],
        ["rng = np.random.default_rng(0)", "a = rng.random()", "print(rng.random())"],
        ["a = np.arange(9)", "np.random.default_rng(0).shuffle(a)", "print(a)"],
        ["a = np.ones(2) / 3", "np.set_printoptions(precision=2)", "print(a)"],
        ["from math import *", "print(sqrt(4))"],
        ["from functools import cache\n@cache\ndef f():\n    return 1", "f.cache_info()"],
        ["a = 2\nclass A:\n    b = a", "print(A.b)"],
        ["a = 2", "print([a * i for i in range(3)], sum(a for _ in 'ab'))"],
    ],
    ids=lambda sources: " | ".join(sources),
)
def test_cell_prints_what_a_notebook_prints(sources):
    *earlier, source = "import numpy as np", *sources
    expected = run_in_order(*earlier, source)
    assert expected.output and not expected.error
    result = run_cell(source, describe_cells(FAILURE, *earlier, FAILURE))
    assert (result.status, result.output) == ("passed", expected.output)


def test_random_programs_print_what_a_notebook_prints():
    templates = [
        "{0} = [sum({1}) + 1, len({2})]",
        "{0}.append(sum({1}) % 7)",
        "{0}[0] += {1}[-1]",
        "{0} = {1}",
        "{0} += [{1}[0]]",
        "{0} = [f(), g(1)]",
        "{0} = [int(rng.integers(9))]",
        "def f():\n    return sum({0})",
        "def g({0}):\n    return {0} + f()",
        "if sum({0}) % 2:\n    {1} = [len({2})]",
        "for i in range(2):\n    {0} = [i, *{1}[:2]]",
    ]
    start = "import numpy as np\nrng = np.random.default_rng(0)\n"
    start += "a = [1]\nb = [2]\nc = [3]\nf = int\ng = abs"
    generator = random.Random(0)
    for _ in range(300):
        lines = [t.format(*generator.sample("abc", 3)) for t in generator.choices(templates, k=8)]
        source = f"print({generator.choice(['a', 'f()', 'g(1)'])})"
        expected = run_in_order(start, *lines, source)
        assert run_cell(source, describe_cells(start, *lines)).output == expected.output != "", (
            lines
        )


@pytest.mark.parametrize(
    ("earlier", "source", "expected"),
    [
        ([], "datasets.iris().X.mean()", []),
        (["def draw(ax):\n    plots.dot(ax)\nsize = np.pi"], "print(size)", []),
        (["import pandas as pd\nx = pd.NA"], "def f(x):\n    return x", []),
        (["import pandas as pd\nx = pd.NA"], "x = 1\nprint(x)", []),
        (["import pandas as pd\nx = pd.NA"], "def f():\n    return x", ["pandas"]),
        (["from scipy import stats\na = []\na.append(stats)"], "a", ["scipy"]),
        ([], "def f():\n    import sklearn.metrics", ["sklearn"]),
        ([], "from logreg_book.scikit import LogisticRegression", ["sklearn"]),
        ([], "%time 1", ["IPython"]),
    ],
)
def test_missing_packages_are_those_of_the_needed_statements(earlier, source, expected):
    assert find_missing_packages([SETUP, *earlier], source) == expected


def test_run_leaves_no_names_or_print_options():
    run_cell("import numpy as np\nnp.set_printoptions(precision=1)\na = 1", [])
    assert "NameError" in run_cell("a", []).feedback
    assert run_cell("import numpy as np\nprint(np.array([0.125]))", []).output == "[0.125]\n"


def test_syntax_error_in_earlier_code_fails_only_the_code_that_needs_it():
    earlier = [{"label": "your first answer", "text": "\ndef f(:", "original": "def f(): ..."}]
    assert run_cell("print(1)", earlier).output == "1\n"
    result = run_cell("f()", earlier)
    assert (result.status, result.line_number) == ("error", None)
    assert "your first answer" in result.feedback and "line 2" in result.feedback


@pytest.mark.parametrize(
    ("source", "line_number", "phrase"),
    [
        ("def my_sigmoid(z):\n    a = 1\n    return b", 3, "NameError"),
        ("def my_sigmoid(z):\n    return (", 2, "SyntaxError"),
        ("def my_sigmoid(z):\n    return helper(z)", None, "return z.absent"),
        ("def renamed(z):\n    return z", None, "must define `my_sigmoid`"),
        ("def my_sigmoid(z):\n    while True:\n        print('a' * 999)", 3, "far too much"),
        ("def my_sigmoid(z):\n    return input()", 2, "input() does not work"),
        ("def my_sigmoid(z):\n    raise SystemExit", 2, "SystemExit"),
    ],
)
def test_exercise_error_marks_only_a_line_of_its_own_editor(source, line_number, phrase):
    earlier = describe_cells("def helper(z):\n    return z.absent")
    result = check_exercise("my_sigmoid", source, earlier)
    assert (result.status, result.line_number) == ("error", line_number)
    assert phrase in result.feedback
