// Draws a neighbourhood with Cytoscape, and lets the reader steer it.

import { lookOf } from "./colours.js";
import { arranger } from "./drawing/arranging.js";
import { placeLabels } from "./drawing/labels.js";
import { styles } from "./drawing/styles.js";
import { count, fill, h } from "./page.js";
import { library } from "./server.js";

const SETTLE_MS = 60;
const ZOOM_STEP = 1.25;
const UNLABELLED = { label: "", halign: "center", valign: "bottom", dx: 0, dy: 0 };

// Two notes that link to each other get one line, with an arrow at each end.
function lines(edges) {
  const key = (source, target, { type, inferred }) => `${source} ${target} ${type} ${inferred}`;
  const all = new Set(edges.map((edge) => key(edge.source, edge.target, edge)));
  const isMutual = (edge) => edge.source !== edge.target && all.has(key(edge.target, edge.source, edge));
  return edges
    .map((edge) => ({ ...edge, mutual: isMutual(edge) }))
    .filter((edge) => !edge.mutual || edge.source < edge.target);
}

function elementsOf({ nodes, edges }) {
  const centres = new Set(nodes.filter((node) => node.centre).map((node) => node.iri));
  return {
    nodes: nodes.map((node) => {
      const { colour, corners } = lookOf(node.kind);
      return { data: { ...node, ...UNLABELLED, id: node.iri, colour, corners: corners?.flat().join(" ") } };
    }),
    edges: lines(edges).map((edge) => {
      const between = !centres.has(edge.source) && !centres.has(edge.target);
      return { data: { ...edge, ...UNLABELLED, between, bend: 0 } };
    }),
  };
}

function zoomBy(graph, factor) {
  graph.zoom({
    level: graph.zoom() * factor,
    renderedPosition: { x: graph.width() / 2, y: graph.height() / 2 },
  });
}

function steer(graph, fit, event) {
  const pan = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
  const zoom = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[event.key];
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (pan) graph.panBy({ x: pan[0], y: pan[1] });
  else if (zoom) zoomBy(graph, zoom);
  else if (event.key === "0") fit();
  else return;
  event.preventDefault();
}

// Keeps sizes and labels in step with the zoom and with what is pointed at.
function labeller(graph, remark, signal) {
  let focus, styledFor, timer;

  function refresh() {
    clearTimeout(timer);
    const wanted = `${graph.zoom()} ${document.documentElement.dataset.theme}`;
    if (styledFor !== wanted) graph.style(styles(graph.zoom()));
    styledFor = wanted;
    const unnamed = placeLabels(graph, focus);
    if (!focus)
      fill(remark, unnamed > 0 && `No room for ${count(unnamed, "name")}. Zoom in, or point at a note.`);
  }

  function soon() {
    clearTimeout(timer);
    timer = setTimeout(refresh, SETTLE_MS);
  }

  function pointAt(target) {
    focus = target;
    graph.batch(() => {
      graph.elements().removeClass("focus near far");
      const near = target?.isNode() ? target.closedNeighborhood() : target;
      target?.addClass("focus");
      near?.addClass("near");
      if (target?.isNode()) graph.elements().difference(near).addClass("far");
    });
    soon();
  }

  graph.on("viewport position", soon);
  addEventListener("themechange", refresh, { signal });
  signal.addEventListener("abort", () => clearTimeout(timer));
  return { refresh, pointAt };
}

function followPointer(graph, pointAt, onTap) {
  const box = graph.container();
  let unnamed; // a finger cannot hover, so its first tap on a note with no label shows the label
  box.addEventListener("pointerdown", ({ pointerType }) => {
    unnamed = pointerType === "touch" ? graph.nodes("[!label]") : graph.collection();
  });
  graph.on("tap", ({ target }) => {
    if (target === graph) pointAt(null);
    else if (target.data("path") && !unnamed?.contains(target)) onTap(target.data());
    else pointAt(target);
  });
  graph.on("mouseover", "node, edge[?type]", ({ target }) => {
    box.title = target.data("title") ?? "";
    box.style.cursor = target.data("path") ? "pointer" : "";
    pointAt(target);
  });
  graph.on("mouseout", "node, edge[?type]", () => {
    box.title = box.style.cursor = "";
    pointAt(null);
  });
}

// The element, and `draw`, to be called once it is in the page. Zoom and positions are kept in `memory`.
// Without `wheelZooms` the wheel scrolls the page, and so does a finger until the reader has zoomed in.
export async function drawing(data, { signal, onTap, wheelZooms, memory = {} }) {
  await library("cytoscape.min.js");
  const label = `A graph of ${count(data.nodes.length, "note")}. Arrow keys move it, + and - zoom, 0 fits it.`;
  const box = h("div.drawing", { tabindex: 0, role: "img", "aria-label": label, "data-key": "drawing" });
  const remark = h("small");
  const button = (name, text) =>
    h("button", { type: "button", "aria-label": name, title: name, "data-key": name }, text);
  const [closer, further, whole] = [button("Zoom in", "+"), button("Zoom out", "−"), button("Fit", "Fit")];

  function draw() {
    const graph = cytoscape({
      container: box,
      elements: elementsOf(data),
      style: [],
      layout: { name: "preset", fit: false },
      // At 1 labels are blurred, and at 2 many edges are slow to paint.
      pixelRatio: Math.max(data.edges.length < 500 ? 2 : 1, devicePixelRatio),
      minZoom: 0.05,
      maxZoom: 4,
      autounselectify: true,
      boxSelectionEnabled: false,
      userZoomingEnabled: wheelZooms,
    });
    const { arrange, fit } = arranger(graph, memory);
    const { refresh, pointAt } = labeller(graph, remark, signal);
    let size;

    function fillBox() {
      const now = `${box.clientWidth} ${box.clientHeight}`;
      if (now === size || !box.clientWidth) return;
      size = now;
      graph.resize();
      arrange();
      refresh();
    }

    fillBox();
    const observer = new ResizeObserver(fillBox);
    observer.observe(box);
    followPointer(graph, pointAt, onTap);
    box.addEventListener("keydown", (event) => steer(graph, fit, event));
    closer.addEventListener("click", () => zoomBy(graph, ZOOM_STEP));
    further.addEventListener("click", () => zoomBy(graph, 1 / ZOOM_STEP));
    whole.addEventListener("click", fit);
    // Cytoscape then hears of no touch. A tap still reaches it, as the click that the browser makes of it.
    const leaveToPage = (event) => wheelZooms || graph.zoom() > 1 || event.stopPropagation();
    box.addEventListener("touchstart", leaveToPage, { capture: true, passive: true });
    signal.addEventListener("abort", () => {
      observer.disconnect();
      graph.destroy();
    });
  }
  return { element: h("div.picture", {}, box, h("div.zoom", {}, remark, closer, further, whole)), draw };
}
