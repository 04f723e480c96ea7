/** A Python editor: a textarea over the built code, until its first focus loads CodeMirror. */

import { createElement, VERBATIM_INPUT } from "../dom";
import { loadScript } from "../load";
import type { CodeMirrorEditor } from "./codemirror";

export interface EditorOptions {
  /** The accessible name. */
  label: string;
  /** Called after each edit by the reader, but not by `setText`. */
  onChange?(text: string): void;
  /** Called on Shift+Enter and Ctrl+Enter. */
  onRun?(): void;
  onFocus?(): void;
}

export class Editor {
  /** Sizes the textarea, shows its text, and is what the page prints and copies. */
  readonly #preview: HTMLPreElement;
  readonly #textarea: HTMLTextAreaElement;
  readonly #gutter = createElement("div", { class: "editor-gutter", "aria-hidden": "true" });
  readonly #host: HTMLElement;
  readonly #options: EditorOptions;
  #codeMirror?: CodeMirrorEditor;
  #pointerRelease?: Promise<unknown>;

  /** The initial text is that of the `pre` in `host`, if it has one. */
  constructor(host: HTMLElement, options: EditorOptions) {
    this.#host = host;
    this.#options = options;
    this.#preview = host.querySelector("pre") ?? createElement("pre");
    this.#preview.setAttribute("aria-hidden", "true");
    const attributes = { ...VERBATIM_INPUT, wrap: "off", "aria-label": options.label };
    const textarea = createElement("textarea", attributes);
    this.#textarea = textarea;
    textarea.value = this.#preview.textContent.replace(/\n$/, "");
    textarea.setSelectionRange(0, 0);
    this.#numberLines();
    const layers = createElement("div", { class: "editor-layers" }, this.#preview, textarea);
    host.prepend(createElement("div", { class: "editor-preview" }, this.#gutter, layers));
    host.classList.add("highlight", "editor");

    textarea.addEventListener("input", () => this.#handleEdit(textarea.value));
    textarea.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      options.onRun?.();
    });
    textarea.addEventListener("pointerdown", () => {
      this.#pointerRelease = new Promise((resolve) => {
        for (const type of ["pointerup", "pointercancel"]) {
          addEventListener(type, () => setTimeout(resolve), { once: true });
        }
      });
    });
    textarea.addEventListener("focus", () => this.#loadCodeMirror());
    host.addEventListener("focusin", ({ target }) => {
      if (!(target instanceof HTMLButtonElement)) options.onFocus?.();
    });
  }

  getText(): string {
    return this.#textarea.value;
  }

  setText(text: string): void {
    if (text === this.getText()) return;
    this.#storeText(text);
    this.#codeMirror?.setText(this.getText());
    this.#loadCodeMirror(); // the preview cannot highlight new text
  }

  /** Highlights a line, counted from 1, until the next edit. Null removes the highlight. */
  markLine(lineNumber: number | null): void {
    this.#codeMirror?.markLine(lineNumber);
  }

  #handleEdit(text: string): void {
    this.#storeText(text);
    this.#options.onChange?.(text);
  }

  #storeText(text: string): void {
    if (text !== this.getText()) this.#textarea.value = text;
    this.#preview.textContent = `${text}\n`;
    this.#numberLines();
  }

  #numberLines(): void {
    const lines = this.getText().split("\n");
    this.#gutter.dataset.lines = lines.map((_, index) => index + 1).join("\n");
  }

  async #loadCodeMirror(): Promise<void> {
    try {
      await loadScript("codemirror");
    } catch {
      return; // the textarea still works, and the next focus retries
    }
    await this.#pointerRelease; // replacing the textarea would end a drag that selects text
    if (this.#codeMirror) return;
    this.#host.style.setProperty("--preview-width", `${this.#host.offsetWidth}px`);
    this.#codeMirror = new window.LogregBookCodeMirror(this.#host, this.#textarea, {
      ...this.#options,
      onChange: (text) => this.#handleEdit(text),
    });
    this.#host.classList.add("editor-loaded");
    this.#textarea.remove();
  }
}
