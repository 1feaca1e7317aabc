// The answer to a query: how many rows, why they may mislead, and the table.

import { count, failure, fill, h, hint, noteLink, number, table } from "../../page.js";
import { ask } from "../../server.js";

const SHORT_CELL = 40;
const LONG_CELL = 300;

function cell(value, key) {
  if (value.href) return h("a.web", { href: value.href, rel: "noreferrer" }, value.title);
  if (value.title != null) return h("span.name", {}, noteLink(value));
  if (value.length <= LONG_CELL) return h(value.length > SHORT_CELL ? "div.prose" : "span.name", {}, value);
  const opening = h("span", {}, `${[...value].slice(0, LONG_CELL / 2).join("")}… `);
  const summary = h("summary", {}, opening, h("small", {}, count(value.length, "character")));
  return h("details.prose", { "data-key": key }, summary, value);
}

function tableOf({ variables, rows }) {
  const cells = rows.map((row, line) => row.map((value, column) => cell(value, `cell ${line} ${column}`)));
  const box = table(variables, cells);
  box.dataset.key = "answer";
  return box;
}

function sizeOf(result) {
  const size = count(result.count, result.kind === "graph" ? "triple" : "row");
  if (!result.count) return `${size}. Nothing in the graph matches.`;
  return result.count > result.rows.length
    ? `${size}; these are the first ${number(result.rows.length)}.`
    : `${size}.`;
}

export function answerPanel(fileName, signal) {
  const status = h("p.muted", { role: "status" });
  const outdated = h("p.hint.outdated", { "aria-live": "polite", hidden: true });
  const body = h("div.body");

  async function download({ body, values }, kind) {
    try {
      const file = await ask("query-download", values, { method: "POST", body, signal });
      const href = URL.createObjectURL(new Blob([file]));
      h("a", { href, download: `${fileName}.${kind === "graph" ? "ttl" : "csv"}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      fill(status, error.message);
    }
  }

  return {
    element: h(
      "section.answer",
      { "aria-label": "Answer", "data-skip": "the answer" },
      outdated,
      status,
      body,
    ),

    waiting: () => fill(status, "Running…"),

    reveal: () => status.scrollIntoView({ block: "nearest" }),

    say(text) {
      fill(status, text);
      fill(body);
    },

    refuse(error) {
      fill(status);
      fill(body, failure(error));
    },

    present(result, request) {
      const hints = result.hints.map(hint);
      if (result.kind === "ask") {
        fill(status);
        return fill(body, h("p.score", {}, result.holds ? "Yes" : "No"), hints);
      }
      const onclick = () => download(request, result.kind);
      const label = result.kind === "graph" ? "Download Turtle" : "Download CSV";
      const box = result.count > 0 && tableOf(result);
      fill(
        status,
        sizeOf(result),
        box && [" ", h("button.small", { onclick, "data-key": "download" }, label)],
      );
      fill(body, hints, box);
      // Or else its scroll bar would be below the last row.
      if (box) box.classList.toggle("wide", box.scrollWidth > box.clientWidth);
    },

    // Says why the answer is no longer that of what is on the page, or with no reason that it is.
    outdate(reason) {
      const text = reason && body.firstChild ? `${reason} since this answer. Run it again.` : "";
      if (outdated.textContent !== text) fill(outdated, text).hidden = !text;
    },
  };
}
