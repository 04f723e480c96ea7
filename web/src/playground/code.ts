/** The editor for the training code, and the button that brings in the reader's own answers. */

import { CodeCard } from "../cards/code-card";
import type { Result } from "../cards/result";
import type { Runner } from "../cards/runner";
import { createButton, selectElement } from "../dom";
import { isPassed, readItem } from "../storage/items";

const ANSWERS = [
  { exercise: "my_sigmoid", chapter: 4, replaces: "sigmoid" },
  { exercise: "my_gradient", chapter: 7, replaces: "binary_cross_entropy_grad" },
  { exercise: "one_epoch", chapter: 8, replaces: "one_epoch" },
];

export function createCodeCard(
  figure: HTMLElement,
  runner: Runner,
  execute: (text: string) => Promise<Result>,
): CodeCard {
  const host = selectElement(figure, ".training-code .highlight");
  const card = new CodeCard(host, {
    key: "playground/code",
    label: "Training code",
    action: "run",
    runner,
    execute,
  });
  card.toolbar.append(createButton("answers", "Use my answers", () => appendAnswers(card)));
  return card;
}

/** Later definitions replace earlier ones, so nothing that the reader typed here is removed. */
function appendAnswers(card: CodeCard): void {
  const missing: string[] = [];
  let text = card.editor.getText();
  for (const { exercise, chapter, replaces } of ANSWERS) {
    const item = readItem(`exercise/${exercise}`);
    const answer = item?.text.trim();
    if (!answer) {
      missing.push(`\`${exercise}\` in chapter ${chapter}`);
      continue;
    }
    const binding = replaces === exercise ? "" : `\n\n\n${replaces} = ${exercise}`;
    const block = `\n\n\n# Your answer from chapter ${chapter}, ${isPassed(item) ? "" : "which has not passed its check, "}in place of the one above\n${answer}${binding}`;
    text = text.replace(block, "").trimEnd() + block;
  }
  const absent = `You have not yet written ${missing.join(", or ")}.`;
  if (missing.length === ANSWERS.length) {
    card.result.show({ status: "waiting", feedback: absent });
    return;
  }
  card.editor.setText(text);
  card.saved.save();
  const added = "Your answers are now at the end of the code. Press Run.";
  card.result.show({ status: "waiting", feedback: missing.length ? `${added} ${absent}` : added });
}
