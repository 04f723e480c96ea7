/** A by-hand exercise: typed numbers are compared with values that the build computed. */

import { showPassedState } from "../cards/code-card";
import { type Result, ResultView } from "../cards/result";
import { SavedText } from "../cards/saved-text";
import { createButton, createElement, VERBATIM_INPUT } from "../dom";
import { NumberFormatError, parseNumbers } from "./numbers";

/** From `ByHandExercise.get_comparison`. */
export interface Comparison {
  expected: number[];
  isList: boolean;
  tolerance: number;
  mistakes: { values: number[]; message: string }[];
  messages: Record<"passed" | "waiting" | "wrong" | "wrongCount", string>;
}

const RELATIVE_TOLERANCE = 1e-6; // as in the notebook

export class ByHandCard {
  readonly #name: string;
  readonly #comparison: Comparison;
  readonly #input: HTMLInputElement;

  /** The input replaces `stub` on screen. */
  constructor(stub: HTMLElement, name: string, title: string, comparison: Comparison) {
    this.#name = name;
    this.#comparison = comparison;
    const input = createElement("input", {
      ...VERBATIM_INPUT,
      type: "text", // a phone's number pad has no minus sign or slash
      enterkeyhint: "go",
      maxlength: "200",
      placeholder: comparison.isList ? `${comparison.expected.length} numbers` : "A number",
      "aria-label": `Your answer: ${title}`,
    });
    this.#input = input;
    const result = new ResultView();
    let lastText = "";
    const field = {
      getText: () => input.value,
      setText: (text: string) => {
        if (text !== input.value) input.value = text;
      },
    };
    const saved = new SavedText(`exercise/${name}`, field, () => {
      if (input.value !== lastText) result.clear();
      lastText = input.value;
      showPassedState(result, saved.key);
    });
    const check = () => {
      const verdict = judgeAnswer(input.value, comparison);
      saved.recordCheck(input.value, verdict.status === "passed");
      result.show(verdict);
    };
    input.addEventListener("input", () => saved.save());
    input.addEventListener("keydown", ({ key }) => key === "Enter" && check());
    const controls = [input, createButton("check", "Check", check), saved.resetButton];
    stub.classList.add("print-only");
    stub.after(createElement("div", { class: "toolbar" }, ...controls), result.element);
    saved.sync();
  }

  /** The answer as the assignment that the notebook asks for. */
  getSource(): string {
    const typed = this.#input.value.trim();
    try {
      const values = parseNumbers(typed, this.#comparison.expected.length);
      const isList = this.#comparison.isList || values.length > 1;
      return `${this.#name} = ${isList ? `[${values.join(", ")}]` : values[0]}`;
    } catch {
      return `${this.#name} = ...${typed && `  # you typed: ${typed}`}`;
    }
  }
}

function judgeAnswer(typed: string, comparison: Comparison): Result {
  const { expected, tolerance, mistakes, messages } = comparison;
  if (!typed.trim()) return { status: "waiting", feedback: messages.waiting };
  let values: number[];
  try {
    values = parseNumbers(typed, expected.length);
  } catch (error) {
    if (!(error instanceof NumberFormatError)) throw error;
    return { status: error.isAmbiguous ? "waiting" : "error", feedback: error.message };
  }
  const isClose = (targets: number[]) =>
    targets.length === values.length &&
    targets.every(
      (target, index) =>
        Math.abs((values[index] ?? NaN) - target) <=
        tolerance + RELATIVE_TOLERANCE * Math.abs(target),
    );
  if (isClose(expected)) return { status: "passed", feedback: messages.passed };
  const isOverRounded =
    values.length === expected.length &&
    expected.every((target, index) =>
      [0, 1, 2].some((digits) => {
        const rounded = Number(target.toFixed(digits));
        return rounded === values[index] && Math.abs(rounded - target) <= Math.abs(target) / 10;
      }),
    );
  const wrongMessage = isOverRounded ? "Close. Give more decimal places." : messages.wrong;
  const message =
    mistakes.find((mistake) => isClose(mistake.values))?.message ??
    (values.length === expected.length ? wrongMessage : messages.wrongCount);
  const reading = values.map((value) => Number(value.toPrecision(6))).join(", ");
  const note = reading === typed.trim() ? "" : `\n  read as: ${reading}`;
  return { status: "wrong", feedback: message + note };
}
