"""The runner for a reader's source. test_session.py covers the errors specific to the page."""

import sys

import pytest

from logreg_book.page.execution import DISPLAY_LIMIT, FLOOD_LIMIT, execute_source


@pytest.mark.parametrize(
    ("source", "expected_output"),
    [
        ("", ""),
        ("print('a')\n'b'", "a\n'b'\n"),
        ("1\nx = 2", ""),
        ("1 + 1;", ""),
        ("None", ""),
        ("import sys\nprint('a', file=sys.stderr)", "a\n"),
        ("x = 1\r\nx + 1\r\n", "2\n"),
        ("if __name__ == '__main__': print('main')", "main\n"),
    ],
)
def test_output_is_a_notebook_cells(source, expected_output):
    result = execute_source(source, {})
    assert (result.output, result.error) == (expected_output, None)


@pytest.mark.parametrize(
    ("source", "type_name", "line_number", "expected_message"),
    [
        ("def f():\n    return 1 / 0\nf()", "ZeroDivisionError", 2, "line 2: return 1 / 0"),
        ("import json\n\njson.loads('{')", "JSONDecodeError", 3, "line 3: json.loads"),
        ("prnt(1)", "NameError", 1, "Did you mean: 'print'?"),
        ("if True:\nx = 1", "IndentationError", 2, "expected an indented block"),
        ("x = 1\nreturn x", "SyntaxError", 2, "'return' outside function"),
        ("x = 1 − 2", "SyntaxError", 1, "invalid character '−'"),
        ("import sys\nsys.stdin.read()", "InputUnavailableError", 2, "does not work here"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt", 1, "KeyboardInterrupt"),
    ],
)
def test_an_error_names_the_readers_line(source, type_name, line_number, expected_message):
    error = execute_source(source, {}).error
    assert (error.type_name, error.line_number) == (type_name, line_number)
    assert expected_message in error.message


def test_a_flood_is_interrupted_even_inside_a_try_statement():
    source = "while True:\n    try: print('x' * 999)\n    except Exception: pass"
    result = execute_source(source, {})
    assert result.error.type_name == "OutputLimitError"
    assert result.output.endswith("are shown.\n") and len(result.output) < DISPLAY_LIMIT + 100


def test_without_a_flood_limit_long_output_is_only_truncated():
    namespace = {}
    result = execute_source(f"print('x' * {FLOOD_LIMIT + 1})\nx = 1", namespace, flood_limit=None)
    assert result.error is None and namespace["x"] == 1
    assert len(result.output) < DISPLAY_LIMIT + 100


def test_streams_are_restored_and_earlier_output_is_kept_after_an_error():
    expected_streams = sys.stdin, sys.stdout, sys.stderr
    result = execute_source("import sys\nprint('a')\nsys.stdout = None\n1 / 0", {})
    assert result.output == "a\n"
    assert (sys.stdin, sys.stdout, sys.stderr) == expected_streams


@pytest.mark.parametrize("source", ["z = 1.0\n1 / (1 + e^(-z))", "z = 1.0\n2.718^(-z)"])
def test_a_caret_for_a_power_gets_a_hint(source):
    assert "written **, not ^" in execute_source(source, {}).error.message
