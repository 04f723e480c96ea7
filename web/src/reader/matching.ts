/** Pairs saved items with cells or quizzes, which have no names and may change in a release. */

import { listKeys, readStoredItem } from "../storage/items";

const MIN_SIMILARITY = 0.5;

export interface Matching {
  /** A storage key for each original. */
  keys: string[];
  /** Keys of this page's items that resemble nothing on it. */
  unmatchedKeys: string[];
}

/** `originals` are the book's texts on this page. Keys are `KIND/PAGE/HASH`. */
export function matchItems(kind: string, originals: string[]): Matching {
  const prefix = `${kind}/${document.body.dataset.page}/`;
  const keys = originals.map((original, index) => {
    const duplicateCount = originals.slice(0, index).filter((text) => text === original).length;
    return prefix + computeHash(original) + (duplicateCount ? `-${duplicateCount}` : "");
  });
  const pageNames = [...document.querySelectorAll<HTMLElement>("[data-page]")].map(
    (element) => element.dataset.page,
  );
  const candidates = listKeys(`${kind}/`).flatMap((key) => {
    const item = readStoredItem(key);
    const isPageRenamed = !pageNames.includes(key.split("/")[1]);
    if (!item || item.text === item.original || keys.includes(key)) return [];
    if (!key.startsWith(prefix) && !isPageRenamed) return [];
    const scores = originals.map((original) => computeSimilarity(original, item.original ?? ""));
    const score = Math.max(...scores);
    return [{ key, score, index: scores.indexOf(score), item }];
  });
  candidates.sort((a, b) => b.score - a.score || b.item.savedAt - a.item.savedAt);

  const unmatchedKeys: string[] = [];
  for (const { key, score, index, item } of candidates) {
    if (score >= MIN_SIMILARITY && !readStoredItem(keys[index] ?? "")) keys[index] = key;
    else if (key.startsWith(prefix) && !item.isDiscarded) unmatchedKeys.push(key);
  }
  return { keys, unmatchedKeys };
}

/** The Dice coefficient of the two sets of words and numbers. */
function computeSimilarity(first: string, second: string): number {
  const firstWords = new Set(first.match(/[\p{L}\p{N}_]+/gu));
  const secondWords = new Set(second.match(/[\p{L}\p{N}_]+/gu));
  const sharedCount = [...firstWords].filter((word) => secondWords.has(word)).length;
  return (2 * sharedCount) / (firstWords.size + secondWords.size || 1);
}

/** FNV-1a, 32 bits. */
function computeHash(text: string): string {
  let hash = 0x811c9dc5;
  for (const byte of new TextEncoder().encode(text)) hash = Math.imul(hash ^ byte, 0x01000193);
  return (hash >>> 0).toString(16).padStart(8, "0");
}
