// A text box that suggests notes by name.

import { fill, h } from "./page.js";
import { ask } from "./server.js";

let made = 0;

export function notePicker(attributes, onPick = (note, input) => (input.value = note.path)) {
  const id = `suggestions-${made++}`;
  const list = h("ul.suggestions", { id, role: "listbox", "aria-label": "Notes", hidden: true });
  const combobox = {
    role: "combobox",
    "aria-controls": id,
    "aria-autocomplete": "list",
    "aria-expanded": "false",
  };
  const input = h("input", { ...combobox, autocomplete: "off", spellcheck: "false", ...attributes });
  let notes = [];
  let active = -1;
  let turn = 0;

  function offer(found, chosen = -1) {
    [notes, active] = [found, chosen];
    const option = (note, index) =>
      h(
        "li",
        {
          id: `${id}-${index}`,
          role: "option",
          "aria-selected": String(index === active),
          onmousedown: (event) => pick(event, note),
        },
        note.title,
        h("small", {}, note.path),
      );
    fill(list, notes.map(option)).hidden = !notes.length;
    input.ariaExpanded = String(!list.hidden);
    input.setAttribute("aria-activedescendant", active < 0 ? "" : `${id}-${active}`);
  }

  function close() {
    turn++;
    offer([]);
  }

  function pick(event, note) {
    event.preventDefault();
    close();
    onPick(note, input);
  }

  input.addEventListener("input", async () => {
    const mine = ++turn;
    offer(notes);
    await new Promise((resume) => setTimeout(resume, 80));
    if (mine !== turn) return;
    const found = input.value.trim() ? await ask("suggest", { q: input.value }).catch(() => []) : [];
    if (mine === turn) offer(found);
  });
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && notes.length) {
      event.preventDefault();
      offer(notes, ((active + step + notes.length + 2) % (notes.length + 1)) - 1);
    } else if (event.key === "Enter" && active >= 0) pick(event, notes[active]);
    else if (event.key === "Enter" || event.key === "Escape") close();
  });
  return { element: h("span.picker", {}, input, list), input };
}
