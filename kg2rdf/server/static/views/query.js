// The query editor: YASQE, the named queries, and the answer as a table of titles.

import { checkbox, count, failure, fill, h, muted, noteLink, number, table, url } from "../page.js";
import { notePicker } from "../picker.js";
import { ask, library } from "../server.js";

const FIRST = `SELECT ?note (COUNT(?from) AS ?links) WHERE {
  ?from kg:linksTo ?note .
}
GROUP BY ?note
ORDER BY DESC(?links)
LIMIT 20`;

function openEditor(holder, text, { prefixes, terms }, run) {
  // In place of YASQE's own completers, which ask services on the web.
  Yasqe.registerAutocompleter(
    {
      name: "vocabulary",
      bulk: false,
      autoShow: true,
      isValidCompletionPosition: (editor) => /^\w+:\w*$/.test(editor.getCompleteToken().string),
      get: (_, token) => terms.filter((term) => term.startsWith(token.string) && term !== token.string),
    },
    false,
  );
  Yasqe.defaults.autocompleters = ["variables", "vocabulary"];
  const editor = new Yasqe(holder, {
    value: "",
    persistenceId: null,
    consumeShareLink: null,
    createShareableLink: null,
    showQueryButton: false,
    resizeable: false,
    viewportMargin: Infinity,
    screenReaderLabel: "SPARQL query",
    extraKeys: { "Ctrl-Enter": run, "Cmd-Enter": run, Tab: false, "Shift-Tab": false },
  });
  // The server knows these prefixes undeclared, so the syntax check has to as well.
  const mode = editor.getMode();
  const start = mode.startState;
  mode.startState = () => ({ ...start(), prefixes: { ...prefixes } });
  editor.setValue(text);
  editor.getDoc().clearHistory();
  return editor;
}

function parameterField(parameter, parameters) {
  const name = `p.${parameter.name}`;
  const attributes = {
    name,
    value: parameters.get(name),
    placeholder: parameter.default ?? "any",
    title: parameter.description,
  };
  const type = parameter.kind === "date" ? "date" : "text";
  const input =
    parameter.kind === "note" ? notePicker(attributes).element : h("input", { ...attributes, type });
  return h("label.field", {}, parameter.name, input);
}

export async function query({ parameters, signal }) {
  const [catalogue] = await Promise.all([ask("catalogue", {}, { signal }), library("yasqe.min.js")]);
  const name = parameters.get("name")?.replaceAll("_", "-");
  const named = catalogue.queries.find((item) => item.name.replaceAll("_", "-") === name);
  if (name && !named) throw new Error(`No query is called "${name}".`);
  const holder = h("div.panel.editor");
  const status = h("p.muted", { role: "status" });
  const answer = h("div");
  const stop = h("button", { type: "button", hidden: true, onclick: () => running.abort() }, "Stop");
  let editor, running;

  async function download(asked, text, kind) {
    try {
      const body = await ask("query", { ...asked, download: 1 }, { method: "POST", body: text, signal });
      const href = URL.createObjectURL(new Blob([body]));
      h("a", { href, download: `${named?.name ?? "query"}.${kind === "graph" ? "ttl" : "csv"}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      fill(status, error.message);
    }
  }

  function present(result, asked, text) {
    const hints = (result.hints ?? []).map((hint) => h("p.hint", { role: "note" }, hint));
    if (result.kind === "ask")
      return [fill(status), fill(answer, h("p.score", {}, result.holds ? "Yes" : "No"), hints)];
    const cut = result.count > result.rows.length && `; these are the first ${number(result.rows.length)}`;
    const onclick = () => download(asked, text, result.kind);
    const save = h("button.small", { onclick }, result.kind === "graph" ? "Download Turtle" : "Download CSV");
    const rows = result.rows.map((row) => row.map((cell) => (cell.path ? noteLink(cell) : cell)));
    fill(status, count(result.count, result.kind === "graph" ? "triple" : "row"), cut, ". ", save);
    fill(answer, rows.length > 0 && table(result.variables, rows), hints);
  }

  async function run() {
    running?.abort();
    const mine = (running = new AbortController());
    const text = editor.getValue();
    const asked = Object.fromEntries([...new FormData(form)].filter(([, value]) => value));
    const edited = text === named?.text ? null : text;
    const address = url("/query", { name: named?.name, query: edited, ...asked });
    if (address.length < 60_000) history.replaceState(null, "", address);
    fill(status, "Running…");
    stop.hidden = false;
    try {
      present(await ask("query", asked, { method: "POST", body: text, signal: mine.signal }), asked, text);
    } catch (error) {
      if (mine !== running) return;
      fill(status, mine.signal.aborted && "Stopped.");
      fill(answer, !mine.signal.aborted && failure(error));
    }
    stop.hidden = true;
  }
  signal.addEventListener("abort", () => running?.abort());

  const unreasoned = checkbox("no-infer", parameters.has("no-infer"), null, "Only what the notes say");
  Object.assign(unreasoned.firstChild, { name: "no-infer", value: "1" });
  const form = h(
    "form.actions",
    { onsubmit: (event) => (event.preventDefault(), run()) },
    h("button.primary", { title: "Ctrl-Enter" }, "Run"),
    named?.parameters.map((parameter) => parameterField(parameter, parameters)),
    h(
      "label.field",
      {},
      "As of",
      h("input", { type: "date", name: "as-of", value: parameters.get("as-of") }),
    ),
    unreasoned,
    stop,
  );
  const entry = (item) =>
    h(
      "li",
      {},
      h(
        "a",
        { href: url("/query", { name: item.name }), "aria-current": item === named && "true" },
        item.name,
      ),
      h("small", {}, item.summary),
    );
  const list = h(
    "nav.side",
    { "aria-label": "Named queries" },
    h("h2", {}, "Named queries"),
    h("ul.rows", {}, catalogue.queries.map(entry)),
  );
  const help = muted("Ctrl-Enter runs it. Prefixes such as kg:, rel:, type: and field: need no declaring.");
  return {
    title: named?.name ?? "Query",
    content: [
      h("h1", {}, named?.name ?? "Query"),
      help,
      h("div.stage", {}, h("div", {}, holder, form, status, answer), list),
    ],
    shown() {
      editor = openEditor(holder, parameters.get("query") ?? named?.text ?? FIRST, catalogue, run);
      if (named || parameters.has("query")) run();
    },
    changed() {
      if (answer.firstChild && stop.hidden)
        fill(status, "The notes have changed since this answer. Run it again.");
    },
  };
}
