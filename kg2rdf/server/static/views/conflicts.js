// The conflicts that `kg2rdf analyze` finds, each with the written edges behind it, and the inconsistencies.

import {
  count,
  edgeName,
  failure,
  fill,
  h,
  hint,
  later,
  muted,
  noteLink,
  noteUrl,
  number,
  section,
  url,
} from "../page.js";
import { pager } from "../paging.js";
import { ask } from "../server.js";
import { findingRow, withCode } from "./finding.js";
import { placeLink } from "./proof.js";

const MOST_ON_A_NOTE = 5;

function word([text, kind, path]) {
  if (kind === "note") return noteLink({ title: text, path });
  if (kind === "quote") return `“${text}”`;
  return kind === "text" ? text : edgeName(text);
}

function line(words, index) {
  const spaced = words.map((one, place) => [place > 0 && " ", word(one)]);
  return h(index ? "p" : "div", {}, spaced);
}

const step = (one) =>
  one.command
    ? h("pre", {}, one.command)
    : h("div", {}, "In ", placeLink(one), ", ", withCode(one.edit), ".");

const option = ({ when, steps }) => h("div.hint", {}, h("small", {}, `${when}:`), steps.map(step));

const written = (edge) =>
  h(
    "small",
    {},
    `${edge.source} `,
    edgeName(edge.edge),
    ` ${edge.target}`,
    edge.path && [", written in ", placeLink(edge)],
  );

function conflictRow({ wording, notes, evidence, advice }) {
  const named = new Set(wording.flat().map(([, , path]) => path));
  const others = evidence.length ? [] : notes.filter((note) => note.path && !named.has(note.path));
  const links = others.map((note, index) => [index ? ", " : "In ", noteLink(note)]);
  return h(
    "li",
    {},
    wording.map(line),
    links.length > 0 && h("small", {}, links),
    evidence.map(written),
    advice.map(option),
  );
}

const queryLink = (check, label) => h("a", { href: url("/query", { name: check.query }) }, label);

// `more` is shown below the rows.
function checkSection(check, items, more) {
  const source = check.file ? `Your check, ${check.file}` : "Its query";
  const about = muted(withCode(check.remedy), " ", queryLink(check, source));
  return section(check.title, check.count, about, h("ul.rows.cards", {}, items.map(conflictRow)), more);
}

function firstRows(check, path, most = Infinity) {
  const items = check.items.slice(0, most);
  const href = url("/conflicts", { check: check.key, note: path || null });
  const all = h("a", { href }, `See all ${number(check.count)}`);
  return checkSection(
    check,
    items,
    check.count > items.length && muted(`These are the first ${items.length}. `, all),
  );
}

// A promise of the result of each check.
function run(checks, parameters, signal) {
  const shipped = checks.some((check) => !check.file) && ask("conflicts", parameters, { signal });
  const results = checks.map(({ key, file }) =>
    file
      ? ask("own-check", { ...parameters, check: key }, { signal })
      : shipped.then((all) => all.find((result) => result.key === key)),
  );
  return results.map((result, index) =>
    result.catch((error) => ({ ...checks[index], error: error.message })),
  );
}

export async function noteConflicts(path, signal) {
  const { checks } = await ask("checks", {}, { signal });
  const results = run(checks, { path }, signal);
  const failed = Promise.all(results).then((all) => {
    const total = all.filter((check) => check.error).length;
    const link = h("a", { href: "/conflicts" }, `${count(total, "check")} could not be run.`);
    return total > 0 && !signal.aborted && muted(link);
  });
  const shown = (check) => check.count > 0 && firstRows(check, path, MOST_ON_A_NOTE);
  return [results.map((result) => later(result.then(shown))), later(failed)];
}

async function inconsistencies(path, signal) {
  const parameters = { code: "KG700", note: path || null };
  const data = await ask("findings", parameters, { signal });
  const shown = data.findings.slice(0, 20);
  const all = h("a", { href: url("/findings", parameters) }, `See all ${number(data.count)}`);
  const content =
    data.count > 0 &&
    section(
      "Inconsistencies",
      data.count,
      muted("The notes and the axioms cannot all be true."),
      h("ul.rows", {}, shown.map(findingRow)),
      data.count > shown.length && muted(`These are the first ${shown.length}. `, all),
    );
  return { total: data.count, content };
}

function summary(results, inconsistent) {
  const total = results.reduce((sum, check) => sum + (check.count ?? 0), 0);
  const failed = results.filter((check) => check.error).length;
  const said = [
    total > 0 && `${count(total, "conflict")} for you to settle.`,
    inconsistent > 0 && `${number(inconsistent)} ${inconsistent > 1 ? "inconsistencies" : "inconsistency"}.`,
    inconsistent === undefined && "The check for inconsistencies could not be run.",
    failed > 0 && `${count(failed, "check")} could not be run.`,
  ];
  return said.filter(Boolean).join(" ") || "None found.";
}

function passed(results) {
  const clean = results.filter((check) => check.count === 0 && !check.error);
  const rows = clean.map((check) =>
    h("li", {}, queryLink(check, check.title), check.file && h("small", {}, `Your check, ${check.file}`)),
  );
  return clean.length > 0 && section("Checks that found nothing", clean.length, h("ul.links", {}, rows));
}

export async function conflicts({ parameters, signal, go }) {
  const { checks, path } = await ask("checks", parameters, { signal });
  const isOne = Boolean(parameters.get("check"));
  const results = run(checks, { path, page: isOne ? parameters.get("page") : null }, signal);
  const contradictions = isOne ? Promise.resolve({ total: 0 }) : inconsistencies(path, signal);
  const rows = (check) =>
    isOne
      ? checkSection(check, check.items, pager(check.paging, go))
      : firstRows(check, path);
  function shown(check, index) {
    // The shipped checks run together, and so fail together.
    const isRepeat = !check.file && index > 0;
    return [
      check.error && !isRepeat && failure(new Error(check.error)),
      check.notices?.map(hint),
      check.count > 0 && rows(check),
    ];
  }
  const waiting = ({ file, title }) => file && `Running your check “${title}”…`;
  const parts = results.map((result, index) =>
    later(
      result.then((check) => shown(check, index)),
      waiting(checks[index]),
    ),
  );
  const status = h("p.muted", { role: "status" }, "Checking…");
  const all = Promise.all(results);
  Promise.all([all, contradictions.catch(() => ({}))]).then(([found, { total }]) =>
    fill(status, summary(found, total)),
  );
  const content = h(
    "div.narrow",
    {},
    h("h1", {}, "Conflicts"),
    status,
    (isOne || path) &&
      muted(
        isOne && `Only the check “${checks[0].title}”. `,
        path && ["Only those that involve ", h("a", { href: noteUrl(path) }, path), ". "],
        h("a", { href: "/conflicts" }, "See all conflicts"),
      ),
    later(contradictions.then((found) => found.content)),
    parts,
    later(all.then(passed)),
  );
  return { title: "Conflicts", content };
}
