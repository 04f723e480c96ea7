/** One Python session for all the cards of a page, and the bar that shows it loading. */

import { createElement } from "../dom";
import { PythonSession, type SessionOptions } from "../python/session";

export class Runner {
  readonly session: PythonSession;
  readonly #bar = createElement("progress", { value: "0" });
  readonly #progress = createElement("label", { class: "loading" }, "Loading Python", this.#bar);

  constructor(options: Omit<SessionOptions, "onProgress"> = {}) {
    this.#progress.hidden = true;
    this.session = new PythonSession({
      ...options,
      onProgress: (fraction) => {
        this.#bar.value = fraction;
        this.#progress.hidden = fraction === 1;
      },
    });
  }

  /** Starts Python if it is not running, with the progress bar at the end of `container`. */
  preload(container: HTMLElement): void {
    container.append(this.#progress);
    // A failure is reported by the call that needs Python, which retries the download.
    this.session.start().catch(() => {
      this.#progress.hidden = true;
    });
  }
}
