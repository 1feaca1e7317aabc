// Builds elements. Text only ever enters the page as text nodes, so a note cannot become markup.

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

export function h(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(key.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of present(children)) element.append(child);
  return element;
}

export function url(path, parameters = {}) {
  const pairs = parameters instanceof URLSearchParams ? [...parameters] : Object.entries(parameters);
  const query = String(new URLSearchParams(pairs.filter(([, value]) => value != null)));
  return query ? `${path}?${query}` : path;
}

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const commas = (items) => items.map((item, index) => [index > 0 && ", ", item]);
export const muted = (...children) => h("p.muted", {}, children);
export const failure = (error) => h("p.failure", { role: "alert" }, error.message);
export const hint = (text) => h("p.hint", { role: "note" }, text);
export const edgeName = (name) => h("span.edge", {}, name);
export const typeLink = (type) => h("a", { href: url("/type", { name: type }) }, type);

// `at` may give a `line` of the file to open at, and the words to `mark`.
export function noteUrl(path, { line, mark = [] } = {}) {
  return url("/note", new URLSearchParams([["name", path], ...(line ? [["line", line]] : []), ...mark.map((word) => ["mark", word])]));
}

export function noteLink(note, at) {
  if (note.attachment) return h("span", {}, note.title);
  return note.path
    ? h("a", { href: noteUrl(note.path, at) }, note.title)
    : h("span.missing", { title: "No note has this name" }, note.title);
}

export function section(title, total, ...children) {
  const heading = h("h2", {}, title, total != null && [" ", h("span.total", {}, number(total))]);
  return h("section", { "aria-label": title }, heading, children);
}

export function table(header, rows) {
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      header.map((name) => h("th", { scope: "col" }, name)),
    ),
  );
  const body = h(
    "tbody",
    {},
    rows.map((row) =>
      h(
        "tr",
        {},
        row.map((cell) => h("td", {}, cell)),
      ),
    ),
  );
  return h("div.scroll", { tabindex: 0 }, h("table", {}, head, body));
}

export function checkbox(key, checked, onchange, ...label) {
  return h("label.check", {}, h("input", { type: "checkbox", "data-key": key, checked, onchange }), label);
}

// Shows `waiting` until `content` is there, so that one slow part does not hold up a page.
export function later(content, waiting) {
  const holder = h("div", {}, waiting && muted(waiting));
  content.then(
    (children) => fill(holder, children),
    (error) => error.name === "AbortError" || fill(holder, failure(error)),
  );
  return holder;
}
