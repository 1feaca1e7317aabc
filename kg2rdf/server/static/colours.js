// The colour and shape of each type. They follow from the names of the vault's types, and from nothing else.

import { h } from "./page.js";
import { ask } from "./server.js";

// prettier-ignore
const HUES = [
  "#3f7be0", "#ee8a1e", "#2e9e4f", "#dc4444", "#9467e0", "#2fb8dc",
  "#d2b814", "#9c6b45", "#f08fbf", "#96c83c", "#128a8a", "#bf3aa8",
];
const STRIDES = [1, 5, 7, 11]; // steps that visit every hue
const SHADES = [0, 0.14, -0.14, 0.24, -0.22, 0.07, -0.07]; // towards white, or below 0 towards black

function star(points, inner) {
  return Array.from({ length: 2 * points }, (_, corner) => {
    const [angle, reach] = [(corner * Math.PI) / points, corner % 2 ? inner : 1];
    return [Math.sin(angle) * reach, -Math.cos(angle) * reach];
  });
}

// The corners of each, from -1 to 1. The first is a circle.
// prettier-ignore
const SHAPES = [
  null,
  [[-0.8, -0.8], [0.8, -0.8], [0.8, 0.8], [-0.8, 0.8]],
  [[0, -1], [1, 0], [0, 1], [-1, 0]],
  [[0, -1], [1, 0.8], [-1, 0.8]],
  [[0, 1], [1, -0.8], [-1, -0.8]],
  star(5, 0.5),
  [[-0.4, -1], [0.4, -1], [0.4, -0.4], [1, -0.4], [1, 0.4], [0.4, 0.4], [0.4, 1], [-0.4, 1], [-0.4, 0.4], [-1, 0.4],
    [-1, -0.4], [-0.4, -0.4]],
];

export const GREY = "#8b93a3";
const PLAIN = { colour: GREY, corners: null };
const NO_NOTE = ["(missing)", "(attachment)"];
let looks = new Map();

// FNV-1a.
function hash(text) {
  let value = 2166136261;
  for (const char of text) value = Math.imul(value ^ char.codePointAt(0), 16777619);
  return (value ^ (value >>> 15)) >>> 0;
}

// What a type asks for in each round: its own hue, then any free hue, then its own hue in another shape.
function wish(seed, round) {
  const [own, rest] = [seed % HUES.length, Math.floor(seed / HUES.length)];
  if (round < HUES.length) return [(own + round * STRIDES[rest % STRIDES.length]) % HUES.length, 0];
  const [later, others] = [round - HUES.length, SHAPES.length - 1];
  return [own, 1 + (later < others ? (rest + later) % others : later)];
}

function shaded(colour, shade) {
  const channel = (hex) => {
    const value = parseInt(hex, 16);
    return Math.round(value + shade * (shade > 0 ? 255 - value : value));
  };
  return colour.replace(/\w\w/g, (hex) => channel(hex).toString(16).padStart(2, "0"));
}

function look(hue, variant) {
  const corners = SHAPES[(variant + Math.floor(variant / SHADES.length)) % SHAPES.length];
  return { colour: shaded(HUES[hue], SHADES[variant % SHADES.length]), corners };
}

// Every type has its first wish heard before any has its second, so a new type seldom moves another.
export function looksFor(keys) {
  const [given, taken] = [new Map(), new Set()];
  const seeded = keys.toSorted().map((key) => [key, hash(key)]);
  seeded.sort((one, other) => one[1] - other[1]);
  for (let round = 0; given.size < keys.length; round++) {
    for (const [key, seed] of seeded) {
      const wanted = wish(seed, round);
      if (given.has(key) || taken.has(String(wanted))) continue;
      taken.add(String(wanted));
      given.set(key, look(...wanted));
    }
  }
  return given;
}

// The server names each spelling that the vault has. One that is typed into an address may be another.
export const lookOf = (kind) =>
  looks.get(kind) ?? looks.get(kind?.trim().toLowerCase().replace(/[ -]/g, "_")) ?? PLAIN;

export function dot(kind) {
  const element = h(NO_NOTE.includes(kind) ? "span.dot.hollow" : "span.dot");
  const { colour, corners } = lookOf(kind);
  if (!NO_NOTE.includes(kind)) element.style.background = colour;
  if (corners) {
    const points = corners.map((corner) => corner.map((at) => `${50 + 50 * at}%`).join(" "));
    Object.assign(element.style, { borderRadius: 0, clipPath: `polygon(${points})` });
  }
  return element;
}

// The shell awaits this before it builds a view. If the vault cannot be read, the view is the one to say so.
export async function loadColours(signal) {
  const spellings = await ask("colours", {}, { signal }).catch(() => null);
  if (!spellings) return;
  looks = looksFor(Object.keys(spellings));
  for (const [key, names] of Object.entries(spellings)) {
    for (const name of names) looks.set(name, looks.get(key));
  }
}
