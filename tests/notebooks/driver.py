"""Real JupyterLab, driven in Chromium. The benchmarks use it too, so it does not import pytest.

with start_lab(directory) as url, Notebook(browser, url, "08-sgd.ipynb") as notebook:
    notebook.run_all()
    for explorer in notebook.iter_explorers():
        ...
"""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, urlsplit

TIMEOUT_SECONDS = 120  # detects a hang on a busy machine; it does not measure speed
COMMAND = [sys.executable, "-P", "-m", "logreg_tools", "lab"]
# The learner's JupyterLab, with its commands exposed and its network requests disabled.
CONFIG = {
    "LabApp": {
        "expose_app_in_browser": True,
        "extension_manager": "readonly",
        "news_url": None,
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    }
}
PANEL = "jupyterapp.shell.currentWidget"


def find_free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@contextmanager
def start_server(command, pattern, timeout_seconds=TIMEOUT_SECONDS, **options):
    """Run a server, and yield the first match of `pattern` in its output."""
    with tempfile.TemporaryDirectory() as log_directory:
        log = Path(log_directory, "log")
        with log.open("wb") as output:
            server = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options
            )
        try:
            deadline = time.monotonic() + timeout_seconds
            while not (match := re.search(pattern, text := log.read_text("utf-8", "replace"))):
                assert server.poll() is None and time.monotonic() < deadline, text
                time.sleep(0.05)
            yield match[0]
        finally:
            server.terminate()
            try:
                server.wait(30)
            except subprocess.TimeoutExpired:
                server.kill()


@contextmanager
def start_lab(directory=None, command=COMMAND, env=None, cwd=None):
    """Run `logreg-book lab DIR` without this user's settings, and yield its URL and token."""
    with tempfile.TemporaryDirectory() as config_directory:
        Path(config_directory, "jupyter_server_config.json").write_text(json.dumps(CONFIG), "utf-8")
        user_settings = Path(config_directory, "lab/user-settings/@jupyterlab/apputils-extension")
        user_settings.mkdir(parents=True)  # otherwise a prompt about news covers the page
        (user_settings / "notification.jupyterlab-settings").write_text(
            '{"fetchNews": "false"}', "utf-8"
        )
        variables = dict.fromkeys(
            ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"], config_directory
        )
        arguments = [
            "--no-browser",
            f"--port={find_free_port()}",
            *([directory] if directory else []),
        ]
        with start_server(
            [*command, *arguments],
            r"http://127\.0\.0\.1:\d+/lab\?token=\w+(?=\s)",
            env=(env or os.environ) | variables,
            cwd=cwd,
        ) as url:
            yield url


class Notebook:
    """One notebook, open in a tab of its own. Leaving the `with` block shuts its kernel down."""

    def __init__(self, browser, url, name, link=None, **page_options):
        self.page = browser.new_page(**{"viewport": {"width": 1280, "height": 900}} | page_options)
        self.page.set_default_timeout(TIMEOUT_SECONDS * 1000)
        server = urlsplit(url)
        link = link or f"lab/tree/{quote(name)}?reset"
        self.page.goto(f"http://{server.netloc}/{link}&{server.query}")
        self.wait_until_ready(name)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
        self.page.close()

    def wait_until_ready(self, name):
        """Wait until the active notebook is `name` and its kernel is idle."""
        self.page.wait_for_function(
            f"""name => window.jupyterapp && {PANEL}?.context?.path === name
                && {PANEL}.sessionContext.kernelDisplayStatus === 'idle'""",
            arg=name,
        )

    def execute_command(self, name, **arguments):
        script = "async ([name, args]) => void await jupyterapp.commands.execute(name, args)"
        self.page.evaluate(script, [name, arguments])

    def run_all(self):
        self.execute_command("notebook:run-all-cells")

    def run_cell(self, index):
        self.page.evaluate(f"index => {{ {PANEL}.content.activeCellIndex = index }}", index)
        self.execute_command("notebook:run-cell")

    def restart(self):
        self.page.evaluate(f"async () => void await {PANEL}.sessionContext.restartKernel()")
        self.wait_until_ready(self.page.evaluate(f"{PANEL}.context.path"))

    def get_cells(self):
        """The cells as they would be saved, outputs included."""
        return self.page.evaluate(f"{PANEL}.model.toJSON().cells")

    def get_cell(self, index):
        """That cell on the page, scrolled into view."""
        self.page.evaluate(f"index => {PANEL}.content.scrollToItem(index, 'center')", index)
        return self.page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]:visible')

    def iter_explorers(self):
        """Each explorer that Run All has made, scrolled into view in its turn."""
        for index, cell in enumerate(self.get_cells()):
            for output in cell.get("outputs", []):
                if "application/vnd.jupyter.widget-view+json" in output.get("data", {}):
                    locator = self.get_cell(index)
                    locator.locator(".jupyter-widgets").first.wait_for()
                    for explorer in locator.locator(".logreg-explorer").all():
                        yield Explorer(explorer)


class Explorer:
    """An explorer on the page. `box` holds its controls, picture, sentence and caption."""

    def __init__(self, box):
        self.box = box
        box.locator(".sentence").wait_for()
        self.sliders = box.locator(".noUi-handle").all()

    def get_frame(self):
        """The picture and the sentence."""
        return tuple(
            self.box.evaluate("""box => [
                box.querySelector('.panels').innerHTML, box.querySelector('.sentence').textContent
            ]""")
        )

    def wait_for_frame(self, condition, timeout_seconds=30):
        """The first frame that meets the condition, or the last one seen if none does in time."""
        deadline = time.monotonic() + timeout_seconds
        while not condition(frame := self.get_frame()) and time.monotonic() < deadline:
            self.box.page.wait_for_timeout(20)
        return frame
