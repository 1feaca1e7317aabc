// How a drawing looks at a zoom. Text keeps its size on the screen, so zooming in makes room for more labels.

import { GREY } from "../colours.js";
import { FONT } from "./labels.js";

export function styles(zoom) {
  const page = getComputedStyle(document.body);
  const theme = (name) => page.getPropertyValue(name).trim();
  const scale = Math.max(0.4, Math.min(1, Math.sqrt(zoom))) / zoom;
  const size = (pixels) => ({ width: pixels * scale, height: pixels * scale });
  const text = {
    label: "data(label)",
    "font-family": page.fontFamily,
    "line-height": FONT.lineHeight,
    "text-margin-x": "data(dx)",
    "text-margin-y": "data(dy)",
    "text-background-color": theme("--panel"),
    "text-background-opacity": 0.85,
    "text-background-padding": 1 / zoom,
  };
  const ink = (colour) => ({
    "line-color": colour,
    "source-arrow-color": colour,
    "target-arrow-color": colour,
  });
  return Object.entries({
    node: {
      ...text,
      ...size(17),
      color: theme("--text"),
      "font-size": FONT.node / zoom,
      "text-halign": "data(halign)",
      "text-valign": "data(valign)",
      "text-wrap": "wrap",
      "text-events": "yes",
      "background-color": "data(colour)",
    },
    "node[?corners]": { shape: "polygon", "shape-polygon-points": "data(corners)" },
    "node[?centre]": { ...size(28), "font-weight": "bold", "z-index": 1 },
    "node.focus": { "z-index": 2 },
    "node[!path]": {
      ...size(14),
      "background-opacity": 0,
      "border-width": 2 * scale,
      "border-style": "dashed",
      "border-color": GREY,
    },
    edge: {
      ...text,
      ...ink(GREY),
      color: theme("--muted"),
      "font-size": FONT.edge / zoom,
      "curve-style": "bezier",
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.9 * Math.min(1.5, scale), // past that, an arrow grows with its line
      width: 1.5 * scale,
    },
    "edge:simple": { "curve-style": "unbundled-bezier", "control-point-distances": "data(bend)" },
    "edge[!type]": { width: scale, "line-opacity": 0.6 },
    "edge[!type][?between]": { "line-opacity": 0.32 },
    "edge[?type]": { "z-index": 1 },
    "edge[?mutual]": { "source-arrow-shape": "triangle" },
    "edge[?inferred]": { ...ink(theme("--inferred")), color: theme("--inferred"), "line-style": "dashed" },
    "edge.near": { "line-opacity": 1 },
    ".far": { opacity: 0.15 },
  }).map(([selector, style]) => ({ selector, style }));
}
