/** Export and import of all the reader's work, as one JSON file. */

import {
  FORMAT_VERSION,
  isStoredItem,
  readItems,
  readStoredItem,
  type StoredItem,
  writeStoredItem,
} from "./items";

const FORMAT_NAME = "logreg-book-work";
const MAX_FILE_MEGABYTES = 10; // twice what localStorage holds
const MAX_ITEM_COUNT = 5000;
const NOT_A_WORK_FILE = "That is not a file of saved work. Choose one that “Export” made.";

export type ItemsByKey = Map<string, StoredItem | undefined>;

export function serializeWork(): string {
  const items = Object.fromEntries(readItems());
  return `${JSON.stringify({ format: FORMAT_NAME, version: FORMAT_VERSION, items }, null, 1)}\n`;
}

/** Rejects, with a message for the reader, unless the whole file is valid. */
export async function readWorkFile(file: File): Promise<Map<string, StoredItem>> {
  if (file.size > MAX_FILE_MEGABYTES * 1e6) {
    throw new Error(`That file is over ${MAX_FILE_MEGABYTES} MB, too large to be saved work.`);
  }
  const work = await file
    .text()
    .then(JSON.parse)
    .catch(() => undefined);
  if (work?.format !== FORMAT_NAME) throw new Error(NOT_A_WORK_FILE);
  if (work.version > FORMAT_VERSION) {
    throw new Error("That file comes from a newer edition of the book. Import it there.");
  }
  const entries = Object.entries<StoredItem>(work.items ?? [null]);
  if (
    work.version !== FORMAT_VERSION ||
    entries.length > MAX_ITEM_COUNT ||
    !entries.every(([, item]) => isStoredItem(item))
  ) {
    throw new Error("That file is damaged, so nothing was imported.");
  }
  return new Map(entries);
}

/** Splits a file's items by whether they may replace this browser's. Equal ones are omitted. */
export function partitionItems(items: Map<string, StoredItem>) {
  const newer: ItemsByKey = new Map();
  const older: ItemsByKey = new Map();
  const current = readItems();
  for (const [key, item] of items) {
    const local = current.get(key);
    if (!local || item.savedAt > local.savedAt) newer.set(key, item);
    else if (item.text !== local.text) older.set(key, item);
  }
  return { newer, older };
}

/** Returns the items that were replaced. Writing those undoes the change. */
export function replaceItems(items: ItemsByKey): ItemsByKey {
  const replaced: ItemsByKey = new Map();
  for (const [key, item] of items) {
    replaced.set(key, readStoredItem(key));
    writeStoredItem(key, item);
  }
  return replaced;
}
