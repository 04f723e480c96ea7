/** Makes the visible code cells editable and runnable, or points to the notebook. */

import { CodeCard } from "../cards/code-card";
import type { Runner } from "../cards/runner";
import { createElement, selectElement } from "../dom";
import { readItem, watchItems } from "../storage/items";
import { matchItems } from "./matching";
import { callChapterFunction, type EarlierCode } from "./python";

/** A visible or folded cell. Only one that runs in the page has a card. */
export interface Cell extends EarlierCode {
  element: HTMLElement;
  card?: CodeCard;
}

export function setUpCells(runner: Runner): Cell[] {
  const cells = [...document.querySelectorAll<HTMLElement>(".cell, .figure-code")].map(createCell);
  const runnable = cells.filter(({ element }) => element.matches("[data-runs=page]"));
  const originals = runnable.map(({ original }) => original);
  const { keys } = matchItems("cell", originals);
  for (const [index, cell] of runnable.entries()) {
    const earlier = cells.slice(0, cells.indexOf(cell));
    cell.card = new CodeCard(selectElement(cell.element, ".cell_input .highlight"), {
      key: keys[index] ?? "",
      label: `Python code ${index + 1}`,
      action: "run",
      runner,
      async execute(source) {
        const result = await callChapterFunction(runner, "run_cell", { source }, earlier);
        const isSilent = result.status === "passed" && !result.output;
        return isSilent ? { ...result, feedback: "It ran, and printed nothing." } : result;
      },
    });
  }
  for (const { element } of cells) {
    if (element.matches("[data-runs=notebook]")) addNotebookPointer(element);
  }

  const unmatchedSection = createElement("section", { class: "unmatched-edits" });
  const lastTexts = [...originals];
  function updateMatches(): void {
    const { keys, unmatchedKeys } = matchItems("cell", originals);
    let hasEarlierChange = false;
    for (const [index, { card, element, original }] of runnable.entries()) {
      if (!card) continue;
      card.saved.key = keys[index] ?? "";
      card.saved.sync();
      if (hasEarlierChange) card.result.clear(); // it may have depended on the old code
      hasEarlierChange ||= lastTexts[index] !== card.editor.getText();
      lastTexts[index] = card.editor.getText();
      const item = readItem(card.saved.key);
      element.classList.toggle("edited", card.editor.getText() !== original);
      element.classList.toggle("outdated", item !== undefined && item.original !== original);
    }
    showUnmatchedEdits(unmatchedSection, unmatchedKeys);
  }
  watchItems("cell/", updateMatches);
  updateMatches();
  return cells;
}

function createCell(element: HTMLElement): Cell {
  const original = selectElement(element, "pre").textContent.replace(/\n$/, "");
  const heading = element.closest("section")?.querySelector("h1, h2, h3")?.cloneNode(true);
  if (heading instanceof Element) {
    for (const part of heading.querySelectorAll(".headerlink, .chapter-number")) part.remove();
  }
  return {
    element,
    original,
    label: `the code in “${heading?.textContent?.trim()}”`,
    get text() {
      return this.card?.editor.getText() ?? original;
    },
  };
}

function addNotebookPointer(cell: HTMLElement): void {
  const link = createElement("a", { href: "running.html" }, "run it in the notebook");
  const pointer = createElement("p", { class: "notebook-pointer" });
  pointer.append(`This code depends on ${cell.dataset.needs}: `, link, ".");
  selectElement(cell, ".cell_input").append(pointer);
}

/** Edits to cells that a release removed stay readable, at the end of the chapter. */
function showUnmatchedEdits(section: HTMLElement, keys: string[]): void {
  section.replaceChildren(
    createElement("h2", {}, "Your earlier edits"),
    createElement("p", {}, "You edited this code, and the chapter no longer has a place for it."),
    ...keys.map((key) => {
      const code = createElement("pre", { tabindex: "0" }, readItem(key)?.text ?? "");
      return createElement("div", { class: "highlight" }, code);
    }),
  );
  if (keys.length) selectElement(document, "article").append(section);
  else section.remove();
}
