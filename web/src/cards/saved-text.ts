/** Keeps an editor or input equal to a stored item, and gives it an undoable Reset button. */

import { createButton } from "../dom";
import { readItem, readStoredItem, setDiscarded, watchItems, writeItem } from "../storage/items";

export interface TextField {
  getText(): string;
  setText(text: string): void;
}

export class SavedText {
  readonly resetButton = createButton("reset", "Reset", () =>
    setDiscarded(this.key, readItem(this.key) !== undefined),
  );
  readonly original: string;

  /** The current text of `field` is the original. `onSync` follows each change from any source. */
  constructor(
    public key: string,
    readonly field: TextField,
    readonly onSync: () => void,
  ) {
    this.original = field.getText();
    watchItems("", () => this.sync());
  }

  /** Saves the text of `field`. */
  save(): void {
    writeItem(this.key, {
      original: this.original,
      ...readItem(this.key),
      text: this.field.getText(),
    });
  }

  /** Records whether `text`, which may have been edited since, passed its check. */
  recordCheck(text: string, hasPassed: boolean): void {
    const item = readItem(this.key);
    if (item && hasPassed !== (item.passedText === text)) {
      writeItem(this.key, { ...item, passedText: hasPassed ? text : undefined });
    }
  }

  /** Copies the stored item to `field`. */
  sync(): void {
    const item = readStoredItem(this.key);
    this.field.setText(item && !item.isDiscarded ? item.text : this.original);
    this.resetButton.hidden = !item || item.text === this.original;
    this.resetButton.textContent = item?.isDiscarded ? "Undo reset" : "Reset";
    this.resetButton.dataset.action = item?.isDiscarded ? "undo" : "reset";
    this.onSync();
  }
}
