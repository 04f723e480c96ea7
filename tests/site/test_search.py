"""Search in a browser, against the glossary and the sections as the built pages show them."""

import re

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from logreg_tools.site.manifest import Exercise, Prose, Quiz, read_manifest

SEARCH = """queries => queries.map(query => {
    const input = document.getElementById("query");
    input.value = query;
    input.dispatchEvent(new Event("input"));
    return document.querySelector("#results a")?.getAttribute("href") ?? "";
})"""


@pytest.fixture
def search(visit):
    """Returns the URL of the first result of each query."""
    page = visit("search.html")
    page.evaluate("history.replaceState = () => {}")  # Chromium throttles hundreds of calls
    return lambda queries: dict(zip(queries, page.evaluate(SEARCH, list(queries)), strict=True))


def parse_html(html):
    return BeautifulSoup(html, "html.parser")


def split_names(element):
    return [name.strip() for name in re.split(r"[,;()]", element.text) if name.strip()]


def list_spellings(name):
    american = re.sub(r"(?<=\w{3})our", "or", re.sub(r"(?<=\w{3})is(?=e|at|ing)", "iz", name))
    return {name, name.upper(), american, name.replace("-", " "), name.replace("-", "")}


@pytest.fixture(scope="module")
def glossary(site):
    """Each row's terms, synonyms and link."""
    rows = parse_html((site / "book/notation.html").read_text("utf-8")).select("#glossary tbody tr")
    assert len(rows) > 50
    return [
        (split_names(row.td), [n for td in row("td")[1:-1] for n in split_names(td)], row.a["href"])
        for row in rows
    ]


def test_each_glossary_name_finds_the_section_that_it_links_to(glossary, search):
    expected = {}
    for column in [1, 0]:  # a term outranks the same word as another term's synonym
        for row in reversed(glossary):
            expected |= {
                s.lower(): f"book/{row[2]}" for n in row[column] for s in list_spellings(n)
            }
    for query, url in search(expected).items():
        assert expected[query] in (url, url.partition("#")[0]), query


def test_the_section_found_for_each_glossary_term_uses_the_term(glossary, search, site):
    urls, manifest, failures = (
        search([terms[0] for terms, _, _ in glossary]),
        read_manifest(site),
        {},
    )
    for terms, synonyms, _ in glossary:
        name, _, anchor = urls[terms[0]].removeprefix("book/").partition(".html")
        text, is_inside = "", False
        for block in manifest[name].blocks:
            if level := getattr(block, "level", 0):
                is_inside = f"#{block.anchor}" == anchor or (level == 1 and not anchor)
            if is_inside and (level or isinstance(block, Prose)):
                text += re.sub(r"\W", "", block.text.lower())
        stems = [re.sub(r"\W|(ed|e|ion|ing|s|y)$", "", each.lower()) for each in terms + synonyms]
        if not any(stem in text for stem in stems):
            failures[terms[0]] = urls[terms[0]]
    assert failures == {}


@pytest.mark.parametrize(
    ("queries", "page_name"),
    [
        (["overfitting", "over-fitting", "over fitting", "Overfitting"], "10-validation"),
        (["sigmoid", "sigmoids", "logistic function"], "04-sigmoid"),
        (["L2", "regularization", "ridge", "lasso"], "13-regularisation"),
        (["class imbalance", "imbalanced"], "12-rare-positives"),
        (["learning-rates", "learning rate"], "0[78]-"),
        (["tumor", "tumours"], r"\d\d-"),
        (["from_file"], "16-your-data"),
    ],
)
def test_common_queries_find_their_chapter(search, queries, page_name):
    assert {
        q: url for q, url in search(queries).items() if not re.match(f"book/{page_name}", url)
    } == {}


def test_the_index_holds_no_answer_and_no_button_label(site):
    index = (site / "_static/search-index.js").read_text("utf-8")
    answers = ["Not quite.", "Show the code", "Skip to the text", "Notebook with your answers"]
    for page in read_manifest(site).values():
        answers += [o.explanation_html for quiz in page.get_blocks(Quiz) for o in quiz.options]
        answers += [
            html for e in page.get_blocks(Exercise) for html in (e.hint_html, e.solution_html)
        ]
    texts = [" ".join(parse_html(answer).text.split()) for answer in answers]
    # A short answer, such as "That is the probability.", may also be a sentence of the prose.
    assert [text for text in texts[:4] + [t for t in texts if len(t) > 40] if text in index] == []


def test_a_query_from_the_contents_leads_to_its_section(visit):
    page = visit("book/index.html")
    page.get_by_role("searchbox").fill("Learning rates")
    page.keyboard.press("Enter")
    expect(page.locator("#results mark").first).to_have_text(re.compile("learning|rate", re.I))
    heading = page.locator("#results a").first.text_content()
    page.locator("#results a").first.click()
    expect(page.get_by_role("heading", name=heading).first).to_be_in_viewport()


def test_a_query_with_no_match_says_so_and_stays_text(visit):
    page = visit("search.html")
    for query in ["<img src=x> (zzzz[*", "z-" * 5000]:
        page.locator("#query").fill(query)
        expect(page.locator("#found")).to_have_text("No section has all of those words.")
        expect(page.locator("#results li")).to_have_count(0)
