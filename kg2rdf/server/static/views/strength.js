// How strongly two notes are connected, or one note's strongest connections.

import { commas, count, h, muted, noteLink, table, url } from "../page.js";
import { changed } from "../paging.js";
import { notePicker } from "../picker.js";
import { ask } from "../server.js";

function bar(points, most) {
  const filled = h("span");
  filled.style.width = `${(100 * points) / (most || 1)}%`;
  return h("span.bar", {}, filled);
}

const total = (factors) => Object.values(factors).reduce((sum, points) => sum + points, 0);
const links = (notes) => commas(notes.map((note) => noteLink(note)));
const lines = (...items) => items.filter(Boolean).map((item) => h("div", {}, item));

function pair({ a, b, score, rating, reading, factors, most, evidence: seen }) {
  const mentions = (from, to, times) =>
    times > 0 && `${from.title} mentions ${to.title} ${times === 1 ? "once" : count(times, "time")}`;
  const factor = (name, evidence) => {
    const [points, of] = [factors, most].map((each) => each[name.toLowerCase()]);
    return [name, [bar(points, of), `${points} of ${of}`], evidence.length ? evidence : "Nothing"];
  };
  const rows = [
    factor("Direct", lines(mentions(a, b, seen.a_mentions_b), mentions(b, a, seen.b_mentions_a))),
    factor("Shared", lines(seen.both_link_to.length && ["Both link to ", links(seen.both_link_to)])),
    factor(
      "Structural",
      lines(
        seen.distance && `${count(seen.distance, "link")} apart, in either direction`,
        seen.folder && `Both in the folder ${seen.folder}`,
        seen.maps.length && ["Both on ", links(seen.maps)],
      ),
    ),
    factor(
      "Metadata",
      lines(
        seen.tags.length && `Tags: ${seen.tags.join(", ")}`,
        seen.types.length && `Type: ${seen.types.join(", ")}`,
      ),
    ),
  ];
  return [
    h("h2", {}, noteLink(a), " and ", noteLink(b)),
    h("p.score", {}, `${score} of ${total(most)} · ${rating}`),
    h("p", {}, reading),
    table(["Factor", "Points", "Evidence"], rows),
  ];
}

function strongest({ note, connections, most, is_cut: isCut, next_limit: limit }, go) {
  const rows = connections.map(({ b, score, rating, reading }) => [
    [noteLink(b), h("small", {}, reading)],
    [
      bar(score, total(most)),
      h(
        "a",
        { href: url("/strength", { a: note.path, b: b.path }) },
        `${score} of ${total(most)} · ${rating}`,
      ),
    ],
  ]);
  const heading = h("h2", {}, "The strongest connections of ", noteLink(note));
  const onclick = () => go(changed({ limit }), { stay: true });
  const more = limit > rows.length && h("button.small", { onclick, "data-key": "more" }, `Show up to ${limit}`);
  return [
    heading,
    rows.length ? table(["Note", "Strength"], rows) : muted("No other note has anything in common with it."),
    isCut && muted(`These are the first ${rows.length}, and there are more. `, more),
  ];
}

export async function strength({ parameters, signal, go }) {
  const [a, b] = ["a", "b"].map((name) => parameters.get(name) ?? "");
  const data = await ask("strength", parameters, { signal });
  const result = data.connections ? strongest(data, go) : data.factors && pair(data);
  const field = (label, name, value, placeholder) =>
    h("label.field", {}, label, notePicker({ name, value, placeholder, "data-key": name }).element);
  function onsubmit(event) {
    event.preventDefault();
    go(url("/strength", Object.fromEntries([...new FormData(event.target)].filter(([, value]) => value))), {
      stay: true,
    });
  }
  const form = h(
    "form.actions",
    { onsubmit },
    field("Between", "a", a, "a note"),
    field("and", "b", b, "any other"),
    h("button.primary", { "data-key": "measure" }, "Measure"),
  );
  const help = muted("Give two notes for their score, or one for its strongest connections.");
  return {
    title: "Connection strength",
    content: h("div.narrow", {}, h("h1", {}, "Connection strength"), help, form, result),
  };
}
