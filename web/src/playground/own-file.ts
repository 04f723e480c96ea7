/** The form that takes two columns of the reader's file. Python reads it, in a worker of its own. */

import { Runner } from "../cards/runner";
import { selectElement } from "../dom";
import type { Playground } from "./playground";
import { config, FILE_DATA, type PointSet, truncateName } from "./state";

interface FileView extends Partial<PointSet> {
  targets: string[];
  features: string[];
  columns: string[];
  message: string;
}

export function watchFileInput(playground: Playground): void {
  const form = selectElement(playground.figure, ".own-file");
  const fileInput = selectElement<HTMLInputElement>(form, "[type=file]");
  const status = selectElement(form, "[role=status]");
  const targetSelect = selectElement<HTMLSelectElement>(form, "[name=target]");
  const columnSelects = [...form.querySelectorAll<HTMLSelectElement>("[name=column]")];
  const runner = new Runner({ packages: ["chardet", "python-calamine"] });
  let requestCount = 0;

  async function readFile(file: File, isNewFile: boolean): Promise<FileView> {
    if (file.size > config.maxFileMegabytes * 1e6) {
      throw new Error(`That file is over the limit of ${config.maxFileMegabytes} MB.`);
    }
    runner.preload(form);
    const target = (!isNewFile && targetSelect.value) || null;
    return runner.session.call<FileView>(
      "logreg_book.playground.own_file:read_points",
      { path: "upload", target, columns: columnSelects.map((select) => select.value) },
      { files: { upload: new Uint8Array(await file.arrayBuffer()) }, timeoutMs: 60_000 },
    );
  }

  form.addEventListener("change", async (event) => {
    const file = fileInput.files?.[0];
    if (!file || event.target === form.querySelector("[name=share-file]")) return;
    const [requestIndex, isNewFile] = [++requestCount, event.target === fileInput];
    status.textContent = "Reading the file…";
    const view = await readFile(file, isNewFile).catch(
      ({ message }): FileView => ({ targets: [], features: [], columns: [], message }),
    );
    if (requestIndex !== requestCount) return;
    fillSelect(targetSelect, view.targets, isNewFile ? undefined : targetSelect.value);
    for (const [index, select] of columnSelects.entries()) {
      fillSelect(select, view.features, view.columns[index]);
    }
    status.textContent = view.message;
    const { points, names = [] } = view;
    if (points) playground.update({ data: FILE_DATA, points, names: names.map(truncateName) });
  });
}

function fillSelect(select: HTMLSelectElement, names: string[], value = ""): void {
  select.replaceChildren(...names.map((name) => new Option(name, name)));
  select.value = value;
  select.disabled = names.length === 0;
}
