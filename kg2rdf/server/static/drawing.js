// Draws a neighbourhood with Cytoscape.

import { colourOf, GREY } from "./colours.js";
import { count, h } from "./page.js";
import { library } from "./server.js";

function styles(labelEdges) {
  const theme = (name) => getComputedStyle(document.body).getPropertyValue(name).trim();
  const text = {
    "font-family": getComputedStyle(document.body).fontFamily,
    "text-background-color": theme("--panel"),
    "text-background-opacity": 0.9,
    "text-background-padding": 1,
  };
  const ink = (colour) => ({
    "line-color": colour,
    "source-arrow-color": colour,
    "target-arrow-color": colour,
  });
  return Object.entries({
    node: {
      ...text,
      label: "data(label)",
      color: theme("--text"),
      "font-size": 13,
      "text-valign": "bottom",
      "text-margin-y": 4,
      "text-wrap": "wrap",
      "text-max-width": 120,
      "background-color": "data(colour)",
      width: 18,
      height: 18,
    },
    "node[?centre]": { width: 30, height: 30, "font-weight": "bold", "font-size": 14 },
    "node[!path]": {
      "background-opacity": 0,
      "border-width": 2,
      "border-style": "dashed",
      "border-color": GREY,
    },
    edge: {
      ...text,
      ...ink(GREY),
      label: labelEdges ? "data(type)" : "",
      color: theme("--muted"),
      "font-size": 11,
      "text-rotation": "autorotate",
      "curve-style": "bezier",
      "control-point-step-size": 34,
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.9,
      width: 1.5,
    },
    "edge[!type]": { width: 1, opacity: 0.45 },
    "edge[?mutual]": { "source-arrow-shape": "triangle" },
    "edge[?inferred]": { ...ink(theme("--inferred")), color: theme("--inferred"), "line-style": "dashed" },
    "edge.near": { label: "data(type)", opacity: 1 },
    ".far": { opacity: 0.15 },
  }).map(([selector, style]) => ({ selector, style }));
}

// Neighbours go on a ring that fills the box, those joined to each other side by side.
function ring(graph) {
  const around = graph.nodes("[!centre]");
  const groups = around.union(around.edgesWith(around)).components();
  const ordered = groups.flatMap((group) => {
    const walk = [];
    const start = group.nodes().min((node) => node.edgesWith(around).length).ele;
    group.dfs({ roots: start, visit: (node) => void walk.push(node) });
    return walk;
  });
  const crowded = ordered.length > 14;
  const [width, height] = [graph.width() / 2 - 75, graph.height() / 2 - 50];
  graph.nodes("[?centre]").position({ x: 0, y: 0 });
  ordered.forEach((node, index) => {
    const angle = (2 * Math.PI * (index + 0.5)) / ordered.length;
    const reach = crowded ? (index % 2 ? 0.8 : 1.25) * Math.max(1, ordered.length / 36) : 1;
    node.position({ x: Math.sin(angle) * width * reach, y: -Math.cos(angle) * height * reach });
  });
}

// One spring for each pair of notes, however many edges join it. The result is turned to lie along the box.
function springs(graph) {
  const pairs = graph.edges().filter((edge) => !edge.isLoop() && edge.same(edge.parallelEdges()[0]));
  const forces = { idealEdgeLength: () => 130, nodeRepulsion: () => 400000, gravity: 0.25, numIter: 500 };
  graph.layout({ name: "circle", radius: 400 }).run();
  graph
    .nodes()
    .union(pairs)
    .layout({ name: "cose", animate: false, nodeDimensionsIncludeLabels: true, ...forces })
    .run();
  const [first, second] = graph.nodes("[?centre]").map((node) => ({ ...node.position() }));
  const turn = Math.atan2(second.y - first.y, second.x - first.x);
  const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
  graph.nodes().positions((node) => {
    const { x, y } = node.position();
    return { x: (x * cos + y * sin) * 0.85, y: (y * cos - x * sin) * 0.9 };
  });
}

// Two notes that link to each other get one line, with an arrow at each end.
function lines(edges) {
  const links = new Set(edges.filter((edge) => !edge.type).map((edge) => `${edge.source} ${edge.target}`));
  return edges
    .map((edge) => ({ ...edge, mutual: !edge.type && links.has(`${edge.target} ${edge.source}`) }))
    .filter((edge) => !edge.mutual || edge.source < edge.target);
}

function fit(graph) {
  graph.maxZoom(1.1).fit(16).maxZoom(3);
}

function steer(graph, event) {
  const pan = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
  const zoom = { "+": 1.25, "=": 1.25, "-": 0.8 }[event.key];
  const middle = { x: graph.width() / 2, y: graph.height() / 2 };
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (pan) graph.panBy({ x: pan[0], y: pan[1] });
  else if (zoom) graph.zoom({ level: graph.zoom() * zoom, renderedPosition: middle });
  else if (event.key === "0") fit(graph);
  else return;
  event.preventDefault();
}

// The element, and `draw`, to be called once it is in the page.
export async function drawing({ nodes, edges }, { signal, onTap, wheelZooms }) {
  await library("cytoscape.min.js");
  const label = `A graph of ${count(nodes.length, "note")}. Arrow keys move it, + and - zoom, 0 fits it.`;
  const element = h("div.drawing", { tabindex: 0, role: "img", "aria-label": label, "data-key": "drawing" });
  const short = (title) =>
    [...title].length > 42 ? `${[...title].slice(0, 40).join("").trimEnd()}…` : title;
  const style = () => styles(edges.filter((edge) => edge.type).length <= 60);

  function draw() {
    const graph = cytoscape({
      container: element,
      elements: {
        nodes: nodes.map((n) => ({
          data: { ...n, id: n.iri, label: short(n.title), colour: colourOf(n.kind) },
        })),
        edges: lines(edges).map((data) => ({ data })),
      },
      style: style(),
      layout: { name: "preset" },
      minZoom: 0.1,
      autounselectify: true,
      userZoomingEnabled: wheelZooms,
    });
    (graph.nodes("[?centre]").length === 1 ? ring : springs)(graph);
    fit(graph);
    graph.on("tap", "node[?path]", (event) => onTap(event.target.data()));
    graph.on("mouseover", "node", ({ target }) => {
      graph.elements().difference(target.closedNeighborhood().addClass("near")).addClass("far");
      Object.assign(element, { title: target.data("title") }).style.cursor = target.data("path")
        ? "pointer"
        : "";
    });
    graph.on("mouseout", "node", () => {
      graph.elements().removeClass("near far");
      Object.assign(element, { title: "" }).style.cursor = "";
    });
    element.addEventListener("keydown", (event) => steer(graph, event));
    addEventListener("themechange", () => graph.style(style()), { signal });
    signal.addEventListener("abort", () => graph.destroy());
  }
  return { element, draw };
}
