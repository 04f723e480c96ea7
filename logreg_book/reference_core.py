"""The core as it was published, for results that a learner's edits must not change.

Every export replaces this file with a copy of `logreg_core.py`. In a checkout or an installed
package it executes the file beside this package, and not the first one on `sys.path`, which may be
the learner's.
"""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from logreg_core import *  # noqa: F403
else:
    _path = Path(__file__).parents[1] / "logreg_core.py"
    exec(compile(_path.read_bytes(), _path, "exec"))
