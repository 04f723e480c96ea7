/** Holds the playground's state, and connects its editors to the trainer and the figure. */

import type { CodeCard } from "../cards/code-card";
import type { Result } from "../cards/result";
import { Runner } from "../cards/runner";
import { selectElement } from "../dom";
import { watchItems } from "../storage/items";
import { showLinkedTask, showMetChallenges } from "./challenges";
import { createCodeCard } from "./code";
import { showSettings, watchControls } from "./controls";
import { drawFrame, type Frame, updateText } from "./frame";
import { HISTORY_KEY, History } from "./history";
import { Plot } from "./plot";
import { DEFAULT_STATE, decodeState, encodeState, getPreset, type State } from "./state";
import { Trainer } from "./trainer";

const EPOCH_INTERVAL_MS = 60;
const SLOW_INTERVAL_MS = 600; // for Newton's few steps, and for reduced motion

export class Playground {
  state = DEFAULT_STATE;
  readonly #runner = new Runner({
    packages: ["contourpy"],
    preloadModules: ["logreg_book.playground.api", "numpy.random"],
  });
  readonly #history: History;
  readonly #plot: Plot;
  readonly #trainer: Trainer;
  readonly #card: CodeCard;
  #frame?: Frame;
  #codeResult: Result = { status: "waiting" };
  /** Identifies the running Play loop. */
  #playback?: symbol;

  constructor(
    readonly figure: HTMLElement,
    readonly isEmbedded: boolean,
  ) {
    this.#history = new History(!isEmbedded);
    this.#trainer = new Trainer(this.#runner.session, {
      getState: () => this.state,
      onFrame: (frame) => this.#showFrame(frame),
      onFailure: (failure, code, output) => {
        this.#pause();
        if (code === null) return this.showMessage(failure.feedback);
        this.#codeResult = { status: "error", ...failure, output };
        this.#card.result.show(this.#codeResult);
        this.showMessage(
          "Your code stopped, so the figure shows the book’s. See below the editor.",
        );
      },
    });
    this.#plot = new Plot(figure, {
      onChange: (points, isFinal) => this.update({ points }, isFinal),
      onMessage: (text) => this.showMessage(text),
    });
    this.#card = createCodeCard(figure, this.#runner, (text) => this.#runCode(text));
    this.#card.saved.resetButton.addEventListener("click", () => this.#useBookCode());
    watchControls(this.#select(".settings"), (change) =>
      this.update({ settings: { ...this.state.settings, ...change } }),
    );
    this.#watchActions();
    this.#showSavedState();
    watchItems(HISTORY_KEY, () => this.#history.isOutdated && this.#showSavedState());
    addEventListener("hashchange", () => this.#openLink());
    this.#openLink();
  }

  /** Applies `change`, saves it unless a drag is still going on, and trains. */
  update(change: Partial<State>, isFinal = true): Promise<void> {
    this.state = { ...this.state, ...change };
    this.#trainer.isDragging = !isFinal;
    const training = this.#train();
    if (isFinal) this.#history.save(this.state);
    // A reload must show this work, and not the link that it started from.
    if (!this.isEmbedded && location.hash.includes("=")) history.replaceState(null, "", "#");
    this.showMessage("");
    this.#showState();
    return training;
  }

  showMessage(text: string): void {
    updateText(this.#select(".message"), text);
  }

  #select<T extends HTMLElement>(selector: string): T {
    return selectElement<T>(this.figure, selector);
  }

  #train(): Promise<void> {
    if (!this.#trainer.isDragging) this.#runner.preload(this.#select(".status"));
    this.figure.ariaBusy = "true";
    return this.#trainer.update().then(() => {
      this.figure.ariaBusy = null;
    });
  }

  #watchActions(): void {
    const undo = () => {
      const { data, points, names } = this.#history.undo();
      this.update({ data, points, names });
    };
    const actions = {
      play: () => (this.#playback ? this.#pause() : this.#play()),
      step: () => this.#showEpoch(this.#getNextEpoch()),
      rewind: () => this.#showEpoch(0),
      "undo-points": undo,
      "use-book-code": () => this.#useBookCode(),
    };
    for (const [action, listener] of Object.entries(actions)) {
      this.#select(`[data-action=${action}]`).addEventListener("click", listener);
    }
    this.#select(".plot").addEventListener("keydown", (event) => {
      if (event.key === "z" && (event.ctrlKey || event.metaKey)) undo();
    });
    const presetSelect = this.#select<HTMLSelectElement>("[name=data]");
    presetSelect.addEventListener("change", () => this.update(getPreset(presetSelect.value)));
    this.#select(".plot").addEventListener("pointerdown", ({ pointerType }) => {
      // A finger may only be scrolling past.
      if (pointerType === "mouse" && !this.#frame) this.#train();
    });
  }

  #useBookCode(): void {
    if (this.#trainer.code === null) return;
    this.#trainer.code = null;
    this.#card.result.clear();
    this.update({});
  }

  #showState(): void {
    const { state } = this;
    this.#plot.draw(state);
    if (this.#trainer.isDragging) return;
    showSettings(this.#select(".settings"), state.settings);
    // Edited points show as no preset, so that choosing their preset again restores it.
    const isPreset = !encodeState(state).includes("&points=");
    this.#select<HTMLSelectElement>("[name=data]").value = isPreset ? state.data : "";
    this.#select<HTMLButtonElement>("[data-action=undo-points]").disabled = !this.#history.canUndo;
    this.figure.dataset.source = state.data;
  }

  /** Loads no Python: until the reader asks, saved work shows its points alone. */
  #showSavedState(): void {
    this.state = this.#history.readCurrent();
    this.#showState();
    if (this.#frame) this.#train();
    else if (encodeState(this.state) !== encodeState(DEFAULT_STATE)) {
      this.#clearFrame(
        "Your points and settings are as you left them. Move a point or press Play.",
      );
    }
  }

  #clearFrame(sentence: string): void {
    drawFrame(this.figure, { paths: {}, labels: {} });
    this.#select(".sentence").textContent = sentence;
  }

  #openLink(): void {
    if (!location.hash.includes("=")) return;
    showLinkedTask(this.figure, location.hash);
    try {
      const state = decodeState(location.hash.slice(1));
      this.#pause();
      this.#trainer.code = null; // a link shows what its author saw
      this.#card.result.clear();
      if (!this.#frame) this.#clearFrame("Training starts as soon as Python has loaded.");
      this.update(state);
    } catch (error) {
      this.showMessage(`This link ${(error as Error).message}. Nothing was changed.`);
    }
    const { top } = this.figure.getBoundingClientRect();
    if (top < 0 || top > innerHeight / 3) this.figure.scrollIntoView();
  }

  #showFrame(frame: Frame): void {
    this.#frame = frame;
    drawFrame(this.figure, frame);
    this.#plot.markValidation(frame.isValidation);
    const sentence = this.#select(".sentence");
    // A screen reader announces only the frame at which motion stops.
    sentence.ariaLive = this.#playback || this.#trainer.isDragging ? "off" : "polite";
    updateText(sentence, frame.sentence);
    this.figure.dataset.weights = JSON.stringify(frame.weights);
    this.#select("[data-action=use-book-code]").hidden = !frame.paths.reference;
    this.#codeResult.output ||= frame.output;
    if (!this.isEmbedded) showMetChallenges(this.figure, frame.metChallenges);
  }

  /** On a phone, the editor covers the plot. */
  #revealPlot(): void {
    const view = this.#select(".view");
    if (getComputedStyle(view).position !== "sticky") this.figure.scrollIntoView();
  }

  #getNextEpoch(): number {
    const { epoch, lastEpoch } = this.#frame ?? { epoch: this.state.epoch, lastEpoch: Infinity };
    return epoch < lastEpoch ? epoch + 1 : 0;
  }

  #showEpoch(epoch: number): void {
    this.#pause();
    this.update({ epoch });
  }

  async #play(): Promise<void> {
    const playback = Symbol();
    this.#setPlayback(playback);
    const isReduced = matchMedia("(prefers-reduced-motion: reduce)").matches;
    while (this.#playback === playback) {
      const isSlow = isReduced || this.state.settings.method === "newton";
      const delay = isSlow ? SLOW_INTERVAL_MS : EPOCH_INTERVAL_MS;
      const interval = new Promise((resolve) => setTimeout(resolve, delay));
      // The first Play replays the run that the page shows, from its start.
      if (!this.#trainer.isDragging)
        this.state = { ...this.state, epoch: this.#frame ? this.#getNextEpoch() : 0 };
      await this.#train();
      if (this.#frame?.epoch === this.#frame?.lastEpoch) this.#pause();
      await interval;
    }
  }

  #pause(): void {
    if (!this.#playback) return;
    this.#setPlayback(undefined);
    this.#select(".sentence").ariaLive = "polite";
    this.#history.save(this.state);
  }

  #setPlayback(playback: symbol | undefined): void {
    this.#playback = playback;
    this.figure.classList.toggle("playing", playback !== undefined);
    this.#select("[data-action=play]").textContent = playback ? "Pause" : "Play";
  }

  async #runCode(text: string): Promise<Result> {
    this.#pause();
    this.#trainer.code = text;
    const feedback = "The figure now trains with your code. The book’s run is the faint one.";
    this.#codeResult = { status: "passed", feedback };
    const settings = { ...this.state.settings, method: "sgd" };
    await this.update({ settings, epoch: this.state.epoch || DEFAULT_STATE.epoch });
    if (this.#frame?.lastEpoch === 0 && this.#codeResult.status === "passed") {
      return { status: "waiting", feedback: this.#frame.sentence };
    }
    if (this.#codeResult.status === "passed") this.#revealPlot();
    return this.#codeResult;
  }
}
