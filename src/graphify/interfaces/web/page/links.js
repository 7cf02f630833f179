// The controls that open a note, wherever they stand.

import { button, byId, keyed } from "./dom.js";
import { addressOf, explore, read, selecting, state, watch } from "./state.js";

/** A passage is known by its words, since its line may move. */
const passageOf = ({ line, quote }) => quote || String(line ?? "");

function markIfCurrent(control) {
  const { opens, passage } = control.dataset;
  control.ariaCurrent = opens === state.note && (!passage || passage === passageOf(state)) ? "true" : null;
}

/**
 * A button that opens `{ path }`, its passage `{ path, line, quote }`, or its `{ path, anchor }`.
 * One that stands for its whole note, as a hit does, `isForNote`: it stays the same button when its passage changes.
 */
export function toNote(classes, { path, line, quote, anchor, isForNote = false }, ...children) {
  const made = button(classes, () => read({ path, line, quote, anchor }), ...children);
  Object.assign(made.dataset, { opens: path, passage: isForNote ? "" : passageOf({ line, quote }) });
  markIfCurrent(made);
  return keyed(`${classes} ${path} ${isForNote ? "hit" : made.dataset.passage}`, made);
}

/** Give the graph its room, with this node selected. On a phone it is further down the page. */
export function showInGraph(node) {
  explore(selecting(node));
  byId("graph").scrollIntoView({ block: "nearest" });
}

/** Build what the server has rendered. No HTML is parsed: a string becomes a text node. */
export function rendered(tree) {
  if (typeof tree === "string") return tree;
  const made = document.createElement(tree.tag);
  for (const [name, value] of Object.entries(tree.attributes)) made.setAttribute(name, value);
  for (const child of tree.children) made.append(rendered(child));
  const { note, anchor, node } = made.dataset;
  if (note || node) {
    made.href = addressOf({ note, anchor, graph: node && selecting(node, "") });
    made.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return; // for another tab
      event.preventDefault();
      if (note) read({ path: note, anchor });
      else showInGraph(node);
    };
  }
  return made;
}

watch(["note", "line", "quote"], () => document.querySelectorAll("[data-opens]").forEach(markIfCurrent));
