// Addresses that differ from the present one in a choice or two, and the links between the pages of a list.

import { h, number, url } from "./page.js";
import { skipTo } from "./skips.js";

// An empty value takes a parameter out. It starts from the address as it is now, so that quick choices add up.
export function changed(changes) {
  const parameters = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries({ page: null, ...changes })) {
    parameters.delete(name);
    for (const one of [value].flat().filter(Boolean)) parameters.append(name, one);
  }
  return url(location.pathname, parameters);
}

export function isOn(parameters, name) {
  return (
    parameters.has(name) && !["0", "false", "no", "off"].includes(parameters.get(name).trim().toLowerCase())
  );
}

const range = ({ first, last, count }) => `${number(first)}–${number(last)} of ${number(count)}`;

// `start` selects the part that each page opens at.
export function pager(paging, go, start = "main") {
  const { page, pages } = paging;
  const current = () => Math.min(Number(new URLSearchParams(location.search).get("page") ?? 1), pages);
  function button(label, target, isAtEnd) {
    async function onclick() {
      const wanted = Math.max(1, Math.min(target(), pages));
      if (wanted === current()) return;
      const isShown = await go(changed({ page: wanted > 1 && wanted }), { stay: true });
      if (isShown) skipTo(document.querySelector(start) ?? document.querySelector("main"));
    }
    // Not `disabled`, which would drop the keyboard's focus on the last page.
    return h("button", { onclick, "data-key": `page ${label}`, "aria-disabled": isAtEnd && "true" }, label);
  }
  return (
    pages > 1 &&
    h(
      "nav.actions.pager",
      { "aria-label": "Pages" },
      button("First", () => 1, page === 1),
      button("Previous", () => current() - 1, page === 1),
      h("span.total", {}, range(paging)),
      button("Next", () => current() + 1, page === pages),
      button("Last", () => pages, page === pages),
    )
  );
}
