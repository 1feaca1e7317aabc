// The conflicts that `kg2rdf analyze` finds, each with the written edges behind it.

import { count, edgeName, failure, h, muted, noteLink, number, section, url } from "../page.js";
import { ask } from "../server.js";

function word([text, kind, path]) {
  if (kind === "note") return noteLink({ title: text, path });
  if (kind === "quote") return `“${text}”`;
  return kind === "text" ? text : edgeName(text);
}

const line = (words, index) =>
  h(index ? "p" : "div", {}, words.map((one, place) => [place > 0 && " ", word(one)]));

const placeOf = ({ path, line: row }) => h("a", { href: url("/note", { name: path }) }, path, row && `:${row}`);

const withCode = (text) => text.split("`").map((part, index) => (index % 2 ? h("code", {}, part) : part));

const step = (one) =>
  one.command ? h("pre", {}, one.command) : h("div", {}, "In ", placeOf(one), ", ", withCode(one.edit), ".");

const option = ({ when, steps }) => h("div.hint", {}, h("small", {}, `${when}:`), steps.map(step));

function written(edge) {
  const place = edge.path && placeOf(edge);
  return h(
    "small",
    {},
    `${edge.source} `,
    edgeName(edge.edge),
    ` ${edge.target}`,
    place && [", written in ", place],
  );
}

export async function conflicts({ signal }) {
  const checks = Object.values(await ask("conflicts", {}, { signal }));
  const found = checks.filter((check) => check.count);
  const failed = checks.filter((check) => check.error);
  const total = found.reduce((sum, check) => sum + check.count, 0);
  const sections = found.map(({ title, remedy, count: size, items }) => {
    const rows = items.map((item) =>
      h("li", {}, item.wording.map(line), item.evidence.map(written), item.advice.map(option)),
    );
    const rest = size > items.length && muted(`And ${number(size - items.length)} more: see kg2rdf analyze.`);
    return section(title, size, muted(remedy.replaceAll("`", "")), h("ul.rows.cards", {}, rows), rest);
  });
  const said = [
    total > 0 && `${count(total, "conflict")} for you to settle.`,
    failed.length > 0 && `${count(failed.length, "check")} could not be run.`,
  ];
  const summary = muted(said.filter(Boolean).join(" ") || "None found.");
  const errors = failed.map((check) => failure(new Error(check.error)));
  const notices = checks.flatMap((check) => check.notices ?? []).map((text) => h("p.hint", { role: "note" }, text));
  const content = h("div.narrow", {}, h("h1", {}, "Conflicts"), summary, errors, notices, sections);
  return { title: "Conflicts", content };
}
