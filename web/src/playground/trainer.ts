/** Asks Python for frames, one call at a time and always for the latest state. */

import { RUN_TIMEOUT_MS } from "../cards/code-card";
import type { PythonSession } from "../python/session";
import type { Frame } from "./frame";
import type { State } from "./state";

// Gradient steps a call. A long run is drawn in parts, so that the next move never waits long.
const DRAG_STEP_BUDGET = 245;
const STEP_BUDGET = 5000;
/** How long a drag must rest before a partial run is completed. */
const DRAG_IDLE_MS = 120;

interface TrainerOptions {
  getState(): State;
  onFrame(frame: Frame): void;
  /** `code` is the reader's source if the call ran it. Training then returns to the book's. */
  onFailure(failure: NonNullable<Frame["failure"]>, code: string | null, output?: string): void;
}

export class Trainer {
  /** The reader's source, or null to train with the book's code. */
  code: string | null = null;
  isDragging = false;
  #isOutdated = false;
  #loop?: Promise<void>;
  #idleTimer?: number;

  constructor(
    readonly session: PythonSession,
    readonly options: TrainerOptions,
  ) {}

  /** Resolves when the latest state has been drawn, or has failed. */
  update(): Promise<void> {
    clearTimeout(this.#idleTimer);
    this.#isOutdated = true;
    this.#loop ??= this.#drain().finally(() => {
      this.#loop = undefined;
    });
    return this.#loop;
  }

  async #drain(): Promise<void> {
    while (this.#isOutdated) {
      this.#isOutdated = false;
      const { code } = this;
      try {
        await this.session.start(); // the state may change while Python loads
        await this.#requestFrame(code);
      } catch (error) {
        this.#reportFailure({ feedback: (error as Error).message, lineNumber: null }, code);
      }
    }
  }

  async #requestFrame(code: string | null): Promise<void> {
    const { points, settings, epoch } = this.options.getState();
    const step_budget = this.isDragging ? DRAG_STEP_BUDGET : STEP_BUDGET;
    const frame = await this.session.call<Frame>(
      "logreg_book.playground.api:compute_frame",
      { points, settings, epoch, code, step_budget },
      { timeoutMs: RUN_TIMEOUT_MS },
    );
    if (frame.failure) return this.#reportFailure(frame.failure, code, frame.output);
    this.options.onFrame(frame);
    if (this.#isOutdated || frame.epoch >= Math.min(epoch, frame.lastEpoch)) return;
    if (this.isDragging) this.#idleTimer = setTimeout(() => this.update(), DRAG_IDLE_MS);
    else this.#isOutdated = true;
  }

  #reportFailure(failure: NonNullable<Frame["failure"]>, code: string | null, output?: string) {
    if (code !== this.code) return; // newer code has replaced it
    this.code = null;
    this.#isOutdated = code !== null;
    this.options.onFailure(failure, code, output);
  }
}
