/** CodeMirror, set up for a beginner's Python. Loaded on demand by editor.ts. */

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Annotation, EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";
import { VERBATIM_INPUT } from "../dom";
import type { EditorOptions } from "./editor";
import { INDENT, tabIndentation } from "./indentation";

declare global {
  var LogregBookCodeMirror: typeof CodeMirrorEditor;
}

// Pygments' class names, so that the theme colours edited and built code alike.
const HIGHLIGHTER = tagHighlighter([
  { tag: [tags.keyword, tags.bool, tags.null, tags.meta], class: "k" },
  { tag: [tags.string, tags.escape], class: "s" },
  { tag: tags.number, class: "mi" },
  { tag: tags.comment, class: "c" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "nf" },
]);

const programmaticChange = Annotation.define<true>();
const markLineEffect = StateEffect.define<number | null>();
const markedLine = StateField.define({
  create: () => Decoration.none,
  update(decorations, { effects, docChanged, newDoc }) {
    const lineNumber = effects.find((effect) => effect.is(markLineEffect))?.value;
    if (lineNumber === undefined && !docChanged) return decorations;
    if (!lineNumber || lineNumber > newDoc.lines) return Decoration.none;
    const decoration = Decoration.line({ class: "error-line" });
    return Decoration.set(decoration.range(newDoc.line(lineNumber).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** iOS inserts curly quotes in spite of the input attributes, and Python rejects them. */
const straightQuotes = EditorView.inputHandler.of((view, from, to, text) => {
  if (!/^[‘’“”]$/.test(text)) return false;
  const insert = "‘’".includes(text) ? "'" : '"';
  const selection = { anchor: from + 1 };
  view.dispatch({ changes: { from, to, insert }, selection, userEvent: "input.type" });
  return true;
});

export class CodeMirrorEditor {
  readonly #view: EditorView;

  /** Takes over the text, selection and focus of `textarea`. */
  constructor(host: HTMLElement, textarea: HTMLTextAreaElement, options: EditorOptions) {
    const run = () => {
      options.onRun?.();
      return true;
    };
    this.#view = new EditorView({
      doc: textarea.value,
      selection: { anchor: textarea.selectionStart, head: textarea.selectionEnd },
      extensions: [
        pythonLanguage,
        syntaxHighlighting(HIGHLIGHTER),
        lineNumbers(),
        history(),
        bracketMatching(),
        indentOnInput(),
        indentUnit.of(INDENT),
        EditorState.tabSize.of(INDENT.length),
        tabIndentation(),
        markedLine,
        straightQuotes,
        keymap.of([
          { key: "Shift-Enter", run },
          { key: "Mod-Enter", run },
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        EditorView.contentAttributes.of({
          ...VERBATIM_INPUT,
          "aria-label": options.label,
          tabindex: "0", // axe-core does not count contenteditable as focusable in a scroller
        }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((each) => each.annotation(programmaticChange))) {
            options.onChange?.(state.doc.toString());
          }
        }),
      ],
    });
    const scrollLeft = textarea.closest(".editor-preview")?.scrollLeft ?? 0;
    host.prepend(this.#view.dom);
    this.#view.scrollDOM.scrollLeft = scrollLeft;
    if (document.activeElement === textarea) this.#view.focus();
  }

  setText(text: string): void {
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert: text },
      annotations: [programmaticChange.of(true), isolateHistory.of("full")],
    });
  }

  markLine(lineNumber: number | null): void {
    this.#view.dispatch({ effects: markLineEffect.of(lineNumber) });
  }
}
