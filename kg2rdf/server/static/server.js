// Talks to the server: data, and the two large libraries, which load when first needed.

import { h, url } from "./page.js";

// By a view's signal: what it has asked, each with the answer that it got.
const answers = new WeakMap();

async function textOf(address, options) {
  let response, text;
  try {
    // With the origin spelt out, since fetch refuses a URL that inherits a password from the page's.
    response = await fetch(location.origin + address, options);
    text = await response.text();
  } catch (error) {
    throw error.name === "AbortError"
      ? error
      : new Error("The server does not answer. Is kg2rdf serve running?");
  }
  if (!response.ok) throw new Error(text.trimEnd());
  return text;
}

// A browser makes six requests at once to one server. The user's checks may be slow, and must not take them all.
const CHECKS_AT_ONCE = 3;
const checking = new Set();

async function inTurn(address, options) {
  if (!address.startsWith("/_/own-check?")) return textOf(address, options);
  while (checking.size >= CHECKS_AT_ONCE) await Promise.race(checking);
  const text = textOf(address, options);
  const settled = Promise.allSettled([text]).then(() => checking.delete(settled));
  checking.add(settled);
  return text;
}

export async function ask(route, parameters, options = {}) {
  const address = url(`/_/${route}`, parameters);
  const text = inTurn(address, options);
  if (options.signal && !options.method) {
    if (!answers.has(options.signal)) answers.set(options.signal, new Map());
    const given = text.catch(String);
    answers.get(options.signal).set(address, { given, turn: given });
  }
  return JSON.parse(await text);
}

// Asks it all again, and calls `act` if an answer is now another. A slow question holds up no other.
export function ifOutdated(signal, act) {
  for (const [address, answer] of answers.get(signal) ?? []) {
    if (answer.queued) continue;
    answer.queued = true;
    answer.turn = answer.turn.then(async () => {
      answer.queued = false;
      const now = await inTurn(address, { signal }).catch(String);
      if (now !== (await answer.given) && !signal.aborted) act();
    });
  }
}

const libraries = {};

export function library(file) {
  return (libraries[file] ??= new Promise((onload, reject) => {
    const onerror = () => {
      delete libraries[file];
      reject(new Error(`${file} did not load. Is kg2rdf serve running?`));
    };
    document.head.append(h("script", { src: `/_/static/vendor/${file}`, onload, onerror }));
  }));
}
