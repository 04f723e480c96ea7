"""The workflow, and the script with which it commits the site to a Pages branch."""

import subprocess
import sys

import pytest
from notebooks.environments import run_command

from logreg_tools.hosts import PAGES_BRANCH
from logreg_tools.source.pages import ROOT

PUBLISH = ["sh", ROOT / ".github/publish"]


def test_the_workflow_passes_actionlint(tmp_path):
    actionlint = run_command("sh", ".ci/install-actionlint", sys.executable, cwd=ROOT).strip()
    workflow = ROOT / ".github/workflows/book.yml"
    assert run_command(actionlint, workflow) == ""

    invalid_workflow = tmp_path / "invalid_workflow.yml"
    invalid_workflow.write_text(
        workflow.read_text("utf-8").replace("needs: test", "needs: tset"), "utf-8"
    )
    assert b"tset" in subprocess.run([actionlint, invalid_workflow], capture_output=True).stdout


@pytest.fixture
def git(tmp_path):
    """Runs git in a checkout whose origin is a local repository, beside a small built site."""
    for name in ["index.html", "old.html", "_static/a.css", "notebooks/1.ipynb", ".buildinfo"]:
        (tmp_path / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site" / name).write_text(name, "utf-8")
    run_command("git", "init", "--bare", tmp_path / "origin")
    run_command("git", "clone", tmp_path / "origin", tmp_path / "checkout")
    run_command(
        "git", "commit", "--allow-empty", "--no-gpg-sign", "-m", "Book", cwd=tmp_path / "checkout"
    )
    return lambda *arguments: run_command("git", *arguments, cwd=tmp_path / "checkout").split()


def test_publishing_adds_to_the_branch_and_does_not_modify_the_checkout(git, tmp_path):
    def publish_site():
        run_command(*PUBLISH, "../site", cwd=tmp_path / "checkout")
        branch = f"origin/{PAGES_BRANCH}"
        return git("rev-list", branch), set(git("ls-tree", "-r", "--name-only", branch))

    head = git("rev-parse", "HEAD")
    (tmp_path / "site/CNAME").write_text("book.example.edu", "utf-8")
    first_commits, files = publish_site()
    assert files == {
        *["index.html", "old.html", "_static/a.css", "notebooks/1.ipynb"],
        *[".nojekyll", "CNAME"],
    }
    assert publish_site() == (first_commits, files)

    (tmp_path / "site/old.html").unlink()
    (tmp_path / "site/CNAME").unlink()
    second_commits, remaining_files = publish_site()
    assert second_commits[1:] == first_commits
    assert remaining_files == files - {"old.html"}
    assert git("status", "--porcelain") == [] and git("rev-parse", "HEAD") == head


def test_a_directory_that_is_not_a_site_is_not_published(git, tmp_path):
    with pytest.raises(AssertionError, match="is not a built site"):
        run_command(*PUBLISH, ".", cwd=tmp_path / "checkout")
    assert git("ls-remote", "origin") == []
