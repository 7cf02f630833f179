// What the panels have in common.

import { byId, empty, fill } from "./dom.js";

const shown = {};

/** Drawing what has not changed would drop the text that the user has selected. */
export function update(name, value, rows, nothing, count = 0) {
  if (shown[name] === (shown[name] = JSON.stringify(value))) return;
  const made = rows();
  fill(byId(name), made.length ? made : [empty(nothing)]);
  byId(`${name}-title`)?.setAttribute("data-count", count || "");
}
