// The shell: shows the view that the URL names, and shows it again when the vault changes.
//
// A view is `async ({ parameters, signal, go, memory, readdress }) => ({ title, content, ... })`. It may also give:
//   shown()    Called once the content is in the page.
//   start()    The element to open at, on a first visit.
//   leaving()  Called before the reader's place is kept, to add to `memory`. See place.js.
//   changed()  Follows an edit, so that the view is not built again.

import { loadColours } from "./colours.js";
import { failure, fill, h, url } from "./page.js";
import { notePicker } from "./picker.js";
import { currentMemory, newEntry, placeIn, returnTo, storeMemories, untilTouched } from "./place.js";
import { ask } from "./server.js";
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
let loading, showing, current, shownMemory, version;

function keepPlace() {
  if (!current) return;
  current.leaving?.();
  shownMemory.place = placeIn(main);
}

function openAt(target, signal) {
  for (let part = target.closest("details"); part; part = part.parentElement.closest("details")) part.open = true;
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  untilTouched(main, signal, () => target.scrollIntoView());
}

// With `stay` it is the same page again, and takes over the place that the reader has in it.
async function show(stay) {
  if (loading !== showing) loading.abort();
  const mine = (loading = new AbortController());
  const { signal } = mine;
  const memory = currentMemory(stay ? shownMemory : {});
  main.setAttribute("aria-busy", "true");
  let view;
  try {
    const parameters = new URLSearchParams(location.search);
    await loadColours(signal);
    view = await VIEWS[location.pathname.slice(1)]({ parameters, signal, go, memory, readdress });
  } catch (error) {
    view = { title: "Cannot show this", content: [h("h1", {}, "Cannot show this"), failure(error)] };
  }
  if (signal.aborted) return;
  if (stay) {
    keepPlace();
    Object.assign(memory, shownMemory);
  }
  const [first, elsewhere] = [!showing, document.activeElement.closest("header")];
  showing?.abort();
  [showing, current, shownMemory] = [mine, view, memory];
  fill(main, view.content).removeAttribute("aria-busy");
  document.title = `${view.title} · kg2rdf`;
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
  }
  if (!first && !elsewhere && !stay) main.focus({ preventScroll: true });
  view.shown?.();
  const start = !memory.place && view.start?.();
  if (memory.place) returnTo(memory.place, main, signal, !elsewhere);
  else if (start) openAt(start, signal);
  else scrollTo(0, 0);
}

function go(address, { stay = false, replace = false } = {}) {
  keepPlace();
  if (replace || address === location.pathname + location.search + location.hash) readdress(address);
  else history.pushState(newEntry(), "", address);
  if (!stay) document.activeElement?.blur();
  show(stay);
}

const readdress = (address) => history.replaceState(history.state, "", address);

async function follow() {
  const trouble = byId("trouble");
  try {
    if (document.hidden) return;
    const now = await ask("version");
    byId("vault").textContent = now.vault;
    if (loading !== showing && version) return; // a slow view must get to finish, however often notes change
    if ((version && version !== now.version) || !trouble.hidden)
      current?.changed ? current.changed() : show(true);
    [version, trouble.hidden] = [now.version, true];
  } catch (error) {
    fill(trouble, error.message).hidden = false;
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
  if (plain && link?.origin === location.origin && Object.hasOwn(VIEWS, link.pathname.slice(1))) {
    event.preventDefault();
    link.matches(".skip") ? main.focus() : go(link.pathname + link.search + link.hash);
  }
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input:not([type=checkbox]), textarea, select")) {
    event.preventDefault();
    finder.input.focus();
    finder.input.select();
  }
});
addEventListener("popstate", () => {
  keepPlace();
  show(false);
});
addEventListener("pagehide", () => {
  keepPlace();
  storeMemories();
});

const systemDark = matchMedia("(prefers-color-scheme: dark)");
function applyTheme() {
  document.documentElement.dataset.theme =
    localStorage.kg2rdfTheme ?? (systemDark.matches ? "dark" : "light");
  dispatchEvent(new Event("themechange"));
}
systemDark.addEventListener("change", applyTheme);
byId("theme").addEventListener("click", () => {
  const dark = document.documentElement.dataset.theme !== "dark";
  if (dark === systemDark.matches) localStorage.removeItem("kg2rdfTheme");
  else localStorage.kg2rdfTheme = dark ? "dark" : "light";
  applyTheme();
});

applyTheme();
await follow();
show(false);
