// An inferred edge, with why it holds.

import { edgeName, fill, h, later, noteLink, url } from "../page.js";
import { ask } from "../server.js";

const RULES = {
  inverse: "the inverse of",
  symmetric: "by symmetry from",
  subproperty: "a broader edge than",
  equivalent: "another name for",
  transitive: "by chaining",
  "same-subject": "by sameness from",
  "same-object": "by sameness from",
  "same-property": "by sameness from",
};

function reasonRow(reason) {
  const place = reason.path && h("a", { href: url("/note", { name: reason.path }) }, reason.path);
  const premises = reason.premises.join(" and ");
  const file = [reason.axiom_path, reason.axiom_line].filter(Boolean).join(":");
  const rule =
    reason.rule in RULES
      ? `${RULES[reason.rule]} ${premises}`
      : `${premises && `from ${premises}, `}by ${reason.axiom ?? reason.rule}`;
  const because =
    reason.rule === "asserted"
      ? [place ? ["written in ", place] : "written", reason.line && `, line ${reason.line}`]
      : [rule, file && ` (${file})`];
  return h("li", {}, reason.source, " ", edgeName(reason.edge), " ", reason.target, h("small", {}, because));
}

export function inferredRow(page, row, signal) {
  const key = `why ${row.edge} ${row.iri}`;
  const proof = h("div");
  async function reasons() {
    const why = await ask("why", { name: page.path, edge: row.edge, target: row.iri }, { signal });
    return h("ol.proof", {}, why.reasons.map(reasonRow));
  }
  const ontoggle = () => proof.firstChild || fill(proof, later(reasons(), "Working it out…"));
  const summary = h(
    "summary",
    { "data-key": `ask ${key}`, "aria-label": `Why ${row.edge} ${row.note.title}` },
    "Why",
  );
  const details = h("details.why", { "data-key": key, ontoggle }, summary, proof);
  return h("li.inferred", {}, edgeName(row.edge), noteLink(row.note), details);
}
