"""The `logreg-book` command. Each module below has `add_arguments(parser)` and `run(args)`."""

import argparse
import importlib
import sys

from logreg_tools.errors import UserError

COMMANDS = {
    "serve": ("logreg_tools.site.serve", "build the site and serve it on this computer"),
    "build": ("logreg_tools.site.build", "build the site into a directory"),
    "lab": ("logreg_tools.notebooks.lab", "open the notebooks in JupyterLab"),
    "notebooks": ("logreg_tools.notebooks.export", "write the notebooks into a directory"),
    "kit": ("logreg_tools.kit.command", "write the classroom kit into a directory"),
    "grade": ("logreg_tools.grading.command", "grade a directory of lab submissions"),
}


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = argparse.ArgumentParser(
        prog="logreg-book", description="Logistic Regression, Hands On"
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (module_name, summary) in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if argv[:1] == [name]:  # importing every command would slow each one's start
            module = importlib.import_module(module_name)
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(argv)
    try:
        args.run(args)
    except (UserError, OSError) as error:
        print(f"logreg-book: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
