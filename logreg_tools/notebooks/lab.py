"""`logreg-book lab`: write the notebooks into the learner's directory and open JupyterLab there."""

import argparse
from pathlib import Path
from typing import Any

from logreg_book.own_data.read import MAX_MEGABYTES
from logreg_tools.errors import UserError
from logreg_tools.notebooks.export import write_notebooks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "directory",
        nargs="?",
        type=Path,
        default=Path("~/logreg-notebooks"),
        metavar="DIR",
        help="the directory of your notebooks (default: %(default)s); files you changed are kept",
    )
    parser.add_argument("--port", type=int, help="default: 8888, or the next free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the URL")


def run(args: argparse.Namespace) -> None:
    from jupyterlab.labapp import LabApp  # slow to import, and `--help` does not need it

    if args.port is not None and not 0 <= args.port <= 65535:
        raise UserError(f"--port must be from 0 to 65535, got {args.port}.")
    directory = args.directory.expanduser().resolve()
    print(write_notebooks(directory).summary(), flush=True)
    options = [
        f"--ServerApp.root_dir={directory}",
        "--ip=127.0.0.1",
        "--allow-root",  # a container often has no other user
    ]
    if args.port is not None:
        options.append(f"--port={args.port}")
    if args.no_browser:
        options.append("--no-browser")
    settings = {
        # An upload is one message, and by default one over 10 MB is dropped silently.
        "websocket_max_message_size": (MAX_MEGABYTES + 10) * 10**6,
        "page_config_hook": _disable_busy_icon,
    }
    LabApp.initialize_server(options, tornado_settings=settings).start()


def _disable_busy_icon(_handler: object, page: dict[str, Any]) -> dict[str, Any]:
    """The tab's icon would reload twice at each move of a slider, and delay the picture."""
    busy_icon = "@jupyterlab/application-extension:faviconbusy"
    return page | {"disabledExtensions": [*page.get("disabledExtensions", []), busy_icon]}
