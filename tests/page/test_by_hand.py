"""Typed answers. Python is blocked throughout, since these must be checked without it."""

import numpy as np
import pytest
from page_cards import get_exercise_card, wait_for_result

from logreg_book.checking.exercise import ByHandExercise
from logreg_book.exercises import get_exercise
from logreg_tools.site.manifest import Exercise, read_manifest

CHECK_ANSWERS = """(card, answers) => answers.map(answer => {
    const input = card.querySelector("input"), result = card.querySelector(".result");
    input.value = answer;
    input.dispatchEvent(new Event("input"));
    card.querySelector("[data-action=check]").click();
    return [result.dataset.status, result.querySelector("p").textContent];
})"""
# fmt: off
ANSWERS = {
    ("04-sigmoid", "chance_at_three"): {  # 0.731
        "passed": ["0.73", " .73 ", "0,73", "0,731", "73%", "73,1 %", "73 per cent", "19/26",
                   "2.718 / 3.718", "7.3e-1", "+0.73", "p = 0.73", "≈0.73", "0.73.", "[0.73]",
                   "０．７３", "0·73", "\u200e0.73\u00a0"],
        "wrong": ["73", "0.72", "−0.73", "0.73%", "0.73, 0.73", "0 73"],
        "error": ["abc", "0.7.3", "1/0", "NaN", "Infinity", "1e999", "0x1", "%", "-", "7³",
                  "1-0.27", "<b>0.73</b>"],
        "waiting": ["", "  "],
    },
    ("03-log-odds", "log_odds_of_80"): {  # 1.386
        "passed": ["1,39", "1,3863", "1 7/18", "1.386"],
        "waiting": ["1,386"],
    },
    ("05-many-features", "two_scores"): {  # 2.5 and -6.5
        "passed": ["2.5, -6.5", "2.5,−6.5", "2.5 –6.5", "2,5; -6,5", "2,5 -6,5", "2,5, -6,5",
                   "[2.5, -6.5]", "(5/2, -13/2)", "2.5 and - 6.5", "np.array([2.5, -6.5])",
                   "[ 2.5 -6.5]", "2.5, -6.5,", "2½, −6½", "2 1/2, -6 1/2"],
        "wrong": ["-6.5, 2.5", "2 1/2", "2.5", "2.5, 6.5", "2.5, -6.5, 0", "2,5"],
    },
    ("07-gradient", "gradient_of_two_rows"): {
        "passed": ["0,-0.75", "0, −¾", "-0 -75%", "[0. -0.75]", "0 -3/4"],
    },
    ("16-your-data", "interval_by_hand"): {"passed": ["1.23 to 3.29", "1.23–3.29", "1,23 - 3,29"]},
    ("01-straight-line", "line_reaches_one"): {"passed": ["50.9 °F", "50.9 degrees", "50,9"]},
}
# fmt: on


@pytest.mark.parametrize(("chapter", "name"), ANSWERS)
def test_numbers_are_read_as_people_type_them(open_page, chapter, name):
    card = get_exercise_card(open_page(chapter), name)
    expected = {text: status for status, texts in ANSWERS[chapter, name].items() for text in texts}
    results = card.evaluate(CHECK_ANSWERS, list(expected))
    assert {text: status for text, (status, _) in zip(expected, results, strict=True)} == expected


def test_page_and_notebook_agree_on_every_by_hand_exercise(open_page, site):
    rng, exercise_count = np.random.default_rng(0), 0
    for chapter, manifest_page in read_manifest(site).items():
        for name in [block.name for block in manifest_page.get_blocks(Exercise)]:
            if not isinstance(exercise := get_exercise(name), ByHandExercise):
                continue
            exercise_count += 1
            solution = np.asarray(exercise.solution, dtype=float)
            offsets = rng.uniform(-2, 2, (20, *solution.shape)) * exercise.tolerance
            attempts = [*exercise.mistakes.values(), *(solution + offsets)]
            with open_page(chapter) as page:
                typed = [str(np.asarray(attempt).tolist()) for attempt in attempts]
                results = get_exercise_card(page, name).evaluate(CHECK_ANSWERS, typed)
            for attempt, (status, message) in zip(attempts, results, strict=True):
                verdict = exercise.judge(attempt)
                assert status == verdict.status, (name, attempt)
                if verdict.message in exercise.mistakes:
                    assert message == verdict.message.replace("`", "")
    assert exercise_count >= 16


def test_only_an_over_rounded_answer_is_called_close(open_page):
    card = get_exercise_card(open_page("04-sigmoid"), "chance_at_three")
    results = card.evaluate(CHECK_ANSWERS, ["0.7", "0.75"])
    actual = [(status, message.startswith("Close")) for status, message in results]
    assert actual == [("wrong", True), ("wrong", False)]


def test_enter_checks_and_downloads_neither_python_nor_the_editor(open_page, context):
    urls = []
    context.on("request", lambda request: urls.append(request.url))
    page = open_page("04-sigmoid")
    page.locator(".quiz .right summary").first.click()
    card = get_exercise_card(page, "chance_at_three")
    card.locator("input").fill("0.73")
    card.locator("input").press("Enter")
    assert wait_for_result(card) == ("passed", "Correct.")
    assert any("reader.js" in url for url in urls)
    assert [url for url in urls if "/python/" in url or "codemirror" in url] == []
