// A note's page: its text, its edges with their reasons, and its neighbourhood.

import { dot } from "../colours.js";
import { drawing } from "../drawing.js";
import {
  count,
  edgeName,
  h,
  later,
  muted,
  noteLink,
  noteUrl,
  number,
  section,
  typeLink,
  url,
} from "../page.js";
import { arrive, build } from "../prose.js";
import { ask } from "../server.js";
import { noteReports } from "./findings.js";
import { inferredRow } from "./proof.js";

const FEWEST_IN_OUTLINE = 4;
const PICTURES_AT_ONCE = 30; // any more wait until the reader comes near them
const FOOTNOTE = /^\[\^\d+\](-back)?$/;
const roomForOutline = matchMedia("(min-width: 1240px)");

function assertedRow(row) {
  const details = row.details?.length > 2 && build(row.details);
  const other = h("div", {}, noteLink(row.note), details);
  return h("li", { "data-line": row.lines?.join(" ") }, edgeName(row.edge), other);
}

function list(title, kind, { rows, count: total }, row) {
  const rest =
    total > rows.length && muted(`And ${number(total - rows.length)} more. A query lists them all.`);
  const items = h(`ul.${kind}${total > 15 ? ".long" : ""}`, { "data-key": title }, rows.map(row));
  return total > 0 && section(title, total, items, rest);
}

function relations(page, signal) {
  const linkRow = (row) => h("li", {}, noteLink(row.note));
  const incomingRow = (row) => h("li", {}, edgeName(row.edge), h("span", {}, "from ", noteLink(row.note)));
  const lists = [
    list("Edges written here", "rows.edges", page.asserted, assertedRow),
    list("Inferred edges", "rows.edges", page.inferred, (row) => inferredRow(page, row, signal)),
    list("Edges written in other notes", "rows.edges", page.incoming, incomingRow),
  ];
  const links = [
    list("Links to", "links", page.links, linkRow),
    list("Linked from", "links", page.backlinks, linkRow),
  ];
  if (![...lists, ...links].some(Boolean))
    return h("div.note-relations", {}, muted("It links to no note, and no note links to it."));
  return h("div.note-relations", { "data-skip": "edges and links" }, lists, h("div.note-links", {}, links));
}

function heading(page) {
  const types = page.types.map((type, index) => [index === 0 && dot(type), typeLink(type), " · "]);
  const aside = page.template
    ? "This is a template. It has no type, and the analyses leave it out."
    : page.excluded && "This is among Obsidian's excluded files. Search and the analyses leave it out.";
  const lines = [...page.heading_lines, page.title_line].filter(Boolean).join(" ");
  return h(
    "div.note-heading",
    {},
    h("div", { "data-line": lines }, build(page.heading), muted(types, page.path)),
    aside && muted(aside),
    h(
      "p.actions",
      {},
      h("a.button", { href: page.obsidian }, "Open in Obsidian"),
      !aside && h("a.button", { href: url("/strength", { a: page.path }) }, "Strongest connections"),
      h("a.button", { href: url("/graph", { note: page.path }) }, "Explore the graph"),
    ),
  );
}

function outline({ outline: entries, path }) {
  if (entries.length < FEWEST_IN_OUTLINE) return null;
  const levels = [...new Set(entries.map((entry) => entry.level))].sort();
  const items = entries.map(({ text, level, line, anchor }) => {
    const href = anchor ? `${noteUrl(path)}#${encodeURIComponent(anchor)}` : noteUrl(path, { line });
    return h(`li.depth-${Math.min(levels.indexOf(level), 3)}`, {}, h("a", { href, dir: "auto" }, text));
  });
  const folded = h(
    "details",
    { "data-key": "outline", open: roomForOutline.matches },
    h("summary", {}, "Outline"),
    h("ul", {}, items),
  );
  return h("nav.note-outline.sticky", { "aria-label": "Outline", "data-key": "outline box" }, folded);
}

function partLinks({ part, parts, path }) {
  const to = (other, label) =>
    other >= 1 && other <= parts && [" ", h("a", { href: url("/note", { name: path, part: other }) }, label)];
  const said = `This note is long, so it is shown in parts. This is part ${part} of ${parts}.`;
  return (
    parts > 1 && h("p.hint.note-parts", {}, said, to(part - 1, "Previous part"), to(part + 1, "Next part"))
  );
}

function notices({ astray, unmarked }) {
  const absent =
    unmarked.length > 0 &&
    `Nothing is marked: the text shown does not have ${unmarked.map((word) => `"${word}"`).join(" or ")}.`;
  return [astray, absent].map((text) => text && h("p.hint", { role: "status" }, text));
}

function fragment() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1); // a heading such as "50% done", typed as it is
  }
}

export async function note({ parameters, signal, go, memory }) {
  const [name, anchor] = [parameters.get("name") ?? "", fragment()];
  const footnote = FOOTNOTE.test(anchor) && anchor;
  const asked = new URLSearchParams(
    [...parameters].filter(([key]) => ["line", "mark", "part"].includes(key)),
  );
  asked.set("name", name);
  if (anchor && !footnote) asked.set("anchor", anchor);
  const [page, around] = await Promise.all([
    ask("note", asked, { signal }),
    ask("graph", { note: name, limit: 14 }, { signal }),
  ]);
  const onTap = (node) => go(noteUrl(node.path));
  const picture = await drawing(around, { signal, onTap, wheelZooms: false, memory });
  const legend = [...new Set(around.nodes.map((node) => node.kind))].map((kind) =>
    h("span", {}, dot(kind), kind),
  );
  const here = url("/note", { name: page.path, part: page.parts > 1 ? page.part : null });
  const text = page.text.map((node) => build(node, here));
  // The fields of a note that has nothing else take the text's place.
  const fields = page.fields && h("div.note-fields", {}, section("Fields", null, build(page.fields)));
  const sheet = h(
    "article.note-sheet.panel",
    {},
    heading(page),
    notices(page),
    partLinks(page),
    text.length
      ? h("div.text", { "data-skip": "the text" }, text)
      : fields || muted("This note has no text."),
    partLinks(page),
  );
  for (const image of [...sheet.querySelectorAll("img")].slice(0, PICTURES_AT_ONCE)) image.loading = "eager";
  const beside = h(
    "div.note-beside",
    { "data-skip": "the graph" },
    h(
      "div.note-graph",
      {},
      h("div.panel", {}, picture.element, h("p.legend", {}, legend)),
      around.omitted > 0 && muted(`Not drawn: ${count(around.omitted, "more neighbour")}.`),
    ),
    later(noteReports(page.path, signal)),
    text.length > 0 && fields,
  );
  const content = h("div.note-page", {}, outline(page), sheet, beside, relations(page, signal));
  let start;
  function shown() {
    picture.draw();
    // With a notice that the place is not there, the page opens at that notice.
    // On a later visit, a save may have put other text in that line.
    if (!page.astray && !memory.place) start = arrive(content, { line: page.line, bodyLine: page.body_line, place: footnote });
  }
  return { title: page.title, content, shown, start: () => start };
}
