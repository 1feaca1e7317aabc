// A text box that suggests notes by name.

import { fill, h, number } from "./page.js";
import { ask } from "./server.js";

const PAUSE_MS = 80;
const COMPOSING = 229; // Safari ends a composition before the key that ended it arrives, and marks that key so
let made = 0;

function remarkOn({ notes, matching }, searches) {
  if (!notes.length) return ["No note has such a name.", searches && " Enter searches their text."];
  if (!matching) return "No note has such a name. These come nearest:";
  return (
    matching > notes.length && `The first ${notes.length} of ${number(matching)} names. Type more for fewer.`
  );
}

export function notePicker(attributes, onPick = (note, input) => (input.value = note.path)) {
  const id = `suggestions-${made++}`;
  const list = h("ul", { id, role: "listbox", "aria-label": "Notes" });
  const remark = h("p", { role: "status" });
  const popup = h(
    "div.suggestions",
    { hidden: true, onmousedown: (event) => event.preventDefault() },
    remark,
    list,
  );
  const combobox = {
    role: "combobox",
    "aria-controls": id,
    "aria-autocomplete": "list",
    "aria-expanded": "false",
  };
  const input = h("input", { ...combobox, autocomplete: "off", spellcheck: "false", ...attributes });
  let notes = [];
  let answered = null; // the text that `notes` are for
  let active = -1;
  let asking = null;
  let downs = 0; // pressed while the answer was on its way

  // Those for earlier text stay in sight, so that the list does not flicker, but cannot be chosen.
  const isCurrent = () => answered === input.value;

  function choose(index) {
    active = index;
    [...list.children].forEach((option, at) => (option.ariaSelected = String(at === active)));
    input.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
    list.children[active]?.scrollIntoView({ block: "nearest" });
  }

  function option(note, index) {
    const onmousedown = (event) => event.button === 0 && pick(note);
    const detail = [...note.also, note.path].join(" · ");
    return h("li", { id: `${id}-${index}`, role: "option", onmousedown }, note.title, h("small", {}, detail));
  }

  function offer(text, found, said) {
    [answered, notes, asking] = [text, found, null];
    fill(list, notes.map(option)).hidden = !notes.length;
    fill(remark, said).hidden = !said;
    popup.hidden = !notes.length && !said;
    list.ariaBusy = null;
    input.ariaExpanded = String(!list.hidden);
    choose(Math.min(downs, notes.length) - 1);
    downs = 0;
  }

  function close() {
    asking?.abort();
    offer(null, []);
  }

  function pick(note) {
    if (!isCurrent()) return;
    close();
    onPick(note, input);
  }

  async function look() {
    const text = input.value;
    if (!text.trim()) return close();
    asking?.abort();
    const { signal } = (asking = new AbortController());
    [answered, downs, list.ariaBusy] = [null, 0, "true"];
    choose(-1);
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    if (signal.aborted) return;
    const [found, said] = await ask("suggest", { q: text }, { signal }).then(
      (answer) => [answer.notes, remarkOn(answer, input.closest("#search"))],
      (error) => [[], h("span.error", {}, `No suggestions could be had. ${error.message}`)],
    );
    if (!signal.aborted) text === input.value ? offer(text, found, said) : close();
  }

  input.addEventListener("input", look);
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    if (event.isComposing || event.keyCode === COMPOSING) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      if (isCurrent()) return choose(((active + step + notes.length + 2) % (notes.length + 1)) - 1);
      if (!asking) look();
      downs = Math.max(0, downs + step);
    } else if (event.key === "Enter" && isCurrent() && active >= 0) {
      event.preventDefault();
      pick(notes[active]);
    } else if (event.key === "Enter" || event.key === "Escape") close();
  });
  return { element: h("span.picker", {}, input, popup), input };
}
