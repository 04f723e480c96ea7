"""`logreg-book kit`, and the files that it writes."""

import contextlib
import io
import json
import re
import shutil
import subprocess
import sys
import unicodedata
import zipfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from unittest import mock

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from pypdf import PdfReader

from logreg_tools import browser as browser_module
from logreg_tools import cli
from logreg_tools.kit import command
from logreg_tools.lab.handouts import SOURCE as LAB_SOURCE
from logreg_tools.lab.tasks import TASKS
from logreg_tools.lab.worksheet import build_worksheet
from logreg_tools.site.manifest import Figure, Prose
from logreg_tools.source.pages import ROOT, list_chapters, list_pages, read_blocks, read_title


def run_kit(directory):
    """Run the command in another thread, since this one may already have a browser."""
    output = io.StringIO()
    with (
        ThreadPoolExecutor() as pool,
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
    ):
        return pool.submit(cli.main, ["kit", str(directory)]).result(), output.getvalue()


@pytest.fixture(scope="module")
def kit(site, tmp_path_factory):
    directory = tmp_path_factory.mktemp("курс 1")
    with mock.patch.object(command, "ensure_site_built", return_value=site):
        exit_code, output = run_kit(directory)
    assert exit_code == 0, output
    return directory


@pytest.fixture(scope="module")
def pdf(kit):
    return PdfReader(kit / "students" / "logreg-book.pdf")


@pytest.fixture(scope="module")
def page_texts(kit):
    content = (kit / "students" / "logreg-book.pdf").read_bytes()
    return [normalize_text(text) for text in extract_pdf_pages(content)]


@pytest.fixture(scope="module")
def guide_tables(built_site):
    html = "".join(block.html for block in built_site.pages["teaching"].get_blocks(Prose))
    return BeautifulSoup(html, "html.parser").select("table")


@cache
def extract_pdf_pages(content):
    return [page.extract_text() for page in PdfReader(io.BytesIO(content)).pages]


def normalize_text(text):
    """Keep only letters and digits, which typesetting and wrapping do not change."""
    text = re.sub("[ﬁﬂﬀ]", lambda match: unicodedata.normalize("NFKC", match[0]), text)
    return re.sub(r"[^a-z0-9]", "", text.lower())


def count_blocks(kind):
    return sum(block.kind == kind for page in list_pages() for block in read_blocks(page))


def test_the_unzipped_book_is_complete_offline(kit, built_site, open_offline, tmp_path):
    with zipfile.ZipFile(kit / "students" / "logreg-book.zip") as archive:
        archive.extractall(tmp_path)
    directory = tmp_path / "logreg-book"
    notebooks = {path.stem for path in directory.glob("notebooks/*.ipynb")}
    assert notebooks == {page.stem for page in list_chapters()}
    assert (directory / "notebooks" / "logreg_core.py").is_file()
    assert (directory / "lab.html").is_file()
    for path in built_site.directory.glob("_static/**/*.*"):
        assert (directory / path.relative_to(built_site.directory)).is_file()

    with open_offline(directory / "index.html") as tab:
        tab.wait_for_url("**/book/index.html")
        tab.goto((directory / "book" / "teaching-explorers.html").as_uri())
        tab.locator("[data-action=reset]").evaluate_all("all => all.forEach(b => b.click())")
        explorer_count = len(list((built_site.directory / "_frames").iterdir()))
        expect(tab.locator("figure.explorer.ready")).to_have_count(explorer_count)


def test_the_guide_opens_and_its_links_set_the_figures(kit, open_offline):
    with open_offline(kit / "instructor" / "guide.html") as tab:
        tab.get_by_role("link", name="too large", exact=True).click()
        expect(tab.locator("#signature .sentence")).to_contain_text("Rate 1 ")


@pytest.mark.parametrize("name", ["students", "instructor"])
def test_the_guide_lists_the_kits_files(kit, guide_tables, name):
    (table,) = [table for table in guide_tables if table.th.get_text() == f"In {name}"]
    listed = {code.get_text().rstrip("/").split("/")[-1] for code in table.select("td code")}
    assert {path.name for path in (kit / name).iterdir()} <= listed
    assert listed <= {path.name for path in (kit / name).rglob("*")} | {"index.html", "lab.html"}


def test_each_plan_fills_ninety_minutes_with_its_decks_chapters(kit, built_site, guide_tables):
    plans = [table for table in guide_tables if table.th.get_text() == "Minutes"]
    decks = sorted((kit / "instructor" / "slides").glob("*.html"))
    for plan, deck in zip(plans, decks, strict=True):
        spans = [cell.get_text().split("–") for cell in plan.select("td:first-child")]
        assert ["0", *(end for _, end in spans)] == [*(start for start, _ in spans), "90"]
        for link in plan.select("a"):
            page = built_site.pages[link["href"].partition(".html")[0]]
            assert normalize_text(page.title) in normalize_text(deck.read_text("utf-8"))


def test_contents_bookmarks_and_page_numbers_agree(pdf, page_texts):
    bookmarks = {item.title: item for item in pdf.outline if not isinstance(item, list)}
    printed = [page for page in list_pages()[1:] if not page.stem.startswith("teaching")]
    for page in printed:
        title = normalize_text(read_title(page))
        page_number = pdf.get_destination_page_number(bookmarks[read_title(page)]) + 1
        assert ("chapter" if title[0].isdigit() else "") + title in page_texts[page_number - 1]
        assert f"{title}{page_number}" in page_texts[1]
        if title[0].isdigit():  # the footer of the chapter's second page
            assert f"{page_number + 1}{title}" in page_texts[page_number]
    first, second = (bookmarks[title] for title in ["One-page summary", "Notation and glossary"])
    assert pdf.get_destination_page_number(second) == pdf.get_destination_page_number(first) + 1
    sections = [item for items in pdf.outline if isinstance(items, list) for item in items]
    assert len(sections) > 3 * len(list_chapters())
    for item in sections:
        assert normalize_text(item.title) in page_texts[pdf.get_destination_page_number(item)]


def test_pdf_links_are_internal_or_print_their_web_address(pdf, page_texts):
    links = [item.get_object() for page in pdf.pages for item in page.get("/Annots", [])]
    destinations = {link["/Dest"] for link in links if "/Dest" in link}
    assert len(destinations) > count_blocks("quiz")
    assert destinations <= set(pdf.named_destinations)
    urls, text = {link["/A"]["/URI"] for link in links if "/A" in link}, "".join(page_texts)
    assert urls
    for url in urls:
        scheme, _, address = url.partition("://")
        assert scheme in ("http", "https")
        assert normalize_text(address) in text


def test_questions_refer_to_their_answers_in_the_appendices(pdf, page_texts):
    page_indices = {
        name.removeprefix("/"): pdf.get_destination_page_number(destination)
        for name, destination in pdf.named_destinations.items()
    }
    appendix_index = page_indices["answers"]
    for kind, suffix in [("quiz", "answer"), ("exercise", "hint"), ("exercise", "solution")]:
        anchors = [name for name in page_indices if re.search(rf"--{kind}-\d+$", name)]
        assert len(anchors) == count_blocks(kind)
        for anchor in anchors:
            answer_index = page_indices[f"{anchor}-{suffix}"]
            assert page_indices[anchor] < appendix_index <= answer_index
            assert f"{suffix}page{answer_index + 1}" in page_texts[page_indices[anchor]]
    body, appendices = "".join(page_texts[:appendix_index]), "".join(page_texts[appendix_index:])
    for solution in ["defshufflerowsxyrngorder", "theansweris"]:
        assert solution in appendices
    assert "defshufflerowsxyrngorder" not in body


def test_the_pdf_has_figures_and_maths_but_no_plotting_code(kit, built_site, page_texts):
    text = "".join(page_texts)
    for page in built_site.pages.values():
        for figure in page.get_blocks(Figure):
            assert normalize_text(figure.caption)[:30] in text
    assert "temperature31fshowthelogisticcurveyesat31f" in text  # the setting, then its sentence
    assert "kindl2penalty002l2with002uses" in text  # from print_settings.toml
    assert "returnupdate" not in text
    assert "loadingthissetting" not in text
    assert "fracpartial" not in text  # no raw TeX
    assert "∂" in "".join(extract_pdf_pages((kit / "students" / "logreg-book.pdf").read_bytes()))
    assert min(map(len, page_texts[2:])) > 100, "a page is almost empty"


def test_the_readme_has_the_books_install_line(kit):
    (line,) = re.findall(r"python -m pip install .+", (kit / "students/README.txt").read_text())
    assert f"\n{line}\n" in (ROOT / "book" / "running.md").read_text("utf-8")


def test_the_worksheet_is_two_pages(kit):
    first, second = extract_pdf_pages((kit / "students" / "worksheet.pdf").read_bytes())
    assert re.findall(r"^(\d)\. ", f"{first}\n{second}", re.MULTILINE) == list("12345678")


def iter_texts(name, content):
    if name.endswith(".zip"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from iter_texts(member, archive.read(member))
    elif name.endswith(".pdf"):
        yield "".join(extract_pdf_pages(content))
    elif name.endswith(".ipynb"):
        yield "".join("".join(cell["source"]) for cell in json.loads(content)["cells"])
    else:
        yield content.decode(errors="ignore")


def test_solutions_are_only_in_the_instructors_directory(kit):
    bodies = [task.answer(name).partition("\n")[2] for name, task in TASKS.items()]
    answers = re.findall(r"Solution: (.+?)\n```", LAB_SOURCE.read_text("utf-8"), re.DOTALL)
    answers += re.findall(
        r"\*Answer\.\* (.+?)(?:\n\n|\Z)", build_worksheet(with_answers=True), re.DOTALL
    )
    assert len(answers) > len(TASKS) + build_worksheet(with_answers=False).count("room")
    # Each answer's longest run of plain text, which typesetting does not change.
    prose = [
        max(re.sub(r"\$.*?\$|<!--.*?-->", "\0", answer, flags=re.DOTALL).split("\0"), key=len)
        for answer in answers
    ]
    secrets = [secret for secret in map(normalize_text, bodies + prose) if len(secret) > 25]

    def find_secrets(name):
        paths = [path for path in (kit / name).rglob("*") if path.is_file()]
        texts = {text for path in paths for text in iter_texts(path.name, path.read_bytes())}
        corpus = " ".join(map(normalize_text, texts))
        return [secret for secret in secrets if secret in corpus]

    assert find_secrets("instructor") == secrets
    assert find_secrets("students") == []


def test_the_lab_directory_is_self_contained(kit, tmp_path):
    directory = shutil.copytree(kit / "students" / "lab", tmp_path / "lab")
    cells = json.loads((directory / "lab.ipynb").read_bytes())["cells"]
    lines = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    lines += [
        "import logreg_book, logreg_core",
        "print(logreg_book.__file__, logreg_core.__file__)",
    ]
    arguments = [sys.executable, "-X", "utf8", "-c", "\n".join(lines)]
    result = subprocess.run(arguments, cwd=directory, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    assert result.stdout.count(str(directory)) == 2


def test_grading_the_solution_as_the_guide_suggests_gives_full_marks(kit, tmp_path):
    output_path = tmp_path / "trial.csv"
    arguments = ["grade", kit / "instructor" / "lab", "--out", output_path, "--timeout", "60"]
    subprocess.run([sys.executable, "-m", "logreg_tools", *arguments], check=True)
    _, row = output_path.read_text("utf-8-sig").splitlines()
    assert row.startswith("lab-solution,")
    assert ",20,20," in row


def test_a_second_run_keeps_edits_and_restores_missing_files(kit, site, tmp_path):
    directory = shutil.copytree(kit, tmp_path / "kit")
    edited = ["instructor/slides/class-1.html", "students/lab/lab.ipynb", "instructor/mine.txt"]
    for name in edited:
        (directory / name).write_bytes(b"my own")
    (directory / "students" / "worksheet.pdf").unlink()
    with (
        mock.patch.object(command, "ensure_site_built", return_value=site),
        mock.patch.object(command, "build_book_pdf", return_value=b"a newer edition"),
    ):
        exit_code, output = run_kit(directory)
    assert exit_code == 0
    assert [(directory / name).read_bytes() for name in edited] == [b"my own"] * 3
    assert edited[0] in output and edited[1] in output
    assert (directory / "students" / "worksheet.pdf").is_file()
    assert (directory / "students" / "logreg-book.pdf").read_bytes() == b"a newer edition"


@pytest.fixture
def no_chromium_on_path(tmp_path, monkeypatch):
    monkeypatch.setattr(browser_module, "find_chromium", lambda: None)
    monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(tmp_path / "none"))


def test_without_chromium_it_says_how_to_get_one(no_chromium_on_path, tmp_path, monkeypatch):
    monkeypatch.setattr(browser_module, "CHANNELS", ["chrome-dev", "msedge-dev"])
    exit_code, output = run_kit(tmp_path / "kit")
    assert exit_code == 1
    assert "playwright install chromium" in output
    assert not (tmp_path / "kit").exists()


def test_off_path_the_first_installed_channel_is_launched(no_chromium_on_path):
    def launch(*, channel, args):
        if channel != "msedge":
            raise browser_module.Error(f"Chromium distribution '{channel}' is not found at /opt")
        return mock.Mock(version=channel)

    def get_version():
        with browser_module.launch_chromium() as browser:
            return browser.version

    with (
        mock.patch("playwright.sync_api.BrowserType.launch", side_effect=launch),
        ThreadPoolExecutor() as pool,
    ):
        assert pool.submit(get_version).result() == "msedge"


def test_a_file_as_the_directory_is_rejected_before_building(tmp_path):
    (tmp_path / "kit").write_bytes(b"mine")
    exit_code, output = run_kit(tmp_path / "kit")
    assert (exit_code, output.count("\n")) == (1, 1)
    assert (tmp_path / "kit").read_bytes() == b"mine"
