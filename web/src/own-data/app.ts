/** Chapter 16's app. It holds the file and the reader's choices; Python computes everything. */

import { createButton, createElement, downloadFile, selectElement } from "../dom";
import { PythonError, PythonSession } from "../python/session";
import { createColumnTable, createFinding, createOutcomePrompt } from "./plan";
import type { Arguments, Scores, View } from "./view";

const MODULE = "logreg_book.own_data.page";
const TIMEOUT_MS = 300_000;
const FAILURES: Record<string, string> = {
  timeout: "This file takes too long here. Leave out some columns, or use the notebook.",
  memory: "This file needs more memory than the page has. Use fewer rows, or the notebook.",
  exception: 'This file could not be analysed. Save it as "CSV UTF-8" and try again.',
};

/** With no `content`, it is the bundled example. `id` keys Python's cache. */
interface Source {
  id: number;
  name: string;
  content?: Uint8Array;
}

export class OwnDataApp {
  readonly #session = new PythonSession({
    packages: ["chardet", "python-calamine"],
    onProgress: (fraction) =>
      this.#showActivity(fraction < 1 ? "Loading Python" : "Reading", fraction),
  });
  readonly #slider: HTMLInputElement;
  readonly #onChange = (changes: Arguments) => this.#enqueue(() => this.#analyze(changes));
  #source: Source = { id: 0, name: "" };
  #view: View | undefined;
  #history: Arguments[] = [];
  #fileToScore: Uint8Array | undefined;
  #queue: Promise<void> = Promise.resolve();

  constructor(readonly root: HTMLElement) {
    this.#slider = selectElement(root, "[type=range]");
    this.#getPart("unavailable").remove();
    for (const button of root.querySelectorAll("button")) button.disabled = false;
    this.#acceptFiles("source", "choose", (file) => this.#openFile(file));
    this.#acceptFiles("scorer", "score", async (file) => {
      this.#fileToScore = await this.#readFile(file);
      await this.#score();
    });

    const textarea = selectElement<HTMLTextAreaElement>(root, "textarea");
    this.#getButton("paste").onclick = () => {
      const isExpanded = !this.#getPart("paste").toggleAttribute("hidden");
      this.#getButton("paste").ariaExpanded = String(isExpanded);
      textarea.focus();
    };
    this.#getButton("use-cells").onclick = () =>
      this.#enqueue(() => this.#openFile(new File([textarea.value], "pasted-cells.txt")));
    this.#getButton("example").onclick = () =>
      this.#enqueue(() => this.#open({ name: "penguins.csv" }, { target: "sex" }));
    this.#getButton("stop").onclick = () => this.#session.stop();
    this.#getButton("undo").onclick = () =>
      this.#enqueue(async () => {
        const previous = this.#history.pop();
        if (previous) await this.#analyze({}, previous);
      });
    for (const input of root.querySelectorAll<HTMLInputElement>("[data-setting]")) {
      input.onchange = () => this.#onChange({ setting: [input.dataset.setting, input.value] });
    }
    selectElement(root, ".scales").onchange = () => this.#drawOdds();
    this.#slider.oninput = () => this.#drawThreshold();
    this.#slider.onchange = () => this.#fileToScore && this.#enqueue(() => this.#score());
  }

  #getPart(name: string): HTMLElement {
    return selectElement(this.root, `[data-part=${name}]`);
  }

  #getButton(action: string): HTMLButtonElement {
    return selectElement(this.root, `[data-action=${action}]`);
  }

  /** A near miss must not make the browser open the file, so "source" takes the whole app. */
  #acceptFiles(part: string, action: string, onFile: (file: File) => Promise<void>): void {
    const input = selectElement<HTMLInputElement>(this.#getPart(part), "[type=file]");
    const accept = (file?: File) => file && this.#enqueue(() => onFile(file));
    this.#getButton(action).onclick = () => input.click();
    input.onchange = () => {
      accept(input.files?.[0]);
      input.value = ""; // so that the same file can be chosen again after an edit
    };
    const target = part === "source" ? this.root : this.#getPart(part);
    target.ondragover =
      target.ondragleave =
      target.ondrop =
        (event) => {
          if (!event.dataTransfer?.types.includes("Files")) return;
          event.preventDefault();
          event.stopPropagation();
          this.#getPart(part).classList.toggle("dragging", event.type === "dragover");
          if (event.type === "drop") accept(event.dataTransfer.files[0]);
        };
  }

  /** Runs tasks in order, so that each change applies to the result of the one before. */
  #enqueue(task: () => Promise<void>): void {
    this.#queue = this.#queue.then(async () => {
      const failure = this.#getPart("failure");
      failure.hidden = true;
      this.root.classList.add("busy");
      this.#showActivity("Working");
      try {
        await task();
      } catch (error) {
        const message = error instanceof PythonError ? FAILURES[error.kind] : undefined;
        if (error instanceof PythonError && error.details) console.error(error.details);
        failure.textContent = message ?? (error as Error).message;
        failure.hidden = false;
        this.#draw(); // resets any control whose change did not take effect
        failure.scrollIntoView({ block: "nearest" });
      }
      this.root.classList.remove("busy");
      this.#showActivity("");
    });
  }

  #showActivity(text: string, fraction?: number): void {
    const [status, bar] = [this.#getPart("status"), selectElement(this.root, "progress")];
    if (status.textContent !== text) status.textContent = text;
    bar.hidden = this.#getButton("stop").hidden = !text;
    if (fraction === undefined) bar.removeAttribute("value");
    else bar.setAttribute("value", String(fraction));
  }

  async #readFile(file: File): Promise<Uint8Array> {
    const limit = Number(this.root.dataset.maxMegabytes);
    if (file.size > limit * 1e6) {
      throw new Error(`${file.name} is over this page's limit of ${limit} MB. Use the notebook.`);
    }
    return new Uint8Array(await file.arrayBuffer());
  }

  async #openFile(file: File): Promise<void> {
    await this.#open({ name: file.name, content: await this.#readFile(file) }, {});
  }

  async #open(source: Omit<Source, "id">, initialArguments: Arguments): Promise<void> {
    this.#source = { ...source, id: this.#source.id + 1 };
    this.#view = this.#fileToScore = undefined;
    this.#history = [];
    this.#draw();
    await this.#analyze({}, initialArguments);
  }

  #call<T>(name: string, keywordArguments: object, files: Record<string, Uint8Array> = {}) {
    const { content, ...source } = this.#source;
    return this.#session.call<T>(
      `${MODULE}:${name}`,
      { source: { ...source, path: content ? "own-data" : null }, ...keywordArguments },
      {
        timeoutMs: TIMEOUT_MS,
        files: content ? { "own-data": content, ...files } : files,
        onMessage: (message) => this.#showActivity(...(message as [string, number?])),
      },
    );
  }

  async #analyze(changes: Arguments, base?: Arguments): Promise<void> {
    const previous = base ?? this.#view?.arguments ?? {};
    this.#view = await this.#call<View>("analyze_file", { arguments: previous, changes });
    if (!base) this.#history.push(previous);
    this.#draw();
    await this.#score();
  }

  async #score(): Promise<void> {
    if (!this.#fileToScore || !this.#view?.report) return;
    const threshold = this.#slider.valueAsNumber / 100;
    const scores = await this.#call<Scores>(
      "score_file",
      { arguments: this.#view.arguments, path: "new-rows", threshold },
      { "new-rows": this.#fileToScore },
    );
    const output = this.#getPart("scores");
    if ("error" in scores) {
      output.replaceChildren(createElement("p", { class: "problem" }, scores.error));
      return;
    }
    output.innerHTML = scores.preview;
    output.prepend(createElement("p", {}, scores.summary));
    output.append(createDownloadButton("predictions.csv", scores.csv));
  }

  #draw(): void {
    const view = this.#view;
    const focused = this.root.contains(document.activeElement) ? document.activeElement : null;
    this.#getPart("plan").hidden = !view;
    this.#getPart("results").hidden = !view?.report;
    this.#getPart("scores").replaceChildren();
    if (!view) return;
    this.#drawPlan(view);
    this.#drawReport(view);
    if (focused && !focused.isConnected) {
      // Redrawing replaced the focused control. A remedy's button has no successor.
      const controls = [...this.root.querySelectorAll<HTMLElement>("select, input")];
      const successor =
        focused.ariaLabel && controls.find((c) => c.ariaLabel === focused.ariaLabel);
      const question = this.#getPart("questions").querySelector("button");
      (successor || question || this.#getButton("undo")).focus({ preventScroll: true });
    }
  }

  #drawPlan(view: View): void {
    this.#getPart("filename").textContent = view.name;
    this.#getPart("prompt").replaceChildren(...createOutcomePrompt(view, this.#onChange));
    this.#getButton("undo").ariaDisabled = String(this.#history.length === 0);
    const table = view.columns.length ? [createColumnTable(view, this.#onChange)] : [];
    this.#getPart("columns").replaceChildren(...table);
    const errors = view.error ? [{ text: view.error, actions: [] }] : [];
    this.#getPart("questions").replaceChildren(
      ...[...errors, ...view.questions].map((item) => createFinding("div", item, this.#onChange)),
    );
    const notes = view.notes.map((note) => createFinding("li", note, this.#onChange));
    this.#getPart("notes").replaceChildren(...notes);
    for (const [name, value] of Object.entries(view.settings)) {
      selectElement<HTMLInputElement>(this.root, `[data-setting=${name}]`).value = value;
    }
  }

  #drawReport({ report, call }: View): void {
    if (!report) return;
    const failure = report.failure ? [createFinding("div", report.failure, this.#onChange)] : [];
    this.#getPart("penalty").replaceChildren(...failure);
    this.#getPart("metrics").innerHTML = report.metrics;
    this.#getPart("threshold").hidden = !report.histogram;
    this.#getPart("histogram").innerHTML = report.histogram ?? "";
    this.#getPart("downloads").replaceChildren(
      ...Object.entries(report.downloads).map((download) => createDownloadButton(...download)),
    );
    this.#getPart("call").textContent = `data = ${call}`;
    this.#drawOdds();
    this.#drawThreshold();
  }

  #drawOdds(): void {
    const scale = selectElement<HTMLInputElement>(this.root, ".scales :checked").value;
    this.#getPart("odds").innerHTML = this.#view?.report?.odds[scale] ?? "";
  }

  #drawThreshold(): void {
    const threshold = (this.#slider.valueAsNumber / 100).toFixed(2);
    const [matrix, sentence] = this.#view?.report?.matrices[this.#slider.valueAsNumber - 1] ?? [];
    this.#getPart("threshold").style.setProperty("--threshold", threshold);
    this.#getPart("threshold-value").textContent = this.#slider.ariaValueText = threshold;
    this.#getPart("matrix").innerHTML = matrix ?? "";
    this.#getPart("sentence").textContent = sentence ?? "";
  }
}

function createDownloadButton(filename: string, text: string): HTMLElement {
  const button = createButton("download", filename, () => downloadFile(filename, text, "text/csv"));
  button.ariaLabel = `Download ${filename}`;
  return button;
}
