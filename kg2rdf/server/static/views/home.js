// The front page: the vault's types, its figures, and places to start.

import { dot } from "../colours.js";
import { count, edgeName, h, muted, noteLink, number, section, typeLink, url } from "../page.js";
import { ask } from "../server.js";
import { withCode } from "./finding.js";

const MOST_TYPES = 36;
const MOST_EDGES = 12;

const line = (left, figure) => [h("span", {}, left), h("span.total", {}, number(figure))];

function firstFew(list, items, most, noun) {
  const rest = items.slice(most);
  const summary = h("summary", { "data-key": `open ${noun}` }, count(rest.length, `more ${noun}`));
  return [
    h(list, {}, items.slice(0, most)),
    rest.length > 0 && h("details.more", { "data-key": `more ${noun}` }, summary, h(list, {}, rest)),
  ];
}

// A type stands under each of its parents, and its own subtypes under the first of those.
function typeTree(types) {
  const [names, placed] = [new Set(types.map((type) => type.name)), new Set()];
  const children = Map.groupBy(
    types.flatMap((type) => type.parents.map((parent) => ({ parent, type }))),
    (pair) => pair.parent,
  );
  function item({ name, notes, inferred }) {
    const below = placed.has(name) ? [] : (children.get(name) ?? []);
    placed.add(name);
    const href = url("/type", { name, inferred: 1 });
    const more = inferred > 0 && [" ", h("a.by-inference", { href }, `+${number(inferred)} inferred`)];
    const subtypes = below.map((pair) => item(pair.type));
    return h(
      "li",
      {},
      h("div", {}, line([dot(name), typeLink(name), more], notes)),
      below.length > 0 && h("ul", {}, subtypes),
    );
  }
  const tops = types.filter((type) => !type.parents.some((parent) => names.has(parent))).map(item);
  // Types in a circle of parents are under no top.
  return [...tops, ...types.flatMap((type) => (placed.has(type.name) ? [] : [item(type)]))];
}

function typesSection({ types, untyped, notes, has_schema: hasSchema, type_field: field }) {
  const link = h("a", { href: url("/type", { untyped: 1 }) }, count(untyped, "note"));
  const advice = hasSchema
    ? `A note gets one by a \`match\` in the ontology, or by a property such as \`${field}: book\`.`
    : `Give a note a property such as \`${field}: book\`, name another property as \`type_field\` under ` +
      "`[graph]` in kg2rdf.toml, or let `kg2rdf init --learn` draft types from your folders, tags and properties.";
  const content = section(
    "Types",
    types.length,
    types.length
      ? firstFew("ul.types", typeTree(types), MOST_TYPES, "type")
      : muted("No note has a type yet."),
    untyped > 0 && h("p.untyped", {}, dot(), link, untyped === 1 ? " has" : " have", " no type."),
    (!types.length || untyped > notes / 2) && muted(withCode(advice)),
  );
  content.dataset.skip = "the types";
  return content;
}

export async function home({ signal }) {
  const data = await ask("overview", {}, { signal });
  const notes = data.most_linked.map((note) =>
    h("li", {}, line([dot(note.type), noteLink(note)], note.links)),
  );
  const edges = data.edge_types.map(([edge, total]) => {
    const href = url("/query", { name: "edges", "p.edge": edge });
    return h("li", {}, line(h("a", { href }, edgeName(edge)), total));
  });
  const figures = [count(data.notes, "note"), count(data.links, "link"), count(data.edges, "typed edge")];
  const content = h(
    "div.narrow",
    {},
    h("h1", {}, figures.map((figure) => figure.replaceAll(" ", "\u00a0")).join(" · ")),
    muted("Press / to search. The SPARQL endpoint is ", h("code", {}, `${location.origin}/sparql`)),
    data.set_aside > 0 && muted(`Templates and excluded files left out: ${number(data.set_aside)}.`),
    typesSection(data),
    h(
      "div.columns.wide-first",
      {},
      section(
        "Most linked to",
        null,
        notes.length ? h("ul.rows.figures", {}, notes) : muted("No notes yet."),
      ),
      section(
        "Most used edges",
        null,
        edges.length
          ? firstFew("ul.rows.figures", edges, MOST_EDGES, "edge type")
          : muted("No typed edges yet."),
      ),
    ),
  );
  return { title: "Overview", content };
}
