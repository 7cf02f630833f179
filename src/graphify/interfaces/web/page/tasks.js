// The open tasks. The list shows what the notes say, and beside that what is on its way to them or was refused.

import { api, isPassing, request } from "./api.js";
import { announce, byId, toast } from "./dom.js";
import { toastFailure, update } from "./panel.js";
import { state, watch } from "./state.js";
import { deletedRow, editorRow, newEditor, taskRow, unsavedRow } from "./task-rows.js";

const UNDOABLE = 5; // deletions
const field = byId("new-task");

let tasks = []; // as the server last gave them
let queue = Promise.resolve(); // every request about tasks waits for the one before it
let waiting = 0; // changes in the queue
let deleted = []; // each with its `text`, its `place` in the list and its `undo` key
const unsaved = new Set(); // new tasks, each with its `text`, and once it `hasFailed` the `error`
const editors = new Map(); // by id: the `input`, the `version` that it started from, and any `error`
const ticks = new Map(); // by id: whether a box is to be `checked`, until the server has answered
const deleting = new Set(); // ids
const ticked = new Set(); // these stay in the list, so that a slip can be undone

const routeOf = (id) => `tasks/${encodeURIComponent(id)}`;
const listed = () => tasks.filter(({ id, status }) => status === "open" || ticked.has(id));
const control = (key) => byId("tasks").querySelector(`[data-key="${CSS.escape(key)}"]`);

/** Focus follows a change only if the user has not gone elsewhere meanwhile. */
function moveFocus(key) {
  if (document.activeElement === document.body) (control(key) ?? field).focus();
}

function rowOf(task) {
  const editor = editors.get(task.id);
  if (editor) return editorRow(task, editor, { save: () => save(task, editor), cancel: () => closeEditor(task.id) });
  const checked = ticks.get(task.id)?.checked ?? task.status !== "open";
  return taskRow(task, checked, { tick: (to) => tick(task, to), edit: () => edit(task), remove: () => remove(task) });
}

function rows() {
  const made = listed().map(rowOf);
  for (const one of deleted.toSorted((a, b) => a.place - b.place)) made.splice(one.place, 0, deletedRow(one, { restore: () => restore(one) }));
  return [...made, ...[...unsaved].map((one) => unsavedRow(one, { retry: () => add(one.text), discard: () => discard(one) }))];
}

function draw() {
  const shown = [listed(), deleted, [...unsaved], [...editors], [...ticks]];
  const open = tasks.filter(({ status }) => status === "open").length;
  const typing = [...editors.values()].find(({ input }) => input === document.activeElement);
  update("tasks", shown, rows, "Nothing is open. Checkboxes in the inbox's notes show here.", open);
  typing?.input.focus({ preventScroll: true }); // it has moved to a new row
}

async function fetchTasks() {
  ({ tasks } = await api("task-rows"));
  for (const [id, { input, wording, isSaving }] of editors) {
    if (isSaving || listed().some((task) => task.id === id)) continue;
    editors.delete(id);
    const error = { message: "The task that you were editing has been changed or removed in its note.", status: 404 };
    if (input.value !== wording) unsaved.add({ text: input.value, hasFailed: true, error });
  }
}

export async function showTasks() {
  const shown = queue.then(fetchTasks).then(draw);
  queue = shown.catch(() => {});
  if (!waiting) await shown; // a change may wait for a long write, and the other panels should not
}

/** Send a change after those before it. `finish` gets `{ answer }` or `{ error }`, once the list has been fetched. */
function change(send, finish) {
  waiting++;
  draw();
  queue = queue.then(async () => {
    const outcome = await send().then((answer) => ({ answer }), ({ message, status }) => ({ error: { message, status } }));
    const isFetched = await fetchTasks().then(() => true, () => false); // the page says so itself when the server is gone
    waiting--;
    finish({ ...outcome, isFetched });
    draw();
  }).catch(reportError);
}

function add(text) {
  const one = { text };
  for (const other of unsaved) if (other.hasFailed && other.text === text) unsaved.delete(other);
  if (field.value === text) field.value = "";
  unsaved.add(one);
  change(() => api("tasks", "POST", { text }), ({ answer, error, isFetched }) => {
    if (error) return giveBack(one, error);
    unsaved.delete(one);
    draw();
    if (answer.status === "unchanged") toast(`Already open: ${answer.task.text}`);
    else if (isFetched && !tasks.some(({ id }) => id === answer.task.id)) toast(`Added to ${answer.task.path}, whose tasks are not shown here.`);
    else announce(`Added ${answer.task.text}`);
    if (!unsaved.size) control(answer.task.id)?.scrollIntoView({ block: "nearest" });
  });
  byId("tasks").scrollTop = byId("tasks").scrollHeight;
  if (document.activeElement === document.body) field.focus(); // after “Try again”
}

/** It stays in the list. In the field it is selected, so that the next task replaces it and is not joined to it. */
function giveBack(one, error) {
  Object.assign(one, { hasFailed: true, error });
  draw();
  byId("tasks").scrollTop = byId("tasks").scrollHeight;
  announce(`Not saved: ${one.text}. ${error.message}`);
  if (field.value) return;
  field.value = one.text;
  field.setSelectionRange(0, one.text.length);
}

function discard(one) {
  unsaved.delete(one);
  if (field.value === one.text) field.value = "";
  draw();
  field.focus();
}

function tick({ id }, checked) {
  const wish = { checked };
  ticks.set(id, wish);
  ticked.add(id);
  change(() => api(routeOf(id), "PATCH", { status: checked ? "done" : "open" }), ({ error }) => {
    if (ticks.get(id) === wish) ticks.delete(id);
    if (error) toastFailure(error);
  });
}

function edit({ id, wording, version }) {
  const input = newEditor(id, wording);
  editors.set(id, { input, wording, version });
  draw();
  input.focus();
  input.setSelectionRange(wording.length, wording.length);
}

function closeEditor(id, newId = id) {
  editors.delete(id);
  draw();
  moveFocus(`edit ${newId}`);
}

function save({ id }, editor) {
  const text = editor.input.value;
  if (editor.isSaving) return;
  if (text === editor.wording) return closeEditor(id);
  Object.assign(editor, { isSaving: true, error: null });
  change(() => api(routeOf(id), "PATCH", { text, version: editor.version }), ({ answer, error }) => {
    if (answer) return closeEditor(id, answer.id);
    const now = listed().find((task) => task.id === id);
    if (!now) {
      unsaved.add({ text, hasFailed: true, error });
      return closeEditor(id);
    }
    if (now.version !== editor.version) error.message = `The note now says “${now.wording}”. Save again to replace that.`;
    Object.assign(editor, { isSaving: false, error, version: now.version, wording: now.wording });
    announce(error.message);
  });
}

function remove({ id, text, version }) {
  if (deleting.has(id)) return; // of two equal tasks, the second would have its id by then
  deleting.add(id);
  const place = [...byId("tasks").children].indexOf(control(id).closest(".task"));
  change(() => api(`${routeOf(id)}?${new URLSearchParams({ version })}`, "DELETE"), ({ answer, error }) => {
    deleting.delete(id);
    if (error) return toastFailure(error);
    deleted = [...deleted, { id, text, place, undo: answer.undo }].slice(-UNDOABLE);
    draw();
    announce(`Deleted ${text}`);
    moveFocus(`undo ${answer.undo}`);
  });
}

function restore(one) {
  if (one.isRestoring) return;
  one.isRestoring = true;
  change(() => request("tasks/restore", "POST", { undo: one.undo }), ({ error }) => {
    one.isRestoring = false;
    if (error) return toastFailure(error);
    deleted = deleted.filter((other) => other !== one);
    draw();
    moveFocus(one.id);
  });
}

watch(["isOnline"], () => {
  if (!state.isOnline) return;
  for (const one of [...unsaved, ...editors.values()]) if (one.error && isPassing(one.error)) one.error = null;
  if (unsaved.size || editors.size) draw();
});

byId("add").onsubmit = (event) => {
  event.preventDefault();
  if (field.value.trim()) add(field.value);
};

addEventListener("beforeunload", (event) => {
  if (waiting || unsaved.size) event.preventDefault();
});
