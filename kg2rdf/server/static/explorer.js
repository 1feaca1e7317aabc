// The shell: shows the view that the URL names, and shows it again when the vault changes.
//
// A view is `async ({ parameters, signal, go, memory, readdress }) => ({ title, content, ... })`. It may also give:
//   shown()    Called once the content is in the page.
//   start()    The element to open at, on a first visit.
//   leaving()  Called before the reader's place is kept, to add to `memory`. See place.js.
//   changed()  Follows an edit, so that the view is not built again.

import { findNotes, onParameters, readdress, usedParameters } from "./address.js";
import { loadColours } from "./colours.js";
import { count, failure, fill, h, hint, url } from "./page.js";
import { notePicker } from "./picker.js";
import { currentMemory, newEntry, placeIn, returnTo, storeMemories, untilTouched } from "./place.js";
import { ask, ifOutdated } from "./server.js";
import { focusOn, keepSkipLinks } from "./skips.js";
import { switchTheme } from "./theme.js";
import { conflicts } from "./views/conflicts.js";
import { findings } from "./views/findings.js";
import { graph } from "./views/graph.js";
import { home } from "./views/home.js";
import { note } from "./views/note.js";
import { query } from "./views/query.js";
import { search } from "./views/search.js";
import { strength } from "./views/strength.js";
import { type } from "./views/type.js";

const VIEWS = { "": home, search, note, type, graph, findings, conflicts, strength, query };
const POLL_MS = 750;
const byId = (id) => document.getElementById(id);
const main = byId("view");
let loading; // The controller of the view that was last asked for.
let showing; // The view on the screen, with its controller and its memory.
let version;

function keepPlace() {
  if (!showing) return;
  showing.view.leaving?.();
  showing.memory.place = placeIn(main);
}

function openAt(target, signal) {
  for (let part = target.closest("details"); part; part = part.parentElement.closest("details"))
    part.open = true;
  focusOn(target);
  untilTouched(main, signal, () => target.scrollIntoView());
}

async function build(signal, memory) {
  try {
    const [{ notices, lost }] = await Promise.all([findNotes(signal), loadColours(signal)]);
    const parameters = usedParameters();
    const view = lost || (await VIEWS[location.pathname.slice(1)]({ parameters, signal, go, memory, readdress }));
    return { ...view, content: [[...notices, ...onParameters()].map(hint), view.content] };
  } catch (error) {
    return { title: "Cannot show this", content: [h("h1", {}, "Cannot show this"), failure(error)] };
  }
}

// With `stay` it is the same page again, and takes over the place that the reader has in it.
async function show(stay) {
  if (loading !== showing?.controller) loading.abort();
  const controller = (loading = new AbortController());
  const { signal } = controller;
  const memory = currentMemory(stay ? showing?.memory : {});
  main.setAttribute("aria-busy", "true");
  const view = await build(signal, memory);
  if (signal.aborted) return;
  keepPlace();
  if (stay && showing && memory !== showing.memory) {
    Object.assign(memory, structuredClone(showing.memory));
    showing.memory.place.typed = []; // it made the new page, and would not fit the old one on Back
  }
  const [first, inFrame] = [!showing, document.activeElement.closest("header, #notices, #skips")];
  showing?.controller.abort();
  showing = { controller, view, memory };
  fill(main, view.content).removeAttribute("aria-busy");
  document.title = `${view.title} · kg2rdf`;
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
  }
  if (!first && !inFrame && !stay) main.focus({ preventScroll: true });
  view.shown?.();
  const start = !memory.place && view.start?.();
  if (memory.place) returnTo(memory.place, main, signal, !inFrame);
  else if (start) openAt(start, signal);
  else scrollTo(0, 0);
}

function go(address, { stay = false, replace = false } = {}) {
  keepPlace();
  if (!replace && new URL(address, location).href !== location.href) history.pushState(newEntry(), "", address);
  else history.replaceState(stay ? history.state : newEntry(), "", address);
  if (!stay && !main.contains(document.activeElement)) document.activeElement.blur();
  show(stay);
}

const isSettled = () => loading === showing?.controller;

function showNotices(notices) {
  const part = byId("notices");
  if (part.dataset.notices === JSON.stringify(notices)) return;
  part.dataset.notices = JSON.stringify(notices);
  const summary = `${count(notices.length, "problem")} in the vault's ontology or set-up may affect what is shown`;
  const items = notices.map((text) => h("li", {}, text));
  fill(part, h("summary", {}, summary), h("ul", {}, items)).hidden = !notices.length;
}

async function follow() {
  const trouble = byId("trouble");
  try {
    if (document.hidden) return;
    const now = await ask("version");
    byId("vault").textContent = now.vault;
    showNotices(now.notices);
    if (!isSettled()) return; // a slow view must get to finish, however often notes change
    if (showing && (version !== now.version || !trouble.hidden)) {
      if (showing.view.changed) showing.view.changed();
      else ifOutdated(loading.signal, () => isSettled() && show(true));
    }
    [version, trouble.hidden] = [now.version, true];
  } catch (error) {
    fill(trouble, error.message, showing && "\nThe page below may be out of date.").hidden = false;
  } finally {
    setTimeout(follow, POLL_MS);
  }
}

const finder = notePicker(
  { name: "q", "aria-label": "Search", placeholder: "Search notes  ( / )" },
  (picked) => {
    finder.input.value = "";
    go(url("/note", { name: picked.path }));
  },
);
byId("search").append(finder.element);
byId("search").addEventListener("submit", (event) => {
  event.preventDefault();
  go(url("/search", { q: finder.input.value }));
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  if (plain && !event.defaultPrevented && link?.origin === location.origin && Object.hasOwn(VIEWS, link.pathname.slice(1))) {
    event.preventDefault();
    go(link.pathname + link.search + link.hash);
  }
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input:not([type=checkbox]), textarea, select")) {
    event.preventDefault();
    finder.input.focus();
    finder.input.select();
  }
});
addEventListener("popstate", () => show(false));
addEventListener("pagehide", () => {
  keepPlace();
  storeMemories();
});

byId("theme").addEventListener("click", switchTheme);

keepSkipLinks(byId("skips"), main);
await follow();
show(false);
