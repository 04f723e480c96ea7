"""PythonSession from file://, in Chromium and in Firefox."""

import ast
import zlib

import numpy as np
import pytest
from python.firefox import open_firefox_page

from logreg_book.exercises import get_exercises
from logreg_tools.notebooks.export import read_runtime_files

SIGNAL_THEN_LOOP = "from logreg_book.page.bridge import send_message\nsend_message(1)\nwhile 1: ..."


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def page(request, page_directory, tmp_path_factory):
    if request.param == "firefox":
        page_context = open_firefox_page(tmp_path_factory.mktemp("profile"))
    else:
        page_context = request.getfixturevalue("browser").new_page(offline=True)
    with page_context as page:
        page.goto((page_directory / "index.html").as_uri())
        yield page


def run_source(page, source, **options):
    return page.evaluate("([source, options]) => runSource(source, options)", [source, options])


def evaluate_source(page, source):
    """The value of the final expression of `source`, which must be a literal."""
    response = run_source(page, source)
    assert "value" in response and response["value"]["error"] is None, response
    return ast.literal_eval(response["value"]["output"])


def assert_next_call_works(page):
    source = "import numpy as np\nnp.linalg.solve([[2, 0], [0, 4]], [1, 1]).tolist()"
    assert evaluate_source(page, source) == [0.5, 0.25]


def test_every_solution_passes(page):
    source = """
from logreg_book.exercises import get_exercises
{name: exercise.judge(exercise.solution).status for name, exercise in get_exercises().items()}"""
    assert evaluate_source(page, source) == dict.fromkeys(get_exercises(), "passed")


def test_the_page_has_exactly_the_files_that_learners_get(page):
    source = """
import pathlib, zlib
paths = [path for path in pathlib.Path().rglob("*") if path.is_file()]
{str(path): zlib.crc32(path.read_bytes()) for path in paths}"""
    expected = {name: zlib.crc32(content) for name, content in read_runtime_files().items()}
    assert evaluate_source(page, source) == expected


@pytest.mark.parametrize(
    "expression",
    [
        "np.random.default_rng(0).normal(size=3)",
        "np.random.RandomState(1).permutation(9)",
        "np.abs(np.fft.rfft([1, 2, 4, 8]))",
        "np.linalg.svd([[1, 2], [3, 4]]).S",
        "np.polynomial.Polynomial.fit([0, 1, 2], [1, 3, 7], 2).convert().coef",
        "np.ma.masked_less([1, 5, 7], 2).mean()",
        "np.percentile(np.unique([3, 1, 3, 9]), 30)",
        "np.einsum('ij,j', np.eye(2), np.strings.str_len(['a', 'bcd']))",
        "np.loadtxt(['1,2', '3,4'], delimiter=',')",
        "np.testing.assert_allclose([1], [1]) is None",
    ],
)
def test_numpy_agrees_with_native_numpy(page, expression):
    actual = evaluate_source(page, f"import numpy as np\nnp.asarray({expression}).tolist()")
    np.testing.assert_allclose(actual, eval(expression), rtol=1e-12)


def test_the_ordinary_standard_library_imports(page):
    names = """argparse array asyncio base64 bisect calendar cmath collections copy csv dataclasses
    datetime decimal difflib doctest enum fractions functools gzip hashlib heapq html inspect io
    itertools json logging math numbers operator os.path pathlib pickle pprint queue random re
    secrets statistics string struct tempfile textwrap time timeit tomllib typing unicodedata
    unittest.mock urllib.parse uuid warnings zipfile""".split()  # noqa: SIM905
    source = f"import {', '.join(names)}\nstatistics.NormalDist().inv_cdf(0.975)"
    assert evaluate_source(page, source) == pytest.approx(1.959964)
    response = run_source(page, "import numpy as np\nhelp(np.mean)")
    assert "arithmetic mean" in response["value"]["output"], response


def test_json_files_and_messages_cross_the_boundary(page):
    module = """
import numpy as np
from logreg_book.page.bridge import send_message
def echo(text):
    send_message(np.arange(2))
    return [text, open("/tmp/data/a.bin", "rb").read().hex(), np.float32(0.5), np.nan, -np.inf]"""
    script = """async ([module, text]) => {
      const messages = [];
      const files = {
        "/tmp/data/a.bin": Uint8Array.of(0, 255),
        "echo.py": new TextEncoder().encode(module),
      };
      const onMessage = (message) => messages.push(message);
      return [await callPython("echo:echo", { text }, { files, onMessage }), messages];
    }"""
    text = 'NaN <b>"é−😀"</b>\n\0'
    response, messages = page.evaluate(script, [module, text])
    assert response == {"value": [text, "00ff", 0.5, None, None]}
    assert messages == [[0, 1]]


def test_an_exception_rejects_with_its_traceback(page):
    response = page.evaluate('() => callPython("json:loads", { s: "{" })')
    assert response["kind"] == "exception"
    assert "JSONDecodeError" in response["message"] and "Traceback" in response["details"]
    assert_next_call_works(page)


@pytest.mark.parametrize(
    ("source", "expected_message"),
    [
        ("x = 1\nx +", "SyntaxError: invalid syntax. It happened at line 2"),
        ("input('Age?')", "input() does not work here"),
        ("import pandas", "no package called pandas"),
        ("import matplotlib.pyplot", "no package called matplotlib"),
        ("while True: print('x' * 80)", "printed far too much"),
        ("def f(n): return f(n + 1)\nf(0)", "RecursionError"),
        ("exit()", "SystemExit"),
        ("import numpy as np\nnp.zeros((10**5, 10**5))", "ran out of memory"),
        ("import numpy as np\nnp.zeros(10**12)", "ran out of memory"),
        ("import numpy as np\na = []\nwhile True: a.append(np.empty(10**7))", "ran out of memory"),
    ],
)
def test_an_error_is_explained_and_the_next_call_works(page, source, expected_message):
    assert expected_message in run_source(page, source)["value"]["error"]["message"]
    assert_next_call_works(page)


def test_a_crash_is_reported_and_the_next_call_works(page):
    assert run_source(page, "import os\nos.abort()")["kind"] == "crash"
    assert_next_call_works(page)


def test_an_endless_loop_times_out_and_a_queued_call_then_runs(page):
    script = """() => Promise.all([
      runSource("while True: pass", { timeoutMs: 300 }),
      runSource("1 + 1"),
    ])"""
    timed_out, queued = page.evaluate(script)
    assert timed_out["kind"] == "timeout" and "loop that never ends" in timed_out["message"]
    assert queued["value"]["output"] == "2\n"


def test_stop_rejects_the_running_call_and_the_queued_ones(page):
    script = """(source) => Promise.all([
      runSource(source, { onMessage: () => session.stop() }),
      runSource("1"),
    ])"""
    responses = page.evaluate(script, SIGNAL_THEN_LOOP)
    assert [response["kind"] for response in responses] == ["stopped", "stopped"]
    assert_next_call_works(page)


def test_a_restarted_worker_keeps_nothing_from_earlier_calls(page):
    page.evaluate("""() => {
      session.stop();
      session = new PythonSession({
        packages: ["chardet", "contourpy", "python-calamine"],
        preloadModules: ["numpy.random", "contourpy"],
      });
    }""")
    source = """
import os, random, chardet, contourpy, python_calamine, numpy as np
state = {
    "is_clean": not hasattr(np, "marker") and not os.path.exists("marker"),
    "draws": [np.random.rand(), random.random()],
    "contour": contourpy.contour_generator(z=[[0, 1], [0, 1]]).lines(0.5)[0][:, 0].tolist(),
    "encoding": chardet.detect("Привет, как ваши дела сегодня?".encode("cp1251"))["encoding"],
    "has_reader": callable(python_calamine.CalamineWorkbook.from_filelike),
}
np.marker = open("marker", "w")
state"""
    draws = []
    for _ in range(3):
        state = evaluate_source(page, source)
        assert state["is_clean"] and state["has_reader"] and state["contour"] == [0.5, 0.5]
        assert state["encoding"].lower() in ("windows-1251", "cp1251")
        draws += state["draws"]
        page.evaluate("() => session.stop()")
    assert len(set(draws)) == len(draws)
