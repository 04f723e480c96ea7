/** The reader's work, one localStorage entry an item. docs/saved-work.md gives the format. */

export const FORMAT_VERSION = 1;
// A release with another format uses other keys, so neither can overwrite the other's items.
const PREFIX = `logreg-book:v${FORMAT_VERSION}:`;
const CHANGE_EVENT = "logreg-book:change";

export interface Item {
  text: string;
  /** The book's text when the item was saved, for items that have no stable name. */
  original?: string;
  /** The last `text` that passed its check. */
  passedText?: string;
}

export interface StoredItem extends Item {
  savedAt: number;
  /** Set by Reset. The item counts as absent, but can be restored. */
  isDiscarded?: boolean;
}

interface SharedState {
  /** Items that localStorage refused. Null marks a removal. */
  unsaved: Map<string, StoredItem | null>;
  failure?: "blocked" | "full";
}

declare global {
  var logregBookStorage: SharedState | undefined;
}

// Each entry bundles its own copy of this module, so the state and the events are on `window`.
window.logregBookStorage ??= { unsaved: new Map() };
const state = window.logregBookStorage;

export function isStoredItem(value: unknown): value is StoredItem {
  const { text, savedAt, original = "", passedText = "" } = (value ?? {}) as StoredItem;
  return (
    Number.isFinite(savedAt) && [text, original, passedText].every((x) => typeof x === "string")
  );
}

export function isPassed(item: Item | undefined): boolean {
  return item !== undefined && item.passedText === item.text;
}

/** The item under `key`, even if it is discarded. */
export function readStoredItem(key: string): StoredItem | undefined {
  if (state.unsaved.has(key)) return state.unsaved.get(key) ?? undefined;
  try {
    const value = JSON.parse(localStorage.getItem(PREFIX + key) ?? "null");
    return isStoredItem(value) ? value : undefined;
  } catch {
    return undefined; // blocked storage is reported by the first write
  }
}

/** Stores `item` unchanged, or removes the key if it is undefined. */
export function writeStoredItem(key: string, item: StoredItem | undefined): void {
  state.unsaved.set(key, item ?? null);
  state.failure = undefined;
  // Earlier failures are retried, newest first, because this write may free the space for them.
  for (const [unsavedKey, unsavedItem] of [...state.unsaved].reverse()) {
    try {
      if (unsavedItem) localStorage.setItem(PREFIX + unsavedKey, JSON.stringify(unsavedItem));
      else localStorage.removeItem(PREFIX + unsavedKey);
      state.unsaved.delete(unsavedKey);
    } catch (error) {
      state.failure = (error as Error).name === "QuotaExceededError" ? "full" : "blocked";
    }
  }
  dispatchEvent(new CustomEvent(CHANGE_EVENT, { detail: key }));
}

export function readItem(key: string): Item | undefined {
  const item = readStoredItem(key);
  return item?.isDiscarded ? undefined : item;
}

/** Never throws: an item that cannot be saved stays in memory, and the page shows a warning. */
export function writeItem(key: string, { text, original, passedText }: Item): void {
  writeStoredItem(key, { text, original, passedText, savedAt: Date.now() });
}

export function setDiscarded(key: string, isDiscarded: boolean): void {
  const item = readStoredItem(key);
  if (item) writeStoredItem(key, { ...item, isDiscarded: isDiscarded || undefined });
}

/** Every key that starts with `prefix`, including those of discarded items. */
export function listKeys(prefix = ""): string[] {
  const keys = new Set(state.unsaved.keys());
  try {
    for (const key of Object.keys(localStorage)) {
      if (key.startsWith(PREFIX)) keys.add(key.slice(PREFIX.length));
    }
  } catch {} // blocked storage is reported by the first write
  return [...keys].filter((key) => key.startsWith(prefix) && readStoredItem(key)).sort();
}

/** The items, by key, whose keys start with `prefix`. */
export function readItems(prefix = ""): Map<string, StoredItem> {
  const items = new Map<string, StoredItem>();
  for (const key of listKeys(prefix)) {
    const item = readStoredItem(key);
    if (item && !item.isDiscarded) items.set(key, item);
  }
  return items;
}

/** Why some item is in memory only, if one is. */
export function getStorageFailure(): SharedState["failure"] {
  return state.failure;
}

/** Calls `listener` when a key that starts with `prefix` may have changed, in this tab or another. */
export function watchItems(prefix: string, listener: () => void): void {
  addEventListener(CHANGE_EVENT, (event) => {
    if ((event as CustomEvent<string>).detail.startsWith(prefix)) listener();
  });
  addEventListener("storage", ({ key }) => {
    if (key?.startsWith(PREFIX + prefix)) listener();
  });
  // A page in the back/forward cache receives no storage events.
  addEventListener("pageshow", (event) => event.persisted && listener());
}
