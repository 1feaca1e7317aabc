// One finding, as the lists of findings show it.

import { count, h, muted } from "../page.js";
import { placeLink, proofSteps } from "./proof.js";

export const withCode = (text) => text.split("`").map((part, n) => (n % 2 ? h("code", {}, part) : part));

export const severities = ({ errors, warnings }) =>
  [errors > 0 && count(errors, "error"), warnings > 0 && count(warnings, "warning")]
    .filter(Boolean)
    .join(" and ");

export function findingRow(finding) {
  const [kind, label] = finding.severity === "ERROR" ? ["error", "Error"] : ["warning", "Warning"];
  const text = finding.text.trim();
  return h(
    "li.finding",
    {},
    h(`span.badge.${kind}`, {}, `${label} ${finding.code}`),
    placeLink(finding),
    h("p", {}, finding.message),
    text && text !== "---" && h("pre", {}, text),
    finding.proof && proofSteps(finding.proof),
    muted(withCode(finding.remedy), finding.fixable && withCode(" `kg2rdf fix` can mend it.")),
  );
}
