/** Saves which options of each quiz are open, and whether the right one has been. */

import { selectElement } from "../dom";
import { isPassed, readItem, watchItems, writeItem } from "../storage/items";
import { matchItems } from "./matching";

function getText(element: Element): string {
  return element.textContent.replace(/\s+/g, " ").trim();
}

function describeQuiz(quiz: Element) {
  const options = [...quiz.querySelectorAll("details")].map((details) => ({
    details,
    label: getText(selectElement(details, "summary")),
    isRight: details.classList.contains("right"),
  }));
  const question = [...quiz.querySelectorAll(":scope > :not(details)")].map(getText);
  const original = [...question, ...options.map(({ label }) => label).sort()].join("\n");
  return { options, original };
}

export function setUpQuizzes(): void {
  const quizzes = [...document.querySelectorAll(".quiz")].map(describeQuiz);
  const originals = quizzes.map(({ original }) => original);
  let keys: string[] = [];

  function restoreQuizzes(): void {
    keys = matchItems("quiz", originals).keys;
    for (const [index, { options, original }] of quizzes.entries()) {
      const item = readItem(keys[index] ?? "");
      const openLabels = item?.text.split("\n") ?? [];
      const wasPassedBeforeRewording = isPassed(item) && item?.original !== original;
      for (const { details, label, isRight } of options) {
        details.open = openLabels.includes(label) || (isRight && wasPassedBeforeRewording);
      }
    }
  }

  for (const [index, { options, original }] of quizzes.entries()) {
    for (const clicked of options) {
      // Not "toggle", which find-in-page and restoreQuizzes also fire.
      selectElement(clicked.details, "summary").addEventListener("click", (event) => {
        event.preventDefault();
        clicked.details.open = !clicked.details.open;
        const key = keys[index] ?? "";
        const openOptions = options.filter(({ details }) => details.open);
        const text = openOptions.map(({ label }) => label).join("\n");
        const hasPassed = clicked.isRight || isPassed(readItem(key));
        writeItem(key, { text, original, passedText: hasPassed ? text : undefined });
      });
    }
  }
  watchItems("quiz/", restoreQuizzes);
  restoreQuizzes();
}
