// The colour of each type.

import { h } from "./page.js";

const PALETTE = [
  "#4a7de0",
  "#e08a2e",
  "#2fa37a",
  "#d45d79",
  "#9670dc",
  "#2aa5bd",
  "#b9a11f",
  "#a9724f",
  "#7aa83c",
];
export const GREY = "#8b93a3";
const given = [];

// A type keeps its colour for as long as the page is open.
export function colourOf(kind) {
  if (!kind || kind.startsWith("(")) return GREY;
  if (!given.includes(kind)) given.push(kind);
  return PALETTE[given.indexOf(kind) % PALETTE.length];
}

export function dot(kind) {
  const element = h("span.dot");
  element.style.background = colourOf(kind);
  return element;
}

// The shell awaits this before it builds a view.
export async function loadColours() {}
