// Where the notes of a drawing go, and how its edges bend to get past them. Lengths are pixels at zoom 1.

const ROW = 34; // the height of a label of two lines
const ROOM = { x: 125, y: 66 }; // how far a new note keeps from the others
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const CLEARANCE = 16;
const BENDS = [0, 36, -36, 64, -64, 100, -100];
const BETWEEN_PARALLELS = 26;

// Notes that are joined to each other come side by side.
function inOrder(around) {
  const joined = around.union(around.edgesWith(around));
  return joined.components().flatMap((group) => {
    const walk = [];
    const start = group.nodes().min((node) => node.degree()).ele;
    group.dfs({ roots: start, visit: (node) => void walk.push(node) });
    return walk;
  });
}

// Down the right of an ellipse and up its left. Labels are wide and low, so the steps are equal in height.
export function ring(centre, around, { width, height, labelWidth }) {
  const ordered = around.empty() ? [] : inOrder(around);
  const rows = Math.ceil(ordered.length / 2);
  const isNarrow = width < 4 * labelWidth;
  const tall = Math.min(height - 44, rows * 150);
  const wide = isNarrow ? width / 2 - labelWidth / 2 - 8 : Math.min(width / 2 - labelWidth - 28, 420);
  const lanes = Math.min(3, Math.ceil((rows * ROW * 0.6) / tall));
  const places = new Map([[centre.id(), { x: 0, y: 0 }]]);
  ordered.forEach((node, index) => {
    const [side, row] = index < rows ? [1, index] : [-1, index - rows];
    const level = side * ((2 * row + 1) / rows - 1);
    const reach = Math.sqrt(1 - level ** 2 * (isNarrow ? 0.7 : 0.9)) * (1 - 0.22 * (row % lanes));
    places.set(node.id(), { x: side * wide * reach, y: (level * tall) / 2 });
  });
  return places;
}

// `shape` is the drawing's width over its height, which new notes should fill.
function* spiral({ x, y }, shape) {
  const stretch = Math.sqrt(Math.max(0.6, Math.min(1.4, shape)));
  for (let step = 24; ; step++) {
    const [reach, angle] = [Math.sqrt(step), step * GOLDEN_ANGLE];
    yield { x: x + Math.cos(angle) * reach * 26 * stretch, y: y + (Math.sin(angle) * reach * 26) / stretch };
  }
}

// A centre that is joined to nothing yet needs room for its own neighbours.
function apartFrom(taken, shape) {
  const [right, bottom] = ["x", "y"].map((axis) => Math.max(0, ...taken.map((place) => place[axis])));
  return right + ROOM.x > shape * (bottom + 2 * ROOM.y)
    ? { x: 0, y: bottom + 2 * ROOM.y }
    : { x: right + 2 * ROOM.x, y: 0 };
}

// Adds each note that has no place, at the nearest free one to a note that it is joined to.
export function fillIn(nodes, places, shape) {
  const taken = [...places.values()];
  const isFree = (spot) =>
    taken.every(({ x, y }) => Math.abs(y - spot.y) > ROOM.y || Math.abs(x - spot.x) > ROOM.x);
  const searches = new Map();
  for (const node of nodes) {
    if (places.has(node.id())) continue;
    const placed = node.neighborhood("node").filter((other) => places.has(other.id()));
    const anchor = (placed.filter("[?centre]")[0] ?? placed[0])?.id();
    if (!searches.has(anchor) || !anchor)
      searches.set(anchor, spiral(places.get(anchor) ?? apartFrom(taken, shape), shape));
    let spot;
    do spot = searches.get(anchor).next().value;
    while (!isFree(spot));
    places.set(node.id(), spot);
    taken.push(spot);
  }
}

// A line that ran through a third note would look like two edges of that note.
function clearBend(from, to, places) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  const near = [];
  for (const { x, y } of places) {
    const along = ((x - from.x) * dx + (y - from.y) * dy) / length ** 2;
    const aside = ((y - from.y) * dx - (x - from.x) * dy) / length;
    if (along > 0.01 && along < 0.99 && Math.abs(aside) < 70) near.push([along, aside]);
  }
  const gap = (bend) =>
    Math.min(CLEARANCE, ...near.map(([along, aside]) => Math.abs(aside - 2 * along * (1 - along) * bend)));
  return BENDS.reduce((best, bend) => (gap(bend) > gap(best) ? bend : best));
}

export function bendEdges(graph) {
  const places = graph.nodes().map((node) => node.position());
  const pairOf = (edge) => [edge.source().id(), edge.target().id()].sort().join(" ");
  for (const edges of Map.groupBy(graph.edges(":simple").toArray(), pairOf).values()) {
    const [from, to] = [edges[0].source(), edges[0].target()];
    const middle = clearBend(from.position(), to.position(), places);
    edges.forEach((edge, index) => {
      const bend = middle + (index - (edges.length - 1) / 2) * BETWEEN_PARALLELS;
      edge.data("bend", edge.source().same(from) ? bend : -bend);
    });
  }
}
