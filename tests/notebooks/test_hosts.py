"""The book's repository, and the launch links made from it."""

import json
from urllib.parse import parse_qs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from notebooks.environments import run_command

from logreg_tools import hosts
from logreg_tools.errors import UserError


@pytest.fixture(autouse=True)
def set_origin(tmp_path, monkeypatch):
    monkeypatch.delenv(hosts.REPOSITORY_SETTING, raising=False)
    monkeypatch.delenv(hosts.HUB_SETTING, raising=False)
    monkeypatch.setattr(hosts, "ROOT", tmp_path)
    run_command("git", "init", tmp_path)
    return lambda origin: run_command("git", "remote", "add", "origin", origin, cwd=tmp_path)


@pytest.mark.parametrize(
    "origin",
    [
        "https://github.com/Ada-L/my.book",
        "https://github.com/Ada-L/my.book.git/",
        "https://x-access-token:s3cr@t@github.com/Ada-L/my.book.git",
        "git@github.com:Ada-L/my.book.git",
        "ssh://git@ssh.github.com:443/Ada-L/my.book.git",
    ],
)
def test_a_fork_gets_its_own_links_and_no_credentials(set_origin, origin):
    set_origin(origin)
    assert hosts.get_launch_links("08-sgd.ipynb") == {
        "Binder": "https://mybinder.org/v2/gh/Ada-L/my.book/HEAD"
        "?urlpath=lab/tree/notebooks/08-sgd.ipynb",
        "Colab": "https://colab.research.google.com/github/Ada-L/my.book"
        "/blob/gh-pages/colab/08-sgd.ipynb",
    }


@pytest.mark.parametrize(
    "origin",
    [None, "/srv/github.com/a/b", "https://gitlab.com/a/b", "https://github.com.example.edu/a/b"],
)
def test_with_no_repository_there_is_no_link(set_origin, origin):
    if origin:
        set_origin(origin)
    assert hosts.get_launch_links("08-sgd.ipynb") == {}


def test_an_installed_book_takes_pips_url_not_the_project_around_it(
    set_origin, tmp_path, monkeypatch
):
    set_origin("https://github.com/another/project")
    record = tmp_path / ".venv/logreg_book-1.dist-info/direct_url.json"
    record.parent.mkdir(parents=True)
    record.with_name("METADATA").write_text("Name: logreg-book", "utf-8")
    monkeypatch.setattr(hosts, "ROOT", tmp_path / ".venv")
    monkeypatch.syspath_prepend(tmp_path / ".venv")
    assert hosts.get_repository() is None
    record.write_text(json.dumps({"url": "https://github.com/ada/book.git"}), "utf-8")
    assert hosts.get_repository() == "ada/book"


@pytest.mark.parametrize("setting", ["ada/book", " https://github.com/ada/book.git "])
def test_the_setting_comes_before_the_origin(set_origin, monkeypatch, setting):
    set_origin("https://github.com/another/project")
    monkeypatch.setenv(hosts.REPOSITORY_SETTING, setting)
    assert hosts.get_repository() == "ada/book"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*"a/.-@:;$\"'< é\n", "github.com", ".git"])).map("".join))
def test_any_setting_is_refused_or_is_safe_in_a_page_and_a_command(setting):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(hosts.REPOSITORY_SETTING, f"a{setting}")
        try:
            owner, name = hosts.get_repository().split("/")
        except UserError as error:
            assert "OWNER/NAME" in str(error)
        else:
            assert owner and name.strip(".") and not set(owner + name) & set("@:;$\"'< é\n")


@pytest.mark.parametrize("suffix", ["", "/", "/hub/login", "/user/ada/lab"])
def test_one_setting_adds_the_hubs_link(set_origin, monkeypatch, suffix):
    set_origin("git@github.com:ada/book.git")
    monkeypatch.setenv(hosts.HUB_SETTING, f"https://example.edu/jupyter{suffix}")
    path, query = hosts.get_launch_links("08-sgd.ipynb")["JupyterHub"].split("?")
    assert path == "https://example.edu/jupyter/hub/user-redirect/git-pull"
    assert "/" not in query
    assert parse_qs(query) == {
        "repo": ["https://github.com/ada/book"],
        "branch": ["gh-pages"],
        "urlpath": ["lab/tree/book/notebooks/08-sgd.ipynb"],
    }


@pytest.mark.parametrize(
    "hub", ["example.edu", "https://ada:s3cret@example.edu", "https://example.edu/?token=s3cret"]
)
def test_a_bad_hub_url_is_refused_and_not_repeated(monkeypatch, hub):
    monkeypatch.setenv(hosts.HUB_SETTING, hub)
    with pytest.raises(UserError, match="plain URL") as error_info:
        hosts.get_launch_links("08-sgd.ipynb")
    assert "s3cret" not in str(error_info.value)


def test_a_hub_with_no_repository_to_pull_is_refused(monkeypatch):
    monkeypatch.setenv(hosts.HUB_SETTING, "https://example.edu")
    with pytest.raises(UserError, match=hosts.REPOSITORY_SETTING):
        hosts.get_launch_links("08-sgd.ipynb")
