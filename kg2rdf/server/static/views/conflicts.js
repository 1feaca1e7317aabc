// The conflicts that `kg2rdf analyze` finds, each with the written edges behind it.

import { count, edgeName, h, muted, noteLink, number, section, url } from "../page.js";
import { ask } from "../server.js";

const joined = (notes, between) =>
  notes.map((note, index) => [index > 0 && [" ", between(), " "], noteLink(note)]);
const by = (edge, notes) => joined(notes, () => edgeName(edge));
const oneEdge = (item) => by(item.edge, item.notes);
const claim = (note, ...says) =>
  h("div", {}, noteLink(note), h("p", {}, says[0], " ", edgeName(says[1]), " ", says[2]));

const KINDS = {
  opposing_polarity: [
    "Mechanisms that disagree",
    "Cause and effect match, and the polarities cannot both hold. If they are different claims, join them with different_from.",
    (item) => [
      claim(item.notes[0], item.left_cause, item.left_polarity, item.left_effect),
      claim(item.notes[1], item.right_cause, item.right_polarity, item.right_effect),
    ],
  ],
  unresolved_contradicts: [
    "Open contradictions",
    "Both notes are live. Deprecate the one that is wrong.",
    oneEdge,
  ],
  supersession_cycles: [
    "Successors that loop",
    "No note in the loop is the live one. Take deprecated_by out of one.",
    (item) => by("deprecated_by", [...item.notes, item.notes[0]]),
  ],
  supersession_chains: [
    "Successors that are deprecated too",
    "Point the first note at the last. kg2rdf fix --collapse-chains does that.",
    (item) => by("deprecated_by", item.notes),
  ],
  unadjudicated_disputed: ["Disputed edges with no evidence", "Add evidence, or change the status.", oneEdge],
  edge_cycles: [
    "Cycles that cannot be",
    "These edges may not lead back to where they start. One of them is wrong.",
    (item) => by(item.edge, [...item.notes, item.notes[0]]),
  ],
  opposed_edges: [
    "Opposite edges on one pair",
    "Keep one of the two.",
    (item) => by(item.edges.join(" and "), item.notes),
  ],
  rests_on_deprecated: ["Live notes that rest on a deprecated one", "Check that each still stands.", oneEdge],
};

function written(edge) {
  const place =
    edge.path && h("a", { href: url("/note", { name: edge.path }) }, edge.path, edge.line && `:${edge.line}`);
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
  const found = Object.entries(await ask("conflicts", {}, { signal })).filter(([, list]) => list.count);
  const total = found.reduce((sum, [, list]) => sum + list.count, 0);
  const sections = found.map(([kind, { count: size, items }]) => {
    const [title, advice, tell] = KINDS[kind] ?? [
      kind.replaceAll("_", " "),
      "",
      (item) => by("·", item.notes),
    ];
    const rows = items.map((item) => h("li", {}, tell(item), item.evidence.map(written)));
    const rest = size > items.length && muted(`And ${number(size - items.length)} more: see kg2rdf analyze.`);
    return section(title, size, muted(advice), h("ul.rows.cards", {}, rows), rest);
  });
  const summary = muted(total ? `${count(total, "conflict")} for you to settle.` : "None found.");
  return { title: "Conflicts", content: h("div.narrow", {}, h("h1", {}, "Conflicts"), summary, sections) };
}
