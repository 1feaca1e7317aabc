// Links that let the keyboard jump to the page, and to each part of it that has `data-skip`.

import { fill, h } from "./page.js";

const FOCUSABLE = "a[href], button, input, select, textarea, summary";

export function focusOn(target) {
  if (!target.matches(FOCUSABLE) && !target.hasAttribute("tabindex")) target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

export function skipTo(target) {
  focusOn(target);
  target.scrollIntoView();
}

function link(target) {
  function onclick(event) {
    event.preventDefault();
    skipTo(target);
  }
  return h("a", { href: "#view", onclick }, `Skip to ${target.dataset.skip}`);
}

// `holder` follows the parts as they come and go. It is left alone otherwise, since a link in it may have the focus.
export function keepSkipLinks(holder, main) {
  let listed = [];
  function list() {
    const parts = [main, ...main.querySelectorAll("[data-skip]")].filter((part) => part.checkVisibility());
    if (parts.length !== listed.length || parts.some((part, index) => part !== listed[index]))
      fill(holder, (listed = parts).map(link));
  }
  new MutationObserver(list).observe(main, { childList: true, subtree: true });
  list();
}
