// The reader's place in a page: scroll, focus, open parts and half-typed boxes.
//
// Each entry of the browser's history has a `memory`, a plain object that is kept for as long as the tab. The place
// is one part of it. A view may add others, such as a graph's zoom.

import { focusOn } from "./skips.js";

const BLOCKS = "h1, h2, h3, h4, h5, h6, p, li, tr, pre, dt, img";
const INPUT_EVENTS = ["wheel", "touchstart", "pointerdown", "keydown"];
const memories = new Map();

history.scrollRestoration = "manual";

export const newEntry = () => ({ entry: `kg2rdf ${Date.now()} ${Math.random()}` });

// That of the history's current entry. A new entry starts with a copy of `inherited`.
export function currentMemory(inherited = {}) {
  if (!history.state?.entry) history.replaceState(newEntry(), "");
  const { entry } = history.state;
  if (!memories.has(entry)) memories.set(entry, JSON.parse(sessionStorage[entry] ?? JSON.stringify(inherited)));
  return memories.get(entry);
}

// So that a reload, or Back from another site, finds them.
export function storeMemories() {
  try {
    for (const [entry, memory] of [...memories].reverse()) sessionStorage[entry] = JSON.stringify(memory);
  } catch {
    // The storage is full. A reload then opens at the top.
  }
}

// An element is found again by its label, and by how many before it have the same one.
const labelOf = (element) =>
  element.dataset.key ?? `${element.tagName} ${element.getAttribute("href") ?? element.textContent.slice(0, 80)}`;

function namesakes(main, tag, label) {
  return [...main.getElementsByTagName(tag)].filter((element) => labelOf(element) === label);
}

function describe(main, element) {
  const [tag, label] = [element.tagName, labelOf(element)];
  return [tag, label, namesakes(main, tag, label).indexOf(element)];
}

const find = (main, [tag, label, index]) => namesakes(main, tag, label)[index];

// The first block that starts in the window. Text added above it then leaves the window where it was.
function anchorOf(main) {
  for (const block of scrollY ? main.querySelectorAll(BLOCKS) : []) {
    const { top, height } = block.getBoundingClientRect();
    if (height && top >= 0 && top < innerHeight && !block.closest(".side, .long, .sticky"))
      return { at: describe(main, block), top };
  }
}

export function placeIn(main) {
  const all = (selector) => [...main.querySelectorAll(selector)];
  const each = (elements, value) => elements.map((element) => [describe(main, element), value(element)]);
  const active = document.activeElement;
  const typed = all("input[data-key]:not([type=checkbox])").filter((box) => box.value !== box.defaultValue);
  const scrolled = all("[data-key], pre, .scroll").filter((part) => part.scrollTop || part.scrollLeft);
  return {
    top: scrollY,
    anchor: anchorOf(main),
    open: each(all("details[data-key]"), (part) => part.open),
    typed: each(typed, (box) => box.value),
    scrolled: each(scrolled, (part) => [part.scrollLeft, part.scrollTop]),
    focus: active !== main && main.contains(active) && describe(main, active),
    selection: [active?.selectionStart, active?.selectionEnd],
  };
}

// Parts of a page come late. So `act` is done again whenever the page's size changes, until the reader takes over.
// Gives a function that tells whether that is still so.
export function untilTouched(main, signal, act) {
  const touched = new AbortController();
  const either = AbortSignal.any([signal, touched.signal]);
  let top;
  function again() {
    act();
    top = scrollY;
  }
  const observer = new ResizeObserver(again);
  either.addEventListener("abort", () => observer.disconnect());
  for (const type of INPUT_EVENTS) addEventListener(type, () => touched.abort(), { signal: either, capture: true });
  addEventListener("scroll", () => Math.abs(scrollY - top) > 1 && touched.abort(), { signal: either });
  again();
  observer.observe(main);
  return () => !either.aborted && Math.abs(scrollY - top) <= 1;
}

export function returnTo(place, main, signal, mayFocus) {
  const waiting = { ...place };
  function apply(part, act) {
    waiting[part] = waiting[part].filter(([described, value]) => {
      const element = find(main, described);
      if (element) act(element, value);
      return !element;
    });
  }
  return untilTouched(main, signal, () => {
    apply("open", (part, open) => (part.open = open));
    apply("typed", (box, value) => (box.value = value));
    apply("scrolled", (part, offsets) => part.scrollTo(...offsets));
    const focused = mayFocus && waiting.focus && find(main, waiting.focus);
    if (focused) {
      focusOn(focused);
      if (place.selection[0] != null) focused.setSelectionRange(...place.selection);
      waiting.focus = null;
    }
    const anchor = place.anchor && find(main, place.anchor.at)?.getBoundingClientRect();
    scrollTo(0, anchor?.height ? scrollY + anchor.top - place.anchor.top : place.top);
  });
}
