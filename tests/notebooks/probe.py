"""Runs in a kernel: loaded before a notebook's first cell, and called after its last."""

import gc
import json
import re
import resource
import sys
from pathlib import Path

connections = []


def record_connection(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        connections.append(repr(arguments))


def sweep_explorers():
    """Move each control to both ends, and return the number of explorers."""
    import ipywidgets

    boxes = [item for item in gc.get_objects() if issubclass(type(item), ipywidgets.VBox)]
    explorers = [box for box in boxes if "logreg-explorer" in box._dom_classes and box.comm]
    for explorer in explorers:
        *rows, output, _ = explorer.children
        for control in [row.children[0] for row in rows]:
            is_toggle = isinstance(control, ipywidgets.Checkbox)
            values = [False, True] if is_toggle else [value for _, value in control.options]
            start_value, frames = control.value, {output.value}
            for control.value in (values[0], values[-1], start_value):
                assert "<svg" in output.value and 'role="alert"' not in output.value, output.value
                frames.add(output.value)
            assert len(frames) > 1, f"{control.description} changes nothing"
    return len(explorers)


def get_peak_bytes():
    status = Path("/proc/self/status")
    if status.exists():  # on Linux, getrusage would include the parent process
        return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) * 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def report():
    result = {
        "explorers": sweep_explorers(),
        "megabytes": get_peak_bytes() / 1e6,
        "ipywidgets": sys.modules["ipywidgets"].__version__,
        "code": [sys.modules[name].__file__ for name in ("logreg_book", "logreg_core")],
        "connections": connections,
    }
    print(json.dumps(result))


sys.addaudithook(record_connection)
