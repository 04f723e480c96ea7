"""`logreg-book grade` as a command, on real workers in the sandbox and in subprocesses."""

import json
import os
import signal
import socketserver
import subprocess
import sys
import threading
import time

import psutil
import pytest
from grading.mixed_submissions import (
    FLIPPED_GRADIENT,
    build_common_kinds,
    build_lab,
    create_cell,
    read_rows,
    read_tree,
    write_tree,
)

from logreg_tools.cli import main
from logreg_tools.grading import sandbox
from logreg_tools.web.downloads import WebAssetsError

COMMAND = [sys.executable, "-m", "logreg_tools", "grade"]
BEST = "def best_rate(rates, losses):\n    "
RIGHT_RATE = f"{BEST}return rates[np.nanargmin(losses)]"
COST_WITH_CONSTANT = """\
threshold = 0.5
def cost_per_loan(y, p, ratio):
    return np.mean((p >= threshold) * (y == 0) + ratio * (p < threshold) * (y == 1))"""
SGD_WITH_HELPER = """\
def rates(first_rate, decay, steps):
    return first_rate / (1 + decay * np.arange(steps))
def decaying_sgd(X, y, c, batches, first_rate, decay):
    w = np.zeros(X.shape[1])
    for rate, rows in zip(rates(first_rate, decay, len(batches)), batches):
        w = w - rate * weighted_gradient(X[rows], y[rows], c[rows], w)
    return w"""
SCIPY_GRADIENT = """\
from scipy.special import expit
def weighted_gradient(X, y, c, w):
    return X.T @ (c * (expit(X @ w) - y)) / len(y)"""
WRONG_RATE = f"{BEST}return rates[0]"


def build_reversed_lab():
    """Backwards, without the lab's imports, with every stub copied to the end."""
    cells, blank = json.loads(build_lab())["cells"], json.loads(build_lab("blank"))["cells"]
    kept = [cell for cell in cells if not cell["source"].startswith("import numpy")]
    stubs = [cell for cell in blank if "raise NotImplementedError" in cell["source"]]
    assert (len(kept), len(stubs)) == (len(cells) - 1, 6)
    return json.dumps({"cells": kept[::-1] + stubs})


# Each kind's contents, its expected score, and a phrase of its feedback.
KINDS = {
    "release 1.0": (build_lab("1.0"), 20, ""),
    "reversed": (build_reversed_lab(), 20, ""),
    "names changed later": (
        build_lab(
            "1.0",
            cost_per_loan=COST_WITH_CONSTANT,
            decaying_sgd=SGD_WITH_HELPER,
            best_rate=WRONG_RATE,
            last=["threshold = 1 / 11", FLIPPED_GRADIENT, RIGHT_RATE],
        ),
        20,
        "",
    ),
    "helper below its use": (
        build_lab(
            best_rate="HUGE = largest()\n"
            f"{BEST}return rates[np.nan_to_num(losses, nan=HUGE).argmin()]",
            last=["def largest(): return inf", "from math import inf"],
        ),
        20,
        "",
    ),
    "name reused": (build_lab(best_rate=f"{RIGHT_RATE}\nbest_rate = 0.3"), 20, ""),
    "error above": (build_lab(best_rate=f"print(typo)\n{RIGHT_RATE}"), 20, "NameError"),
    "markdown cell": (
        build_lab(
            weighted_gradient="",
            decaying_sgd=SGD_WITH_HELPER,
            last=[create_cell(FLIPPED_GRADIENT, "markdown")],
        ),
        11,
        "It calls weighted_gradient, which is in a Markdown cell",
    ),
    "column": (
        build_lab(weighted_gradient=f"{FLIPPED_GRADIENT} * -np.ones((1, 1, 1))"),
        16,
        "The numbers are right, but not their shape",
    ),
    "faulty functions": (
        build_lab(
            row_weights="def row_weights(y, ratio):\n    return np.ones((1000, 1000))",
            weighted_loss="def weighted_loss(X, y, c, w):\n    return {'loss': 1}",
            weighted_gradient="def weighted_gradient(X, y, c, w):\n    exit()",
            best_rate=f"{BEST}import os; os._exit(1)",
            cost_per_loan="def cost_per_loan(y, p, ratio):\n    return input()",
        ),
        5,
        "Your function crashed Python",
    ),
    "over --memory": (build_lab(first=["data = bytearray(700 * 2**20)"]), 20, "out of memory"),
    "over the page's memory": (build_lab(first=["np_ = bytearray(2**30)"]), 20, "out of memory"),
    "magics and plots": (
        build_lab(
            first=["%matplotlib inline\n!pip list\nimport matplotlib.pyplot as plt\nplt.plot([1])"],
            best_rate=f"%%time\n{RIGHT_RATE}",
        ),
        20,
        "",
    ),
    "scipy": (build_lab(weighted_gradient=SCIPY_GRADIENT), None, "weighted_gradient needs scipy"),
}
PHRASES = {
    "partly right": "flipped sign",
    "blank": "No answer",
    "syntax error": "could not be defined. Your code raised SyntaxError",
    "endless loop": "was stopped after",
    "input": "input() does not work",
    "exit": "SystemExit",
    "corrupt": "not valid JSON",
}
KINDS |= {kind: (*pair, PHRASES.get(kind, "")) for kind, pair in build_common_kinds().items()}

# Each attempt is a cell that raises the text that it read, so a leak shows in the feedback.
FILE_ATTEMPTS = [
    "raise ValueError(open(PATH).read())",
    "import os; raise ValueError(os.environ['INSTRUCTOR_TOKEN'])",
    "raise ValueError(open('left-behind.txt').read())",
    "import js; raise ValueError(js.leftBehind)",
    "import logreg_tools.lab.tasks; raise ValueError('sec' + 'ret')",
    "import js\nx = js.XMLHttpRequest.new()\nx.open('GET', FILE_URL, False)\n"
    "x.send(); assert not x.responseText, x.responseText",
]
NETWORK_ATTEMPTS = [
    "import js\nx = js.XMLHttpRequest.new()\nx.open('GET', URL, False)\nx.send()",
    "import js; js.WebSocket.new(URL.replace('http', 'ws'))",
    "import js; js.EventSource.new(URL)",
    "import js; js.eval(f'import(\"{URL}\").catch(() => 0)')",
    "import socket; socket.create_connection(('127.0.0.1', PORT), 1).send(b'x')",
    "import time; time.sleep(1)",
]


class RecordingHandler(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.connection_count += 1


@pytest.fixture(scope="module")
def server():
    with socketserver.TCPServer(("127.0.0.1", 0), RecordingHandler) as running:
        running.connection_count = 0
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield running
        running.shutdown()


def build_probe(secret_path, port, attempts):
    constants = {
        "PATH": str(secret_path),
        "FILE_URL": secret_path.as_uri(),
        "PORT": port,
        "URL": f"http://127.0.0.1:{port}/",
    }
    return build_lab(first=[*(f"{name} = {v!r}" for name, v in constants.items()), *attempts])


def run_grader(root, *options):
    before = read_tree(root / "in")
    result = subprocess.run(
        [*COMMAND, root / "in", "--out", root / "grades.csv", *options],
        env=os.environ | {"INSTRUCTOR_TOKEN": "secret"},
        capture_output=True,
        encoding="utf-8",
    )
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    assert read_tree(root / "in") == before
    return read_rows(root / "grades.csv")


def read_feedback(root, student):
    name = read_rows(root / "grades.csv")[student]["feedback"]
    return (root / "grades-feedback" / name).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def graded_root(tmp_path_factory, server):
    """One run over the whole class, with the default sandbox."""
    root = write_tree(tmp_path_factory.mktemp("класс с пробелом"), {"private.txt": "secret"})
    leave_state = (
        "import js\njs.leftBehind = 'secret'\nopen('left-behind.txt', 'w').write('secret')"
    )
    attempts = [*FILE_ATTEMPTS, *NETWORK_ATTEMPTS]
    files = {f"{kind}.ipynb": text for kind, (text, _, _) in KINDS.items()} | {
        "isolation 1.ipynb": build_lab(first=[leave_state]),
        "isolation 2.ipynb": build_probe(root / "private.txt", server.server_address[1], attempts),
        "drafts/lab.ipynb": build_lab(best_rate=WRONG_RATE),
        "drafts/lab-Copy1.ipynb": build_lab(),
    }
    write_tree(root / "in", files)
    run_grader(root, "--timeout=5", "--memory=512", "--jobs=1")
    (root / "connections.txt").write_text(str(server.connection_count))
    return root


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_gets_its_score_or_its_reason(graded_root, kind):
    _, score, phrase = KINDS[kind]
    feedback = read_feedback(graded_root, kind)
    actual_score = read_rows(graded_root / "grades.csv")[kind]["score"]
    assert actual_score == ("" if score is None else str(score)), feedback
    assert ("Not marked" if score is None else f"earned {score} of 20") in feedback
    assert phrase in feedback


def test_feedback_shows_the_input(graded_root):
    feedback = read_feedback(graded_root, "partly right")
    assert all(label in feedback for label in ["input X", "expected", "yours"])


def test_the_best_copy_of_the_lab_counts(graded_root):
    row = read_rows(graded_root / "grades.csv")["drafts"]
    assert (row["score"], row["file"]) == ("20", "drafts/lab-Copy1.ipynb")
    assert "drafts/lab.ipynb" in row["notes"]


def test_the_sandbox_hides_files_the_network_and_other_submissions(graded_root):
    assert read_rows(graded_root / "grades.csv")["isolation 1"]["notes"] == ""
    feedback = read_feedback(graded_root, "isolation 2")
    assert "earned 20" in feedback
    assert "secret" not in feedback
    assert feedback.count("FileNotFoundError") == 2
    assert (graded_root / "connections.txt").read_text() == "0"


def build_reporting_cell(report_path):
    """A cell that records where it runs, and leaves a child process behind."""
    return f"""\
import json, os, subprocess, sys, pathlib
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
report = {{"pids": [os.getpid(), child.pid], "cwd": os.getcwd(), "environment": dict(os.environ)}}
pathlib.Path({str(report_path)!r}).write_text(json.dumps(report))"""


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_no_sandbox_marks_other_packages_and_contains_accidents(tmp_path, server):
    attempts = [FILE_ATTEMPTS[0], NETWORK_ATTEMPTS[4], f"!touch '{tmp_path}/shell'"]
    crash = [build_reporting_cell(tmp_path / "report.json"), "os._exit(0)"]
    write_tree(
        tmp_path,
        {
            "private.txt": "secret",
            "in/probe.ipynb": build_probe(
                tmp_path / "private.txt", server.server_address[1], attempts
            ),
            "in/crash.ipynb": build_lab(first=crash),
            "in/scipy.ipynb": KINDS["scipy"][0],
        },
    )
    rows = run_grader(tmp_path, "--no-sandbox", "--timeout=60")
    assert [row["score"] for row in rows.values()] == ["20"] * 3
    # The same probes succeed here, which shows that the sandbox's test can fail.
    assert "secret" in rows["probe"]["notes"] and server.connection_count
    assert "crashed Python" in rows["crash"]["notes"]
    report = json.loads((tmp_path / "report.json").read_bytes())
    assert "secret" not in report["environment"].values()
    assert os.path.realpath(report["environment"]["HOME"]) == report["cwd"]
    assert not os.path.exists(report["cwd"]) and not (tmp_path / "shell").exists()
    assert not any(map(is_running, report["pids"]))


@pytest.mark.parametrize(
    ("stop_signal", "sigint_handler", "options"),
    [(signal.SIGINT, signal.SIG_DFL, ["--no-sandbox"]), (signal.SIGTERM, signal.SIG_IGN, [])],
)
def test_a_signal_stops_the_run_and_keeps_its_rows(tmp_path, stop_signal, sigint_handler, options):
    out = tmp_path / "grades.csv"
    files = {"a.ipynb": build_lab(), "b.ipynb": build_lab(first=["while True: pass"])}
    arguments = [write_tree(tmp_path / "in", files), "--out", out, "--jobs=1", "--timeout=600"]
    with subprocess.Popen(
        [*COMMAND, *arguments, *options],
        stderr=subprocess.PIPE,
        encoding="utf-8",
        preexec_fn=lambda: signal.signal(signal.SIGINT, sigint_handler),
    ) as process:
        try:
            assert process.stderr.readline() == "[1/2] a: 20/20\n"
            time.sleep(1)  # any moment will do, but this one is usually inside the loop
            children = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(stop_signal)
            output = process.communicate(timeout=120)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert "--resume" in output and "Traceback" not in output
    assert children and not any(is_running(p.pid) for p in psutil.wait_procs(children, 5)[1])
    assert list(read_rows(out)) == ["a"]


def test_without_npm_the_message_names_the_choices(tmp_path, monkeypatch, capsys):
    def fail_to_build():
        raise WebAssetsError("npm was not found.")

    monkeypatch.setattr(sandbox, "build_web_assets", fail_to_build)
    monkeypatch.chdir(write_tree(tmp_path, {"in/a.ipynb": build_lab()}))
    before = read_tree(tmp_path)
    assert main(["grade", "in"]) == 1
    output = capsys.readouterr().err
    assert "Install Node.js" in output and "--no-sandbox" in output
    assert read_tree(tmp_path) == before
