/** The lab's page, which logreg_tools/lab/page.py writes into the kit's offline book. */

import { selectElement } from "../dom";
import { setUpCodeCells } from "../lab/code-cells";
import { type Notebook, saveNotebook } from "../lab/notebook";
import { setUpProgress } from "../lab/progress";
import { setUpQuestions } from "../lab/questions";
import { setUpWorkDialog } from "../reader/work-dialog";

const { notebook, files }: { notebook: Notebook; files: Record<string, string> } = JSON.parse(
  selectElement(document, "#lab-data").textContent,
);
const cells = setUpCodeCells(files);
const questions = setUpQuestions();

async function save(): Promise<void> {
  saveNotebook(notebook, cells, questions);
  // An answer that once passed may depend on a helper that has been edited since.
  for (const { taskName, card } of cells) if (taskName) await card.run();
}

selectElement(document, "[data-action=save]").addEventListener("click", save);
for (const link of document.querySelectorAll(".contents a")) {
  link.addEventListener("click", () => selectElement(document, ".contents").togglePopover(false));
}
setUpProgress(cells, questions);
setUpWorkDialog(save);
