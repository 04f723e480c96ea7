"""The one error that the `logreg-book` command prints without a traceback."""


class UserError(Exception):
    """An error that the user can fix. The message says how."""
