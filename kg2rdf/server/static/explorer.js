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
let composing; // Settles when an input method has finished its word.

// A page that stands in for a view, such as an error, leaves the view's place as it was.
function keepPlace() {
  if (!showing || showing.view.isStandIn || main.inert) return;
  const { view, memory, isReturning } = showing;
  view.leaving?.();
  const { top, anchor } = memory.place ?? {};
  memory.place = { ...placeIn(main), ...(isReturning?.() && { top, anchor }) };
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
    const ifCurrent = (address) => currentMemory() === memory && readdress(address);
    const given = { parameters, signal, go, memory, readdress: ifCurrent };
    const view = lost || (await VIEWS[location.pathname.slice(1)](given));
    const content = [[...notices, ...onParameters()].map(hint), view.content];
    return { ...view, isStandIn: Boolean(lost), content };
  } catch (error) {
    const title = "Cannot show this";
    return { title, isStandIn: true, content: [h("h1", {}, title), failure(error)] };
  }
}

// With `stay` it is the same page again, and takes over the place that the reader has in it.
// Gives whether it was shown, which it is not if another is asked for meanwhile.
async function show(stay, inherited = stay ? showing?.memory : {}) {
  if (loading !== showing?.controller) loading.abort();
  const controller = (loading = new AbortController());
  const { signal } = controller;
  const memory = currentMemory(inherited);
  if (!stay) {
    keepPlace();
    main.inert = true; // its controls would now change the next page's address
    delete finder.input.dataset.edited;
  }
  main.setAttribute("aria-busy", "true");
  const view = await build(signal, memory);
  await composing;
  if (signal.aborted) return false;
  keepPlace();
  if (stay && showing && memory !== showing.memory) {
    Object.assign(memory, structuredClone(showing.memory));
    // What was typed made the new page, and would not fit the old one on Back.
    if (!view.isStandIn && showing.memory.place) showing.memory.place.typed = [];
  }
  const [first, inFrame] = [!showing, document.activeElement.closest("header, #notices, #skips")];
  showing?.controller.abort();
  showing = { controller, view, memory };
  fill(main, view.content).removeAttribute("aria-busy");
  main.inert = false;
  document.title = `${view.title} · kg2rdf`;
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
  }
  if (!first && !inFrame && !stay) main.focus({ preventScroll: true });
  view.shown?.();
  const start = !memory.place && view.start?.();
  if (memory.place) showing.isReturning = returnTo(memory.place, main, signal, !inFrame);
  else if (start) openAt(start, signal);
  else scrollTo(0, 0);
  return true;
}

function go(address, { stay = false, replace = false } = {}) {
  const next = new URL(address, location);
  const isWithinPage = next.hash && next.pathname + next.search === location.pathname + location.search;
  if (!replace && next.href !== location.href) history.pushState(newEntry(), "", address);
  else history.replaceState(stay ? history.state : newEntry(), "", address);
  if (!stay && !main.contains(document.activeElement)) document.activeElement.blur();
  return isWithinPage && !stay ? show(false, { ...showing?.memory, place: null }) : show(stay);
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
finder.input.addEventListener("input", () => (finder.input.dataset.edited = ""));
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
main.addEventListener("compositionstart", () => {
  composing = new Promise((done) => {
    for (const type of ["compositionend", "focusout"]) main.addEventListener(type, done, { once: true });
  });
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
