// The list beside the editor: the named queries in their groups, and texts that were left without being run.

import { h, muted, url } from "../../page.js";

const GROUPS = {
  checks: "This vault's checks",
  rules: "This vault's rules",
  everyday: "Notes, links and tasks",
  conflicts: "Conflicts",
  graph: "Analyses of the graph, and their parts",
};
const MOST_DRAFTS = 5;

const drafts = () => JSON.parse(sessionStorage.kg2rdfDrafts ?? "[]");

// The history's memory is not enough: going back and then elsewhere drops an entry.
function storeDrafts(texts) {
  try {
    sessionStorage.kg2rdfDrafts = JSON.stringify(texts.slice(0, MOST_DRAFTS));
  } catch {
    // The storage is full, and Back still has the text.
  }
}

export const keepDraft = (text) => storeDrafts([...new Set([text, ...drafts()])]);
export const dropDraft = (text) => storeDrafts(drafts().filter((other) => other !== text));

const group = (title, items) =>
  items.length > 0 &&
  h("details", { open: true, "data-key": title }, h("summary", {}, title), h("ul.rows", {}, items));

export function queryList({ queries, notices }, currentName, currentText, openDraft) {
  function entry({ name, summary, faulty }) {
    const link = { href: url("/query", { name }), "aria-current": name === currentName && "true" };
    return h("li", {}, h("a", link, name), h(faulty ? "small.error" : "small", {}, summary));
  }
  function draft(text) {
    const gist = text.replace(/^\s*(#|PREFIX\b).*/gim, "").trim() || text;
    return h("li", {}, h("button.draft", { onclick: () => openDraft(text) }, gist.slice(0, 200)));
  }
  const unrun = drafts().filter((text) => text !== currentText);
  return [
    h("h2", {}, "Named queries"),
    group("Left without running", unrun.map(draft)),
    notices.map((notice) => muted(notice)),
    Object.entries(GROUPS).map(([key, title]) =>
      group(title, queries.filter((query) => query.group === key).map(entry)),
    ),
  ];
}

// Scrolls the list, and not the page.
export function revealCurrent(list) {
  const current = list.querySelector("li:has([aria-current])");
  const below = current?.getBoundingClientRect().bottom - list.getBoundingClientRect().bottom;
  if (below > 0) list.scrollTop = below + list.clientHeight / 2;
}
