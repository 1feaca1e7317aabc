// The shell: shows the view that the URL names, and shows it again when the vault changes.
//
// A view is `async ({ parameters, signal, go }) => ({ title, content, shown?, changed? })`. `shown` is called once
// the content is in the page. With `changed`, the view follows an edit itself and is not built again.

import { failure, fill, h, url } from "./page.js";
import { notePicker } from "./picker.js";
import { ask } from "./server.js";
import { conflicts } from "./views/conflicts.js";
import { findings } from "./views/findings.js";
import { graph } from "./views/graph.js";
import { home } from "./views/home.js";
import { note } from "./views/note.js";
import { query } from "./views/query.js";
import { search } from "./views/search.js";
import { strength } from "./views/strength.js";

const VIEWS = { "": home, search, note, graph, findings, conflicts, strength, query };
const POLL_MS = 750;
const byId = (id) => document.getElementById(id);
const main = byId("view");
let loading, showing, current, version;

// `arriving` is false when it is the same page again, which keeps its scroll, focus and open parts.
async function show(arriving) {
  if (loading !== showing) loading.abort();
  const mine = (loading = new AbortController());
  main.setAttribute("aria-busy", "true");
  let view;
  try {
    const parameters = new URLSearchParams(location.search);
    view = await VIEWS[location.pathname.slice(1)]({ parameters, signal: mine.signal, go });
  } catch (error) {
    view = { title: "Cannot show this", content: [h("h1", {}, "Cannot show this"), failure(error)] };
  }
  if (mine.signal.aborted) return;
  const keyed = (key) => main.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const open = [...main.querySelectorAll("details[open][data-key]")].map((part) => part.dataset.key);
  const focused = main.contains(document.activeElement) && document.activeElement.dataset.key;
  const first = !showing;
  showing?.abort();
  [showing, current] = [mine, view];
  fill(main, view.content).removeAttribute("aria-busy");
  document.title = `${view.title} · kg2rdf`;
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
  }
  if (!arriving) {
    for (const key of open) keyed(key)?.setAttribute("open", "");
    if (focused) keyed(focused)?.focus({ preventScroll: true });
  } else if (!first) {
    scrollTo(0, 0);
    if (document.activeElement !== finder.input) main.focus({ preventScroll: true });
  }
  view.shown?.();
}

function go(address, arriving = true) {
  if (address !== location.pathname + location.search) history.pushState(null, "", address);
  if (arriving) document.activeElement?.blur();
  show(arriving);
}

async function follow() {
  const trouble = byId("trouble");
  try {
    if (document.hidden) return;
    const now = await ask("version");
    byId("vault").textContent = now.vault;
    if (loading !== showing && version) return; // a slow view must get to finish, however often notes change
    if ((version && version !== now.version) || !trouble.hidden)
      current?.changed ? current.changed() : show(false);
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
    link.hash ? main.focus() : go(link.pathname + link.search);
  }
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input:not([type=checkbox]), textarea, select")) {
    event.preventDefault();
    finder.input.focus();
    finder.input.select();
  }
});
addEventListener("popstate", () => show(true));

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
show(true);
