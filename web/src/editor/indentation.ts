/** Tab indents where Python allows more indentation, and otherwise moves focus: it never traps. */

import { indentLess, indentMore } from "@codemirror/commands";
import type { EditorState, Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

export const INDENT = "    ";

function measureIndentation(line: string): number {
  return line.length - line.trimStart().length;
}

/** The first selected line's indentation and its limit, if the selection starts inside it. */
function getIndentation({ doc, selection }: EditorState) {
  const line = doc.lineAt(selection.main.from);
  const width = measureIndentation(line.text);
  if (selection.main.from > line.from + width) return undefined;
  const linesAbove = doc.sliceString(0, line.from).split("\n");
  const previous = linesAbove.findLast((text) => /^\s*[^\s#]/.test(text)) ?? "";
  const opensBlock = /[:([{]\s*(#.*)?$/.test(previous);
  return { width, limit: measureIndentation(previous) + (opensBlock ? INDENT.length : 0) };
}

export function tabIndentation(): Extension {
  let isEditing = false; // a reader who tabs through the page must not change any code
  const indent = (view: EditorView) => {
    const indentation = isEditing && getIndentation(view.state);
    return !!indentation && indentation.width < indentation.limit && indentMore(view);
  };
  const dedent = (view: EditorView) =>
    isEditing && !!getIndentation(view.state)?.width && indentLess(view);
  return [
    keymap.of([{ key: "Tab", run: indent, shift: dedent }]),
    EditorView.domEventObservers({
      keydown({ key }) {
        if (key !== "Tab" && key !== "Shift") isEditing = key !== "Escape";
      },
      pointerdown() {
        isEditing = true;
      },
      blur() {
        isEditing = false;
      },
    }),
  ];
}
