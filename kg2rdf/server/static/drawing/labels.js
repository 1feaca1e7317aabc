// Chooses the labels of a drawing that fit, and the side of its note that each goes on. Lengths are screen pixels.

export const FONT = { node: 12.5, edge: 11, lineHeight: 1.15 };
const MOST_EDGE_LABELS = 400;
const ALONG_EDGE = [0, 0.14, -0.14, 0.26, -0.26];
// How Cytoscape aligns a label on each side, and the way that it lies from the note.
const SIDES = {
  below: { halign: "center", valign: "bottom", x: 0, y: 1 },
  above: { halign: "center", valign: "top", x: 0, y: -1 },
  right: { halign: "right", valign: "center", x: 1, y: 0 },
  left: { halign: "left", valign: "center", x: -1, y: 0 },
};
const ruler = document.createElement("canvas").getContext("2d");
const graphemes = new Intl.Segmenter();

export const labelWidthIn = (width) => Math.round(Math.max(96, Math.min(190, width / 5.2)));

function measure(lines, size) {
  const width = Math.max(...lines.map((line) => ruler.measureText(line).width));
  return { text: lines.join("\n"), width, height: lines.length * size * FONT.lineHeight };
}

function startThatFits(text, width) {
  let end = 0;
  for (const { index, segment } of graphemes.segment(text)) {
    if (end && ruler.measureText(text.slice(0, index + segment.length)).width > width) break;
    end = index + segment.length;
  }
  return text.slice(0, end);
}

// Lines end at a space or a hyphen where they can. The last is filled to its end.
function wrapped(title, width, mostLines) {
  const lines = [];
  let rest = title.trim().replace(/\s+/g, " ");
  const isTooLong = () => ruler.measureText(rest).width > width;
  while (lines.length < mostLines - 1 && isTooLong()) {
    const start = startThatFits(rest, width);
    const end = Math.max(rest.lastIndexOf(" ", start.length), start.lastIndexOf("-")) + 1 || start.length;
    lines.push(rest.slice(0, end).trimEnd());
    rest = rest.slice(end).trimStart();
  }
  lines.push(isTooLong() ? `${startThatFits(rest, width - FONT.node).trimEnd()}…` : rest);
  return measure(lines, FONT.node);
}

const boxAt = (x, y, width, height) => ({
  x1: x - width / 2,
  x2: x + width / 2,
  y1: y - height / 2,
  y2: y + height / 2,
});
const overlap = (a, b) => a.x1 < b.x2 && b.x1 < a.x2 && a.y1 < b.y2 && b.y1 < a.y2;

// First the side that fewest edges come from, since a label there would cover their arrows.
function sidesOf(node, isNarrow) {
  const here = node.position();
  if (node.data("centre")) {
    const others = node.neighborhood("node").map((other) => other.position());
    const facing = (side, { x, y }) =>
      (side.x * (x - here.x) + side.y * (y - here.y)) / Math.hypot(x - here.x, y - here.y) > 0.8;
    const crowd = (name) => others.filter((other) => facing(SIDES[name], other)).length;
    return Object.keys(SIDES).sort((one, other) => crowd(one) - crowd(other));
  }
  const centre = (node.neighborhood("node[?centre]")[0] ?? node).position();
  const [outer, inner] = here.x < centre.x ? ["left", "right"] : ["right", "left"];
  const upright = here.y < centre.y ? ["above", "below"] : ["below", "above"];
  return isNarrow ? [...upright, outer, inner] : [outer, ...upright, inner];
}

// `focus` is a note or edge whose labels come before all others. Returns how many notes in view have none.
export function placeLabels(graph, focus) {
  const [width, height, zoom] = [graph.width(), graph.height(), graph.zoom()];
  const [labelWidth, family] = [labelWidthIn(width), getComputedStyle(document.body).fontFamily];
  const slack = 2 * (3.5 * Math.max(1, zoom)); // Cytoscape adds a margin to each label, which grows with the zoom
  const frame = { x1: 0, y1: 0, x2: width, y2: height };
  const spots = new Map();
  for (const node of graph.nodes()) {
    const { x, y } = node.renderedPosition();
    const box = boxAt(x, y, node.renderedWidth(), node.renderedHeight());
    if (overlap(box, frame)) spots.set(node, box);
  }
  const [labels, chosen] = [[], new Map()];
  const dots = [...spots.values()];

  // The label of a centre, or of what is pointed at, may cover other notes if it must.
  function put(element, candidates, insists) {
    const open = candidates.filter(
      ({ box }) =>
        box.x1 >= 0 &&
        box.y1 >= 0 &&
        box.x2 <= width &&
        box.y2 <= height &&
        !labels.some((b) => overlap(b, box)),
    );
    const found = open.find(({ box }) => !dots.some((dot) => overlap(dot, box))) ?? (insists && open[0]);
    if (!found) return;
    labels.push(found.box);
    chosen.set(element, found.data);
  }

  function labelNode(node) {
    if (!spots.has(node)) return;
    const isFocus = node === focus;
    ruler.font = `${node.data("centre") ? "bold " : ""}${FONT.node}px ${family}`;
    const widest = isFocus ? Math.min(240, width / 2) : labelWidth;
    const sizes = [...(isFocus ? [[widest, 8]] : []), [labelWidth, 2], [labelWidth, 1]].map((size) => {
      const key = `label ${size}`;
      return node.scratch(key) ?? node.scratch(key, wrapped(node.data("title"), ...size)).scratch(key);
    });
    const { x, y } = node.renderedPosition();
    const [radius, sides] = [node.renderedWidth() / 2, sidesOf(node, width < 4 * labelWidth)];
    const candidates = sizes.flatMap((label) =>
      sides.map((name) => {
        const [side, wide, high] = [SIDES[name], label.width + slack, label.height + slack];
        const middle = {
          x: x + side.x * (radius + wide / 2 + 0.5),
          y: y + side.y * (radius + high / 2 + 0.5),
        };
        // At the edge of the picture, a label above or below slides in.
        const slide = side.x ? 0 : Math.max(wide / 2 + 1, Math.min(width - wide / 2 - 1, x)) - x;
        const data = { label: label.text, halign: side.halign, valign: side.valign };
        const [dx, dy] = [(slide + (side.x * slack) / 2) / zoom, (side.y * slack) / 2 / zoom];
        return { box: boxAt(middle.x + slide, middle.y, wide, high), data: { ...data, dx, dy } };
      }),
    );
    put(node, candidates, isFocus || node.data("centre"));
  }

  function labelEdge(edge) {
    ruler.font = `${FONT.edge}px ${family}`;
    const label = measure([edge.data("type")], FONT.edge);
    const [middle, from, to] = [edge.renderedMidpoint(), edge.source().position(), edge.target().position()];
    if (!middle) return;
    const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
    const candidates = ALONG_EDGE.map((share) => {
      const sag = (-2 * share ** 2 * edge.data("bend")) / length; // to stay on a bent line
      const [runX, runY] = [to.x - from.x, to.y - from.y];
      const [dx, dy] = [share * runX - sag * runY, share * runY + sag * runX];
      const box = boxAt(
        middle.x + dx * zoom,
        middle.y + dy * zoom,
        label.width + slack,
        label.height + slack,
      );
      return { box, data: { label: label.text, dx, dy } };
    });
    put(edge, candidates, edge === focus);
  }

  const near = focus?.isNode() ? focus.closedNeighborhood() : (focus?.connectedNodes() ?? graph.collection());
  const typed = (elements) => elements.edges("[?type]").slice(0, MOST_EDGE_LABELS);
  const order = new Set([
    ...(focus && (focus.isNode() || focus.data("type")) ? [focus] : []),
    ...graph.nodes("[?centre]"),
    ...near.nodes(),
    ...typed(near),
    ...graph.nodes(),
    ...typed(graph.edges("[!inferred]")),
    ...typed(graph.edges("[?inferred]")),
  ]);
  for (const element of order) (element.isNode() ? labelNode : labelEdge)(element);
  graph.batch(() => {
    for (const element of graph.elements()) {
      const data = chosen.get(element) ?? { label: "" };
      if (Object.entries(data).some(([key, value]) => element.data(key) !== value)) element.data(data);
    }
  });
  return [...spots.keys()].filter((node) => !chosen.has(node)).length;
}
