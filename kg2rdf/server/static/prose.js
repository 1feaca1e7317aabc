// Builds a rendered note from the elements that the server describes, and finds a place in it.

import { h } from "./page.js";

// Of the pictures seen so far, so that a page that is drawn again does not jump while they load.
const sizes = new Map();

function picture({ src, alt, width }) {
  const [naturalWidth, naturalHeight] = sizes.get(src) ?? [];
  function onload({ target }) {
    sizes.set(src, [target.naturalWidth, target.naturalHeight]);
    if (!width && naturalWidth) target.width = target.naturalWidth; // the file may have changed
  }
  const onerror = ({ target }) =>
    target.replaceWith(
      h("span.md-file", {}, h("span.md-remark", {}, "Picture that cannot be shown"), " ", alt),
    );
  const shown = width ?? (naturalWidth || null);
  const height = naturalWidth ? Math.round((shown * naturalHeight) / naturalWidth) : null;
  // With the origin spelt out, so that the address does not inherit a password from the page's.
  return h("img", {
    loading: "lazy",
    alt,
    width: shown,
    height,
    onload,
    onerror,
    src: location.origin + src,
  });
}

// `here` is the page's own address, for the links between footnotes and their references.
export function build(node, here) {
  if (typeof node === "string") return node;
  const [name, attributes, ...children] = node;
  if (name === "img") return picture(attributes);
  const element = h(
    name,
    attributes,
    children.map((child) => build(child, here)),
  );
  if (attributes.href?.startsWith("#")) element.href = here + attributes.href;
  if (element.matches("details")) element.dataset.key = `fold ${element.textContent.slice(0, 60)}`;
  if (element.matches(".scroll, pre")) element.dataset.key = `box ${element.textContent.slice(0, 60)}`;
  return element;
}

const linesOf = (element) => element.dataset.line.split(" ").map(Number);

// The innermost element that starts last at or before a line of the file, from line `first` on.
function elementAt(page, line, first) {
  let [found, start] = [null, first];
  for (const element of page.querySelectorAll("[data-line]")) {
    for (const own of linesOf(element)) {
      const inside = own === start && (!found || found.contains(element));
      if (own <= line && (own > start || inside)) [found, start] = [element, own];
    }
  }
  return found;
}

const follows = (first, second) => first.compareDocumentPosition(second) & Node.DOCUMENT_POSITION_FOLLOWING;

// Tints the block that holds a line, or the footnote of a `place`. Gives the element to open at.
export function arrive(page, { line, bodyLine, place }) {
  const hits = [...page.querySelectorAll(".md-hit")];
  const named = place && page.querySelector(`[data-place="${CSS.escape(place)}"]`);
  const at = named || (line && elementAt(page, line, line < bodyLine ? 1 : bodyLine));
  if (!at) return hits.find((hit) => hit.closest(".text")) ?? hits[0];
  const block = at.matches("br") ? at.parentElement.closest("p, li, div") : at;
  block.classList.add("md-arrived");
  const hit = hits.find((one) => block.contains(one) && follows(at, one));
  // A block that is taller than the window opens at the line itself.
  if (block.offsetHeight < innerHeight / 2) return block;
  return hit ?? (at.matches("br") ? at.insertAdjacentElement("afterend", h("span")) : block);
}
