// Proofs, and what is inferred of a note with why it holds.

import { count, edgeName, fill, h, later, muted, noteLink, noteUrl, number, section, url } from "../page.js";
import { ask } from "../server.js";

// Only a note has a page to open.
export function placeLink({ path, line, is_note: isNote = true }) {
  const text = line ? `${path}:${line}` : path;
  return isNote ? h("a", { href: noteUrl(path, { line }) }, text) : text;
}

function stepRow({ source, edge, target, before, place, after, rule }) {
  const at = place && (place.is_note ? placeLink(place) : place.text);
  const link = rule && h("a", { href: url("/query", { name: rule.query }) }, "Open the rule");
  return h(
    "li",
    {},
    source,
    edge && [" ", edgeName(edge), " ", target],
    h("small", {}, before, at, after),
    rule && h("small", {}, rule.summary, " ", link),
  );
}

export const proofSteps = ({ omitted, steps }) => [
  omitted > 0 && muted(`The first ${count(omitted, "step")} are left out. kg2rdf explain gives them all.`),
  h("ol.proof", { start: omitted + 1 }, steps.map(stepRow)),
];

// The proof is asked for when it is first opened.
export function why(key, label, route, parameters, signal) {
  const proof = h("div");
  const load = () => ask(route, parameters, { signal }).then(proofSteps);
  const ontoggle = () => proof.firstChild || fill(proof, later(load(), "Working it out…"));
  const summary = h("summary", { "data-key": `ask why ${key}`, "aria-label": `Why ${label}` }, "Why");
  return h("details.why", { "data-key": `why ${key}`, ontoggle }, summary, proof);
}

export function inferredRow(page, row, signal) {
  const parameters = { name: page.path, edge: row.edge, target: row.iri };
  const details = why(`${row.edge} ${row.iri}`, `${row.edge} ${row.note.title}`, "why", parameters, signal);
  return h("li.inferred", {}, edgeName(row.edge), noteLink(row.note), details);
}

export async function inferredFacts(path, signal) {
  const data = await ask("inferred", { name: path }, { signal });
  function row({ predicate, value, edge, type, title, path: target }) {
    const name = edge === "a" ? "type" : edge;
    const href = type ? url("/type", { name: type, inferred: 1 }) : target && noteUrl(target);
    const parameters = { name: path, predicate, value };
    return h(
      "li.inferred",
      {},
      edgeName(name),
      href ? h("a", { href }, type ?? title) : h("span", {}, title),
      why(`${predicate} ${value}`, `${name} ${type ?? title}`, "why-fact", parameters, signal),
    );
  }
  const rest = data.count - data.facts.length;
  return (
    data.count > 0 &&
    section(
      data.has_data ? "Inferred types and facts, and outside data" : "Inferred types and facts",
      data.count,
      h("ul.rows.facts", {}, data.facts.map(row)),
      rest > 0 && muted(`And ${number(rest)} more. A query lists them all.`),
    )
  );
}
