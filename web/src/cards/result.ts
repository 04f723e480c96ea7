/** The area under an editor or input that shows feedback and printed output, always as text. */

import { createElement } from "../dom";

export type Status = "passed" | "wrong" | "error" | "waiting";

export interface Result {
  status: Status;
  /** As the notebook prints it: a sentence, then any lines that compare values. */
  feedback?: string;
  output?: string;
  /** The line of the editor's text at which an error was raised. */
  lineNumber?: number | null;
}

export class ResultView {
  readonly element = createElement("div", { class: "result", role: "status" });

  /** Removes `data-status`. Stale content stays until it is replaced, so the page does not jump. */
  invalidate(): void {
    delete this.element.dataset.status;
  }

  clear(): void {
    this.invalidate();
    this.element.replaceChildren();
  }

  show({ status, feedback, output }: Result): void {
    this.element.replaceChildren();
    if (feedback) this.element.append(renderFeedback(feedback));
    if (output) this.element.append(createElement("pre", { class: "printed" }, output));
    this.element.dataset.status = status;
    for (const box of this.element.querySelectorAll("pre")) {
      if (box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight)
        box.tabIndex = 0;
    }
  }
}

function renderFeedback(feedback: string): HTMLElement {
  // The style sheet draws the mark that leads the notebook's text.
  const [sentence = "", ...lines] = feedback.replace(/^[✓✗…] /, "").split("\n");
  const [, prose = sentence, quotedLine] = /^(.*? at line \d+: )(.+)$/.exec(sentence) ?? [];
  const parts = [...prose.split(/`([^`]+)`/), ...(quotedLine ? [quotedLine] : [])].map(
    (part, index) => (index % 2 ? createElement("code", {}, part) : part),
  );
  const element = createElement("div", { class: "feedback" }, createElement("p", {}, ...parts));
  const comparison = lines.map((line) => line.replace(/^ {2}/, "")).join("\n");
  if (comparison.trim()) element.append(createElement("pre", {}, comparison));
  return element;
}
