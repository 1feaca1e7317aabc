// A type's page: the table of its notes, its rules and its findings.

import { dot } from "../colours.js";
import { checkbox, commas, count, failure, h, hint, later, muted, number, section, typeLink, url } from "../page.js";
import { changed, isOn, pager } from "../paging.js";
import { ask } from "../server.js";
import { skipTo } from "../skips.js";
import { severities } from "./finding.js";
import { filterBox, typeTable } from "./type-table.js";

const MOST_NAMED = 8;
const MARKS_WAIT_MS = 120;
const FILTERS = [
  ["sea otter", "holds both words"],
  ['"sea otter"', "holds the phrase"],
  ["=read, !=read", "is, or is not, exactly that"],
  [">4, <=2031-03", "compares a number, a date or a duration"],
  ["1990..1999", "is in that range"],
  ["*, -", "has a value, or has none"],
];

const filtersIn = (parameters) =>
  [...parameters.keys()].filter((name) => name === "q" || name.startsWith("f."));

function part(key, label, ...content) {
  return h("details.more", { "data-key": key }, h("summary", { "data-key": `open ${key}` }, label), content);
}

function columnChooser({ columns }, { go }) {
  const hidden = columns.filter((column) => !column.shown).map((column) => column.name);
  function choose({ name, usual }, isShown) {
    const now = new URLSearchParams(location.search);
    const others = (key) => now.getAll(key).filter((other) => other !== name);
    const changes = {
      page: now.get("page"),
      show: [...others("show"), isShown && !usual && name],
      hide: [...others("hide"), !isShown && usual && name],
    };
    if (!isShown) changes[`f.${name}`] = null;
    if (!isShown && now.get("sort") === name) changes.sort = changes.desc = null;
    go(changed(changes), { stay: true });
  }
  const boxes = columns.slice(1).map((column) => {
    const onchange = (event) => choose(column, event.target.checked);
    return checkbox(
      `column ${column.name}`,
      column.shown,
      onchange,
      column.name,
      h("span.total", {}, number(column.notes)),
    );
  });
  const unusual = columns.filter((column) => !column.usual).map((column) => column.name);
  const onclick = () => go(changed({ show: unusual, hide: null }), { stay: true });
  const rest = hidden.length > MOST_NAMED ? ` and ${number(hidden.length - MOST_NAMED)} more` : "";
  const label = hidden.length
    ? `Columns. Not shown: ${hidden.slice(0, MOST_NAMED).join(", ")}${rest}`
    : "Columns";
  const all = h("button.small", { onclick, "data-key": "all columns" }, "Show all columns");
  return part("columns", label, h("div.column-choices", {}, boxes), h("p", {}, all));
}

function rulesSection(sections) {
  const row = ([about, says, source]) =>
    h(
      "li",
      {},
      about && h("code", {}, about),
      h("span", {}, says, source && [" ", h("span.muted", {}, `(${source})`)]),
    );
  const parts = sections.map(({ title, rules, is_minor: isMinor }) => {
    const list = h("ul.rows", {}, rules.map(row));
    return isMinor ? part(title, title, list) : [h("h3", {}, title), list];
  });
  const content = section("Rules", null, h("div.rules", {}, parts));
  content.dataset.skip = "the rules";
  return content;
}

// They come after the table, since a first validation of a large vault takes a while.
async function markFindings(data, table, { parameters, signal }) {
  const chosen = {
    type: data.name || null,
    untyped: data.name ? null : 1,
    inferred: parameters.get("inferred"),
  };
  const asked = Object.entries(chosen).concat(data.rows.map((row) => ["path", row.note.path]));
  const marks = await ask("finding-marks", new URLSearchParams(asked.filter(([, value]) => value != null)), {
    signal,
  });
  for (const title of table.querySelectorAll("[data-path]")) {
    const { path } = title.dataset;
    if (!Object.hasOwn(marks.paths, path)) continue;
    const found = marks.paths[path];
    const badge = `a.badge.${found.errors ? "error" : "warning"}`;
    title.firstChild.append(" ", h(badge, { href: url("/findings", { note: path }) }, severities(found)));
  }
  const all = severities(marks);
  return muted(
    all
      ? [h("a", { href: url("/findings", chosen) }, all), " in these notes."]
      : "No findings in these notes.",
  );
}

function filterStatus(data, filters, { go }) {
  const onclick = () => {
    const typed = filtersIn(new URLSearchParams(location.search));
    go(changed(Object.fromEntries(typed.map((name) => [name, null]))), { stay: true });
  };
  const clear =
    filters.length > 0 && h("button.small", { onclick, "data-key": "clear" }, "Clear the filters");
  const asText = data.sorted_as_text;
  const matching = data.paging.count
    ? `${number(data.paging.count)} of ${count(data.total, "note")} ${data.paging.count === 1 ? "matches" : "match"}. `
    : "No note matches. ";
  return [
    data.refused.map(({ column, message }) => failure(new Error(column ? `${column}: ${message}` : message))),
    data.uncompared.map(
      ({ column, notes }) =>
        notes > 0 && hint(`${column}: in ${count(notes, "note")}, the value is of another kind and cannot be compared.`),
    ),
    asText?.notes > 0 &&
      hint(`${asText.column}: in ${count(asText.notes, "note")}, the value is no plain number or date, and sorts as text.`),
    h("p.matching", { role: "status" }, clear && [!data.refused.length && matching, clear]),
  ];
}

export async function type(view) {
  const { parameters, signal, go } = view;
  const data = await ask("type", parameters, { signal });
  const [title, inferred] = [data.name || "Notes with no type", isOn(parameters, "inferred")];
  const table = typeTable(data, view);
  const marked = markFindings(data, table, view);
  // Marks that are nearly there are waited for, so that the columns do not jump at each letter typed.
  await Promise.race([Promise.allSettled([marked]), new Promise((done) => setTimeout(done, MARKS_WAIT_MS))]);
  const subtypeLink = ([name, notes]) => [
    h("a", { href: url("/type", { name, inferred: inferred ? 1 : null }) }, name),
    ` ${number(notes)}`,
  ];
  const family = muted(
    count(data.total, "note"),
    data.inferred > 0 &&
      (inferred
        ? `, ${number(data.inferred)} of them by inference`
        : `, and ${number(data.inferred)} more by inference`),
    data.parents.length > 0 && [" · a kind of ", commas(data.parents.map(typeLink))],
    data.subtypes.length > 0 && [" · includes ", commas(data.subtypes.map(subtypeLink))],
  );
  const rules = data.rules.length > 0 && rulesSection(data.rules);
  const sparql = url("/query", { query: data.query, "no-infer": inferred ? null : 1 });
  const heading = h(
    "div.heading",
    {},
    h("div", {}, h("h1", {}, dot(data.name), title), family, later(marked, "Checking…")),
    h(
      "p.actions",
      {},
      rules && h("button", { onclick: () => skipTo(rules), "data-key": "rules" }, "Rules"),
      data.query && h("a.button", { href: sparql }, "Open as SPARQL"),
    ),
  );
  const oninferred = (event) => go(changed({ inferred: event.target.checked && 1 }), { stay: true });
  const controls = h(
    "div.actions.table-controls",
    {},
    filterBox("q", view, {
      "aria-label": "Filter the rows",
      placeholder: "Filter by words in any column shown",
    }),
    checkbox(
      "inferred",
      inferred,
      oninferred,
      h("span", {}, "With what is ", h("span.by-inference", {}, "inferred")),
    ),
  );
  const help = FILTERS.map(([example, meaning]) => [
    h("dt", {}, h("code", {}, example)),
    h("dd", {}, meaning),
  ]);
  const content = [
    heading,
    controls,
    data.total > 0
      ? [
          columnChooser(data, view),
          part("filters", "What a column's filter takes", h("dl", {}, help)),
          filterStatus(data, filtersIn(parameters), view),
          table,
          pager(data.paging, go, "main .notes"),
        ]
      : h("p.hint", { role: "status" }, data.name ? "No note states this type." : "Every note has a type."),
    rules,
  ];
  return { title, content };
}
