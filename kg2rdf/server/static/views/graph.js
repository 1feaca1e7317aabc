// A neighbourhood to expand and filter. All that is chosen is in the URL.

import { dot } from "../colours.js";
import { drawing } from "../drawing.js";
import { checkbox, count, h, muted, noteLink, number, section, url } from "../page.js";
import { ask } from "../server.js";

export async function graph({ parameters, signal, go }) {
  const data = await ask("graph", parameters, { signal });
  const centres = data.nodes.filter((node) => node.centre);

  function toggle(key, value) {
    const next = new URLSearchParams(parameters);
    next.delete("note");
    for (const centre of centres) next.append("note", centre.path);
    next.has(key, value) ? next.delete(key, value) : next.append(key, value);
    if (next.has("note")) go(url("/graph", next), { stay: true });
  }

  const filters = (key, types, mark) =>
    types.map(([name, total]) => {
      const label = [mark?.(name), name, h("span.total", {}, number(total))];
      return checkbox(`${key} ${name}`, !parameters.has(key, name), () => toggle(key, name), label);
    });

  function noteRow(node) {
    const verb = node.centre ? "Collapse" : "Expand";
    const attributes = {
      "data-key": node.iri,
      "aria-label": `${verb} ${node.title}`,
      onclick: () => toggle("note", node.path),
    };
    const movable = node.path && !(node.centre && centres.length === 1);
    return h(
      "li",
      {},
      h("span", {}, dot(node.kind), noteLink(node)),
      movable && h("button.small", attributes, verb),
    );
  }

  const picture = await drawing(data, {
    signal,
    onTap: (node) => toggle("note", node.path),
    wheelZooms: true,
  });
  const title = `Around ${centres[0].title}${centres.length > 1 ? ` and ${centres.length - 1} more` : ""}`;
  const more = new URLSearchParams(parameters);
  more.set("limit", data.next_limit);
  const omitted = data.omitted > 0 && [
    ` Not drawn: ${count(data.omitted, "more neighbour")}. `,
    data.next_limit ? h("a", { href: url("/graph", more) }, "Draw more") : "Hide a type to make room.",
  ];
  const side = h(
    "div.side",
    { "data-key": "side" },
    checkbox(
      "inferred",
      parameters.has("inferred"),
      () => toggle("inferred", "1"),
      "Show inferred edges (dashed)",
    ),
    section("Note types", null, filters("hide-type", data.note_types, dot)),
    section("Edge types", null, filters("hide-edge", data.edge_types)),
    section("Notes", data.nodes.length, h("ul.rows.figures", {}, data.nodes.map(noteRow))),
  );
  const content = [
    h("h1", {}, title),
    muted("Click a note to expand it, and again to collapse it.", omitted),
    h("div.stage", {}, h("div.panel", {}, picture.element), side),
  ];
  return { title, content, shown: picture.draw };
}
