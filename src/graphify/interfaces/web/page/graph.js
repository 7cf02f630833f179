// The viewer, in a frame. A frame's history would go with it at each new drawing, so the page's state holds its address.

import { request } from "./api.js";
import { button, byId, element, empty, fill, titleOf, toast } from "./dom.js";
import { relatedNotes } from "./onward.js";
import { amend, explore, go, keep, kept, read, state, watch } from "./state.js";

let frame = null;
let address = ""; // the one that the frame shows
let drawn = null;
let drawing = false;

/** For how far the viewer was scrolled and moved at this step, which Back restores. */
const viewKey = () => `view ${state.steps} ${address}`;
const selectedIn = (graph) => new URLSearchParams(graph).get("note");
const isFile = (node) => node !== null && !/^(tag|unresolved|concept):|::/.test(node);

// The viewer calls these two on the page that holds it.
window.relatedNotes = relatedNotes;
window.viewerMoved = (graph, isStep, viewLeft) => {
  if (viewLeft) keep(viewKey(), viewLeft);
  const node = selectedIn(graph);
  const isChosen = isStep && node !== null && node !== selectedIn(address) && !new URLSearchParams(graph).has("to");
  address = graph;
  if (isChosen && isFile(node)) read({ path: node }, graph);
  else if (isChosen && state.note) explore(graph);
  else (isStep && !state.note ? go : amend)({ graph });
};

/** The state's address, less a selection that this drawing lacks. The state keeps it for the next one. */
function addressFor(viewer) {
  const graph = new URLSearchParams(state.graph);
  if (!graph.has("note") || viewer.has(graph.get("note"))) return state.graph;
  graph.delete("note");
  return String(graph);
}

function showNotice() {
  const node = selectedIn(state.graph);
  const isMissing = frame && node !== null && !frame.contentWindow.viewer.has(node);
  const canBeRead = frame && !isMissing && !state.note && isFile(node) && !new URLSearchParams(state.graph).has("q");
  fill(byId("graph-notice"), [
    isMissing && element("span", `“${titleOf(node)}” is not in the graph${state.note ? " yet" : ""}.`),
    canBeRead && button("action.primary", () => read({ path: node }), "Read the note"),
  ]);
}

/** Whether the frame's layout changed. Beside an open note there is room only for the map. */
function arrange({ contentDocument: { documentElement: root } }) {
  const before = root.classList.contains("beside-note");
  return root.classList.toggle("beside-note", Boolean(state.note)) !== before;
}

function show() {
  frame?.contentWindow.viewer.show(address);
  const view = !state.note && kept(viewKey());
  if (view) frame?.contentWindow.viewer.restore(view);
}

function follow() {
  showNotice();
  if (!frame) return;
  const wanted = addressFor(frame.contentWindow.viewer);
  const hasMoved = wanted !== address;
  address = wanted;
  if (hasMoved) show();
  if (arrange(frame)) requestAnimationFrame(() => requestAnimationFrame(show)); // once the map has its new size
}

/** The old graph stays in use until the new one is ready. */
async function draw() {
  const response = await request("graph");
  if (response.status === 204) return leave("No notes yet. Write one, or run `graphify remember`, and the graph appears.");
  const style = await (await fetch("frame.css")).text();
  const page = (await response.text())
    .replace("</head>", `<style>${style}</style></head>`)
    .replace("<html", state.note ? '<html class="beside-note"' : "<html");
  const blob = URL.createObjectURL(new Blob([page], { type: "text/html" }));
  const next = Object.assign(element("iframe.next"), { title: "Graph", src: blob });
  byId("graph").append(next);
  await new Promise((loaded) => { next.onload = loaded; });
  URL.revokeObjectURL(blob);
  const { viewer } = next.contentWindow;
  const wanted = addressFor(viewer);
  const snapshot = wanted === address && frame?.contentWindow.viewer.snapshot();
  const hadFocus = document.activeElement === frame;
  leave("");
  [frame, address] = [next, wanted];
  arrange(next);
  next.classList.remove("next");
  if (hadFocus) next.focus();
  viewer.show(address);
  if (snapshot) viewer.restore(snapshot);
  showNotice();
}

function leave(message) {
  frame?.remove();
  frame = null;
  byId("no-graph").replaceChildren(...empty(message).childNodes);
  showNotice();
}

/** Edits that come while one graph is being drawn are all in the next. */
export async function followGraph(revision) {
  if (drawing || revision === drawn) return;
  drawing = true;
  try {
    await draw();
    drawn = revision;
  } catch (error) {
    if (error.status === 400) { // it will fail again, until a note changes
      (frame ? toast : leave)(error.message);
      drawn = revision;
    }
  } finally {
    drawing = false;
  }
}

watch(["graph", "note"], follow);
