/** Shows in the contents how many of each chapter's quizzes and exercises are solved. */

import { createElement } from "../dom";
import { isPassed, readItem, readItems, watchItems } from "../storage/items";
import { loadSiteData } from "./site-data";

type Contents = Record<string, { exercises: string[]; quizCount: number }>;

export function setUpProgress(): void {
  let contents: Promise<Contents> | undefined;

  async function updateProgress(): Promise<void> {
    if (!contents && ![...readItems().values()].some(isPassed)) return;
    contents ??= loadSiteData<Contents>("contents").catch(() => {
      contents = undefined; // the next change retries
      return {};
    });
    for (const [pageName, { exercises, quizCount }] of Object.entries(await contents)) {
      const passedQuizzes = [...readItems(`quiz/${pageName}/`).values()].filter(isPassed);
      const passedExercises = exercises.filter((name) => isPassed(readItem(`exercise/${name}`)));
      const solvedCount = Math.min(passedQuizzes.length, quizCount) + passedExercises.length;
      showProgress(pageName, solvedCount, quizCount + exercises.length);
    }
  }
  watchItems("exercise/", updateProgress);
  watchItems("quiz/", updateProgress);
  updateProgress();
}

function showProgress(pageName: string, solvedCount: number, totalCount: number): void {
  const link = document.querySelector(`.contents a[data-page="${pageName}"]`);
  link?.querySelector(".progress")?.remove();
  if (!link || !solvedCount) return;
  const label = `${solvedCount} of ${totalCount} solved`;
  const ring = createElement("span", { class: "progress", role: "img", title: label });
  ring.ariaLabel = label;
  ring.style.setProperty("--solved", `${solvedCount / totalCount}turn`);
  ring.classList.toggle("complete", solvedCount === totalCount);
  link.append(ring);
}
