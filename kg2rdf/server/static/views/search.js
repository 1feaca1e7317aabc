// Search results, each with the reason that it is there.

import { count, h, hint, muted, noteLink, noteUrl, number, typeLink } from "../page.js";
import { changed } from "../paging.js";
import { ask } from "../server.js";

const quoted = (words) => words.map((word) => `“${word}”`).join(", ");
const marked = (pieces) => pieces.map((piece, index) => (index % 2 ? h("mark", {}, piece) : piece));

function reason({ held, lacking, mark, via, replaces }) {
  const route = via && [
    replaces ? "Replaces the deprecated note " : held.length ? "Ranked higher through " : "Found through ",
    noteLink(via),
    ".",
  ];
  let words;
  if (held.length) words = lacking.length > 0 && `Lacks ${quoted(lacking)}. `;
  else if (mark.length) words = `Has only related words: ${quoted(mark)}. `;
  else words = via ? "Has none of the words. " : "Found by its name. ";
  return (words || route) && h("p.reason", {}, words, route);
}

function result(hit, hasWords) {
  return h(
    hasWords && !hit.held.length ? "li.indirect" : "li",
    {},
    h("a.title", { href: noteUrl(hit.path, hit) }, marked(hit.title)),
    hit.deprecated && h("span.badge.warning", {}, "deprecated"),
    hit.template && h("span.badge.warning", {}, "template"),
    h("small", {}, hit.path, hit.line && `:${hit.line}`),
    hasWords && reason(hit),
    hit.snippet.length > 0 && h("p.snippet", { dir: "auto" }, marked(hit.snippet)),
  );
}

function summary({ total, with_all: all, with_some: some }) {
  const others = total - all - some;
  const parts = [
    `${all ? number(all) : "none"} with ${some ? "all the words" : "the words"}`,
    some > 0 && `${number(some)} with some of them`,
    others > 0 && `${number(others)} without them`,
  ];
  return `${count(total, "note")}: ${parts.filter(Boolean).join(", ")}.`;
}

// The box in the page's header has the words for as long as their results are shown.
let boxFilledFor;

function fillBox(words, memory, signal) {
  const box = document.querySelector("#search input");
  if (boxFilledFor !== memory && !("edited" in box.dataset)) box.value = words;
  boxFilledFor = memory;
  signal.addEventListener("abort", () => {
    if (location.pathname === "/search") return;
    if (box.value === words) box.value = "";
    boxFilledFor = null;
  });
}

export async function search({ parameters, signal, go, memory }) {
  const words = (parameters.get("q") ?? "").trim();
  const type = (parameters.get("type") ?? "").trim();
  const title =
    [words && `Search: ${words}`, type && `Type: ${type}`].filter(Boolean).join(" · ") || "Search";
  const view = (...children) => ({
    title,
    content: h("div.narrow", {}, h("h1", {}, title), children),
    shown: () => fillBox(words, memory, signal),
  });
  if (!words && !type) return view(muted("Type some words in the search box."));

  const found = await ask("search", parameters, { signal });
  const choose = (changes) => go(changed(changes), { stay: true });
  const button = (label, onclick) => h("button.small", { onclick }, label);

  // The button is gone from the longer list, so the keyboard goes on from the last result that it had.
  function showMore() {
    hits.at(-1).querySelector("a").focus({ preventScroll: true });
    choose({ limit: found.next_limit });
  }

  function unknownWord([word, better]) {
    const whole = (part) => (part.toLowerCase() === word ? better : part);
    const q = words.replace(/[\p{L}\p{N}\p{M}]+/gu, whole);
    const offer = better && h("a", { href: changed({ q: q === words ? better : q }) }, better);
    return hint([`No note has the word “${word}”.`, offer && [" Did you mean “", offer, "”?"]]);
  }

  const { results, total } = found;
  const hits = results.map((hit) => result(hit, Boolean(words)));
  const cut = total > hits.length && `These are the first ${number(hits.length)} of ${number(total)}. `;
  return view(
    muted(
      !total ? "No note matches." : words ? summary(found) : `${count(total, "note")}.`,
      found.uncounted.length > 0 && ` Not searched for: ${quoted(found.uncounted)}.`,
      type && total > 0 && [" The table of ", typeLink(type), " has their fields."],
      type && words && [" ", h("a", { href: changed({ type: null }) }, "Search notes of every type")],
    ),
    found.notices.map(hint),
    found.unknown.map(unknownWord),
    found.deprecated > 0 &&
      hint([
        `Left out: ${count(found.deprecated, "deprecated note")}. `,
        button("Include deprecated notes", () => choose({ "include-deprecated": 1 })),
      ]),
    hits.length > 0 && h("ol.rows.hits", { "data-skip": "the results" }, hits),
    cut &&
      muted(
        cut,
        found.next_limit
          ? button("Show more", showMore)
          : [h("code", {}, "kg2rdf search --limit"), " lists more."],
      ),
  );
}
