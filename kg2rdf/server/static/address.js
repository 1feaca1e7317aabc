// Checks a view's address before it is built: what it holds that means nothing, and where its notes are now.

import { h, muted, number, url } from "./page.js";
import { ask } from "./server.js";

// The other views refuse what they do not know, since their rows would look right and be wrong.
const KNOWN = {
  "/": [],
  "/search": ["q", "type", "limit", "include-deprecated"],
  "/note": ["name", "line", "mark", "part"],
  "/graph": ["note", "hide-type", "hide-edge", "inferred", "limit"],
};
const REPEATABLE = ["mark", "note", "hide-type", "hide-edge"];
const NOTES = {
  "/note": ["name"],
  "/graph": ["note"],
  "/findings": ["note"],
  "/conflicts": ["note"],
  "/strength": ["a", "b"],
};

export const readdress = (address) => history.replaceState(history.state, "", address);

// Of a repeated parameter the page would read the first, and the server the last.
export function usedParameters() {
  const given = new URLSearchParams(location.search);
  const isUsed = ([key], index) => REPEATABLE.includes(key) || [...given.keys()].indexOf(key) === index;
  return KNOWN[location.pathname] ? new URLSearchParams([...given].filter(isUsed)) : given;
}

export function onParameters() {
  const [known, given] = [KNOWN[location.pathname], new URLSearchParams(location.search)];
  const takes = known?.length ? `This page takes ${known.join(", ")}.` : "This page takes no parameter.";
  return [...new Set(known ? given.keys() : [])].flatMap((key) => {
    if (!known.includes(key)) return `"${key}" in the address is not used. ${takes}`;
    const repeated = given.getAll(key).length > 1 && !REPEATABLE.includes(key);
    return repeated ? `"${key}" is in the address more than once, and only the first is used.` : [];
  });
}

const isNote = ([key, value]) => value && NOTES[location.pathname]?.includes(key);

// The address with `path` for the note `name`, or without that note.
function withNote(name, path) {
  const pairs = [...new URLSearchParams(location.search)]
    .map((pair) => (isNote(pair) && pair[1] === name ? [pair[0], path] : pair))
    .filter(([, value]) => value != null);
  return url(location.pathname, new URLSearchParams(pairs)) + location.hash;
}

function lostView(name, { problem, offers, count }, others) {
  const offer = ({ title, path, why }) =>
    h("li", {}, h("a", { href: withNote(name, path) }, title), h("small", {}, path, why && ` · ${why}`));
  const content = h(
    "div.narrow",
    {},
    h("h1", {}, "Which note?"),
    h("p.hint", { role: "alert" }, problem),
    h("ul.rows.cards", {}, offers.map(offer)),
    count > offers.length && muted(`And ${number(count - offers.length)} more.`),
    h(
      "p.actions",
      {},
      others && h("a.button", { href: withNote(name, null) }, "Go on without it"),
      h("a.button", { href: url("/search", { q: name.replace(/^.*\/|\.md$/gi, "") }) }, "Search for it"),
    ),
  );
  return { title: "Which note?", content };
}

// Puts each note's path in the address, where a namesake cannot take its place. `lost` is a view to show instead.
export async function findNotes(signal) {
  const names = [...new Set([...new URLSearchParams(location.search)].filter(isNote).map(([, name]) => name))];
  const found = await Promise.all(names.map((name) => ask("whereabouts", { name }, { signal })));
  signal.throwIfAborted();
  found.forEach(({ path }, index) => path && path !== names[index] && readdress(withNote(names[index], path)));
  const index = found.findIndex(({ path }) => !path);
  return {
    notices: found.flatMap(({ notice }) => notice ?? []),
    lost: index >= 0 && lostView(names[index], found[index], names.length > 1),
  };
}
