// The controls that open a note, wherever they stand.

import { button, keyed } from "./dom.js";
import { read, state, watch } from "./state.js";

const nameOf = (path, line) => `${line ?? ""} ${path}`;

function markIfCurrent(control) {
  control.ariaCurrent = control.dataset.opens === nameOf(state.note, state.line) ? "true" : null;
}

/** A button that opens `{ path }`, or its passage `{ path, line, quote }`. */
export function toNote(classes, { path, line, quote }, ...children) {
  const made = button(classes, () => read({ path, line, quote }), ...children);
  made.dataset.opens = nameOf(path, line);
  markIfCurrent(made);
  return keyed(`${classes} ${made.dataset.opens}`, made);
}

watch(["note", "line"], () => document.querySelectorAll("[data-opens]").forEach(markIfCurrent));
