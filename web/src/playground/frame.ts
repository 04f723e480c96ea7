/** Copies a frame that Python computed into the figure's elements. */

export interface Frame {
  paths: Record<string, string>;
  labels: Record<string, [x: number, y: number, text: string, className: string][]>;
  sentence: string;
  epoch: number;
  lastEpoch: number;
  weights: number[];
  isValidation: boolean[];
  metChallenges: string[];
  /** What the reader's code printed. */
  output: string;
  /** If present, the reader's code failed and only `output` is present too. */
  failure?: { feedback: string; lineNumber: number | null };
}

export function createSvgElement(tag: string): SVGElement {
  return document.createElementNS("http://www.w3.org/2000/svg", tag);
}

/** Writing an unchanged value would still invalidate the element's layout. */
export function updateAttribute(element: Element, name: string, value: string): void {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

export function updateText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Adds or removes children until `parent` has `count` of them. */
export function resizeChildren(parent: Element, tag: string, count: number): Element[] {
  while (parent.childElementCount > count) parent.lastElementChild?.remove();
  for (let index = parent.childElementCount; index < count; index++) {
    parent.append(createSvgElement(tag));
  }
  return [...parent.children];
}

export function drawFrame(figure: HTMLElement, frame: Pick<Frame, "paths" | "labels">): void {
  for (const path of figure.querySelectorAll<SVGElement>("[data-path]")) {
    updateAttribute(path, "d", frame.paths[path.dataset.path ?? ""] ?? "");
  }
  for (const group of figure.querySelectorAll<SVGElement>("[data-labels]")) {
    const labels = frame.labels[group.dataset.labels ?? ""] ?? [];
    for (const [index, element] of resizeChildren(group, "text", labels.length).entries()) {
      const [x, y, text = "", className = ""] = labels[index] ?? [];
      updateAttribute(element, "x", `${x}`);
      updateAttribute(element, "y", `${y}`);
      updateAttribute(element, "class", className);
      updateText(element, text);
    }
  }
}
