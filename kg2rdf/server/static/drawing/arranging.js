// Places a drawing's notes and its window on them, and keeps both in the page's memory.
//
// `memory.drawing` is replaced and never changed, since entries of the history start out sharing it.

import { labelWidthIn } from "./labels.js";
import { bendEdges, fillIn, ring } from "./layout.js";

export function arranger(graph, memory) {
  const address = location.search;
  let isOurs = false; // whether a move is made here, and not by the reader

  const remember = (changes) => (memory.drawing = { ...memory.drawing, ...changes });
  const windowNow = () => ({
    zoom: graph.zoom(),
    pan: { ...graph.pan() },
    size: [graph.width(), graph.height()],
  });

  function quietly(act) {
    isOurs = true;
    act();
    isOurs = false;
  }

  function isInView(node) {
    const { x, y } = node.renderedPosition();
    return x > 10 && y > 10 && x < graph.width() - 10 && y < graph.height() - 10;
  }

  function fit() {
    const places = graph.nodes().map((node) => node.position());
    const margin = { x: labelWidthIn(graph.width()) / 2, y: 24 };
    const span = (axis, room) => {
      const values = places.map((place) => place[axis]);
      const [least, most] = [Math.min(...values), Math.max(...values)];
      return { middle: (least + most) / 2, zoom: (room - 2 * margin[axis]) / (most - least) };
    };
    const [across, down] = [span("x", graph.width()), span("y", graph.height())];
    const zoom = Math.max(graph.minZoom(), Math.min(1, across.zoom, down.zoom));
    const pan = { x: graph.width() / 2 - across.middle * zoom, y: graph.height() / 2 - down.middle * zoom };
    quietly(() => graph.viewport({ zoom, pan }));
    remember({ ...windowNow(), steered: false });
  }

  // A first drawing starts from a ring. After that, notes stay where they are and new ones find room.
  function placesOf(before, afresh) {
    const [nodes, first] = [graph.nodes(), graph.nodes("[?centre]")[0]];
    const [width, height] = [graph.width(), graph.height()];
    const saved = (places = {}) => Object.entries(places).filter(([id]) => graph.hasElementWithId(id));
    const around = first.neighborhood("node").difference(first);
    const start = afresh
      ? ring(first, around, { width, height, labelWidth: labelWidthIn(width) })
      : saved(before.places);
    const places = new Map([...start, ...saved(before.dragged)]);
    const centres = nodes.filter("[?centre]");
    const inTurn = [
      ...centres.toArray().flatMap((centre) => [centre, ...centre.neighborhood("node")]),
      ...nodes,
    ];
    fillIn(inTurn, places, width / height);
    return places;
  }

  function arrange() {
    const before = memory.drawing ?? {};
    const added = graph.nodes().filter((node) => !before.places?.[node.id()]);
    const [width, height] = before.size ?? [];
    const isResized = width !== graph.width() || height !== graph.height();
    const isOtherChoice = before.address !== address;
    const isUntouched = !before.steered && !before.dragged;
    const isRing = graph.nodes("[?centre]").length === 1;
    const afresh =
      added.length === graph.nodes().length ||
      (isResized && isUntouched) ||
      (isOtherChoice && isRing && added.nonempty());
    const places = placesOf(before, afresh);
    quietly(() => graph.nodes().positions((node) => places.get(node.id())));
    graph.batch(() => bendEdges(graph));
    remember({ address, places: Object.fromEntries(places) });
    if (!before.pan) return fit();

    const pan = {
      x: before.pan.x + (graph.width() - width) / 2,
      y: before.pan.y + (graph.height() - height) / 2,
    };
    quietly(() => graph.viewport({ zoom: before.zoom, pan }));
    remember(windowNow());
    const news = added.union(added.neighborhood("node[?centre]"));
    const missesNews = !news.every(isInView) || !graph.nodes().some(isInView);
    if (before.steered ? isOtherChoice && missesNews : isOtherChoice || isResized || missesNews) fit();
  }

  graph.on("viewport", () => isOurs || remember({ ...windowNow(), steered: true }));
  graph.on("position", "node", ({ target }) => {
    if (!isOurs)
      remember({ dragged: { ...memory.drawing.dragged, [target.id()]: { ...target.position() } } });
  });
  graph.on("dragfree", () => graph.batch(() => bendEdges(graph)));
  return { arrange, fit };
}
