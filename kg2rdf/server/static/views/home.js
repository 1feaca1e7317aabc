// The front page: the vault in figures, and places to start.

import { dot } from "../colours.js";
import { count, edgeName, h, muted, noteLink, number, section, typeLink, url } from "../page.js";
import { ask } from "../server.js";

export async function home({ signal }) {
  const data = await ask("overview", {}, { signal });
  const line = (left, figure) => h("li", {}, h("span", {}, left), h("span.total", {}, number(figure)));
  const notes = data.most_linked.map((note) => line([dot(note.type), noteLink(note)], note.links));
  const edges = data.edge_types.map(([edge, total]) =>
    line(h("a", { href: url("/query", { name: "edges", "p.edge": edge }) }, edgeName(edge)), total),
  );
  const types = data.note_types.map(([type, total]) => line([dot(type), typeLink(type)], total));
  const figures = [count(data.notes, "note"), count(data.links, "link"), count(data.edges, "typed edge")];
  const content = h(
    "div.narrow",
    {},
    h("h1", {}, figures.join(" · ")),
    muted("Press / to search. The SPARQL endpoint is ", h("code", {}, `${location.origin}/sparql`)),
    data.set_aside > 0 && muted(`Templates and excluded files left out: ${number(data.set_aside)}.`),
    h(
      "div.columns.wide-first",
      {},
      h(
        "div",
        {},
        section(
          "Most linked to",
          null,
          notes.length ? h("ul.rows.figures", {}, notes) : muted("No notes yet."),
        ),
        types.length > 0 && section("Most used types", null, h("ul.rows.figures", {}, types)),
      ),
      section(
        "Most used edges",
        null,
        edges.length ? h("ul.rows.figures", {}, edges) : muted("No typed edges yet."),
      ),
    ),
  );
  return { title: "Overview", content };
}
