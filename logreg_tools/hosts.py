"""Where the book is published, and the links that open a chapter on Binder, Colab or a hub."""

import json
import os
import re
import subprocess
from importlib import metadata
from urllib.parse import urlencode, urlsplit

from logreg_tools.errors import UserError
from logreg_tools.source.pages import ROOT

REPOSITORY_SETTING = "LOGREG_BOOK_REPOSITORY"
HUB_SETTING = "LOGREG_BOOK_HUB"
PAGES_BRANCH = "gh-pages"

_GITHUB = r"(?:[a-z+]+://)?(?:[^/]*@)?(?:www\.|ssh\.)?github\.com(?::\d+/|[:/])"
_NAME = r"([a-z\d][\w-]*/(?!\.+/?$)[\w.-]+?)(?:\.git)?/?"
_FLAGS = re.ASCII | re.IGNORECASE


def get_repository() -> str | None:
    """The book's OWNER/NAME on GitHub: from the environment, or else from its origin.

    Only those two names are kept, so a token in the origin's URL reaches no page.
    """
    if setting := os.environ.get(REPOSITORY_SETTING, "").strip():
        if match := re.fullmatch(f"(?:{_GITHUB})?{_NAME}", setting, _FLAGS):
            return match[1]
        raise UserError(f"{REPOSITORY_SETTING} must name a GitHub repository, as OWNER/NAME.")
    match = re.fullmatch(_GITHUB + _NAME, _get_origin_url(), _FLAGS)
    return match[1] if match else None


def get_hub_url() -> str | None:
    """The URL of the class's JupyterHub, if one is set."""
    url = os.environ.get(HUB_SETTING, "").strip()
    if not url:
        return None
    if not re.fullmatch(r"https?://[\w.-]+(:\d+)?(/[\w.~%/-]*)?", url):
        raise UserError(
            f"{HUB_SETTING} must be the hub's plain URL: https:// and its host, "
            "with no password and nothing after a ? or #."
        )
    parts = urlsplit(url)
    # A URL copied from the browser ends in the login page or in one user's server.
    prefix = re.sub(r"/(hub|user)(/.*)?$", "", parts.path).rstrip("/")
    return f"{parts.scheme}://{parts.netloc}{prefix}"


def get_launch_links(notebook_name: str) -> dict[str, str]:
    """For a name such as "08-sgd.ipynb", each host's link. Empty if there is no repository."""
    name, hub_url = get_repository(), get_hub_url()
    if name is None:
        if hub_url:
            raise UserError(f"A hub pulls the book from GitHub, so set {REPOSITORY_SETTING} too.")
        return {}
    file = notebook_name.removesuffix(".ipynb") + ".ipynb"
    links = {
        "Binder": f"https://mybinder.org/v2/gh/{name}/HEAD?urlpath=lab/tree/notebooks/{file}",
        "Colab": (
            f"https://colab.research.google.com/github/{name}/blob/{PAGES_BRANCH}/colab/{file}"
        ),
    }
    if hub_url:
        query = {
            "repo": f"https://github.com/{name}",
            "branch": PAGES_BRANCH,
            "urlpath": f"lab/tree/{name.partition('/')[2]}/notebooks/{file}",
        }
        links["JupyterHub"] = f"{hub_url}/hub/user-redirect/git-pull?{urlencode(query)}"
    return links


def _get_origin_url() -> str:
    """The checkout's origin, or the URL from which pip installed the book."""
    try:
        if (ROOT / ".git").exists():  # git alone would find a repository that encloses the .venv
            command = ["git", "-C", str(ROOT), "config", "--get", "remote.origin.url"]
            return os.fsdecode(subprocess.run(command, capture_output=True).stdout).strip()
        record = metadata.distribution("logreg-book").read_text("direct_url.json")
    except (FileNotFoundError, metadata.PackageNotFoundError):
        return ""
    return json.loads(record)["url"] if record else ""
