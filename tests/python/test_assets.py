"""The files that the build writes, its cache, and its behaviour without npm or a network."""

import gzip
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import platformdirs
import pytest

from logreg_tools.source.pages import ROOT
from logreg_tools.web import downloads
from logreg_tools.web.assets import build_web_assets, write_web_assets
from logreg_tools.web.cache import ensure_cached
from logreg_tools.web.downloads import WebAssetsError

OPTIONAL_ARCHIVES = ["chardet", "contourpy", "python-calamine"]


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    (directory := tmp_path / "cache").mkdir()
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_, **__: directory)
    return directory


def test_python_and_every_script_fit_in_nine_megabytes(page_directory):
    paths = [*page_directory.glob("_static/*/*.js"), *page_directory.glob("_static/*/*.css")]
    required = [path for path in paths if path.stem not in OPTIONAL_ARCHIVES]
    assert 5e6 < sum(len(gzip.compress(path.read_bytes(), 6)) for path in required) <= 9e6


def test_licenses_cover_everything_that_is_served(page_directory):
    text = (page_directory / "_static/python/LICENSES.txt").read_text("utf-8")
    headings = " ".join(re.findall(r"^===== (.+) =====$", text, re.MULTILINE))
    for name in ["numpy", "chardet", "contourpy", "python_calamine", "@codemirror/view", "@lezer"]:
        assert name in headings
    assert "Mozilla Public" in text and "Python Software Foundation" in text


def test_a_warm_build_needs_no_program_and_rewrites_nothing(page_directory, monkeypatch):
    def get_modification_times():
        return {path: path.stat().st_mtime_ns for path in page_directory.rglob("*")}

    expected = get_modification_times()
    monkeypatch.setenv("PATH", "")
    write_web_assets(page_directory)
    assert get_modification_times() == expected


def test_the_page_has_the_versions_that_the_notebooks_have():
    pins = re.findall(r"^\S+==\S+", downloads.WHEEL_PINS.read_text("utf-8"), re.MULTILINE)
    assert pins and set(pins) <= set((ROOT / "requirements.txt").read_text("utf-8").split())


def test_the_npm_lock_has_a_hash_for_each_package_and_no_registry():
    lock = downloads.PACKAGE_LOCK.read_text("utf-8")
    assert lock.count('"integrity"') == lock.count('"node_modules/') > 0
    assert '"resolved"' not in lock


def test_missing_npm_is_reported_in_one_line(empty_cache, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(WebAssetsError, match=r"\A.*npm was not found.*Node.js 26.*\Z"):
        build_web_assets()
    assert list(empty_cache.iterdir()) == []


@pytest.mark.parametrize("download", [downloads.install_node_modules, downloads.download_wheels])
def test_an_unreachable_registry_is_reported_in_one_line(
    download, empty_cache, tmp_path, monkeypatch
):
    with socket.socket() as reserved:  # bound but not listening, so connections are refused
        reserved.bind(("127.0.0.1", 0))
        for name in ["npm_config_registry", "PIP_INDEX_URL", "PIP_EXTRA_INDEX_URL"]:
            monkeypatch.setenv(name, f"http://127.0.0.1:{reserved.getsockname()[1]}")
        for name in ["npm_config_cache", "PIP_CACHE_DIR", "PIP_FIND_LINKS"]:
            monkeypatch.setenv(name, str(tmp_path))
        with pytest.raises(WebAssetsError, match=r"\A.*could not download.*\Z"):
            download()
    assert list(empty_cache.iterdir()) == []


def test_a_wheel_with_another_hash_is_rejected(tmp_path, monkeypatch):
    pins = downloads.WHEEL_PINS.read_text("utf-8")
    monkeypatch.setenv("PIP_FIND_LINKS", downloads.download_wheels().as_uri())
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setattr(downloads, "WHEEL_PINS", tmp_path / "wheels.txt")
    downloads.WHEEL_PINS.write_text(re.sub(r"sha256:\w{8}", "sha256:00000000", pins), "utf-8")
    with pytest.raises(WebAssetsError, match="DO NOT MATCH THE HASHES"):
        downloads.download_wheels()


def test_concurrent_builds_share_one_complete_cache_entry(empty_cache):
    barrier = Barrier(3, timeout=60)

    def build(output_directory):
        barrier.wait()
        (output_directory / "result").write_text("complete")

    with ThreadPoolExecutor(3) as pool:
        entries = set(pool.map(lambda _: ensure_cached("entry", [b"input"], build), range(3)))
    [entry] = empty_cache.iterdir()
    assert entries == {entry} and (entry / "result").read_text() == "complete"
    assert ensure_cached("entry", [b"input"], pytest.fail) == entry
    assert ensure_cached("entry", [b"in", b"put"], lambda _: None) != entry
