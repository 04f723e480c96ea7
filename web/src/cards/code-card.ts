/** An editor whose text is saved, with a Check or Run button, Stop, Reset and a result. */

import { createButton, createElement } from "../dom";
import { Editor } from "../editor/editor";
import { PythonError } from "../python/session";
import { isPassed, readItem } from "../storage/items";
import { type Result, ResultView } from "./result";
import type { Runner } from "./runner";
import { SavedText } from "./saved-text";

/** Leaves time to report an endless loop within ten seconds. */
export const RUN_TIMEOUT_MS = 7000;
const PASSED_EARLIER: Result = { status: "passed", feedback: "You have solved this one." };

export interface CodeCardOptions {
  /** The storage key. */
  key: string;
  /** The editor's accessible name. */
  label: string;
  action: "check" | "run";
  runner: Runner;
  /** Runs `text` with `runner.session`. A PythonError is shown as the result. */
  execute(text: string): Promise<Result>;
}

export class CodeCard {
  readonly editor: Editor;
  readonly saved: SavedText;
  readonly result = new ResultView();
  readonly toolbar = createElement("div", { class: "toolbar" });
  readonly #options: CodeCardOptions;
  readonly #runButton: HTMLButtonElement;
  readonly #stopButton: HTMLButtonElement;
  #lastText: string;
  #runningText = "";
  #runCount = 0;

  /** `host` holds the original code in a `pre`. The toolbar and result are inserted after it. */
  constructor(host: HTMLElement, options: CodeCardOptions) {
    const { key, label, action, runner } = options;
    this.#options = options;
    this.editor = new Editor(host, {
      label,
      onChange: (text) => {
        this.#lastText = text;
        this.saved.save();
      },
      onRun: () => this.run(),
      onFocus: () => runner.preload(this.toolbar),
    });
    this.#lastText = this.editor.getText();
    this.saved = new SavedText(key, this.editor, () => this.#updateResult());
    this.#runButton = createButton(action, action === "run" ? "Run" : "Check", () => this.run());
    this.#runButton.setAttribute("aria-keyshortcuts", "Shift+Enter");
    this.#stopButton = createButton("stop", "Stop", () => runner.session.stop());
    this.#stopButton.hidden = true;
    const shortcut = createElement("span", { class: "shortcut" }, "Shift + Enter");
    this.toolbar.append(this.#runButton, this.#stopButton, this.saved.resetButton, shortcut);
    host.after(this.toolbar, this.result.element);
    this.saved.sync();
  }

  async run(): Promise<void> {
    const { action, runner, execute } = this.#options;
    const text = this.editor.getText();
    const isRunning = !this.#stopButton.hidden;
    if (isRunning && text === this.#runningText) return;
    if (isRunning) runner.session.stop(); // the corrected code must not queue behind the old
    const runIndex = ++this.#runCount;
    this.#runningText = text;
    this.#stopButton.hidden = false;
    this.result.invalidate();
    runner.preload(this.toolbar);
    const result = await execute(text).catch(describeFailure);
    if (runIndex !== this.#runCount) return;
    if (document.activeElement === this.#stopButton) this.#runButton.focus();
    this.#stopButton.hidden = true;
    if (action === "check" && result.status !== "error") {
      this.saved.recordCheck(text, result.status === "passed");
    }
    this.result.show(result);
    if (text === this.editor.getText()) this.editor.markLine(result.lineNumber ?? null);
    else this.#updateResult();
  }

  /** Feedback on a mistake stays while the reader corrects it. Any other stale result is removed. */
  #updateResult(): void {
    const text = this.editor.getText();
    if (text !== this.#lastText) this.result.clear(); // by Reset, an import or another tab
    this.#lastText = text;
    if (this.#options.action === "check" && this.#stopButton.hidden) {
      showPassedState(this.result, this.saved.key);
    }
  }
}

/** Makes `view` say "passed" exactly when the stored text has passed. */
export function showPassedState(view: ResultView, key: string): void {
  const { status } = view.element.dataset;
  if (!isPassed(readItem(key))) {
    if (status === "passed") view.clear();
  } else if (status === undefined) view.show(PASSED_EARLIER);
}

function describeFailure(error: unknown): Result {
  if (!(error instanceof PythonError)) reportError(error);
  return { status: "error", feedback: (error as Error).message };
}
