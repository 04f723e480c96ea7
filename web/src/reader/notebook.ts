/** Downloads the chapter's notebook with the reader's answers and edits in it. */

import { downloadFile } from "../dom";
import { watchItems } from "../storage/items";
import type { Cell } from "./cells";
import type { Answer } from "./exercises";
import { loadSiteData } from "./site-data";

interface Notebook {
  cells: { cell_type: string; source: string[] }[];
}

export function setUpNotebookLinks(cells: Cell[], answers: Answer[]): void {
  const link = document.querySelector<HTMLAnchorElement>(".run-it a[href$='.ipynb'][download]");
  // From file://, Chromium ignores `download` and shows the JSON.
  if (link?.protocol === "file:") {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      downloadNotebook([], []).catch(() => location.assign(link.href));
    });
  }
  // The button appears once its download would differ from the link's.
  const button = document.querySelector<HTMLElement>(".run-it [data-work-action]");
  const update = () => {
    const isUnchanged = [...cells, ...answers].every(({ text, original }) => text === original);
    button?.toggleAttribute("hidden", isUnchanged);
  };
  watchItems("", update);
  update();
}

export async function downloadNotebook(cells: Cell[], answers: Answer[]): Promise<void> {
  const pageName = document.body.dataset.page;
  const notebook = await loadSiteData<Notebook>(`notebooks/${pageName}`);
  const remainingCells = cells.filter(({ card }) => card);
  for (const notebookCell of notebook.cells.filter(({ cell_type }) => cell_type === "code")) {
    let source = notebookCell.source.join("");
    const answer = answers.find(({ name }) => source.endsWith(`check("${name}", ${name})`));
    const index = remainingCells.findIndex(({ original }) => original === source);
    if (answer) source = answer.text.trimEnd() + source.slice(answer.original.length);
    else if (index >= 0) source = remainingCells.splice(index, 1)[0]?.text ?? source;
    notebookCell.source = source.split(/(?<=\n)/);
  }
  const content = `${JSON.stringify(notebook, null, 1)}\n`;
  downloadFile(`${pageName}.ipynb`, content, "application/x-ipynb+json");
}
