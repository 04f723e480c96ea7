/** The plan: a table of columns with their controls, and the notes and questions about them. */

import { createButton, createElement, VERBATIM_INPUT } from "../dom";
import type { ChangeHandler, Column, Finding, View } from "./view";

const HEADINGS = ["Column", "Use as", "Compare", "Treat as missing"];

export function createColumnTable(view: View, onChange: ChangeHandler): HTMLElement {
  const head = HEADINGS.map((heading) => createElement("th", { scope: "col" }, heading));
  const rows = view.columns.map((column) => createColumnRow(column, view.roles, onChange));
  return createElement(
    "table",
    { "aria-label": "How each column is used" },
    createElement("thead", {}, createElement("tr", {}, ...head)),
    createElement("tbody", {}, ...rows),
  );
}

/** The first thing to choose in a new file. Afterwards, the table shows and changes it. */
export function createOutcomePrompt(view: View, onChange: ChangeHandler): (Node | string)[] {
  if (!view.prompt) return [];
  const options = view.columns.map(({ name }): [string, string] => [name, name]);
  const onSelect = (name: string) => onChange({ role: [name, "outcome"] });
  const select = createSelect("Outcome", options, undefined, onSelect);
  select.prepend(createElement("option", { disabled: "" }, "Choose a column"));
  select.selectedIndex = 0;
  return [view.prompt, select];
}

export function createFinding(tag: "li" | "div", finding: Finding, onChange: ChangeHandler) {
  const buttons = finding.actions.map(({ label, changes }) =>
    createButton("remedy", label, () => onChange(changes)),
  );
  const attributes = tag === "div" ? { class: "problem" } : undefined;
  return createElement(tag, attributes, createElement("span", {}, finding.text), " ", ...buttons);
}

function createColumnRow(column: Column, roles: View["roles"], onChange: ChangeHandler) {
  const { name, role } = column;
  const gaps = column.missing_count
    ? ` · ${column.missing_count.toLocaleString("en")} missing`
    : "";
  const roleSelect = createSelect(`Use ${name} as`, Object.entries(roles), role, (value) =>
    onChange({ role: [name, value] }),
  );
  const missing = createElement("input", {
    type: "text",
    "aria-label": `Further values that mean missing in ${name}, separated by semicolons`,
    placeholder: "none",
    value: column.missing_text,
    ...VERBATIM_INPUT,
  });
  missing.addEventListener("change", () => onChange({ missing_text: [name, missing.value] }));
  const summary = createElement("small", {}, column.summary + gaps);
  const isUsed = role !== "omitted";
  return createElement(
    "tr",
    { "data-role": role, class: column.has_question ? "unresolved" : "" },
    createElement("th", { scope: "row" }, createElement("span", {}, name), " ", summary),
    createElement("td", {}, roleSelect),
    createElement("td", {}, ...createLabelControls(column, onChange)),
    createElement("td", { class: "missing" }, ...(isUsed ? [missing] : [])),
  );
}

/** A category's baseline, or the outcome's positive values. */
function createLabelControls(column: Column, onChange: ChangeHandler): HTMLElement[] {
  const { name, labels, selected_labels: selected } = column;
  if (labels.length < 2) return [];
  if (column.role === "category") {
    const options = labels.map((label): [string, string] => [label, `with ${label}`]);
    const onSelect = (label: string) => onChange({ baselines: { [name]: label } });
    return [createSelect(`Baseline of ${name}`, options, selected[0], onSelect)];
  }
  if (labels.length === 2) {
    const options = labels.map((label): [string, string] => [label, `odds of ${label}`]);
    const onSelect = (positive: string) => onChange({ positive });
    return [createSelect(`Positive value of ${name}`, options, selected[0], onSelect)];
  }
  return labels.map((label) => {
    const box = createElement("input", { type: "checkbox", "aria-label": `${label} is positive` });
    box.checked = selected.includes(label);
    box.addEventListener("change", () => {
      const others = selected.filter((other) => other !== label);
      onChange({ positive: box.checked ? [...others, label] : others });
    });
    return createElement("label", { class: "check" }, box, `${label} is positive`);
  });
}

function createSelect(
  label: string,
  options: [value: string, text: string][],
  selected: string | undefined,
  onSelect: (value: string) => void,
) {
  const select = createElement("select", { "aria-label": label });
  select.append(
    ...options.map(([value, text]) => new Option(text, value, false, value === selected)),
  );
  select.addEventListener("change", () => onSelect(select.value));
  return select;
}
