// A type's notes.

import { search } from "./search.js";

export const type = ({ parameters, signal }) =>
  search({ parameters: new URLSearchParams({ type: parameters.get("name") }), signal });
