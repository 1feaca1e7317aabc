// Search results.

import { h, muted, noteLink } from "../page.js";
import { ask } from "../server.js";

export async function search({ parameters, signal }) {
  const words = (parameters.get("q") ?? "").trim();
  const { results } = words ? await ask("search", { q: words }, { signal }) : { results: [] };
  const hits = results.map((hit) =>
    h("li", {}, noteLink(hit), h("small", {}, hit.path, hit.line && `:${hit.line}`), h("p", {}, hit.snippet)),
  );
  const nothing = muted(words ? "No note matches." : "Type some words in the search box.");
  const title = words ? `Search: ${words}` : "Search";
  return {
    title,
    content: h("div.narrow", {}, h("h1", {}, title), hits.length ? h("ol.rows.hits", {}, hits) : nothing),
  };
}
