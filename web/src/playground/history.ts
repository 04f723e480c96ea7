/** Saved states, oldest first. The last is the current one, and Undo returns to the one before. */

import { readItem, writeItem } from "../storage/items";
import { DEFAULT_STATE, decodeState, encodeState, type State } from "./state";

export const HISTORY_KEY = "playground/history";
const MAX_STATE_COUNT = 30;

export class History {
  #text = "";

  /** A playground on a slide is not persistent, so a class cannot replace the teacher's work. */
  constructor(readonly isPersistent: boolean) {}

  get canUndo(): boolean {
    return this.#readStates().length > 1;
  }

  /** Whether another tab or an import has written since this one last read or wrote. */
  get isOutdated(): boolean {
    return this.isPersistent && (readItem(HISTORY_KEY)?.text ?? "") !== this.#text;
  }

  readCurrent(): State {
    return decodeOrDefault(this.#readStates().at(-1));
  }

  /** A change of settings alone replaces the last state. Any other points stay in the history. */
  save(state: State): void {
    const states = this.#readStates();
    if (`${decodeOrDefault(states.at(-1)).points}` === `${state.points}`) states.pop();
    this.#writeStates([...states, encodeState(state)].slice(-MAX_STATE_COUNT));
  }

  undo(): State {
    if (this.canUndo) this.#writeStates(this.#readStates().slice(0, -1));
    return this.readCurrent();
  }

  #readStates(): string[] {
    if (this.isPersistent) this.#text = readItem(HISTORY_KEY)?.text ?? "";
    return (this.#text || encodeState(DEFAULT_STATE)).split("\n");
  }

  #writeStates(states: string[]): void {
    this.#text = states.join("\n");
    if (this.isPersistent) writeItem(HISTORY_KEY, { text: this.#text });
  }
}

function decodeOrDefault(text = ""): State {
  try {
    return decodeState(text);
  } catch {
    return DEFAULT_STATE;
  }
}
