import { CodeMirrorEditor } from "../editor/codemirror";

window.LogregBookCodeMirror = CodeMirrorEditor;
