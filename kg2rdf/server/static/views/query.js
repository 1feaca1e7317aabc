// The query page: runs what is in the editor and its fields, and keeps the address true to the last run.

import { fill, h, muted, url } from "../page.js";
import { ask, library } from "../server.js";
import { answerPanel } from "./query/answer.js";
import { asEdited, openEditor, placeInEditor, returnToPlace } from "./query/editor.js";
import { queryFields } from "./query/fields.js";
import { dropDraft, keepDraft, queryList, revealCurrent } from "./query/list.js";

const FIRST = `SELECT ?note (COUNT(?from) AS ?links) WHERE {
  ?from kg:linksTo ?note .
}
GROUP BY ?note
ORDER BY DESC(?links)
LIMIT 20`;
// Where httptools is installed, the server reads no address over 65,535 bytes. Otherwise it takes 256 KiB of headers.
const LONGEST_ADDRESS = 60_000;
const TOO_LONG =
  "This query is too long for an address, so it cannot be bookmarked. Back and reload keep it in this tab.";
const NOT_KEPT = "The query was too long for this address, and only the tab that ran it has its text.";
const TYPING_PAUSE_MS = 200;

// By a history entry's memory: its last answer, so that Back shows the same rows at once.
const results = new WeakMap();

const same = (a, b) => JSON.stringify(Object.entries(a).sort()) === JSON.stringify(Object.entries(b).sort());

function openingOf(parameters, signal) {
  const blanked = [...parameters].map(([key, value]) => [key, key === "query" ? "" : value]);
  return ask("query-opening", new URLSearchParams(blanked), { signal });
}

// A note that has moved is followed, and one that is gone is refused, since a namesake would take its place.
async function withNotesFound(values, keys) {
  const [found, notices] = [{ ...values }, []];
  for (const key of keys.filter((key) => values[key])) {
    const { path, notice, gone, problem, offers } = await ask("whereabouts", { name: values[key] });
    if (gone) throw new Error([problem, ...offers.map(({ path, why }) => `${path}: ${why}`)].join("\n"));
    if (notice) notices.push(notice);
    found[key] = path ?? values[key];
  }
  return { values: found, notices };
}

export async function query({ parameters, signal, memory, readdress }) {
  let [catalogue, opening] = await Promise.all([
    ask("catalogue", {}, { signal }),
    openingOf(parameters, signal),
    library("yasqe.min.js"),
  ]);
  let { named, version } = opening;
  let editor, running, pause;
  let answered; // The text, values and version of the vault that the answer on the page is for.
  let safeText; // The text that an address or a name would bring back.

  const heading = h("h1");
  const holder = h("div.panel.editor", { "data-skip": "the editor" });
  const list = h("nav.side", {
    "aria-label": "Named queries",
    "data-skip": "the named queries",
    "data-key": "queries",
  });
  const addressNotice = h("p.hint", { role: "note", hidden: true });
  const stop = h("button", { type: "button", hidden: true, onclick: () => running.abort() }, "Stop");
  const onRestore = () => (replaceText(named.text), editor.focus());
  const restore = h("button", { type: "button", hidden: true, onclick: onRestore }, "Restore its text");
  const answer = answerPanel(named?.name ?? "query", signal);
  const fields = queryFields(showState);

  const isNamed = (text) => Boolean(named) && text === asEdited(named.text);
  const sayOfAddress = (text) => (fill(addressNotice, text).hidden = !text);
  const listQueries = () => fill(list, queryList(catalogue, named?.name, editor.getValue(), openDraft));
  const followText = (again) => fields.follow(editor.getValue(), again);

  function outdatedBy() {
    if (answered.text !== editor.getValue()) return "The query has changed";
    if (!same(answered.values, fields.values())) return "The fields have changed";
    return answered.version && answered.version !== version && "The notes have changed";
  }

  function showState() {
    restore.hidden = !named || isNamed(editor.getValue());
    fill(heading, named?.name ?? "Query", !restore.hidden && h("span.muted", {}, " (edited)"));
    answer.outdate(answered && outdatedBy());
  }

  function keepUnrunText() {
    const text = editor.getValue();
    if (text.trim() && text !== safeText && !isNamed(text)) keepDraft(text);
  }

  function replaceText(text) {
    keepUnrunText();
    editor.setValue(text);
    listQueries();
  }

  function openDraft(text) {
    replaceText(text);
    editor.focus();
  }

  function record(request) {
    const { text, values } = request;
    const address = url("/query", { name: named?.name, query: isNamed(text) ? null : text, ...values });
    const fits = address.length <= LONGEST_ADDRESS;
    readdress(fits ? address : "/query?too-long=1");
    memory.tooLong = fits ? null : request;
    sayOfAddress(!fits && TOO_LONG);
    dropDraft((safeText = text));
  }

  // With a note's path in its field and in the address, a namesake cannot take its place later.
  function keepPaths(request, values) {
    const address = new URLSearchParams(location.search);
    for (const [key, path] of Object.entries(values).filter(([key, value]) => value !== request.values[key])) {
      fields.replace(key, request.values[key], path);
      if (address.has(key)) address.set(key, path);
      readdress(url("/query", address));
    }
    request.values = values;
  }

  async function answerTo(request, mine, kept) {
    const { text } = request;
    const { values, notices } = await withNotesFound(request.values, fields.noteKeys());
    mine.signal.throwIfAborted();
    keepPaths(request, values);
    // By its name, so that an error names its file.
    const body = isNamed(text) ? named.name : text;
    const wanting = fields.wanting().filter(({ name }) => !values[`p.${name}`]);
    if (wanting.length && text === editor.getValue()) {
      const names = wanting.map(({ name }) => `"${name}"`).join(" and ");
      return answer.say(`Choose a note for ${names}, and then run it.`);
    }
    const known = version;
    const result = kept ?? (await ask("query", values, { method: "POST", body, signal: mine.signal }));
    if (version === known) version = result.version; // it may have seen an edit before this page hears of it
    results.set(memory, result);
    answer.present({ ...result, hints: [...notices, ...result.hints] }, { body, values });
    return result.version;
  }

  // `given` is the text and values of an address. Without it, they are those on the page.
  async function run(given, kept) {
    running?.abort();
    const mine = (running = new AbortController());
    const text = editor.getValue();
    results.delete(memory);
    answer.waiting();
    stop.hidden = false;
    const { values, error } = kept ? {} : await fields.follow(text);
    if (mine !== running || signal.aborted) return;
    const request = given ?? { text, values };
    let answeredAt;
    try {
      if (!given) record(request);
      if (!given && error) throw error;
      answeredAt = await answerTo(request, mine, kept);
      if (!given && !answeredAt) fields.wanting()[0]?.input.focus();
    } catch (error) {
      if (mine !== running) return;
      mine.signal.aborted ? answer.say("Stopped.") : answer.refuse(error);
    }
    if (document.activeElement === stop) runButton.focus();
    stop.hidden = true;
    answered = { ...request, version: answeredAt };
    showState();
    if (!given && answeredAt) answer.reveal();
  }

  function addressed() {
    if (parameters.has("too-long")) return memory.tooLong;
    const text = parameters.get("query") ?? named?.text;
    const chosen = [...parameters].filter(
      ([key, value]) => value && (key === "as-of" || key.startsWith("p.")),
    );
    const values = Object.fromEntries(opening.unreasoned ? [...chosen, ["no-infer", "1"]] : chosen);
    return { text: text == null ? null : asEdited(text), values };
  }

  function onBeforeChange(_, { from, to }) {
    const text = editor.getValue();
    fields.beforeEdit(
      text,
      `${text.slice(0, editor.indexFromPos(from))} ${text.slice(editor.indexFromPos(to))}`,
    );
  }

  function onChanges() {
    clearTimeout(pause);
    pause = setTimeout(followText, TYPING_PAUSE_MS);
    showState();
  }

  signal.addEventListener("abort", () => {
    running?.abort();
    clearTimeout(pause);
    editor?.closeHint();
  });

  const runButton = h("button.primary", { title: "Ctrl-Enter", "data-key": "run" }, "Run");
  const form = h(
    "form.choices",
    { onsubmit: (event) => (event.preventDefault(), run()) },
    h("div.actions", {}, runButton, stop, fields.unreasoned, restore),
    fields.element,
  );
  const toList = h("button.small.to-list", { onclick: () => list.scrollIntoView() }, "Named queries ↓");
  const help = muted(
    "Ctrl-Enter runs it, and Ctrl-Space completes. kg:, rel:, type: and field: need no declaring, and note: finds a note by its title.",
  );
  return {
    title: named?.name ?? "Query",
    content: [
      h("div.query-heading", {}, heading, toList),
      help,
      h("div.stage.query", {}, h("div", {}, holder, form, addressNotice, answer.element), list),
    ],

    shown() {
      const [request, { draft }, kept] = [addressed(), memory, results.get(memory)];
      safeText = request?.text ?? (request ? FIRST : "");
      editor = openEditor(
        holder,
        draft?.text ?? safeText,
        () => catalogue.prefixes,
        () => void run(),
      );
      editor.on("beforeChange", onBeforeChange);
      editor.on("changes", onChanges);
      if (draft) returnToPlace(editor, draft.place);
      if (draft?.text != null) dropDraft(draft.text);
      fields.begin(draft?.fields ?? request ?? {});
      followText();
      listQueries();
      revealCurrent(list);
      showState();
      if (parameters.has("too-long")) sayOfAddress(request ? TOO_LONG : NOT_KEPT);
      if (opening.fault) answer.refuse(new Error(opening.fault));
      else if (request?.text != null) run(request, kept?.version === version ? kept : null);
    },

    leaving() {
      const text = editor.getValue();
      // An unedited text is not kept, since its file may change.
      const isEdited = text !== safeText && !(isNamed(text) && isNamed(safeText));
      memory.draft = { text: isEdited ? text : null, fields: fields.state(), place: placeInEditor(editor) };
      keepUnrunText();
    },

    async changed() {
      const listed = JSON.stringify(catalogue);
      const name = new URLSearchParams({ name: opening.named?.name ?? "" });
      const asked = [ask("version"), ask("catalogue"), openingOf(name).catch(() => ({ named: null }))];
      const [now, newCatalogue, opened] = await Promise.all(asked).catch(() => []);
      if (!now || signal.aborted) return;
      const wasNamed = isNamed(editor.getValue());
      [version, catalogue, named] = [now.version, newCatalogue, opened.named];
      if (named && wasNamed && !isNamed(editor.getValue()))
        editor.setValue((safeText = asEdited(named.text)));
      if (JSON.stringify(catalogue) !== listed) listQueries();
      followText(true); // a threshold may have changed
      showState();
    },
  };
}
