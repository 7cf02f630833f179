// How a task looks: as its note has it, being edited, not yet saved, or deleted.

import { button, element, keyed, prose, titleOf } from "./dom.js";
import { rendered, toNote } from "./links.js";

const reason = (error) => error && element("p.fault", ...prose(error.message));

/** The second half of a double click may land on the row that has moved up. */
const once = (action) => ({ detail: clicks }) => clicks > 1 || action();

function iconButton(key, icon, name, text, action) {
  return keyed(key, Object.assign(button(`icon.${icon}`, once(action)), { title: name, ariaLabel: `${name} “${text}”` }));
}

export function taskRow({ id, text, content, fields, mark, category, blocked, path, line }, checked, { tick, edit, remove }) {
  const box = keyed(id, Object.assign(element("input"), { type: "checkbox", checked, indeterminate: !checked && mark === "/" }));
  box.onchange = () => tick(box.checked);
  const source = keyed(`source ${id}`, toNote("chip", { path, line }, category || "note"));
  source.title = `Read ${titleOf(path)}`;
  const words = element("span", ...content.map(rendered), ...fields.flatMap((field) => [" ", element("span.faint.field", field)]));
  return element("div.task", element("label", box, words),
    element("span.strip", blocked && element("span.chip.warn", "blocked"), source,
      Object.assign(iconButton(`edit ${id}`, "pencil", "Edit", text, edit), { disabled: checked }),
      iconButton(`delete ${id}`, "bin", "Delete", text, remove)));
}

/** It outlives its row, so drawing the list again keeps what was typed. */
export const newEditor = (id, value) => keyed(`editor ${id}`, Object.assign(element("textarea"), { value, ariaLabel: "The task's text" }));

export function editorRow({ id }, { input, isSaving, error }, { save, cancel }) {
  input.readOnly = Boolean(isSaving);
  input.onkeydown = (event) => {
    const action = !event.isComposing && { Enter: save, Escape: cancel }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };
  const buttons = [keyed(`save ${id}`, button("action.primary", save, "Save")), keyed(`cancel ${id}`, button("action", cancel, "Cancel"))];
  return Object.assign(element("div.task.editing", input, reason(error), element("div.strip", ...buttons)), { ariaBusy: isSaving ? "true" : null });
}

export function unsavedRow({ text, hasFailed, error }, { retry, discard }) {
  if (!hasFailed) return element("div.task.passing", element("span", text), element("span.faint", "Saving…"));
  return element("div.task.unsaved", element("span", text), reason(error),
    element("div.strip", element("span.faint", "Not saved"),
      keyed(`retry ${text}`, button("link.end", once(retry), "Try again")),
      keyed(`discard ${text}`, button("link", once(discard), "Discard"))));
}

export function deletedRow({ text, undo }, { restore }) {
  const undoing = Object.assign(button("link", once(restore), "Undo"), { ariaLabel: `Undo deleting “${text}”` });
  return element("div.task.passing", element("span", "Deleted: ", text), keyed(`undo ${undo}`, undoing));
}
