/** Downloads the students' notebook with the page's code and written answers in its cells. */

import { downloadFile } from "../dom";
import type { CodeCell } from "./code-cells";
import type { Questions } from "./questions";

export interface Notebook {
  cells: {
    cell_type: string;
    source: string[];
    metadata: { logreg_book?: { question?: string } };
  }[];
}

export function saveNotebook(template: Notebook, cells: CodeCell[], questions: Questions): void {
  const remainingCards = cells.map(({ card }) => card);
  const filledCells = template.cells.map((cell) => {
    let source = cell.source.join("");
    const card = cell.cell_type === "code" ? remainingCards.shift() : undefined;
    const answer = questions.get(cell.metadata.logreg_book?.question ?? "")?.value.trim();
    // A task's cell ends with its call to `check`, which the page does not show.
    if (card) source = card.editor.getText().trimEnd() + source.slice(card.saved.original.length);
    return { ...cell, source: (answer || source).split(/(?<=\n)/) };
  });
  const content = `${JSON.stringify({ ...template, cells: filledCells }, null, 1)}\n`;
  downloadFile("lab.ipynb", content, "application/x-ipynb+json");
}
