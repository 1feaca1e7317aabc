// Search results.

import { h, muted, noteLink } from "../page.js";
import { ask } from "../server.js";

export async function search({ parameters, signal }) {
  const words = (parameters.get("q") ?? "").trim();
  const type = (parameters.get("type") ?? "").trim();
  const { results, more } = words || type ? await ask("search", { q: words, type }, { signal }) : { results: [] };
  const hits = results.map((hit) =>
    h("li", {}, noteLink(hit), h("small", {}, hit.path, hit.line && `:${hit.line}`), h("p", {}, hit.snippet)),
  );
  const nothing = muted(words || type ? "No note matches." : "Type some words in the search box.");
  const title = [words && `Search: ${words}`, type && `Type: ${type}`].filter(Boolean).join(" · ") || "Search";
  const list = hits.length ? h("ol.rows.hits", {}, hits) : nothing;
  const rest = more && muted(`These are the first ${hits.length}.`);
  return { title, content: h("div.narrow", {}, h("h1", {}, title), list, rest) };
}
