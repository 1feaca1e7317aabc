// The fields beside the Run button: one for each parameter of the text in the editor, the day, and inference.

import { checkbox, fill, h, hint } from "../../page.js";
import { notePicker } from "../../picker.js";
import { ask } from "../../server.js";

const DAY = "YYYY-MM-DD";
const keyOf = (field) => `p.${field.name}`;
const uses = (text, name) => text.match(/[?$][\p{L}\p{N}_]+/gu)?.some((found) => found.slice(1) === name);

// A date has a plain box too, since a date box gives no value for text that is not a whole date.
function control(key, label, { kind, choices = [] }, onchange) {
  const attributes = { name: key, "data-key": key, id: `field-${key}`, "aria-describedby": `about-${key}` };
  const list = choices.length > 0 && `choices-${key}`;
  const picker =
    kind === "note" && notePicker(attributes, (note, box) => ((box.value = note.path), onchange()));
  const input = picker.input ?? h("input", { ...attributes, type: "text", list, autocomplete: "off" });
  const about = h("small", { id: `about-${key}` });
  const options = choices.map((value) => h("option", { value }));
  const element = h(
    "div.parameter",
    { "data-kind": kind },
    h("label", { for: input.id }, label),
    picker.element ?? input,
    list && h("datalist", { id: list }, options),
    about,
  );
  return { element, input, about };
}

function describe({ input, about }, field) {
  const blank = field.kind === "date" ? DAY : `any ${field.kind}`;
  input.placeholder = field.required ? "needed" : (field.default ?? blank);
  input.ariaRequired = String(Boolean(field.required));
  fill(about, field.description, field.configured && ` kg2rdf.toml sets it to ${field.default}.`);
}

export function queryFields(onchange) {
  const [holder, notices] = [h("div.parameters"), h("div")];
  const controls = new Map();
  const asOf = control("as-of", "As of", { kind: "date" }, onchange);
  describe(asOf, { kind: "date", description: "What was held on that day." });
  const unreasoned = checkbox("no-infer", false, null, "Only what the notes say");
  let shown = []; // The fields on the page.
  let undeclared = new Set(); // The names that the address gave a value, and that no header has declared.
  let given = {}; // Values for the fields that are yet to be made.
  let last;

  function controlFor(field) {
    const [key, id] = [keyOf(field), JSON.stringify([field.name, field.kind, field.choices])];
    if (!controls.has(id)) {
      controls.set(id, control(key, field.name, field, onchange));
      const before = shown.find(({ name }) => name === field.name);
      controls.get(id).input.value = before?.input.value ?? given[key] ?? "";
    }
    describe(controls.get(id), field);
    return { ...field, ...controls.get(id) };
  }

  function display(header) {
    for (const { name } of header.fields) undeclared.delete(name);
    const description = "From the address. No @param declares it, so it is text.";
    const others = [...undeclared].map((name) => ({ name, kind: "text", description }));
    shown = [...header.fields, ...others].map(controlFor);
    given = {};
    const elements = [...shown, asOf].map(({ element }) => element);
    // What stays is not moved, or it would lose the focus.
    for (const child of [...holder.children]) if (!elements.includes(child)) child.remove();
    elements.forEach(
      (element, at) => holder.children[at] === element || holder.insertBefore(element, holder.children[at]),
    );
    fill(notices, header.notices.map(hint));
    onchange();
  }

  function headerOf(text, again) {
    if (again || last?.text !== text) {
      const mine = (last = { text, header: ask("query-fields", {}, { method: "POST", body: text }) });
      mine.header.catch(() => (mine.text = null));
    }
    return last.header;
  }

  const values = () =>
    Object.fromEntries(
      [
        ...Object.entries(given),
        ...shown.map((field) => [keyOf(field), field.input.value]),
        ["as-of", asOf.input.value],
        ["no-infer", unreasoned.firstChild.checked && "1"],
      ].filter(([, value]) => value),
    );

  return {
    element: h("div", { oninput: onchange }, holder, notices),
    unreasoned: h("div", { oninput: onchange }, unreasoned),

    // As an address has them.
    values,

    // For `begin`, on a later visit.
    state: () => ({ values: values(), others: [...undeclared] }),

    noteKeys: () => shown.filter((field) => field.kind === "note").map(keyOf),

    // Unless something else has been typed there since.
    replace(key, before, value) {
      const input = shown.find((field) => keyOf(field) === key)?.input;
      if (input?.value === before) input.value = value;
    },

    // The fields that a run needs and that are blank.
    wanting: () => shown.filter((field) => field.required && !field.input.value),

    // Before the first `follow`. `others` are the names that get a field even if no header declares them.
    begin({ values = {}, others }) {
      given = Object.fromEntries(Object.entries(values).filter(([key]) => key.startsWith("p.")));
      undeclared = new Set(others ?? Object.keys(given).map((key) => key.slice(2)));
      asOf.input.value = values["as-of"] ?? "";
      unreasoned.firstChild.checked = Boolean(values["no-infer"]);
      holder.append(asOf.element);
    },

    // Makes the fields those of `text`, as the server reads its header. Gives their values, or why it cannot.
    async follow(text, again = false) {
      const asked = headerOf(text, again);
      try {
        const header = await asked;
        if (asked === last.header) display(header);
        // The page may by now show the fields of a later text.
        const names = [...header.fields.map(({ name }) => name), ...undeclared];
        const isItsOwn = ([key]) => !key.startsWith("p.") || names.includes(key.slice(2));
        return { values: Object.fromEntries(Object.entries(values()).filter(isItsOwn)) };
      } catch (error) {
        return { values: values(), error };
      }
    },

    // An undeclared field goes with the last use of its variable, so that it binds nothing in a new query.
    beforeEdit(text, untouched) {
      for (const name of undeclared)
        if (!untouched.trim() || (uses(text, name) && !uses(untouched, name))) undeclared.delete(name);
    },
  };
}
