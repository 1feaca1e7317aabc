// What `kg2rdf validate` finds, and the reports on a note's page.

import { h, hint, later, muted, noteUrl, number, section, url } from "../page.js";
import { changed, isOn, pager } from "../paging.js";
import { ask } from "../server.js";
import { noteConflicts } from "./conflicts.js";
import { findingRow, severities, withCode } from "./finding.js";
import { inferredFacts } from "./proof.js";

const MOST_ON_A_NOTE = 20;

async function noteFindings(path, signal) {
  const data = await ask("findings", { note: path }, { signal });
  const shown = data.findings.slice(0, MOST_ON_A_NOTE);
  const all = h("a", { href: url("/findings", { note: path }) }, `See all ${number(data.count)}`);
  const rest = data.count > shown.length && muted(`These are the first ${shown.length}. `, all);
  return data.count > 0 && section("Findings", data.count, h("ul.rows", {}, shown.map(findingRow)), rest);
}

// Each part comes when it is ready.
export async function noteReports(path, signal) {
  return [noteFindings, noteConflicts, inferredFacts].map((part) => later(part(path, signal)));
}

function scope(parameters) {
  const [note, name] = [parameters.get("note"), parameters.get("type")];
  const table = url("/type", {
    name,
    untyped: parameters.get("untyped"),
    inferred: parameters.get("inferred"),
  });
  return [
    note && [" for ", h("a", { href: noteUrl(note) }, note)],
    name && [" in the notes of type ", h("a", { href: table }, name)],
    isOn(parameters, "untyped") && [" in the ", h("a", { href: table }, "notes with no type")],
  ].filter(Boolean);
}

export async function findings({ parameters, signal, go }) {
  const data = await ask("findings", parameters, { signal });
  const code = parameters.get("code")?.trim().toUpperCase() || null;
  const chip = (value, title, ...label) =>
    h(
      "a.button",
      {
        href: changed({ code: value }),
        title,
        "aria-current": (value?.toUpperCase() ?? null) === code && "true",
      },
      label,
    );
  const chips = data.codes.map(([value, n, title]) =>
    chip(value, title, value, " ", h("span.total", {}, number(n))),
  );
  const within = scope(parameters);
  const content = h(
    "div.narrow",
    {},
    h("h1", {}, "Findings"),
    h(
      "p",
      {},
      severities(data) || "None",
      within,
      ". ",
      within.length > 0 && h("a", { href: "/findings" }, "See those of the whole vault"),
    ),
    !within.length && data.coverage.map((line) => muted(withCode(line))),
    data.notices.map(hint),
    chips.length > 0 && h("p.actions", {}, chip(null, null, "All"), chips),
    code &&
      !data.count &&
      h(
        "p.hint",
        { role: "status" },
        `No finding has a code that starts with ${code}. `,
        h("a", { href: changed({ code: null }) }, "Clear the filter"),
      ),
    h("ul.rows", { "data-skip": data.count > 0 && "the findings" }, data.findings.map(findingRow)),
    pager(data.paging, go),
  );
  return { title: "Findings", content };
}
