// A note's page: its text, its edges with their reasons, and its neighbourhood.

import { dot } from "../colours.js";
import { drawing } from "../drawing.js";
import { count, edgeName, h, later, muted, noteLink, number, section, typeLink, url } from "../page.js";
import { ask } from "../server.js";
import { noteReports } from "./findings.js";
import { inferredRow } from "./proof.js";

function assertedRow(row) {
  const details = Object.entries(row.details ?? {}).map(([key, value]) => `${key}: ${value}`);
  return h(
    "li",
    {},
    edgeName(row.edge),
    h("span", {}, noteLink(row.note), h("small", {}, details.join(" · "))),
  );
}

function list(title, kind, { rows, count: total }, row) {
  const rest =
    total > rows.length && muted(`And ${number(total - rows.length)} more. A query lists them all.`);
  return total > 0 && section(title, total, h(`ul.${kind}${total > 15 ? ".long" : ""}`, {}, rows.map(row)), rest);
}

function text(pieces) {
  const plain = (piece) =>
    piece.split(/(?<=\n)(#{1,6} [^\n]*)/).map((part, n) => (n % 2 ? h("b", {}, part) : part));
  const last = pieces.length - 1;
  const shown = pieces.map((piece, index) => {
    if (typeof piece !== "string") return noteLink(piece);
    const parts = plain(index ? piece : `\n${piece.trimStart()}`);
    if (index === 0) parts[0] = parts[0].slice(1);
    if (index === last) parts.push(parts.pop().trimEnd());
    return parts;
  });
  return (
    pieces.some((piece) => piece.title || piece.trim()) && h("div.text", { tabindex: 0, dir: "auto" }, shown)
  );
}

export async function note({ parameters, signal, go }) {
  const name = parameters.get("name") ?? "";
  const [page, around] = await Promise.all([
    ask("note", { name }, { signal }),
    ask("graph", { note: name, limit: 14 }, { signal }),
  ]);
  const onTap = (node) => go(url("/note", { name: node.path }));
  const picture = await drawing(around, { signal, onTap, wheelZooms: false });
  const linkRow = (row) => h("li", {}, noteLink(row.note));
  const incomingRow = (row) => h("li", {}, edgeName(row.edge), h("span", {}, "from ", noteLink(row.note)));
  const legend = [...new Set(around.nodes.map((node) => node.kind))].map((kind) =>
    h("span", {}, dot(kind), kind),
  );
  const types = page.types.map((type, index) => [index === 0 && dot(type), typeLink(type), " · "]);
  const aside = page.template
    ? "This is a template. It has no type, and the analyses leave it out."
    : page.excluded && "This is among Obsidian's excluded files. Search and the analyses leave it out.";
  const heading = h(
    "div.heading",
    {},
    h("div", {}, h("h1", {}, page.title), muted(types, page.path), aside && muted(aside)),
    h(
      "p.actions",
      {},
      h("a.button", { href: page.obsidian }, "Open in Obsidian"),
      !aside && h("a.button", { href: url("/strength", { a: page.path }) }, "Strongest connections"),
      h("a.button", { href: url("/graph", { note: page.path }) }, "Explore the graph"),
    ),
  );
  const left = [
    text(page.text),
    page.cut && muted("The note is longer than this."),
    list("Edges written here", "rows.edges", page.asserted, assertedRow),
    list("Inferred edges", "rows.edges", page.inferred, (row) => inferredRow(page, row, signal)),
    list("Edges written in other notes", "rows.edges", page.incoming, incomingRow),
    list("Links to", "links", page.links, linkRow),
    list("Linked from", "links", page.backlinks, linkRow),
  ];
  const fields = page.fields.map(([key, value]) => [h("dt", {}, key), h("dd", {}, value)]);
  const right = [
    h("div.panel", {}, picture.element, h("p.legend", {}, legend)),
    around.omitted > 0 && muted(`Not drawn: ${count(around.omitted, "more neighbour")}.`),
    later(noteReports(page.path, signal)),
    fields.length > 0 && section("Fields", null, h("dl", {}, fields)),
  ];
  const content = [heading, h("div.columns", {}, h("div", {}, left), h("div", {}, right))];
  return { title: page.title, content, shown: picture.draw };
}
