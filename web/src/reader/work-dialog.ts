/** The "Your work" dialog, and the warning that storage is blocked or full. */

import { createButton, downloadFile, selectElement } from "../dom";
import { getStorageFailure, readItems, watchItems } from "../storage/items";
import {
  type ItemsByKey,
  partitionItems,
  readWorkFile,
  replaceItems,
  serializeWork,
} from "../storage/transfer";

const FAILURE_MESSAGES = {
  blocked: "This browser is blocking storage, so your work is not being saved.",
  full: "This browser’s storage is full, so your latest work is not being saved.",
};

export function setUpWorkDialog(downloadNotebook: () => Promise<void>): void {
  const dialog = selectElement<HTMLDialogElement>(document, "#your-work");
  const message = selectElement(dialog, ".work-message");
  const followUps = selectElement(dialog, ".work-follow-ups");
  const fileInput = selectElement<HTMLInputElement>(dialog, "input");
  const warning = selectElement(document, ".storage-warning");
  let exportedWork: string | undefined;

  function showMessage(text: string, ...buttons: HTMLElement[]): void {
    if (followUps.contains(document.activeElement)) message.focus();
    message.textContent = text;
    followUps.replaceChildren(...buttons);
  }

  function importItems(items: ItemsByKey, older: ItemsByKey, undoItems: ItemsByKey): void {
    const replaced = new Map([...undoItems, ...replaceItems(items)]);
    const sentences = [`Imported ${formatItemCount(replaced.size)}.`];
    const buttons = [];
    if (older.size) {
      sentences.push(`Kept ${formatItemCount(older.size)} that you changed more recently here.`);
      const useOlder = () => importItems(older, new Map(), replaced);
      buttons.push(createButton("import-older", "Use the file’s instead", useOlder));
    }
    if (replaced.size) {
      const undoImport = () => {
        replaceItems(replaced);
        showMessage("The import is undone.");
      };
      buttons.push(createButton("undo-import", "Undo the import", undoImport));
    }
    const isUnchanged = !replaced.size && !older.size;
    showMessage(isUnchanged ? "That file has nothing new." : sentences.join(" "), ...buttons);
  }

  fileInput.addEventListener("change", async () => {
    const file = fileInput.files?.[0];
    if (!file) return;
    try {
      const { newer, older } = partitionItems(await readWorkFile(file));
      importItems(newer, older, new Map());
    } catch (error) {
      showMessage((error as Error).message);
    }
    fileInput.value = ""; // or choosing the same file again would fire no event
  });

  const actions: Record<string, () => void> = {
    "open-work": () => {
      showMessage("");
      dialog.showModal();
    },
    "close-work": () => dialog.close(),
    import: () => fileInput.click(),
    export: () => {
      exportedWork = serializeWork();
      downloadFile("logreg-book-work.json", exportedWork, "application/json");
    },
    "download-notebook": () =>
      downloadNotebook().catch(() => {
        showMessage("The notebook could not be loaded. Check your connection and try again.");
        dialog.showModal();
      }),
  };
  for (const [action, handler] of Object.entries(actions)) {
    for (const button of document.querySelectorAll(`[data-work-action=${action}]`)) {
      button.addEventListener("click", handler);
    }
  }

  watchItems("", () => {
    const failure = getStorageFailure();
    const text = failure ? FAILURE_MESSAGES[failure] : "";
    const alert = selectElement(warning, "[role=alert]");
    warning.hidden = !failure;
    if (alert.textContent !== text) alert.textContent = text;
  });
  addEventListener("beforeunload", (event) => {
    if (!getStorageFailure() || serializeWork() === exportedWork) return;
    const hasTypedWork = [...readItems().keys()].some((key) => !key.startsWith("quiz/"));
    if (hasTypedWork) event.preventDefault();
  });
}

function formatItemCount(count: number): string {
  return `${count} ${count === 1 ? "item" : "items"}`;
}
