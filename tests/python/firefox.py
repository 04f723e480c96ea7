"""A minimal WebDriver BiDi client, because Playwright drives only its own build of Firefox."""

import json
import os
import re
import shutil
import subprocess
from contextlib import closing, contextmanager
from threading import Thread

import websocket

TIMEOUT_SECONDS = 300


class FirefoxPage:
    """One tab, with the `goto` and `evaluate` of Playwright's Page."""

    def __init__(self, connection):
        self.connection = connection
        self.send_command("session.new", capabilities={})
        self.context = self.send_command("browsingContext.create", type="tab")["context"]

    def send_command(self, method, **parameters):
        self.connection.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        response = json.loads(self.connection.recv())
        assert response["type"] == "success", response
        return response["result"]

    def goto(self, url):
        self.send_command(
            "browsingContext.navigate", context=self.context, url=url, wait="complete"
        )

    def evaluate(self, function, argument=None):
        result = self.send_command(
            "script.evaluate",
            expression=f"Promise.resolve(({function})({json.dumps(argument)})).then(JSON.stringify)",
            target={"context": self.context},
            awaitPromise=True,
        )
        assert result["type"] == "success", result["exceptionDetails"]["text"]
        return json.loads(result["result"].get("value", "null"))


def find_firefox():
    names = [os.environ.get("LOGREG_BOOK_FIREFOX", "firefox-esr"), "firefox"]
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, "Firefox was not found. Run `make firefox`."
    return path


@contextmanager
def open_firefox_page(profile_directory):
    command = [find_firefox(), "--headless", "--no-remote", "--remote-debugging-port=0"]
    with subprocess.Popen(
        [*command, "--profile", profile_directory],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            matches = (re.search(r"ws://\S+", line) for line in process.stderr)
            match = next(filter(None, matches), None)
            assert match, f"Firefox exited with status {process.wait()}"
            Thread(target=process.stderr.read, daemon=True).start()  # a full pipe would block it
            connection = websocket.create_connection(
                f"{match[0]}/session", TIMEOUT_SECONDS, suppress_origin=True, http_no_proxy=["*"]
            )
            with closing(connection):
                yield FirefoxPage(connection)
        finally:
            process.terminate()
