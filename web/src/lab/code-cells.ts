/** Turns the lab's tasks and experiments into cards that call logreg_tools/lab/in_page.py. */

import { CodeCard, RUN_TIMEOUT_MS } from "../cards/code-card";
import type { Result } from "../cards/result";
import { Runner } from "../cards/runner";
import { createElement, selectElement } from "../dom";

/** An experiment takes 12,000 steps, each of which may loop over its rows in Python. */
const EXPERIMENT_TIMEOUT_MS = 120_000;

export interface CodeCell {
  /** Undefined for the lab's own cells. */
  taskName?: string;
  label: string;
  card: CodeCard;
}

export function setUpCodeCells(supportFiles: Record<string, string>): CodeCell[] {
  const runner = new Runner();
  const files = Object.fromEntries(
    Object.entries(supportFiles).map(([name, text]) => [name, new TextEncoder().encode(text)]),
  );
  const cells: CodeCell[] = [];
  for (const element of document.querySelectorAll<HTMLElement>("[data-code]")) {
    const taskName = element.dataset.name;
    const earlierCells = [...cells];
    const cellNumber = cells.filter((cell) => !cell.taskName).length + 1;
    const label = taskName ? `your answer for ${taskName}` : `the lab’s cell ${cellNumber}`;
    const plots = createElement("div", { class: "plots" });

    async function execute(source: string): Promise<Result> {
      const earlier = earlierCells.map(({ label, card }) => ({
        label,
        text: card.editor.getText(),
        original: card.saved.original,
      }));
      const task_names = earlierCells.flatMap((cell) => cell.taskName ?? []);
      plots.replaceChildren();
      const result = await runner.session.call<Result & { line_number: number | null }>(
        taskName ? "lab_page:check_task" : "lab_page:run_experiment",
        taskName ? { name: taskName, source, earlier } : { source, earlier, task_names },
        {
          files,
          timeoutMs: taskName ? RUN_TIMEOUT_MS : EXPERIMENT_TIMEOUT_MS,
          onMessage: (message) => plots.append(createPlot(message as Plot)),
        },
      );
      const feedback = result.feedback || (result.output ? "" : "It ran, and printed nothing.");
      return { ...result, feedback, lineNumber: result.line_number };
    }

    const card = new CodeCard(selectElement(element, ".highlight"), {
      key: `lab/${taskName ?? `cell-${cellNumber}`}`,
      label: `Code: ${label}`,
      action: taskName ? "check" : "run",
      runner,
      execute,
    });
    if (!taskName) element.append(plots);
    cells.push({ taskName, label, card });
  }
  return cells;
}

interface Plot {
  svg: string;
  description: string;
}

/** As an image, an SVG from the student's Python can run no script and load nothing. */
function createPlot({ svg, description }: Plot): HTMLImageElement {
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  return createElement("img", { src, alt: description });
}
