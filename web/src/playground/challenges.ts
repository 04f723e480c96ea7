/** Records the challenges that Python says are met, and marks them in the list. */

import { selectElement } from "../dom";
import { readItem, watchItems, writeItem } from "../storage/items";

const PREFIX = "playground/challenge/";

export function watchChallenges(figure: HTMLElement): void {
  const showProgress = () => {
    for (const item of figure.querySelectorAll<HTMLElement>("[data-challenge]")) {
      const isMet = readItem(PREFIX + item.dataset.challenge) !== undefined;
      item.dataset.status = isMet ? "passed" : "waiting";
    }
  };
  watchItems(PREFIX, showProgress);
  showProgress();
}

/** Repeats a challenge's task beside the controls, if `hash` is the link that sets it up. */
export function showLinkedTask(figure: HTMLElement, hash: string): void {
  const links = figure.querySelectorAll<HTMLAnchorElement>("[data-challenge] a");
  const item = [...links].find((link) => link.hash === hash)?.closest("li");
  const task = selectElement(figure, ".active-task");
  task.textContent = item ? selectElement(item, ".challenge-task").textContent : "";
  task.hidden = !item;
}

export function showMetChallenges(figure: HTMLElement, names: string[]): void {
  for (const name of names) {
    if (readItem(PREFIX + name)) continue;
    writeItem(PREFIX + name, { text: "met", passedText: "met" });
    const title = selectElement(figure, `[data-challenge=${name}] .challenge-title`).textContent;
    selectElement(figure, ".message").textContent = `✓ Challenge met: ${title}.`;
  }
}
