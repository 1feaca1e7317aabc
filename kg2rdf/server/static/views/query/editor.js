// The box that a query is written in: YASQE, with the vault's prefixes and completions.

import { addCompletion } from "./completion.js";

// Gives YASQE's CodeMirror. `prefixes()` are those that need no declaring at present.
export function openEditor(holder, text, prefixes, run) {
  Yasqe.defaults.autocompleters = []; // they ask services on the web
  const editor = new Yasqe(holder, {
    value: "",
    persistenceId: null,
    consumeShareLink: null,
    createShareableLink: null,
    showQueryButton: false,
    resizeable: false,
    viewportMargin: Infinity,
    screenReaderLabel: "SPARQL query",
    extraKeys: { "Ctrl-Enter": run, "Cmd-Enter": run, Tab: false, "Shift-Tab": false },
  }).getWrapperElement().CodeMirror;
  // The server knows these prefixes undeclared, so the syntax check has to as well.
  const mode = editor.getMode();
  const start = mode.startState;
  mode.startState = () => ({ ...start(), prefixes: { ...prefixes() } });
  editor.setValue(text);
  editor.clearHistory();
  editor.getInputField().dataset.key = "editor";
  // A skip link leads to the holder, and the next key should type.
  holder.addEventListener("focus", () => editor.focus());
  addCompletion(editor, prefixes);
  return editor;
}

export function placeInEditor(editor) {
  const { left, top } = editor.getScrollInfo();
  return { selection: [editor.getCursor("anchor"), editor.getCursor("head")], scroll: [left, top] };
}

export function returnToPlace(editor, { selection, scroll }) {
  editor.setSelection(...selection, { scroll: false });
  editor.scrollTo(...scroll);
}

// As the editor gives a text back.
export const asEdited = (text) => text.replace(/\r\n?/g, "\n");
