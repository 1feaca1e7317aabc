// The table of a type's notes, with a sort button and a filter for each column.

import { dot } from "../colours.js";
import { commas, h, noteLink, noteUrl, number } from "../page.js";
import { changed, isOn } from "../paging.js";
import { why } from "./proof.js";

const TITLE = "title";

const sortOf = (parameters) => [parameters.get("sort") || TITLE, isOn(parameters, "desc")];

// The address holds all that is typed, so the shell has nothing half typed to put back.
export function filterBox(name, { parameters, go }, attributes) {
  function oninput({ target, isComposing }) {
    if (isComposing) return;
    const wasEmpty = !new URLSearchParams(location.search).has(name);
    target.defaultValue = target.value;
    go(changed({ [name]: target.value }), { stay: true, replace: !wasEmpty });
  }
  const value = parameters.get(name) ?? "";
  const plain = { type: "search", autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  return h("input", { ...plain, value, "data-key": name, oninput, oncompositionend: oninput, ...attributes });
}

function heading({ name, numeric }, { parameters, go }) {
  function onclick() {
    const [sorted, descending] = sortOf(new URLSearchParams(location.search));
    go(changed({ sort: name !== TITLE && name, desc: sorted === name && !descending && 1 }), { stay: true });
  }
  const [sorted, descending] = sortOf(parameters);
  const order = sorted === name && (descending ? "descending" : "ascending");
  const button = h("button", { onclick, "data-key": `sort ${name}` }, name);
  return h(numeric ? "th.numeric" : "th", { scope: "col", "aria-sort": order }, button);
}

function valueOf({ note, url: href, text, inferred }) {
  const link = href && h("a", { href, title: href, rel: "noreferrer", target: "_blank" }, text);
  const shown = note ? noteLink(note) : link || text;
  return inferred ? h("span.by-inference", { title: "Not written in this note" }, shown) : shown;
}

function cellOf(cell, column, path) {
  const values = cell && commas(cell.values.map(valueOf));
  const more = cell?.more > 0 && [
    " ",
    h("a.muted", { href: noteUrl(path) }, `and ${number(cell.more)} more`),
  ];
  const content = values && h("div", { dir: "auto" }, values, more);
  return h(column.numeric ? "td.numeric" : "td", { "data-column": column.name }, content);
}

export function typeTable(data, view) {
  const columns = data.columns.filter((column) => column.shown);
  function filter({ name }) {
    const isRefused = data.refused.some((one) => one.column === name);
    const attributes = {
      "aria-label": `Filter ${name}`,
      placeholder: "Filter",
      "aria-invalid": isRefused && "true",
    };
    return h("td", {}, filterBox(`f.${name}`, view, attributes));
  }
  function row({ note, why: fact, cells, deprecated }) {
    const label = `${note.title} is of type ${data.name}`;
    const proof = fact && why(label, label, "why-fact", { name: note.path, ...fact }, view.signal);
    const title = h(
      "th",
      { scope: "row", "data-path": note.path },
      h("div", {}, dot(note.type), noteLink(note), deprecated && [" ", h("span.badge.warning", {}, "deprecated")]),
      proof,
    );
    return h(
      "tr",
      {},
      title,
      cells.map((cell, index) => cellOf(cell, columns[index + 1], note.path)),
    );
  }
  const head = h(
    "thead",
    { "data-key": "table head" },
    h(
      "tr",
      {},
      columns.map((column) => heading(column, view)),
    ),
    h("tr.filters", {}, columns.map(filter)),
  );
  const table = h("table", {}, head, h("tbody", {}, data.rows.map(row)));
  table.style.setProperty("--columns", columns.length);
  return h(
    "div.scroll.notes",
    { tabindex: 0, role: "group", "aria-label": "The table", "data-key": "table", "data-skip": "the table" },
    table,
  );
}
