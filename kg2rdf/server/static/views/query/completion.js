// Completes variables, prefixes, terms, tags and notes. Nothing is taken until it has been chosen.

import { h, number } from "../../page.js";
import { ask } from "../../server.js";

const LETTER = String.raw`\p{L}\p{N}\p{M}_`;
const atEnd = (pattern) => new RegExp(`${pattern}$`, "u");
const atStart = (pattern) => new RegExp(`^${pattern}`, "u");
const REST_OF_NAME = atStart(`[${LETTER}:-]*`);
const REST_OF_WORD = atStart(`[${LETTER}]*`);
const VARIABLES = new RegExp(`[?$]([${LETTER}]+)`, "gu");

// What can be completed: how it looks before the cursor, as an opening and a name, and the rest of it after.
// `opener` is what the server knows that opening as.
const SHAPES = [
  { before: atEnd(`(?<=kg:tag\\s+)(")#?([^"]*)`), rest: atStart(`([${LETTER}/-]*")?`), inString: true },
  { before: atEnd(`([?$])([${LETTER}]*)`), rest: REST_OF_WORD, isVariable: true },
  { before: atEnd(`(\\[\\[)([^\\][?;{}]*)`), rest: atStart(`([^\\][]*\\]\\])?`), opener: "note:" },
  { before: atEnd(`(?<![${LETTER}:])(note:)([${LETTER}-]+(?: [${LETTER}-]*)+)`), rest: REST_OF_WORD },
  { before: atEnd(`(?<![${LETTER}:])([${LETTER}-]+:)([${LETTER}:-]*)`), rest: REST_OF_NAME },
  { before: atEnd(`()([${LETTER}]*)`), rest: REST_OF_WORD },
];

function wordAtCursor(editor) {
  const { line, ch } = editor.getCursor();
  const text = editor.getLine(line);
  const before = text.slice(Math.max(0, ch - 200), ch);
  const shape = SHAPES.find((shape) => shape.before.test(before));
  const token = editor.getTokenAt({ line, ch }, true);
  if (token.type === "comment" || editor.somethingSelected()) return null;
  if (!shape.inString && ["string", "variable-3"].includes(token.type)) return null; // a literal or an IRI
  const [written, opening, typed] = before.match(shape.before);
  const [rest] = text.slice(ch).match(shape.rest);
  const [from, to] = [ch - written.length, ch + rest.length].map((ch) => ({ line, ch }));
  return { ...shape, opener: shape.opener ?? opening, typed, whole: written + rest, from, to };
}

const plainOffers = (texts) => texts.map((text) => ({ text, label: text }));

async function offersFor(word, editor, prefixes, isAsked) {
  const { opener, typed } = word;
  const starting = (names) => [...new Set(names)].filter((name) => name.startsWith(typed)).sort();
  if (word.isVariable) {
    const here = editor.indexFromPos(word.from);
    const others = [...editor.getValue().matchAll(VARIABLES)].filter((found) => found.index !== here);
    return { offers: plainOffers(starting(others.map(([, name]) => name)).map((name) => opener + name)) };
  }
  if (opener) return ask("completions", { opener, typed });
  const offers = plainOffers(starting(Object.keys(prefixes())).map((name) => `${name}:`));
  if (!isAsked || !typed) return { offers: isAsked || typed.length > 1 ? offers : [] };
  const found = await ask("completions", { typed });
  return { offers: [...offers, ...found.offers], count: offers.length + found.count };
}

export function addCompletion(editor, prefixes) {
  const { Pass, on } = editor.constructor;
  let turn = 0;

  function close() {
    turn++;
    editor.closeHint();
  }

  function show(word, offers, footer, isAsked) {
    const render = (item, _, { label, detail }) => item.append(h("span", {}, label), h("small", {}, detail));
    const list = offers.map((offer) => ({ ...offer, render }));
    const data = { list, from: word.from, to: word.to, selectedHint: isAsked ? 0 : -1 };
    const widget = () => editor.state.completionActive.widget;
    const take = (_, menu) => (widget().selectedHint < 0 ? (close(), Pass) : menu.pick());
    on(data, "shown", () => widget().hints.append(h("li.footer", { role: "presentation" }, footer)));
    on(data, "pick", ({ text }) => text.endsWith(":") && offer(false));
    editor.showHint({
      hint: () => data,
      completeSingle: false,
      paddingForScrollbar: false,
      updateOnCursorActivity: false,
      scrollMargin: 1, // with none chosen, CodeMirror would scroll to the item before the first
      customKeys: { Up: "Up", Down: "Down", Esc: "Esc", Enter: take, Tab: take },
    });
  }

  async function offer(isAsked) {
    close();
    const [mine, word] = [turn, wordAtCursor(editor)];
    if (!word) return;
    const failed = () => ({ offers: [] }); // the frame says when the server is gone, and a run says the rest
    const { offers, count = offers.length } = await offersFor(word, editor, prefixes, isAsked).catch(failed);
    if (mine !== turn || !editor.hasFocus() || offers.every(({ text }) => text === word.whole)) return;
    offers.sort((a, b) => (b.text === word.whole) - (a.text === word.whole));
    const cut = `The first ${offers.length} of ${number(count)}. Type more of the name.`;
    show(word, offers, count > offers.length ? cut : "Choose with ↓ and Enter", isAsked);
  }

  // A list is only ever for the text and the cursor as they are now.
  let wasTyped = false;
  editor.on("change", (_, { origin }) => (wasTyped = ["+input", "+delete", "*compose"].includes(origin)));
  editor.on("cursorActivity", () => {
    const shouldOffer = wasTyped;
    wasTyped = false;
    close();
    if (shouldOffer) queueMicrotask(() => offer(false)); // once the editor has drawn the change
  });
  editor.addKeyMap({ "Ctrl-Space": () => void offer(true) });
}
