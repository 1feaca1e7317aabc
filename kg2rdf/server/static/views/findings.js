// What `kg2rdf validate` finds.

import { count, h, muted, number, section, url } from "../page.js";
import { ask } from "../server.js";

function findingRow(finding) {
  const place = finding.line ? `${finding.path}:${finding.line}` : finding.path;
  const error = finding.severity === "ERROR";
  return h(
    "li.finding",
    {},
    h(
      error ? "span.badge.error" : "span.badge.warning",
      {},
      `${error ? "Error" : "Warning"} ${finding.code}`,
    ),
    finding.is_note ? h("a", { href: url("/note", { name: finding.path }) }, place) : place,
    h("p", {}, finding.message),
    finding.text && h("pre", {}, finding.text.trim()),
    muted(finding.remedy, finding.fixable && [" ", h("code", {}, "kg2rdf fix"), " can mend it."]),
  );
}

export async function noteReports(path, signal) {
  const data = await ask("findings", { path }, { signal });
  return data.count > 0 && section("Findings", data.count, h("ul.rows", {}, data.findings.map(findingRow)));
}

export async function findings({ parameters, signal }) {
  const code = parameters.get("code");
  const data = await ask("findings", { code }, { signal });
  const total = (wanted) =>
    data.codes.reduce((sum, [[, severity], n]) => sum + (severity === wanted ? n : 0), 0);
  const chip = (value, ...label) =>
    h(
      "a.button",
      { href: url("/findings", { code: value }), "aria-current": value === code && "true" },
      label,
    );
  const chips = data.codes.map(([[value], n]) => chip(value, value, " ", h("span.total", {}, number(n))));
  const cut = data.count > data.findings.length;
  const content = h(
    "div.narrow",
    {},
    h("h1", {}, "Findings"),
    muted(
      chips.length
        ? `${count(total("ERROR"), "error")} and ${count(total("WARN"), "warning")}.`
        : "None. Every note passes its checks.",
    ),
    chips.length > 0 && h("p.actions", {}, chip(null, "All"), chips),
    h("ul.rows", {}, data.findings.map(findingRow)),
    cut &&
      muted(
        `These are the first ${number(data.findings.length)} of ${number(data.count)}. `,
        h("code", {}, "kg2rdf validate"),
        " lists them all.",
      ),
  );
  return { title: "Findings", content };
}
