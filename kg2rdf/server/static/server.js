// Talks to the server: data, and the two large libraries, which load when first needed.

import { h, url } from "./page.js";

export async function ask(route, parameters, options = {}) {
  let response;
  try {
    // With the origin spelt out, since fetch refuses a URL that inherits a password from the page's.
    response = await fetch(location.origin + url(`/_/${route}`, parameters), options);
  } catch (error) {
    throw error.name === "AbortError"
      ? error
      : new Error("The server does not answer. Is kg2rdf serve running?");
  }
  if (!response.ok) throw new Error((await response.text()).trimEnd());
  return response.json();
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
