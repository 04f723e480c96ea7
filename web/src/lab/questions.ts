/** Saves the answers to the lab's written questions as they are typed. */

import { SavedText } from "../cards/saved-text";

export type Questions = Map<string, HTMLTextAreaElement>;

export function setUpQuestions(): Questions {
  const questions: Questions = new Map();
  for (const textarea of document.querySelectorAll<HTMLTextAreaElement>(".written-answer")) {
    const name = textarea.closest<HTMLElement>(".exercise")?.dataset.name ?? "";
    const field = {
      getText: () => textarea.value,
      setText(text: string) {
        if (text !== textarea.value) textarea.value = text; // or the caret would move
      },
    };
    textarea.value = ""; // a browser may have restored it, and SavedText takes it as the original
    const saved = new SavedText(`lab/${name}`, field, () => {});
    saved.sync();
    textarea.addEventListener("input", () => saved.save());
    questions.set(name, textarea);
  }
  return questions;
}
