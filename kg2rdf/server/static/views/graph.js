// A neighbourhood to expand and filter. All that is chosen is in the URL.

import { dot } from "../colours.js";
import { drawing } from "../drawing.js";
import { checkbox, count, h, hint, muted, noteLink, number, section, url } from "../page.js";
import { ask } from "../server.js";

function leftOut(data, drawMore) {
  const alone = data.nodes.every((node) => node.centre) && !data.edges.length && !data.omitted;
  if (alone && data.filtered) return ` The filters hide all ${count(data.filtered, "neighbour")}.`;
  if (alone) return " No link or edge leads to or from here.";
  return [
    data.filtered > 0 && ` Hidden by the filters: ${count(data.filtered, "neighbour")}.`,
    data.omitted_edges > 0 && ` Not drawn: ${count(data.omitted_edges, "edge")} between neighbours.`,
    data.omitted > 0 && [
      ` Not drawn: ${count(data.omitted, "more neighbour")}. `,
      data.next_limit ? drawMore : "Hide a type to make room.",
    ],
  ];
}

export async function graph({ parameters, signal, go, memory }) {
  const data = await ask("graph", parameters, { signal });
  const centres = data.nodes.filter((node) => node.centre);
  const tooMany = `At most ${data.most_centres} notes can be expanded. Collapse one first.`;
  const refusal = h("p.hint", { role: "alert", hidden: true }, tooMany);

  // From the address as it is now, which an earlier click may have changed while this page is still shown.
  const chosen = () => new URLSearchParams(location.search);

  function change(edit) {
    const next = chosen();
    edit(next);
    go(url("/graph", next), { stay: true });
  }

  const isExpanded = (node) => chosen().getAll("note").includes(node.path);

  function setExpanded(node, expanded) {
    if (expanded === isExpanded(node)) return;
    const names = chosen().getAll("note");
    const next = expanded ? [...names, node.path] : names.filter((name) => name !== node.path);
    refusal.hidden = next.length <= data.most_centres;
    if (!refusal.hidden) return refusal.scrollIntoView({ block: "nearest" });
    if (!next.length) return;
    change((address) => {
      address.delete("note");
      for (const name of next) address.append("note", name);
    });
  }

  function noteRow(node) {
    const verb = node.centre ? "Collapse" : "Expand";
    const attributes = {
      "data-key": node.iri,
      "aria-label": `${verb} ${node.title}`,
      onclick: () => setExpanded(node, !node.centre),
    };
    const movable = node.path && !(node.centre && centres.length === 1);
    return h(
      "li",
      {},
      h("span", {}, dot(node.kind), noteLink(node)),
      movable && h("button.small", attributes, verb),
    );
  }

  function filters(key, types, mark) {
    const rows = types.map(({ name, drawn, total, hidden_as: spellings }) => {
      const onchange = ({ target }) =>
        change((address) => {
          for (const spelling of [name, ...spellings]) address.delete(key, spelling);
          if (!target.checked) address.append(key, name);
        });
      const figure = drawn === total ? number(total) : `${number(drawn)} of ${number(total)}`;
      const label = [mark?.(name), name, h("span.total", { title: "Drawn, of those here" }, figure)];
      return checkbox(`${key} ${name}`, !spellings.length, onchange, label);
    });
    return rows.length ? rows : muted("None here.");
  }

  const onInferred = ({ target }) =>
    change((address) => (target.checked ? address.set("inferred", "1") : address.delete("inferred")));

  function onMore(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    change((address) => address.set("limit", data.next_limit));
  }

  const more = new URLSearchParams(parameters);
  more.set("limit", data.next_limit);
  const drawMore = h("a", { href: url("/graph", more), "data-key": "more", onclick: onMore }, "Draw more");
  const onTap = (node) => setExpanded(node, !isExpanded(node));
  const picture = await drawing(data, { signal, memory, onTap, wheelZooms: true });
  const title = `Around ${centres[0].title}${centres.length > 1 ? ` and ${centres.length - 1} more` : ""}`;
  const side = h(
    "div.side.graph-side",
    { "data-key": "side" },
    h(
      "div.filters",
      { "data-skip": "the filters" },
      checkbox("inferred", data.inferred, onInferred, "Show inferred edges (dashed)"),
      section("Note types", null, filters("hide-type", data.note_types, dot)),
      section("Edge types", null, filters("hide-edge", data.edge_types)),
    ),
    h(
      "div",
      { "data-skip": "the list of notes" },
      section("Notes", data.nodes.length, h("ul.rows.figures", {}, data.nodes.map(noteRow))),
    ),
  );
  const content = [
    h("h1", {}, title),
    muted("Click a note to expand it, and again to collapse it.", leftOut(data, drawMore)),
    data.notices.map(hint),
    refusal,
    h("div.stage", {}, h("div", {}, h("div.panel", { "data-skip": "the drawing" }, picture.element)), side),
  ];
  return { title, content, shown: picture.draw };
}
