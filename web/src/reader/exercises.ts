/** Turns each exercise into a card that checks itself. */

import { CodeCard } from "../cards/code-card";
import type { Runner } from "../cards/runner";
import { selectElement } from "../dom";
import { readItems } from "../storage/items";
import { ByHandCard } from "./by-hand";
import type { Cell } from "./cells";
import { callChapterFunction, type EarlierCode } from "./python";

/** `text` is the reader's answer as Python source. */
export interface Answer extends EarlierCode {
  name: string;
}

export function setUpExercises(runner: Runner, cells: Cell[]): Answer[] {
  const answers: Answer[] = [];
  for (const element of document.querySelectorAll<HTMLElement>(".exercise[data-kind]")) {
    const { name = "", comparison } = element.dataset;
    const title = selectElement(element, ".exercise-title").textContent;
    const stub = selectElement(element, ".stub .highlight");
    const original = selectElement(stub, "pre").textContent.trimEnd();
    const earlierAnswers = [...answers];
    let getSource: () => string;
    if (comparison) {
      const card = new ByHandCard(stub, name, title, JSON.parse(comparison));
      getSource = () => card.getSource();
    } else {
      // The book's own cells, so that an experiment in one cannot change a verdict.
      const earlierCells = cells
        .filter(
          (cell) =>
            cell.element.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING,
        )
        .map((cell) => ({ ...cell, text: cell.original }));
      const card = new CodeCard(stub, {
        key: `exercise/${name}`,
        label: `Your code: ${title}`,
        action: "check",
        runner,
        execute(source) {
          const earlier = [
            ...readOtherChaptersAnswers(answers),
            ...earlierCells,
            ...earlierAnswers,
          ];
          return callChapterFunction(runner, "check_exercise", { name, source }, earlier);
        },
      });
      getSource = () => card.editor.getText();
    }
    answers.push({
      name,
      original,
      label: `your answer to “${title}”`,
      get text() {
        return getSource();
      },
    });
  }
  return answers;
}

/** The functions that have passed on other pages. */
function readOtherChaptersAnswers(answersOnPage: Answer[]): EarlierCode[] {
  return [...readItems("exercise/")].flatMap(([key, { passedText, original }]) => {
    const name = key.slice("exercise/".length);
    const isFunction = original?.startsWith("def ");
    if (!passedText || !isFunction || answersOnPage.some((each) => each.name === name)) return [];
    return [{ label: `your answer for ${name}`, text: passedText, original: "" }];
  });
}
