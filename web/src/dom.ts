/** DOM construction. String children become text nodes, so no value is ever parsed as HTML. */

export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function createButton(action: string, label: string, onClick: () => void) {
  const button = createElement("button", { type: "button", "data-action": action }, label);
  button.addEventListener("click", onClick);
  return button;
}

export function selectElement<T extends HTMLElement>(root: ParentNode, selector: string): T {
  const element = root.querySelector<T>(selector);
  if (!element) throw new Error(`No element matches ${selector}`);
  return element;
}

export function downloadFile(filename: string, content: BlobPart, type: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  createElement("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000); // Safari reads the blob after the click
}

/** Attributes that stop a phone's keyboard from correcting code or inserting smart quotes. */
export const VERBATIM_INPUT = {
  autocapitalize: "off",
  autocomplete: "off",
  autocorrect: "off",
  spellcheck: "false",
  translate: "no",
};
