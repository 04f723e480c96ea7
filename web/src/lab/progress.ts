/** Shows what is done, in the contents and beside the Save button. */

import { createElement, selectElement } from "../dom";
import { watchItems } from "../storage/items";
import type { CodeCell } from "./code-cells";
import type { Questions } from "./questions";

export function setUpProgress(cells: CodeCell[], questions: Questions): void {
  const tasks = cells.filter(({ taskName }) => taskName);
  const summary = selectElement(document, ".hand-in [role=status]");
  const passedTasks = new Map<string, boolean>();

  function updateProgress(): void {
    for (const { taskName = "", card } of tasks) {
      // A check that is running has no status yet, and keeps its last one.
      const { dataset, childElementCount } = card.result.element;
      if (dataset.status || !childElementCount)
        passedTasks.set(taskName, dataset.status === "passed");
    }
    const answered = new Map(
      [...questions].map(([name, { value }]) => [name, value.trim() !== ""]),
    );
    for (const [name, isDone] of [...passedTasks, ...answered]) {
      const link = selectElement(document, `.contents a[href="#${name}"]`);
      link.querySelector(".progress")?.remove();
      const attributes = { class: "progress complete", role: "img", "aria-label": "done" };
      if (isDone) link.append(createElement("span", attributes));
    }
    const text = `Tasks passed: ${formatCount(passedTasks)}. Questions answered: ${formatCount(answered)}.`;
    if (summary.textContent !== text) summary.textContent = text;
  }

  const observer = new MutationObserver(updateProgress);
  for (const { card } of tasks) observer.observe(card.result.element, { attributes: true });
  watchItems("lab/", updateProgress);
  updateProgress();
}

function formatCount(states: Map<string, boolean>): string {
  return `${[...states.values()].filter(Boolean).length} of ${states.size}`;
}
